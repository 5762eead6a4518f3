"""How a season finishes: over many runs, or for certain once it is over."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.forecasting.presentation import thin_evidence
from sportsrank.forecasting.score_pool import ScorePool
from sportsrank.forecasting.season.assumptions import AssumedMatches, Assumption
from sportsrank.forecasting.season.certainty import position_chances, possible_positions
from sportsrank.forecasting.season.schedule import RemainingMatches
from sportsrank.forecasting.simulator import MatchSimulator
from sportsrank.parallel import parallel_map, usable_cores
from sportsrank.ranking.models.base import Model
from sportsrank.results.positions import positions
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.tally import MatchSet

# A batch holds about this many numbers, so memory does not grow with the runs.
_BATCH_CELLS = 300_000
_SMALLEST_BATCH = 32
_MOST_THREADS = 4
# The range of points comes from the first so many runs, and leaves this share out at each end.
_RUNS_FOR_INTERVALS = 20_000
_TAIL = 0.1

Members: TypeAlias = tuple[int, ...]


class FinalPositions(NamedTuple):
    chances: Mapping[Members, Floats]
    """For each table, the chance that each member (a row) ends in each position (a column)."""
    expected_points: Floats
    interval: Floats
    """A row of each team's low points, and one of its high."""
    notes: tuple[str, ...]


def final_table(season: SeasonSoFar, tables: Sequence[Members]) -> FinalPositions:
    """The positions in a finished season. Teams that are level share their places equally."""
    tally = season.tally
    chances = {}
    for members in tables:
        best = positions(tally, season.rules.tiebreakers, np.array(members))
        level, place = np.bincount(best[:, 0])[best], np.arange(len(members)) + 1
        chances[members] = ((best <= place) & (place < best + level)) / level
    points = tally.total("points")[:, 0]
    note = f"Season {season.label} has no fixtures left, so this is its final table."
    return FinalPositions(chances, points, np.array([points, points]), (note,))


def play_out(
    model: Model,
    season: SeasonSoFar,
    remaining: RemainingMatches,
    assumptions: Sequence[Assumption],
    tables: Sequence[Members],
    runs: int,
    rng: np.random.Generator,
) -> FinalPositions:
    """Play the remaining matches ``runs`` times, and count the positions in each of ``tables``."""
    pool = ScorePool(season.history, rng)
    assumed = AssumedMatches(assumptions, season, remaining, pool)
    still_open = remaining.select(np.setdiff1d(np.arange(len(remaining)), assumed.rows))
    simulator = MatchSimulator(model, season.teams, remaining.known, pool)
    matchups = simulator.matchups(
        still_open.sides, still_open.day, neutral=still_open.neutral, rest=still_open.rest
    )
    meetings = season.meetings(MatchSet(still_open.sides, simulator.scorelines), assumed.matches)
    tiebreakers, size = season.rules.tiebreakers, len(season.teams)
    batch = max(_BATCH_CELLS // (len(meetings.team) + len(remaining)), _SMALLEST_BATCH)
    seed = int(rng.integers(2**63))

    def play(first_run: int) -> tuple[list[Ints], Floats]:
        # Each batch has its own generator, so the number of cores never changes the answer.
        count, rng = min(batch, runs - first_run), np.random.default_rng([seed, first_run])
        tally = meetings.tally(simulator.start(count, rng).play(matchups), assumed.play(count, rng))
        found = (positions(tally, tiebreakers, np.array(members), lot=rng) for members in tables)
        return list(map(_count, found)), tally.total("points")

    counts = [np.zeros((len(members),) * 2, np.int64) for members in tables]
    total = np.zeros(size)
    kept: list[Floats] = []
    first_runs, threads = range(0, runs, batch), min(usable_cores(), _MOST_THREADS)
    for found, points in parallel_map(play, first_runs, "Playing out the season", threads):
        counts = [earlier + more for earlier, more in zip(counts, found, strict=True)]
        total += points.sum(axis=1)
        if len(kept) * batch < _RUNS_FOR_INTERVALS:
            kept.append(points)

    fixed = season.meetings(assumed.matches).tally(assumed.any_ending)
    done = np.bincount(remaining.sides.ravel(), minlength=size) == 0
    chances = {}
    for members, count in zip(tables, counts, strict=True):
        possible = possible_positions(fixed, still_open.sides, done, tiebreakers, np.array(members))
        chances[members] = position_chances(count, possible | (not remaining.whole))
    ordered = np.sort(np.hstack(kept))
    interval = np.array([_low_end(ordered), -_low_end(-ordered[:, ::-1])])
    notes = (*assumed.notes, *thin_evidence(season.history, season.teams))
    return FinalPositions(chances, total / runs, interval, notes)


def _low_end(ordered: Floats) -> Floats:
    """For each ascending row, the value with nearest to a tenth of the row below it.

    Points are whole numbers, so the plain quantile has less than a tenth below it, and would make
    the range too wide.
    """
    cut = _TAIL * ordered.shape[1]
    quantile = ordered[:, int(cut), None]
    below, through = (ordered < quantile).sum(axis=1), (ordered <= quantile).sum(axis=1)
    step_up = (through - cut < cut - below) & (through < ordered.shape[1])
    return np.take_along_axis(ordered, np.where(step_up, through, below)[:, None], 1)[:, 0]


def _count(position: Ints) -> Ints:
    """How often each team finished in each position."""
    size = len(position)
    cells = position - 1 + size * np.arange(size)[:, None]
    return np.bincount(cells.ravel(), minlength=size * size).reshape(size, size)
