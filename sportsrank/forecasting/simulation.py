"""Playing out a season's remaining matches, a batch of runs at a time.

A match is decided by its performance: the home side's edge plus logistic noise, in log-odds. These
are held as 16-bit whole numbers of small steps, which index a table of scorelines. Every operation
is then a short pass over a contiguous row of runs, and needs no compiler.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Floats
from sportsrank.forecasting.schedule import Remaining
from sportsrank.forecasting.score_pool import ScorePool
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.ratings import draw_normal
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.tally import Matches

_STEPS = 256  # To one unit of log-odds.
_REACH = 16 * _STEPS  # Of the table of scorelines, either side of an even match.
_STRONGEST = 32 * _STEPS  # Keeps every sum within 16 bits.
_DRIFT_DAYS = 100


class Simulator:
    """Each run draws strengths from the ratings' errors, and lets them drift week by week."""

    def __init__(
        self, model: Model, state: SeasonSoFar, remaining: Remaining, pool: ScorePool, day: int
    ) -> None:
        ratings = model.ratings(np.array([float(day)]), [state.teams], hindsight=False)
        link = model.link(day)
        self._mean = ratings.centred(0)
        self._covariance = _centred(ratings.covariance(0, lag=True))

        advantage = link.home * ~remaining.neutral + link.rest * remaining.rest
        self._offset = (np.rint(advantage * _STEPS) + _REACH).astype(np.int16)[:, None]
        home, away = remaining.sides
        edge = self._mean[home] - self._mean[away] + advantage
        spread = np.sqrt(1 + 3 / np.pi**2 * (edge @ edge) / max(len(edge), 1))
        performance = (np.arange(-_REACH, _REACH) + 0.5) / _STEPS
        scorelines = pool.for_performances(performance, float(link.draw), spread)
        self.matches = Matches(remaining.sides, scorelines)

        # A match takes the strengths of the middle of its week.
        week = (remaining.day - day + 6) // 7
        weeks, first = np.unique(week, return_index=True)
        days = np.diff(np.maximum(7 * weeks - 3, 0), prepend=0)
        steps = model.settings.link.drift * np.sqrt(days / _DRIFT_DAYS) * _STEPS
        rows = map(slice, first, [*first[1:], len(week)])
        self._weeks = list(zip(rows, steps.astype(np.float32), strict=False))

    def play(self, runs: int, rng: np.random.Generator) -> NDArray[np.int16]:
        """Matches by runs: how each ended, among the scorelines of ``self.matches``."""
        errors = draw_normal(self._covariance, rng, runs)
        strength = np.ascontiguousarray((errors + self._mean).T * _STEPS, np.float32)
        home, away = self.matches.sides
        endings = np.empty((len(home), runs), np.int16)
        for rows, step in self._weeks:
            strength += step * _normal().take(_random_bits(rng, strength.shape))
            now = np.rint(strength).clip(-_STRONGEST, _STRONGEST).astype(np.int16)
            week = endings[rows]
            _logistic().take(_random_bits(rng, week.shape), out=week, mode="wrap")
            week += now[home[rows]]
            week -= now[away[rows]]
            week += self._offset[rows]
            week.clip(np.int16(0), np.int16(2 * _REACH - 1), out=week)
        return endings


def _centred(covariance: Floats) -> Floats:
    by_row: Floats = covariance - covariance.mean(axis=0)
    return by_row - by_row.mean(axis=1, keepdims=True)


def _random_bits(rng: np.random.Generator, shape: tuple[int, ...]) -> NDArray[np.uint16]:
    """Four from each word of the generator, which makes them four times cheaper."""
    count = shape[0] * shape[1]
    words = rng.integers(0, 2**64, -(-count // 4), np.uint64)
    return words.view(np.uint16)[:count].reshape(shape)


@cache
def _logistic() -> NDArray[np.int16]:
    """A quantile for each value of 16 bits, in steps, rounded down."""
    level = (np.arange(2**16) + 0.5) / 2**16
    return np.asarray(np.floor(np.log(level / (1 - level)) * _STEPS), np.int16)


@cache
def _normal() -> NDArray[np.float32]:
    """A standard normal for each value of 16 bits: Box and Muller's transform of its two bytes."""
    level = (np.arange(2**8) + 0.5) / 2**8
    values = np.outer(np.sqrt(-2 * np.log(level)), np.cos(np.pi * level)).ravel()
    return np.asarray(values / values.std(), np.float32)
