"""Season odds: where each team may finish."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

import numpy as np

from sportsrank import progress
from sportsrank.arrays import DEFAULT_SEED, Floats, Ints, Seed
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.forecasting.assumptions import Assumed, Assumption, parse_assumption
from sportsrank.forecasting.certainty import chance_between, position_chances, possible_positions
from sportsrank.forecasting.chances import percent
from sportsrank.forecasting.forecast import thin_evidence
from sportsrank.forecasting.schedule import Remaining, remaining_matches
from sportsrank.forecasting.score_pool import ScorePool
from sportsrank.forecasting.simulation import Simulator
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.positions import positions
from sportsrank.results.season import SeasonSoFar, table_matches
from sportsrank.results.table import Column, Table, whole_where_possible

DEFAULT_RUNS = 10_000
MOST_RUNS = 10_000_000
# A batch holds about this many numbers, so memory does not grow with the runs.
_BATCH_CELLS = 1_500_000
_RUNS_FOR_INTERVALS = 20_000
_INTERVAL = (0.1, 0.9)

Members: TypeAlias = tuple[int, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Odds(Table):
    """A row for each team, likely best first. ``points_low`` to ``points_high`` holds 80%."""

    positions: Floats
    """Rows by positions: the chance of finishing in each."""
    zones: tuple[str, ...]
    """Each has a column ``p_<zone>``."""
    remaining: int
    """How many matches the season has left."""

    def with_positions(self) -> Self:
        """With a column for the chance of each position: ``p_1``, ``p_2`` and so on."""
        added = {f"p_{place}": column for place, column in enumerate(self.positions.T, 1)}
        formats = {**self.formats, **dict.fromkeys(added, lambda chance: percent(chance, 0))}
        return replace(self, columns={**self.columns, **added}, formats=formats)


class _Finish(NamedTuple):
    chances: dict[Members, Floats]
    """For each table, its members by positions."""
    expected_points: Floats
    interval: Floats
    notes: tuple[str, ...]


def odds(
    ranker: Ranker,
    *,
    season: str | None = None,
    as_of: DateLike | None = None,
    runs: int = DEFAULT_RUNS,
    assume: str | Sequence[str] = (),
    group: str | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Odds:
    """Play out the rest of a season ``runs`` times under the league's rules.

    ``assume`` fixes results, written like "A beats B", "A draws B" or "A 2-1 B". With ``group``,
    rows and positions are those of its own table. A chance is 0 or 1 only if that is certain.
    """
    if not 1 <= runs <= MOST_RUNS:
        raise UsageError(f"Runs must be from 1 to {MOST_RUNS:,}, not {runs:,}.")
    day = ranker.results.as_of_day(as_of)
    state = SeasonSoFar.of(ranker.results, season, as_of)
    typed = [assume] if isinstance(assume, str) else assume
    assumptions = [parse_assumption(text, state.names) for text in typed]
    has_fixtures = bool(table_matches(ranker.results, state.index).is_fixture.any())
    remaining = remaining_matches(state, day, has_fixtures, [each.teams for each in assumptions])

    shown = tuple(state.members(group).tolist())
    zones, problems = state.zones()
    tables = {shown: None} | {each.members: None for places in zones.values() for each in places}
    if len(remaining):
        rng = np.random.default_rng(seed)
        finish = _play_out(ranker, state, day, remaining, assumptions, list(tables), runs, rng)
    elif assumptions:
        raise SportsrankError(f"Season {state.label} has no fixtures left, so none can be assumed.")
    else:
        finish = _final_table(state, list(tables))

    chances = finish.chances[shown]
    expected = finish.expected_points[list(shown)] * (not state.rules.points.per_match)
    order = np.lexsort((chances @ np.arange(len(shown)), -expected.round(6)))
    rows = np.array(shown)[order]
    shares = {"p_first": chance_between(chances, 1, 1)[order]}
    for name, places in zones.items():
        share = np.zeros(len(state.teams))
        for members, best, worst in places:
            share[list(members)] = chance_between(finish.chances[members], best, worst)
        shares[f"p_{name}"] = share[rows]
    points = state.tally.total("points")[:, 0]
    columns: dict[str, Column] = {
        "team": [state.names[team] for team in rows],
        "points": whole_where_possible(points[rows].round(6)),
        "expected_points": finish.expected_points[rows],
        **shares,
        "points_low": whole_where_possible(finish.interval[0, rows].round(6)),
        "points_high": whole_where_possible(finish.interval[1, rows].round(6)),
    }
    subject = " ".join(filter(None, [state.history.league, state.label, group]))
    when = f" as of {to_date(day)}" if state.history.is_dated else ""
    return Odds(
        columns,
        chances[order],
        tuple(zones),
        len(remaining),
        title=f"Odds for {subject}{when}, matches left: {len(remaining):,}",
        notes=(*remaining.notes, *finish.notes, *problems),
        formats={
            **dict.fromkeys(("points", "points_low", "points_high"), ".10g"),
            "expected_points": ".1f",
            **dict.fromkeys(shares, percent),
        },
    )


def _final_table(state: SeasonSoFar, tables: Sequence[Members]) -> _Finish:
    """Nothing is left to chance but the lots between teams that are level."""
    tally = state.tally
    chances = {}
    for members in tables:
        best = positions(tally, state.rules.tiebreakers, np.array(members))
        level, place = np.bincount(best[:, 0])[best], np.arange(len(members)) + 1
        chances[members] = ((best <= place) & (place < best + level)) / level
    points = tally.total("points")[:, 0]
    note = f"Season {state.label} has no fixtures left, so this is its final table."
    return _Finish(chances, points, np.array([points, points]), (note,))


def _play_out(
    ranker: Ranker,
    state: SeasonSoFar,
    day: int,
    remaining: Remaining,
    assumptions: Sequence[Assumption],
    tables: Sequence[Members],
    runs: int,
    rng: np.random.Generator,
) -> _Finish:
    model = ranker.model(to_date(day))
    pool = ScorePool(state.history, rng)
    assumed = Assumed(assumptions, state, remaining, pool)
    still_open = remaining.select(np.setdiff1d(np.arange(len(remaining)), assumed.rows))
    simulator = Simulator(model, state, still_open, pool, day)

    size = len(state.teams)
    counts = {members: np.zeros((len(members),) * 2, np.int64) for members in tables}
    total, kept = np.zeros(size), []
    ledger = state.ledger(simulator.matches, assumed.matches)
    for done, batch in _batches(runs, len(ledger.team) + len(remaining)):
        tally = ledger.tally(simulator.play(batch, rng), assumed.play(batch, rng))
        for members, count in counts.items():
            count += _count(positions(tally, state.rules.tiebreakers, np.array(members), lot=rng))
        total += tally.total("points").sum(axis=1)
        if done < _RUNS_FOR_INTERVALS:
            kept.append(tally.total("points"))

    fixed = state.ledger(assumed.matches).tally(assumed.any_ending)
    left = np.bincount(still_open.sides.ravel(), minlength=size)
    finished = np.bincount(remaining.sides.ravel(), minlength=size) == 0
    chances = {}
    for members, count in counts.items():
        possible = possible_positions(fixed, left, finished, state.rules, np.array(members))
        chances[members] = position_chances(count, possible | (not remaining.whole))
    interval = np.quantile(np.hstack(kept), _INTERVAL, axis=1, method="inverted_cdf")
    notes = (*assumed.notes, *thin_evidence(state.history, state.teams))
    return _Finish(chances, total / runs, interval, notes)


def _batches(runs: int, cells: int) -> Iterator[tuple[int, int]]:
    """How many runs are done before each batch, and how many it has."""
    size = max(_BATCH_CELLS // cells, 1)
    for done in progress.track(range(0, runs, size), "Playing out the season"):
        yield done, min(size, runs - done)


def _count(position: Ints) -> Ints:
    """How often each team finished in each position."""
    size = len(position)
    cells = position - 1 + size * np.arange(size)[:, None]
    return np.bincount(cells.ravel(), minlength=size * size).reshape(size, size)
