"""Playing out a season's remaining matches, a batch of runs at a time.

A match is decided by its performance: the home side's edge plus logistic noise, in log-odds. These
are held as 16-bit whole numbers of small steps, which index a table of scorelines. Every operation
is then a short pass over a contiguous row of runs, and needs no compiler.
"""

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Floats
from sportsrank.forecasting.season import noise
from sportsrank.forecasting.season.schedule import Remaining
from sportsrank.forecasting.season.score_pool import ScorePool
from sportsrank.ranking.models.base import Model
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.tally import MatchSet

_REACH = 16 * noise.STEPS  # Of the table of scorelines, either side of an even match.
_LARGEST_ERROR = 32 * noise.STEPS  # Keeps every sum within 16 bits.
_DRIFT_DAYS = 100


class SeasonSimulator:
    """Each run draws strengths from the ratings' errors, and lets them drift week by week."""

    def __init__(
        self, model: Model, state: SeasonSoFar, remaining: Remaining, pool: ScorePool
    ) -> None:
        day = remaining.known
        ratings = model.ratings(np.array([float(day)]), [state.teams], hindsight=False)
        link, drift = model.link(day), model.settings.link.drift
        covariance = _centred(ratings.covariance(0, lag=True))
        variances, axes = np.linalg.eigh(covariance)
        self._root = (axes * np.sqrt(np.maximum(variances, 0)) * noise.STEPS).astype(np.float32)

        home, away = ratings.centred(0)[remaining.sides]
        edge = home - away + link.home * ~remaining.neutral + link.rest * remaining.rest
        expected = np.rint(np.clip(edge * noise.STEPS, -_REACH, _REACH)) + _REACH
        self._expected = expected.astype(np.int16)[:, None]

        doubt = covariance.diagonal()[remaining.sides].sum(axis=0)
        doubt += 2 * drift**2 * (remaining.day - day) / _DRIFT_DAYS
        spread = np.sqrt(1 + 3 / np.pi**2 * (edge**2 + doubt).sum() / max(len(edge), 1))
        performance = (np.arange(-_REACH, _REACH) + 0.5) / noise.STEPS
        scorelines = pool.for_performances(performance, float(link.draw), spread)
        self.matches = MatchSet(remaining.sides, scorelines)

        # A match takes the strengths of the middle of its week.
        week = (remaining.day - day + 6) // 7
        weeks, first = np.unique(week, return_index=True)
        days = np.diff(np.maximum(7 * weeks - 3, 0), prepend=0)
        steps = drift * np.sqrt(days / _DRIFT_DAYS) * noise.STEPS
        rows = map(slice, first, [*first[1:], len(week)])
        self._weeks = list(zip(rows, steps.astype(np.float32), strict=False))

    def play(self, runs: int, rng: np.random.Generator) -> NDArray[np.int16]:
        """Matches by runs: how each ended, among the scorelines of ``self.matches``.

        Runs come in antithetic pairs: all the luck of one is reversed in the other.
        """
        half, (home, away) = -(-runs // 2), self.matches.sides
        error = self._root @ noise.normal(rng, len(self._root), half)
        luck = noise.logistic(rng, len(home), half)
        for rows, step in self._weeks:
            error += step * noise.normal(rng, *error.shape)
            now = error.clip(-_LARGEST_ERROR, _LARGEST_ERROR).astype(np.int16)
            luck[rows] += now[home[rows]] - now[away[rows]]
        endings = np.empty((len(home), 2 * half), np.int16)
        np.add(self._expected, luck, out=endings[:, :half])
        np.subtract(self._expected - 1, luck, out=endings[:, half:])
        return endings.clip(np.int16(0), np.int16(2 * _REACH - 1), out=endings)[:, :runs]


def _centred(covariance: Floats) -> Floats:
    centred: Floats = covariance - covariance.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    return centred
