"""Ratings: the one type at which models and inference meet."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from sportsrank.arrays import Floats, Ints


class Errors(ABC):
    """The joint Gaussian errors of some ratings, computed on demand.

    Without ``lag`` they are the noise in results alone: how the ratings would scatter if strengths
    stood still. With it they also allow for strengths having moved, and so are the whole
    uncertainty about the strength on the day. Only differences between teams at one time mean
    anything.
    """

    @abstractmethod
    def covariance(self, time: int, *, lag: bool) -> Floats:
        """The covariance between the teams rated on the ``time``-th day."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        """For each day in turn, ``count`` rows of errors. Row b of every day is one joint draw.

        Without ``lag`` this is the null distribution of the tests of variation and equality, so
        it leaves out even the error of a prior, which is the same on every day and for equal teams.
        """

    def centred_variances(self, times: int, *, lag: bool) -> Iterator[Floats]:
        """For each day in turn, the variance of each rating less the mean of those rated."""
        return (centred_variance(self.covariance(time, lag=lag)) for time in range(times))


@dataclass(frozen=True)
class CovarianceErrors(Errors):
    """Errors given by the covariance of all the ratings of ``times`` days, laid end to end."""

    matrix: Callable[[bool], Floats]
    """That covariance, with or without lag."""
    times: int = 1

    def covariance(self, time: int, *, lag: bool) -> Floats:
        matrix = self.matrix(lag)
        size = len(matrix) // self.times
        day = slice(time * size, (time + 1) * size)
        return matrix[day, day]

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        return iter(np.hsplit(draw_normal(self.matrix(lag), rng, count), self.times))


@dataclass(frozen=True)
class InflatedErrors(Errors):
    """Other errors, with their variances multiplied by a factor that is found when it is needed."""

    errors: Errors
    factor: Callable[[bool], float]
    """The factor with or without lag."""

    def covariance(self, time: int, *, lag: bool) -> Floats:
        return self.factor(lag) * self.errors.covariance(time, lag=lag)

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        return (self.factor(lag) ** 0.5 * each for each in self.errors.draw(rng, count, lag=lag))

    def centred_variances(self, times: int, *, lag: bool) -> Iterator[Floats]:
        return (self.factor(lag) * each for each in self.errors.centred_variances(times, lag=lag))


@dataclass(frozen=True, eq=False)
class Ratings:
    """Log-strengths on some days. Each day has its own teams, so that nothing is ever as large as
    all days by all the entrants who ever played."""

    days: Floats
    teams: Sequence[Ints]
    """For each day, positions in ``History.teams``."""
    values: Sequence[Floats]
    """For each day, its teams' strengths, up to a constant."""
    errors: Errors
    scale: float = 1.0
    """Log-odds for each unit of ``values`` and ``errors``."""

    def one_day(self, time: int) -> Self:
        """That day alone. It caches its last covariance, which is costly in a large league."""
        covariance = lru_cache(1)(lambda lag: self.errors.covariance(time, lag=lag))
        day, errors = slice(time, time + 1), CovarianceErrors(covariance)
        return replace(
            self, days=self.days[day], teams=self.teams[day], values=self.values[day], errors=errors
        )

    def centred(self, time: int) -> Floats:
        """Ratings in log-odds, less the mean of the teams rated that day."""
        values = self.values[time]
        centred: Floats = self.scale * (values - values.mean())
        return centred

    def standard_errors(self, *, lag: bool = True) -> Iterator[Floats]:
        """For each day in turn, the standard errors of :meth:`centred`."""
        for variance in self.errors.centred_variances(len(self.days), lag=lag):
            yield self.scale * np.sqrt(np.maximum(variance, 0))

    def covariance(self, time: int, *, lag: bool) -> Floats:
        """:meth:`Errors.covariance`, in log-odds."""
        return self.scale**2 * self.errors.covariance(time, lag=lag)

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        """:meth:`Errors.draw` in log-odds, straight from the covariance where there is one day."""
        if len(self.days) == 1:
            return iter([draw_normal(self.covariance(0, lag=lag), rng, count)])
        return (self.scale * errors for errors in self.errors.draw(rng, count, lag=lag))


def by_day(values: Floats, teams: Sequence[Ints]) -> list[Floats]:
    """Split values that are laid end to end, one for each of each day's teams."""
    bounds = accumulate(map(len, teams), initial=0)
    return [values[start:stop] for start, stop in pairwise(bounds)]


def centred_variance(covariance: Floats) -> Floats:
    """The diagonal that a covariance, or a stack of them, has once the mean is subtracted."""
    row_means = covariance.mean(axis=-1)
    diagonal = np.diagonal(covariance, axis1=-2, axis2=-1)
    variance: Floats = diagonal - 2 * row_means + row_means.mean(axis=-1, keepdims=True)
    return variance


def draw_normal(covariance: Floats, rng: np.random.Generator, count: int) -> Floats:
    """``count`` rows of zero-mean errors. The covariance may be singular, as a centred one is."""
    variance = covariance.diagonal()
    if np.count_nonzero(covariance) == np.count_nonzero(variance):
        independent: Floats = rng.standard_normal((count, len(variance))) * np.sqrt(variance)
        return independent
    # The jitter has to outweigh rounding error, which is larger in single precision.
    jitter = max(1e-10, 10 * float(np.finfo(variance.dtype).eps)) * variance.mean() + 1e-30
    root = np.linalg.cholesky(covariance + np.diag(np.full_like(variance, jitter)))
    return rng.standard_normal((count, len(variance))) @ root.T
