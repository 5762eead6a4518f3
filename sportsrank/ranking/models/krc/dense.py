"""The walk of a league with few teams: every day at once, as a stack of matrices."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import Response, Solution, Walk, with_diagonal

_NEGLIGIBLE_WEIGHT = 1e-12


class DenseWalk(Walk):
    def __init__(self, evidence: Evidence, days: Floats, *, hindsight: bool) -> None:
        super().__init__(evidence, days, hindsight=hindsight)
        self._meetings_by_power: dict[float, Floats] = {}
        weights = self._meetings(1).sum(axis=2)
        self._prior = evidence.prior(weights, evidence.visible(days, hindsight=hindsight)[:, None])
        self._matches = weights + self._prior.matches

        inflow = self._pooled(evidence.to_home, evidence.to_away, power=1)
        self._balance = with_diagonal(-inflow, inflow.sum(axis=1) + self._prior.matches / 2)
        self._scores = np.linalg.solve(self._balance, self._prior.scores[..., None] / 2)[..., 0]

    def solve(self, teams: Sequence[Ints]) -> list[Solution]:
        rows = zip(self._scores, self._matches, teams, strict=True)
        return [Solution(scores[rated], matches[rated]) for scores, matches, rated in rows]

    def response(self, time: int, teams: Ints) -> Response:
        sensitivity = self._sensitivity[time, teams]
        return Response(sensitivity.__matmul__, self._scores[time], self._prior.matches[time])

    def covariance(self, time: int, teams: Ints, power: float) -> Floats:
        sensitivity = self._sensitivity[time, teams]
        covariance: Floats = sensitivity @ self._noise(time, power) @ sensitivity.T
        return covariance

    def centred_variances(self, teams: Sequence[Ints], power: float) -> Iterator[Floats]:
        mean = np.zeros_like(self._scores)
        for row, rated in zip(mean, teams, strict=True):
            row[rated] = 1 / max(len(rated), 1)
        centred = self._sensitivity - mean[:, None, :] @ self._sensitivity
        variances = np.einsum("tij,tij->ti", centred @ self._noise(slice(None), power), centred)
        return (row[rated] for row, rated in zip(variances, teams, strict=True))

    @cached_property
    def _sensitivity(self) -> Floats:
        sensitivity: Floats = np.linalg.inv(self._balance) / self._scores[..., None]
        return sensitivity

    def _noise(self, times: int | slice, power: float) -> Floats:
        """The covariance of the teams' residuals."""
        scores = self._scores[times]
        shared = self._meetings(power)[times] * scores[..., :, None] * scores[..., None, :]
        return with_diagonal(-shared, shared.sum(axis=-1) + self._prior.matches[times] * scores)

    def _meetings(self, power: float) -> Floats:
        if power not in self._meetings_by_power:
            ones = np.ones(len(self.evidence.matches))
            self._meetings_by_power[power] = self._pooled(ones, ones, power)
        return self._meetings_by_power[power]

    def _pooled(self, to_home: Floats, to_away: Floats, power: float) -> Floats:
        """For each day, entry (i, j) sums weight^power times the rate from j to i."""
        evidence, size = self.evidence, self.size
        home, away = evidence.matches.home.astype(np.int64), evidence.matches.away.astype(np.int64)
        cells = np.stack((home * size + away, away * size + home))
        rates = np.stack((to_home, to_away))
        pool = self._by_running_sums if evidence.settings.kernel == "exponential" else self._by_day
        return pool(cells, rates, power).reshape(-1, size, size)

    def _by_day(self, cells: Ints, rates: Floats, power: float) -> Floats:
        evidence = self.evidence
        pooled = np.empty((len(self.days), self.size**2))
        windows = evidence.windows(self.days, _NEGLIGIBLE_WEIGHT, hindsight=self.hindsight)
        for row, near, now in zip(pooled, windows, evidence.clock(self.days), strict=True):
            terms = rates[:, near] * evidence.weight(evidence.time[near] - now) ** power
            row[:] = np.bincount(cells[:, near].ravel(), terms.ravel(), len(row))
        return pooled

    def _by_running_sums(self, cells: Ints, rates: Floats, power: float) -> Floats:
        """Exponential weights fade alike, so each day's sum is its neighbour's, faded, and more."""
        evidence, now = self.evidence, self.evidence.clock(self.days)
        fading = evidence.weight(np.diff(now)) ** power
        next_day = np.searchsorted(self.days, evidence.matches.day)

        def swept(nearest: Ints, step: int) -> Floats:
            rows = slice(*np.searchsorted(nearest, (0, len(now))))
            terms = (
                rates[:, rows] * evidence.weight(evidence.time[rows] - now[nearest[rows]]) ** power
            )
            places = cells[:, rows] + nearest[rows] * self.size**2
            sums = np.bincount(places.ravel(), terms.ravel(), len(now) * self.size**2)
            pooled = sums.astype(float, copy=False).reshape(len(now), -1)
            in_order = pooled[::step]
            for previous, row, factor in zip(in_order, in_order[1:], fading[::step], strict=False):
                row += factor * previous
            return pooled

        pooled = swept(next_day, 1)
        if self.hindsight:
            pooled += swept(next_day - 1, -1)
        return pooled
