"""Adding up a season's results, for one run (the real one) or for thousands at once.

Everything is first added up for each team against each opponent that it meets. A team's total is
the sum over all its opponents, and its head-to-head total the sum over those level with it. Runs
are the last axis of every array, and a single column stands for every run alike.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial
from itertools import pairwise
from typing import Any, NamedTuple, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Floats, Ints
from sportsrank.results.history import History
from sportsrank.results.scorelines import Scorelines, Statistic
from sportsrank.settings.rules import Points

Numbers: TypeAlias = NDArray[Any]
Gains: TypeAlias = Callable[[Ints], tuple[Numbers, Numbers]]

# Few enough that their endings in a batch of runs stay in the processor's cache.
_MATCHES_AT_ONCE = 128
_FEW_CHANGES = 2


class MatchSet(NamedTuple):
    """Some matches of a season, and the ways in which they can end."""

    sides: Ints
    """A row of home teams and a row of visitors, numbered within the season."""
    scorelines: Scorelines

    @classmethod
    def real(cls, results: History, teams: Ints) -> Self:
        """Matches among ``teams`` (ascending), each of which ended in its own scoreline."""
        return cls(np.searchsorted(teams, [results.home, results.away]), Scorelines.of(results))


class Meetings:
    """Who meets whom in a season: in ``real`` results, and in matches that differ between runs."""

    def __init__(
        self, points: Points, adjustments: Floats, real: MatchSet, *simulated: MatchSet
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
        self._plan = cache(self._make_plan)

    def tally(self, *endings: Ints) -> "Tally":
        """Given, for each set of simulated matches, the scoreline of each match in each run."""
        return Tally(self, endings)

    def by_pair(self, statistic: Statistic, endings: Sequence[Ints]) -> Numbers:
        """Pairs by runs."""
        fixed, varying = self._plan(statistic)
        totals = fixed[:, None].repeat(endings[0].shape[1] if varying else 1, axis=1)
        for part, gains in varying.items():
            for rows, (home_pairs, away_pairs) in self._lots[part]:
                home, away = gains(endings[part][rows])
                totals[home_pairs] += home
                totals[away_pairs] += away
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

    def _make_plan(self, statistic: Statistic) -> tuple[Numbers, dict[int, Gains]]:
        """Each pair's total that is alike in every run, and how to read the parts that vary."""
        real, *simulated = self._worth(statistic)
        size = len(self.team)
        fixed = np.bincount(self._pairs[0].ravel(), real.ravel(), size).astype(real.dtype)
        varying = {}
        for part, worth in enumerate(simulated):
            if worth.size and worth.min() < worth.max():
                varying[part] = _gains(*worth)
            elif worth.size:
                np.add.at(fixed, self._pairs[part + 1], worth[0, 0])
        return fixed, varying

    def _worth(self, statistic: Statistic) -> list[Numbers]:
        """For each part, in the smallest type in which sums are exact."""
        worth = [part.scorelines.worth(statistic, self.points) for part in self._parts]
        values = np.hstack(worth)
        small = np.abs(values).max(initial=0) * max(self._most_matches, 2) < 2**15
        kind: type = np.float64
        if small and not (values % 0.25).any():
            kind = np.float32 if (values % 1).any() else np.int16
        return [each.astype(kind) for each in worth]

    @cached_property
    def _lots(self) -> list[list[tuple[Ints, Ints]]]:
        return [_without_repeats(pairs) for pairs in self._pairs[1:]]


class Tally:
    """A season's totals in each of some runs."""

    def __init__(self, ledger: Meetings, endings: Sequence[Ints]) -> None:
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


def _gains(home: Numbers, away: Numbers) -> Gains:
    """What some endings give each side. Often the visitors get whatever the home side does not."""
    at_home, visiting, both = _reader(home), _reader(away), home + away
    if both.dtype != np.float64 and (both == both[0]).all():
        return lambda endings: (gained := at_home(endings), both[0] - gained)
    return lambda endings: (at_home(endings), visiting(endings))


def _reader(worth: Numbers) -> Callable[[Ints], Numbers]:
    """What some endings are worth. Comparing beats looking up where few values follow in turn."""
    changes = np.flatnonzero(np.diff(worth)).tolist()
    if not 0 < len(changes) <= _FEW_CHANGES or worth.dtype == np.float64:
        return partial(worth.take, mode="wrap")

    def compare(endings: Ints) -> Numbers:
        first, *others = ((endings > at) * (worth[at + 1] - worth[at]) for at in changes)
        for more in (*others, worth[0]):
            first += more
        return np.asarray(first)

    return compare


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
