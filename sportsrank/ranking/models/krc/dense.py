"""The walk of a league with few teams: every day at once, as a stack of matrices."""

from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import pairwise

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import Response, Solution, Walk

_NEGLIGIBLE_WEIGHT = 1e-12


class DenseWalk(Walk):
    def __init__(self, evidence: Evidence, days: Floats, *, hindsight: bool) -> None:
        super().__init__(evidence, days, hindsight=hindsight)
        self._noise_by_power: dict[float, Floats] = {}
        home, away = sides = evidence.careers.sides.T.astype(np.intp, order="C")
        self._pairs = np.stack((home * self.size + away, away * self.size + home))
        weights = self._pooled(sides, self.size)
        self._prior = evidence.prior(weights, evidence.visible(days, hindsight=hindsight)[:, None])
        self._weights = weights + self._prior.matches

        self._balance = self._by_pair(-np.stack((evidence.to_home, evidence.to_away)))
        team = np.arange(self.size)
        self._balance[:, team, team] = self._prior.matches / 2 - self._balance.sum(axis=1)
        self._scores = np.linalg.solve(self._balance, self._prior.scores[..., None] / 2)[..., 0]

    def solve(self, teams: Sequence[Ints]) -> list[Solution]:
        rows = zip(self._scores, self._weights, teams, strict=True)
        return [Solution(scores[rated], weight[rated]) for scores, weight, rated in rows]

    def response(self, time: int, teams: Ints) -> Response:
        sensitivity = self._sensitivity[time, teams]
        return Response(
            partial(np.matmul, sensitivity), self._scores[time], self._prior.matches[time]
        )

    def covariance(self, time: int, teams: Ints, power: float) -> Floats:
        sensitivity = self._sensitivity[time, teams]
        covariance: Floats = sensitivity @ self._noise(power)[time] @ sensitivity.T
        return covariance

    def centred_variances(self, teams: Sequence[Ints], power: float) -> Iterator[Floats]:
        mean = np.zeros_like(self._scores)
        for row, rated in zip(mean, teams, strict=True):
            row[rated] = 1 / max(len(rated), 1)
        centred = self._sensitivity - mean[:, None, :] @ self._sensitivity
        variances = np.einsum("tij,tij->ti", centred @ self._noise(power), centred)
        return (row[rated] for row, rated in zip(variances, teams, strict=True))

    @cached_property
    def _sensitivity(self) -> Floats:
        sensitivity: Floats = np.linalg.inv(self._balance)
        sensitivity /= self._scores[..., None]
        return sensitivity

    def _noise(self, power: float) -> Floats:
        """For each day, the covariance of the teams' residuals."""
        if power not in self._noise_by_power:
            noise = self._by_pair(np.full(self._pairs.shape, -1.0), power)
            noise *= self._scores[:, :, None]
            noise *= self._scores[:, None, :]
            team = np.arange(self.size)
            noise[:, team, team] = self._prior.matches * self._scores - noise.sum(axis=1)
            self._noise_by_power[power] = noise
        return self._noise_by_power[power]

    def _by_pair(self, values: Floats, power: float = 1) -> Floats:
        """For each day, entry (i, j) pools the values of i's side of its matches with j."""
        pooled = self._pooled(self._pairs, self.size**2, values, power)
        return pooled.reshape(-1, self.size, self.size)

    def _pooled(
        self, cells: Ints, width: int, values: Floats | None = None, power: float = 1
    ) -> Floats:
        """For each day, the sum in each cell of the values times their match's weight^power."""
        evidence, now = self.evidence, self.evidence.clock(self.days)

        def sums(rows: slice, places: Ints, time: Floats, length: int) -> Floats:
            weight = evidence.weight(evidence.time[rows] - time) ** power
            terms = np.tile(weight, 2) if values is None else (values[:, rows] * weight).ravel()
            return np.bincount(places.ravel(), terms, length).astype(float, copy=False)

        def swept(nearest: Ints, step: int) -> Floats:
            """Pool each match into its ``nearest`` day, and carry the sums on from day to day.

            All exponential weights fade by the same factor, so no match has to be weighed twice.
            """
            rows = slice(*np.searchsorted(nearest, (0, len(now))))
            places = cells[:, rows] + nearest[rows] * width
            pooled = sums(rows, places, now[nearest[rows]], len(now) * width).reshape(-1, width)
            fading = (evidence.weight(np.diff(now)) ** power)[::step].tolist()
            for (previous, row), factor in zip(pairwise(pooled[::step]), fading, strict=True):
                row += factor * previous
            return pooled

        if evidence.settings.kernel != "exponential":
            windows = evidence.windows(self.days, _NEGLIGIBLE_WEIGHT, hindsight=self.hindsight)
            days = zip(windows, now, strict=True)
            return np.array([sums(near, cells[:, near], time, width) for near, time in days])
        counts = np.diff(evidence.visible(self.days, hindsight=False), prepend=0)
        next_day = np.repeat(np.arange(len(now) + 1), [*counts, len(evidence.time) - counts.sum()])
        pooled = swept(next_day, 1)
        if self.hindsight:
            pooled += swept(next_day - 1, -1)
        return pooled
