"""Filters side by side, from steady to jumpy, each trusted as far as it has lately been right."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.running import fading_cumsum
from sportsrank.ranking.models.state_space.dynamics import Records

RATIO = 2.0
"""Between the spreads of neighbouring filters."""
_HALF_LIFE_MATCHES = 400
_PRIOR = 0.5
_SLOPE_PRIOR = 20.0
_SLOPE_HALF_LIFE = 5000


def stretches(count: int) -> Floats:
    """What each filter multiplies the settings' spreads by."""
    return RATIO ** (np.arange(count) - (count - 1) / 2)


class Trust:
    """Each filter's share in the ratings, before the first day and after each."""

    def __init__(self, forecasts: Floats, sites: Records, days: Records) -> None:
        """``forecasts`` has a row for each filter, of the gap that it expected in each match."""
        self._days = days["day"]
        weight, gap = sites["weight"], sites["gap"]
        count = len(forecasts)

        def so_far(values: Floats, half_life: float) -> Floats:
            daily = np.add.reduceat(values, days["start"], axis=1).T
            totals = fading_cumsum(daily, days["stop"] / half_life)
            return np.concatenate((np.zeros((1, count)), totals))

        self.slopes = (so_far(weight * gap * forecasts, _SLOPE_HALF_LIFE) + _SLOPE_PRIOR) / (
            so_far(weight * forecasts**2, _SLOPE_HALF_LIFE) + _SLOPE_PRIOR
        )
        forecasts = forecasts * np.repeat(self.slopes[:-1], days["stop"] - days["start"], axis=0).T
        loss = so_far(weight * (forecasts - gap) ** 2 / 2, _HALF_LIFE_MATCHES)
        loss += _PRIOR * np.log2(stretches(count)) ** 2
        shares = np.exp(loss.min(axis=1, keepdims=True) - loss)
        self._shares: Floats = shares / shares.sum(axis=1, keepdims=True)

    def shares(self, known: Ints) -> Floats:
        """A row for each of those days."""
        at = np.searchsorted(self._days, known, "right")
        return self._shares[at], self.slopes[at]

    @property
    def stretch(self) -> float:
        """The one filter that would have served best throughout."""
        return float(np.exp(self._shares.mean(axis=0) @ np.log(stretches(self._shares.shape[1]))))
