"""Ratings: the one type at which models and inference meet."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import accumulate, pairwise
from typing import Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.covariance import Covariance, as_matrix, centred_variance, draw_normal


class Errors(ABC):
    """The joint Gaussian errors of some ratings, computed on demand.

    They are the noise in results alone: how the ratings would scatter if strengths stood still.
    Only differences between teams at one time mean anything.
    """

    @abstractmethod
    def covariance(self, time: int) -> Covariance:
        """The covariance between the teams rated on the ``time``-th day."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        """For each day in turn, ``count`` rows of errors. Row b of every day is one joint draw.

        This is the null distribution of the tests of variation and equality, so it leaves out
        even the error of a prior, which is the same on every day and for equal teams.
        """


@dataclass(frozen=True)
class CovarianceErrors(Errors):
    """Errors given by the covariance of all the ratings of ``times`` days, laid end to end."""

    matrix: Callable[[], Covariance]
    times: int = 1

    def covariance(self, time: int) -> Covariance:
        if self.times == 1:
            return self.matrix()
        rows = np.vsplit(as_matrix(self.matrix()), self.times)[time]
        return np.hsplit(rows, self.times)[time]

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        return iter(np.hsplit(draw_normal(self.matrix(), rng, count), self.times))


@dataclass(frozen=True)
class DeferredErrors(Errors):
    """Other errors, with their variances multiplied by a factor. Both are found when needed."""

    errors: Callable[[], Errors]
    factor: Callable[[], float] = lambda: 1.0

    def covariance(self, time: int) -> Covariance:
        return self.factor() * self.errors().covariance(time)

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        return (self.factor() ** 0.5 * each for each in self.errors().draw(rng, count))


class Posterior(ABC):
    """Where the true strengths of some ratings' teams may lie, in log-odds up to a constant."""

    @abstractmethod
    def moments(self, time: int) -> tuple[Floats, Covariance]:
        """The mean and covariance of the teams rated on the ``time``-th day."""

    @abstractmethod
    def marginals(self) -> tuple[Floats, Floats]:
        """The means of each day's teams in turn, and their variances about the day's average."""

    @abstractmethod
    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        """For each day in turn, ``count`` rows of deviations from the mean, joint over the days."""


@dataclass(frozen=True)
class _PosteriorOnADay(Posterior):
    whole: Posterior
    time: int

    def moments(self, time: int) -> tuple[Floats, Covariance]:
        return self.whole.moments(self.time)

    def marginals(self) -> tuple[Floats, Floats]:
        mean, covariance = self.moments(0)
        return mean, centred_variance(covariance)

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        yield draw_normal(self.moments(0)[1], rng, count)


@dataclass(frozen=True, eq=False)
class Ratings:
    """Log-strengths on some days. Each day has its own teams, so that nothing is ever as large as
    all days by all the entrants who ever played.

    The ``errors`` are the noise in results alone, and so is an estimate or a draw without ``lag``.
    All else also allows for strengths having moved, which is what the ``posterior`` is for.
    """

    days: Floats
    teams: Sequence[Ints]
    """For each day, positions in ``History.teams``."""
    values: Sequence[Floats]
    """For each day, its teams' strengths, up to a constant."""
    errors: Errors
    scale: float = 1.0
    """Log-odds for each unit of ``values`` and ``errors``."""
    posterior: Posterior | None = None
    """Without one, noise is taken to be the only error."""
    stand_in: Callable[[int], Floats] | None = None
    """Where ``values`` have no errors of their own, this gives :meth:`noisy_values`."""

    def one_day(self, time: int) -> Self:
        """That day alone. It caches its covariance, which is costly in a large league."""
        covariance = cache(partial(self.errors.covariance, time))
        day = slice(time, time + 1)
        return replace(
            self,
            days=self.days[day],
            teams=self.teams[day],
            values=self.values[day],
            stand_in=self.stand_in and (lambda _: self.noisy_values(time)),
            errors=CovarianceErrors(covariance),
            posterior=self.posterior and _PosteriorOnADay(self.posterior, time),
        )

    def noisy_values(self, time: int) -> Floats:
        """The estimates that ``errors`` belong to."""
        return self.stand_in(time) if self.stand_in else self.values[time]

    def centred(self, time: int) -> Floats:
        """Ratings in log-odds, less the mean of the teams rated that day."""
        values = self.values[time]
        centred: Floats = self.scale * (values - values.mean())
        return centred

    def standard_errors(self) -> Iterator[Floats]:
        """For each day in turn, the root mean square errors of :meth:`centred`."""
        if self.posterior is None:
            noise = map(self.covariance, range(len(self.days)))
            return (np.sqrt(np.maximum(centred_variance(each), 0)) for each in noise)
        mean, variance = self.posterior.marginals()
        distance = self.scale * np.concatenate(self.values) - mean
        day = np.repeat(np.arange(len(self.days)), [len(teams) for teams in self.teams])
        distance -= np.bincount(day, distance)[day] / np.bincount(day)[day]
        return iter(by_day(np.sqrt(np.maximum(variance, 0) + distance**2), self.teams))

    def covariance(self, time: int) -> Floats:
        """The mean products of the errors of :meth:`centred`, up to a shift that all teams share.

        A rating's distance from :meth:`estimate` is a part of its error.
        """
        mean, covariance = self.estimate(time, lag=True)
        distance = self.centred(time) - mean
        return as_matrix(covariance) + np.outer(distance, distance)

    def estimate(self, time: int, *, lag: bool) -> tuple[Floats, Covariance]:
        """A centred mean and a covariance for that day's true strengths, in log-odds."""
        if not lag or self.posterior is None:
            mean = self.scale * self.noisy_values(time)
            covariance = self.scale**2 * self.errors.covariance(time)
        else:
            mean, covariance = self.posterior.moments(time)
        return mean - mean.mean(), covariance

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        """For each day in turn, ``count`` rows of the errors of :meth:`estimate`."""
        if len(self.days) == 1:
            return iter([draw_normal(self.estimate(0, lag=lag)[1], rng, count)])
        if lag and self.posterior is not None:
            return self.posterior.draw(rng, count)
        return (self.scale * errors for errors in self.errors.draw(rng, count))


def by_day(values: Floats, teams: Sequence[Ints]) -> list[Floats]:
    """Split values that are laid end to end, one for each of each day's teams."""
    bounds = accumulate(map(len, teams), initial=0)
    return [values[start:stop] for start, stop in pairwise(bounds)]
