"""A mixture of filters with different spreads, weighted by the likelihood of recent forecasts."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.inputs.running_estimates import fading_cumsum
from sportsrank.ranking.models.state_space.dynamics import Records
from sportsrank.ranking.models.state_space.filter import ANSWER

_RATIO = 2.0
# The prior's penalty, in log-likelihood, for spreads that are one ratio from the settings' own.
_PREFERENCE = 0.5
# These are in matches.
_HALF_LIFE, _SLOPE_HALF_LIFE = 400, 5000
_SLOPE_PRIOR_INFORMATION = 20.0
_LEAST_SLOPE = 0.25


def stretches(count: int) -> Floats:
    """What each of so many filters multiplies the settings' spreads by."""
    return _RATIO ** (np.arange(count) - (count - 1) / 2)


class CollapsedFilter(NamedTuple):
    """The one filter that is most like a mixture of them."""

    shares: Floats
    stretch: float
    slope: float


class FilterMixture:
    """Each filter's share in the ratings, and the slope that undoes its shrinking or stretching
    of them. Both have a row for before the first day, and one for after each."""

    def __init__(self, forecasts: Sequence[Records], sites: Records, days: Records) -> None:
        """``forecasts`` holds each filter's answer for every match before it was played."""
        self._days, self._count = days["day"], len(forecasts)
        self._shares = self._slopes = np.ones((1, 1))
        if self._count == 1:
            return

        def daily(values: Floats) -> Floats:
            return np.add.reduceat(values, days["start"], axis=1).T

        expected = np.array([each["gap"] for each in forecasts])
        weighted = sites["weight"] * expected
        agreement, size = daily(weighted * sites["gap"]), daily(weighted * expected)
        totals = fading_cumsum(np.stack((agreement, size), 1), days["stop"] / _SLOPE_HALF_LIFE)
        totals += _SLOPE_PRIOR_INFORMATION
        self._slopes = np.maximum(totals[:, 0] / totals[:, 1], _LEAST_SLOPE)
        slope = self._slopes[:-1]
        fit = fading_cumsum(slope * agreement - slope**2 * size / 2, days["stop"] / _HALF_LIFE)
        fit -= _PREFERENCE * np.log2(stretches(self._count)) ** 2
        shares = np.exp(fit - fit.max(axis=1, keepdims=True))
        self._shares = shares / shares.sum(axis=1, keepdims=True)

    def mix(self, answers: Sequence[Records], known: Ints) -> Records:
        """One answer from every filter's, with the weights of the days ``known``."""
        if self._count == 1:
            return answers[0]
        rows = np.searchsorted(self._days, known, "right")
        shares, slopes = self._shares.T.take(rows, axis=1), self._slopes.T.take(rows, axis=1)
        weights = {"gap": shares * slopes, "variance": shares * slopes**2}
        mixed = np.empty_like(answers[0])
        for name in ANSWER.names or ():
            mixed[name] = (weights.get(name, shares) * [each[name] for each in answers]).sum(axis=0)
        return mixed

    def collapse(self, days: Floats | None = None) -> CollapsedFilter:
        """Average the weights over those days, or else over the whole history."""
        if days is None or self._count == 1:
            shares, slopes = self._shares.mean(axis=0), self._slopes[-1]
        else:
            rows = np.searchsorted(self._days, days, "right")
            shares, slopes = self._shares[rows].mean(axis=0), self._slopes[rows].mean(axis=0)
        weights = shares * slopes
        stretch = np.average(stretches(self._count), weights=weights)
        return CollapsedFilter(shares, float(stretch), float(weights.sum()))
