"""Putting teams in order under a league's rules, in every run at once."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.tally import MiniLeagues, Statistic, Tally
from sportsrank.settings.rules import Criterion, Points, Rules

# Sums of fractions that differ only by rounding error are level.
DECIMALS = 9
# The criteria that add up opponents' points, and what each weighs them by.
BY_OPPONENTS: dict[Criterion, Statistic] = {"buchholz": "played", "sonneborn-berger": "share"}


def positions(
    tally: Tally, rules: Rules, members: Ints, lot: np.random.Generator | None = None
) -> Ints:
    """Members by runs: positions from 1 in a table of those teams alone.

    Teams that no tie-breaker separates share a position, unless there is a ``lot`` to draw.
    """
    table = _Ordering(tally, rules.points, members)
    ties = table.by_points()
    for head_to_head, run in groupby(rules.tiebreakers, lambda each: each.head_to_head):
        criteria = [each.criterion for each in run]
        ties = (table.head_to_head if head_to_head else table.overall)(ties, criteria)
    if lot is not None:
        table.split(ties, lot.random(len(ties.run)))
    return table.ahead + 1


def merit(criterion: Criterion, total: Callable[[Statistic], Floats], points: Points) -> Floats:
    """What a criterion compares, from some totals. More is better."""
    if criterion == "points" and points.per_match:
        return _share(total("points"), total("played"))
    if criterion == "ratio":
        return _share(total("scored"), total("scored") + total("conceded"))
    if criterion == "conceded":
        return -total("conceded")
    return total(criterion)


def _share(part: Floats, whole: Floats) -> Floats:
    """A team with no record is neither above one that has won nor below one that has lost."""
    return np.divide(part, whole, out=np.full(part.shape, 0.5), where=whole != 0)


class _Ties(NamedTuple):
    """An entry for each team that is level with another. Those level together are adjacent."""

    member: Ints
    run: Ints

    def take(self, entries: Ints | Bools) -> Self:
        return type(self)(self.member[entries], self.run[entries])


class _Ordering:
    """After points, only the teams that are still level are ever looked at."""

    def __init__(self, tally: Tally, points: Points, members: Ints) -> None:
        self.tally, self.points, self.members = tally, points, members
        self.ahead = np.empty((len(members), tally.shape[1]), np.intp)

    def by_points(self) -> _Ties:
        key = merit("points", self.tally.total, self.points)[self.members].T.round(DECIMALS)
        order = np.argsort(-key, axis=1)
        runs, size = key.shape
        starts = _starts(np.take_along_axis(key, order, 1).ravel())
        starts[::size] = True
        everyone = _Ties(order.ravel(), np.arange(runs).repeat(size))
        self.ahead[everyone] = _first_of_set(starts) - everyone.run * size
        return everyone.take(_shared(starts))

    def overall(self, ties: _Ties, criteria: Sequence[Criterion]) -> _Ties:
        for criterion in criteria:
            if len(ties.run):
                key = self._merit(criterion)[self.members[ties.member], ties.run]
                ties = ties.take(self.split(ties, key))
        return ties

    def head_to_head(self, ties: _Ties, criteria: Sequence[Criterion]) -> _Ties:
        """Apply the criteria to one mini-league, and then afresh to any smaller set left level."""
        settled = [ties.take(np.zeros(0, np.intp))]
        while len(ties.run):
            among = MiniLeagues(self.tally, self.members[ties.member], ties.run, self.ahead[ties])
            size_before = self._sizes(ties)
            level: Ints = np.arange(len(ties.run))
            for criterion in criteria:
                key = merit(criterion, among.total, self.points)
                level = level[self.split(ties.take(level), key[level])]
            ties = ties.take(level)
            smaller = self._sizes(ties) < size_before[level]
            settled.append(ties.take(~smaller))
            ties = ties.take(smaller)
        return _Ties(*map(np.concatenate, zip(*settled, strict=True)))

    def split(self, ties: _Ties, key: Floats) -> Ints:
        """Order each set by ``key``, and return the entries that are still level."""
        old_first = _first_of_set(self._set_starts(ties))
        # Complex numbers sort by real part and then imaginary, several times faster than lexsort.
        both = old_first - 1j * key.round(DECIMALS)
        order = np.argsort(both, kind="stable")
        starts = _starts(both[order])
        self.ahead[ties.take(order)] += _first_of_set(starts) - old_first
        return order[_shared(starts)]

    def _merit(self, criterion: Criterion) -> Floats:
        if criterion in BY_OPPONENTS:
            return self.tally.opponents_points(BY_OPPONENTS[criterion])
        return merit(criterion, self.tally.total, self.points)

    def _set_starts(self, ties: _Ties) -> Bools:
        return _starts(ties.run * len(self.members) + self.ahead[ties])

    def _sizes(self, ties: _Ties) -> Ints:
        first = _first_of_set(self._set_starts(ties))
        return np.bincount(first)[first]


def _starts(values: np.ndarray) -> Bools:
    """Where each stretch of equal values begins."""
    starts = np.ones(len(values), bool)
    starts[1:] = values[1:] != values[:-1]
    return starts


def _first_of_set(starts: Bools) -> Ints:
    return np.maximum.accumulate(np.arange(len(starts)) * starts)


def _shared(starts: Bools) -> Bools:
    """Which entries are not alone in their stretch."""
    return ~(starts & np.roll(starts, -1))
