"""The season clock: time from 0 to 1, on which seasons are equally long and breaks take none."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.results.history import History


class SeasonClock:
    """A season runs from its first day among the given played matches to its last."""

    def __init__(self, matches: History) -> None:
        first, last = matches.season_spans
        begun = first <= last
        self._position = np.cumsum(begun) - 1
        self._first, self._length = first[begun], (last - first)[begun]
        # Seasons are ordered by their first fixture, which need not be their first result.
        self._begins = np.maximum.accumulate(self._first)

    def match_times(self, matches: History) -> Floats:
        return self._time(matches.day, self._position[matches.season])

    def times(self, days: Floats) -> Floats:
        """A day in a break is at the end of the season before it."""
        return self._time(days, np.maximum(np.searchsorted(self._begins, days, "right") - 1, 0))

    def days(self, times: Floats) -> Floats:
        """A time between two seasons is the first day of the later."""
        seasons = np.round(times * len(self._first), 12)
        season = np.minimum(seasons.astype(int), len(self._first) - 1)
        days: Floats = self._first[season] + (seasons - season) * self._length[season]
        return days.round(9)

    def _time(self, days: Floats | Ints, season: Ints) -> Floats:
        elapsed = (days - self._first[season]) / np.maximum(self._length[season], 1)
        times: Floats = (season + np.clip(elapsed, 0, 1)) / len(self._first)
        return times
