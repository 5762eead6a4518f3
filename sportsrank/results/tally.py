"""Adding up a season's results, for one run (the real one) or for thousands at once.

Everything is first added up for each team against each opponent that it meets. A team's total is
the sum over all its opponents, and its head-to-head total the sum over those level with it. Runs
are the last axis of every array, and a single column stands for every run alike.
"""

from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.results.history import History
from sportsrank.results.scorelines import Scorelines, Statistic
from sportsrank.settings.rules import Points

if TYPE_CHECKING:
    from scipy.sparse import csr_array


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
    """Who meets whom in a season: in ``real`` results, and in matches that differ between runs.

    A pair is a ``team`` and an ``opponent``, in that order, so each match counts in two pairs.
    """

    def __init__(
        self, points: Points, adjustments: Floats, real: MatchSet, *simulated: MatchSet
    ) -> None:
        self.points, self.adjustments = points, adjustments
        size, sets = len(adjustments), (real, *simulated)
        keys = [(each.sides.astype(np.int64) * size + each.sides[::-1]).ravel() for each in sets]
        pairs = np.unique(np.concatenate(keys))
        self.team, self.opponent = np.divmod(pairs, size)
        self.by_team = _GroupSums(self.team, size)
        """Adds up pairs by runs into teams by runs."""
        self._into_pairs = [_GroupSums(np.searchsorted(pairs, each), len(pairs)) for each in keys]
        self._real_endings = np.arange(real.sides.shape[1])[:, None]
        self._worth = cache(lambda name: [each.scorelines.worth(name, points) for each in sets])

    def tally(self, *endings: Ints) -> "Tally":
        """Given, for each set of simulated matches, the scoreline of each match in each run."""
        return Tally(self, endings)

    def by_pair(self, statistic: Statistic, endings: Sequence[Ints]) -> Floats:
        """Pairs by runs."""
        totals = np.zeros((len(self.team), 1))
        worths, endings = self._worth(statistic), (self._real_endings, *endings)
        for into_pairs, worth, ended in zip(self._into_pairs, worths, endings, strict=True):
            if len(ended):
                # Where every ending is worth the same, as for "played", one run stands for all.
                gains = worth.take(ended if np.ptp(worth) else ended[:, :1], axis=1)
                totals = totals + into_pairs(gains.reshape(2 * len(ended), -1))
        return totals


class Tally:
    """A season's totals in each of some runs."""

    def __init__(self, meetings: Meetings, endings: Sequence[Ints]) -> None:
        self.meetings, self._endings = meetings, endings
        self.runs = endings[0].shape[1] if endings else 1
        self._by_pair: dict[Statistic, Floats] = {}

    def by_pair(self, statistic: Statistic) -> Floats:
        if statistic not in self._by_pair:
            self._by_pair[statistic] = self.meetings.by_pair(statistic, self._endings)
        return self._by_pair[statistic]

    def total(self, statistic: Statistic) -> Floats:
        """Teams by runs."""
        total = self.meetings.by_team(self.by_pair(statistic))
        if statistic == "points":
            total += self.meetings.adjustments[:, None]
        return np.broadcast_to(total, (len(total), self.runs))

    def opponents_points(self, weight: Statistic) -> Floats:
        """Teams by runs: each opponent's points, times the team's ``weight`` against it."""
        points = self.total("points")[self.meetings.opponent]
        return self.meetings.by_team(self.by_pair(weight) * points)


class _GroupSums:
    """Adds each row of an array into its group, of which there are ``count``."""

    def __init__(self, groups: Ints, count: int) -> None:
        self._groups, self._count = groups, count

    def __call__(self, rows: Floats) -> Floats:
        if rows.shape[1] == 1:
            return np.bincount(self._groups, rows[:, 0], self._count).astype(float)[:, None]
        return np.asarray(self._matrix @ rows)

    @cached_property
    def _matrix(self) -> "csr_array[np.float64]":
        # Imported here because the real table, which is one run, should not wait for SciPy.
        from scipy.sparse import csr_array

        size = len(self._groups)
        return csr_array((np.ones(size), (self._groups, np.arange(size))), (self._count, size))
