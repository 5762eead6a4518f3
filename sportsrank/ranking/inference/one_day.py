"""One day of some Ratings, for questions that need no link between days."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.ranking.ratings import Errors, Ratings, draw_normal


def one_day(ratings: Ratings, time: int) -> Ratings:
    day = slice(time, time + 1)
    return replace(
        ratings,
        days=ratings.days[day],
        teams=ratings.teams[day],
        values=ratings.values[day],
        errors=_OneDay(ratings.errors, time),
    )


class _OneDay(Errors):
    """Caches the last covariance, which in a large league is slow to compute and large to hold."""

    def __init__(self, errors: Errors, time: int) -> None:
        self._errors, self._time = errors, time
        self._kept: dict[bool, Floats] = {}

    def covariance(self, time: int, *, lag: bool) -> Floats:
        if lag not in self._kept:
            self._kept.clear()
            self._kept[lag] = self._errors.covariance(self._time, lag=lag)
        return self._kept[lag]

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        yield draw_normal(self.covariance(0, lag=lag), rng, count)
