"""The errors of Elo's ratings: those of the matching random walk, scaled up to Elo's variance."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.ranking.ratings import Errors, Ratings


class EloErrors(Errors):
    def __init__(self, walk: Ratings, values: Sequence[Floats], noise: Floats) -> None:
        """``values`` are Elo's ratings, and ``noise`` their variances without lag."""
        self._walk, self._values, self._noise = walk, values, noise

    def covariance(self, time: int, *, lag: bool) -> Floats:
        return self._inflation(lag) * self._walk.covariance(time, lag=lag)

    def centred_variances(self, times: int, *, lag: bool) -> Iterator[Floats]:
        return (self._inflation(lag) * each**2 for each in self._walk.standard_errors(lag=lag))

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        return (self._inflation(lag) ** 0.5 * each for each in self._walk.draw(rng, count, lag=lag))

    def _inflation(self, lag: bool) -> float:
        return self._with_lag if lag else self._without_lag

    @cached_property
    def _with_lag(self) -> float:
        """Elo is not the walk's best estimate, and its distance from that adds to its error."""
        apart = (each - each.mean() - self._walk.centred(t) for t, each in enumerate(self._values))
        return 1 + sum(float(each @ each) for each in apart) / self._total_variance(lag=True)

    @cached_property
    def _without_lag(self) -> float:
        return max(1, float(self._noise.sum()) / self._total_variance(lag=False))

    def _total_variance(self, *, lag: bool) -> float:
        return sum(float(each @ each) for each in self._walk.standard_errors(lag=lag)) + 1e-12
