"""The walk of a league with few teams: every day at once, as a stack of matrices."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.walk import Residuals, Walk

_NEGLIGIBLE_WEIGHT = 1e-12


class DenseWalk(Walk):
    def _solve(self) -> Iterator[tuple[Floats, Floats]]:
        evidence, days, hindsight = self.evidence, self.days, self.hindsight
        home, away = sides = evidence.careers.sides.T.astype(np.intp, order="C")
        self._pairs = np.stack((home * self.size + away, away * self.size + home))
        weights = self._pooled(sides, self.size)
        self._prior = evidence.prior(weights, evidence.visible(days, hindsight=hindsight)[:, None])
        weights += self._prior.matches

        self._balance = self._by_pair(-np.stack((evidence.to_home, evidence.to_away)))
        team = np.arange(self.size)
        self._balance[:, team, team] = self._prior.matches / 2 - self._balance.sum(axis=1)
        self._scores = np.linalg.solve(self._balance, self._prior.scores[..., None] / 2)[..., 0]
        for scores, weight, rated in zip(self._scores, weights, self.teams, strict=True):
            yield scores[rated], weight[rated]

    def linked(self, time: int) -> tuple[Ints, Floats]:
        return np.arange(self.size), self._scores[time]

    def response(self, time: int, residuals: Residuals) -> Floats:
        sensitivity = self._sensitivity[time, self.teams[time]]
        errors: Floats = sensitivity.astype(residuals.dtype) @ residuals
        return errors

    def covariance(self, time: int) -> Floats:
        return self.response(time, self.response(time, self._noise[time]).T)

    @cached_property
    def _sensitivity(self) -> Floats:
        sensitivity: Floats = np.linalg.inv(self._balance)
        sensitivity /= self._scores[..., None]
        return sensitivity

    @cached_property
    def _noise(self) -> Floats:
        """For each day, the covariance of the teams' residuals."""
        noise = self._by_pair(np.full(self._pairs.shape, -1.0), power=2)
        noise *= self._scores[:, :, None]
        noise *= self._scores[:, None, :]
        team = np.arange(self.size)
        noise[:, team, team] = self._prior.matches * self._scores - noise.sum(axis=1)
        return noise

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
