"""Adding up a season's results, for one run (the real one) or for thousands at once.

Everything is first added up for each team against each opponent that it meets. A team's total is
the sum over all its opponents, and its head-to-head total the sum over those level with it. Runs
are the last axis of every array, and a single column stands for every run alike.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Floats, Ints
from sportsrank.results.history import History
from sportsrank.results.scorelines import Scorelines, Statistic
from sportsrank.settings.rules import Points

Numbers: TypeAlias = NDArray[Any]

# Few enough that their endings in a batch of runs stay in the processor's cache.
_MATCHES_AT_ONCE = 128
_FEW_CHANGES = 2


class Matches(NamedTuple):
    """Some matches of a season, and the ways in which they can end."""

    sides: Ints
    """A row of home teams and a row of visitors, numbered within the season."""
    scorelines: Scorelines

    @classmethod
    def real(cls, results: History, teams: Ints) -> Self:
        """Matches among ``teams`` (ascending), each of which ended in its own scoreline."""
        return cls(np.searchsorted(teams, [results.home, results.away]), Scorelines.of(results))


class Ledger:
    """Who meets whom in a season: in ``real`` results, and in matches that differ between runs."""

    def __init__(
        self, points: Points, adjustments: Floats, real: Matches, *simulated: Matches
    ) -> None:
        self.points, self.adjustments = points, adjustments
        self._parts = (real, *simulated)
        size = len(adjustments)
        sides = np.hstack([part.sides for part in self._parts]).astype(np.int64)
        pairs, pair_of = np.unique((sides * size + sides[::-1]).ravel(), return_inverse=True)
        self.team, self.opponent = np.divmod(pairs, size)
        ends = np.cumsum([part.sides.shape[1] for part in self._parts])
        self._pairs = np.split(pair_of.reshape(2, -1), ends[:-1], axis=1)
        self._most_matches = np.bincount(sides.ravel(), minlength=1).max()
        self._worth: dict[Statistic, list[Numbers]] = {}

    def tally(self, *endings: Ints) -> "Tally":
        """Given, for each set of simulated matches, the scoreline of each match in each run."""
        return Tally(self, endings)

    def by_pair(self, statistic: Statistic, endings: Sequence[Ints]) -> Numbers:
        """Pairs by runs."""
        real, *simulated = self._worth_of(statistic)
        fixed = np.bincount(self._pairs[0].ravel(), real.ravel(), len(self.team))
        varying = []
        for part, worth in enumerate(simulated):
            if worth.size and worth.min() < worth.max():
                varying.append(part)
            elif worth.size:
                fixed = fixed + worth[0, 0] * np.bincount(
                    self._pairs[part + 1].ravel(), minlength=len(fixed)
                )
        runs = endings[0].shape[1] if varying else 1
        totals = fixed.astype(real.dtype)[:, None].repeat(runs, axis=1)
        for part in varying:
            home, away = simulated[part]
            # Looking up is the slow step, and often the visitors get what the home side does not.
            both = home + away
            is_shared = both.dtype != np.float64 and (both == both[0]).all()
            at_home, visiting = _reader(home), _reader(away)
            for rows, (home_pairs, away_pairs) in self._rounds[part]:
                ending = endings[part][rows]
                gained = at_home(ending)
                totals[home_pairs] += gained
                totals[away_pairs] += both[0] - gained if is_shared else visiting(ending)
        return totals

    def by_team(self, by_pair: Numbers) -> Floats:
        """Teams by runs."""
        size, runs = len(self.adjustments), by_pair.shape[1]
        if runs == 1:
            return np.bincount(self.team, by_pair[:, 0], size).astype(float)[:, None]
        if len(by_pair) == size * (size - 1):  # Everyone meets everyone.
            opponents = by_pair.reshape(size, -1, runs)
            return np.asarray(opponents.sum(axis=1, dtype=by_pair.dtype), np.float64)
        # Adding whole rows is many times faster than reduceat, which goes down each column.
        totals = np.empty((size, runs), by_pair.dtype)
        for team, (start, stop) in enumerate(pairwise(self.team.searchsorted(range(size + 1)))):
            np.add.reduce(by_pair[start:stop], out=totals[team])
        return totals.astype(float)

    def _worth_of(self, statistic: Statistic) -> list[Numbers]:
        """For each part, in the smallest type in which sums are exact."""
        if statistic not in self._worth:
            worth = [part.scorelines.worth(statistic, self.points) for part in self._parts]
            values = np.hstack(worth)
            small = np.abs(values).max(initial=0) * max(self._most_matches, 2) < 2**15
            kind: type = np.float64
            if small and not (values % 0.25).any():
                kind = np.float32 if (values % 1).any() else np.int16
            self._worth[statistic] = [each.astype(kind) for each in worth]
        return self._worth[statistic]

    @cached_property
    def _rounds(self) -> list[list[tuple[Ints, Ints]]]:
        return [_without_repeats(pairs) for pairs in self._pairs[1:]]


class Tally:
    """A season's totals in each of some runs."""

    def __init__(self, ledger: Ledger, endings: Sequence[Ints]) -> None:
        self.ledger, self._endings = ledger, endings
        self.runs = endings[0].shape[1] if endings else 1
        self._by_pair: dict[Statistic, Numbers] = {}
        self._totals: dict[Statistic, Floats] = {}

    def by_pair(self, statistic: Statistic) -> Numbers:
        if statistic not in self._by_pair:
            self._by_pair[statistic] = self.ledger.by_pair(statistic, self._endings)
        return self._by_pair[statistic]

    def total(self, statistic: Statistic) -> Floats:
        """Teams by runs."""
        if statistic not in self._totals:
            total = self.ledger.by_team(self.by_pair(statistic))
            if statistic == "points":
                total += self.ledger.adjustments[:, None]
            self._totals[statistic] = np.broadcast_to(total, (len(total), self.runs))
        return self._totals[statistic]

    def opponents_points(self, weight: Statistic) -> Floats:
        """Teams by runs: each opponent's points, times the team's ``weight`` against it."""
        points = self.total("points")[self.ledger.opponent]
        return self.ledger.by_team(self.by_pair(weight) * points)


def _reader(worth: Numbers) -> Callable[[Ints], Numbers]:
    """What some endings are worth. Comparing beats looking up where few values follow in turn."""
    changes = np.flatnonzero(np.diff(worth)).tolist()
    if len(changes) > _FEW_CHANGES or worth.dtype == np.float64:
        return partial(worth.take, mode="wrap")
    return lambda ending: sum(
        ((ending > at) * (worth[at + 1] - worth[at]) for at in changes), start=worth[:1]
    )


def _without_repeats(pairs: Ints) -> list[tuple[Ints, Ints]]:
    """Matches and their pairs, in lots within which no pair comes twice on a side."""
    lots = []
    left: Ints = np.arange(pairs.shape[1])
    while len(left):
        first = np.unique(pairs[0, left], return_index=True)[1]
        for rows in np.array_split(left[first], -(-len(first) // _MATCHES_AT_ONCE)):
            lots.append((rows, pairs[:, rows]))
        left = np.delete(left, first)
    return lots
