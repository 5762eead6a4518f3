"""The walk's balance equations, M π = b, on some days, and the errors of their solution.

With F the pooled rates between teams, M = diag(F 1 + λ/2) - Fᵀ, and b is half the summed scores
of each team's λ imagined opponents. Small leagues solve it densely, and large ones sparsely.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from scipy.sparse import csc_array

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.ratings import Errors

# Errors leave out matches with less variance than this, relative to a match on the day itself.
LEAST_VARIANCE = 1e-3
# For so few teams, it is quicker to find each match's effect on them than to draw every residual.
_FEW_TEAMS = 8
TOO_THINLY_LINKED = (
    "The ratings do not settle, because the teams are too thinly linked. Raise krc.prior_matches."
)

Residuals: TypeAlias = "Floats | csc_array[Any]"


class Walk(Errors):
    """The scores of each day's ``teams``, and the first-order errors of their logarithms.

    A match's residual has variance w² π_home π_away, before the league's dispersion.
    """

    def __init__(
        self, evidence: Evidence, days: Floats, teams: Sequence[Ints], *, hindsight: bool
    ) -> None:
        self.evidence, self.days, self.teams, self.hindsight = evidence, days, teams, hindsight
        self.size = len(evidence.matches.teams)
        self.scores, self.weights = zip(*self._solve(), strict=True)

    @abstractmethod
    def _solve(self) -> Iterator[tuple[Floats, Floats]]:
        """For each day, its teams' scores π and the weight behind each, imagined draws included."""

    @abstractmethod
    def linked(self, time: int) -> tuple[Ints, Floats]:
        """The teams whose residuals can move that day's, in ascending order, and their scores."""

    @abstractmethod
    def response(self, time: int, residuals: Residuals) -> Floats:
        """Turn columns of the linked teams' residuals into columns of that day's teams' errors."""

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        """All days share one multiplier for each match."""
        evidence = self.evidence
        windows = evidence.windows(self.days, LEAST_VARIANCE**0.5, hindsight=self.hindsight)
        multipliers = _Multipliers(rng, count)
        for time, (near, now) in enumerate(zip(windows, evidence.clock(self.days), strict=True)):
            linked, scores = self.linked(time)
            sides = np.searchsorted(linked, evidence.careers.sides[near])
            weight = evidence.weight(evidence.time[near] - now)
            effects = match_effects(sides, weight, scores).astype(np.float32)
            if len(self.teams[time]) <= _FEW_TEAMS:
                yield (self.response(time, effects) @ multipliers.of(near)).T
            else:
                yield self.response(time, effects @ multipliers.of(near)).T


def match_effects(sides: Ints, weight: Floats, scores: Floats) -> "csc_array[np.float64]":
    """A match's column gives the home side a typical residual, and the visitors its opposite."""
    size = weight * np.sqrt(scores[sides[:, 0]] * scores[sides[:, 1]])
    entries = (
        np.column_stack((size, -size)).ravel().astype(float),
        sides.ravel(),
        2 * np.arange(len(size) + 1),
    )
    return csc_array(entries, (len(scores), len(size)))


class _Multipliers:
    """A row of standard normals for each match in a window that only ever moves forward.

    The rows for all of a large league's matches would not fit in memory, so old ones are dropped.
    """

    def __init__(self, rng: np.random.Generator, count: int) -> None:
        self._rng = rng
        self._rows = np.empty((0, count), np.float32)
        self._first = self._end = 0

    def of(self, window: slice) -> Floats:
        if window.stop - self._first > len(self._rows):
            kept = self._rows[window.start - self._first : self._end - self._first]
            room = (window.stop - window.start) * 3 // 2
            self._rows = np.empty((room, self._rows.shape[1]), np.float32)
            self._rows[: len(kept)] = kept
            self._first, self._end = window.start, window.start + len(kept)
        fresh = self._rows[max(self._end, window.start) - self._first : window.stop - self._first]
        self._rng.standard_normal(dtype=np.float32, out=fresh)
        self._end = window.stop
        return self._rows[window.start - self._first : window.stop - self._first]
