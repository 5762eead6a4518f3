"""How a season finishes: over many runs, or for certain once it is over."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.forecasting.knockout.reach import bracket_chances, count_places
from sportsrank.forecasting.season.certainty import chance_between, position_chances
from sportsrank.forecasting.season.playout import Members, PlayedRuns, Playout
from sportsrank.results.positions import positions
from sportsrank.results.season import Places

# The range of points comes from the first so many runs, and leaves this share out at each end.
_RUNS_FOR_INTERVALS = 20_000
_TAIL = 0.1


class FinalPositions(NamedTuple):
    chances: Mapping[Members, Floats]
    """For each table, the chance that each member (a row) ends in each position (a column)."""
    expected_points: Floats
    interval: Floats
    """A row of each team's low points, and one of its high."""
    bracket: Mapping[str, Floats]
    """Each team's chance of each round, and of the structure's other columns."""
    watched: Floats | None = None
    """The sum over all runs of whatever else was to be counted in them."""

    def outcomes(self, zones: Mapping[str, Sequence[Places]]) -> dict[str, Floats]:
        """Each team's chance of each zone, and then of each column of the bracket."""
        shares: dict[str, Floats] = {name: np.zeros(len(self.expected_points)) for name in zones}
        for name, places in zones.items():
            for members, best, worst in places:
                shares[name][list(members)] = chance_between(self.chances[members], best, worst)
        return {**shares, **self.bracket}


def final_positions(
    playout: Playout,
    runs: int,
    *,
    every_position: bool,
    watch: Callable[[PlayedRuns], Floats] | None = None,
) -> FinalPositions:
    """Without ``every_position``, the chances of positions are right only in sum over a zone."""
    knockouts, size = playout.knockouts, len(playout.season.teams)
    if playout.is_over:
        return _final_table(playout, knockouts.settled_chances() if knockouts else {})

    def count(played: PlayedRuns) -> tuple[list[Ints], Floats, Floats | float]:
        counts = [count_places(each - 1, len(each)) for each in played.positions.values()]
        if played.bracket:
            counts.append(count_places(played.bracket.places, size))
        return counts, played.points, watch(played) if watch else 0.0

    counts: list[Ints] = []
    total, kept, watched = np.zeros(size), list[Floats](), np.zeros(())
    for more, points, seen in playout.play(runs, count, every_position=every_position):
        counts = list(map(np.add, counts, more)) if counts else more
        total, watched = total + points.sum(axis=1), watched + seen
        if len(kept) * points.shape[1] < _RUNS_FOR_INTERVALS:
            kept.append(points)

    bracket = {}
    if knockouts:
        bracket = bracket_chances(knockouts.layout, counts.pop(), knockouts.possible)
    if not len(playout.remaining):
        return _final_table(playout, bracket)._replace(watched=watched)
    chances = {
        members: position_chances(found, playout.possible_positions(np.array(members)))
        for members, found in zip(playout.tables, counts, strict=True)
    }
    ordered = np.sort(np.hstack(kept))
    interval = np.array([_low_end(ordered), -_low_end(-ordered[:, ::-1])])
    return FinalPositions(chances, total / runs, interval, bracket, watched)


def _final_table(playout: Playout, bracket: Mapping[str, Floats]) -> FinalPositions:
    """The positions in a finished table. Teams that are level share their places equally."""
    tally, chances = playout.season.tally, {}
    for members in playout.tables:
        best = positions(tally, playout.season.rules.tiebreakers, np.array(members))
        level, place = np.bincount(best[:, 0])[best], np.arange(len(members)) + 1
        chances[members] = ((best <= place) & (place < best + level)) / level
    points = tally.total("points")[:, 0]
    return FinalPositions(chances, points, np.array([points, points]), bracket)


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
