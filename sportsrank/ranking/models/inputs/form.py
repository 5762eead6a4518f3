"""Each side's mean result in its latest matches: a quick, rough measure that needs no model."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.inputs.running_estimates import first_equal, stable_order

# Room for any day number beside a side's number, in one integer.
_DAYS = 2**24


class Form:
    """Means over a side's ``latest`` matches, shrunk towards 0 by ``prior_matches`` level ones.

    ``sides`` has a home and an away column in order of ``day``, and ``lead`` is how well the home
    side did. Unless the sides are ``opposed``, it counts the same for both.
    """

    def __init__(
        self,
        sides: Ints,
        day: Ints,
        lead: Floats,
        *,
        latest: int,
        prior_matches: float,
        opposed: bool = True,
    ) -> None:
        keys = _keys(sides, day[:, None]).ravel()
        self._order = stable_order(sides.ravel())
        self._keys = keys[self._order]
        own = np.outer(lead, [1, -1 if opposed else 1]).ravel()
        self._sums = np.append(0, np.cumsum(own[self._order]))
        self._latest, self._prior_matches = latest, prior_matches

    def on(self, sides: Ints, known: Ints) -> Floats:
        """The form of those sides at the end of those days."""
        first = np.searchsorted(self._keys, _keys(sides, -_DAYS // 2))
        return self._mean(first, np.searchsorted(self._keys, _keys(sides, known), "right"))

    def gaps(self) -> Floats:
        """For each match, the home side's form on the day before, less the visitors'."""
        form = np.empty(len(self._keys))
        form[self._order] = self._mean(first_equal(self._keys // _DAYS), first_equal(self._keys))
        return form[::2] - form[1::2]

    def _mean(self, first: Ints, stop: Ints) -> Floats:
        count = np.minimum(stop - first, self._latest)
        mean: Floats = (self._sums[stop] - self._sums[stop - count]) / (count + self._prior_matches)
        return mean


def _keys(sides: Ints, day: Ints | int) -> Ints:
    return sides.astype(np.int64) * _DAYS + day + _DAYS // 2
