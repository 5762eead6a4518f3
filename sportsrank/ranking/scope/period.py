"""Period: the times that a question is about, as days."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.ranking.scope.season_clock import SeasonClock
from sportsrank.results.days import DateLike, to_date, to_day
from sportsrank.results.history import History

When: TypeAlias = DateLike | float
"""A date, or a number from 0 to 1 on the season clock."""


class Period:
    """Some single times, one season, or a span, among the ``matches`` played by day ``as_of``.

    If none of those is given, the period spans all the matches.
    """

    def __init__(
        self,
        matches: History,
        as_of: int,
        *,
        at: When | Iterable[When] | None = None,
        season: str | None = None,
        start: When | None = None,
        end: When | None = None,
    ) -> None:
        self._matches, self._as_of, self._clock = matches, as_of, SeasonClock(matches)
        whens = _listed(at)
        ways = [bool(whens), season is not None, start is not None or end is not None]
        if sum(ways) > 1:
            raise UsageError("Give a period in one way only: --at, --season, or --from and --to.")
        self.is_given = any(ways)
        self.points = np.unique([self._point(when) for when in whens])
        self.season = None if season is None else matches.find_season(season)
        self.first, self.last = self._span(start, end)

    def spaced(self, count: int) -> Floats:
        """The single times, or else that many days evenly spaced on the season clock."""
        if len(self.points):
            return self.points
        if self.season is not None:
            return np.unique(np.linspace(self.first, self.last, count))
        start, end = self._clock.times(np.array([self.first, self.last]))
        days = self._clock.days(np.linspace(start, end, count))
        return np.unique(np.clip(days, self.first, self.last))

    def weekly(self) -> Floats:
        """The single times, or else the end of every week in a season, up to the last day."""
        if len(self.points):
            return self.points
        ends = np.arange(self._matches.week_end(int(self.first)), self.last + 7, 7)
        first, last = self._matches.season_spans
        in_season = ((ends[:, None] >= first) & (ends[:, None] - 7 < last)).any(axis=1)
        days = np.minimum(ends[in_season], self.last)
        return days if len(days) else np.array([self.last])

    def holds(self, days: Ints) -> Bools:
        """Which of these match days lie between the period's first day and its last."""
        return (days >= int(self.first // 1)) & (days <= self.last)

    def words(self, days: Floats) -> str:
        """A phrase for some of the period's days, such as "in 2015-16", to end a sentence with."""
        if not self._matches.is_dated:
            return "in these results"
        if days[0] == days[-1]:
            return f"on {to_date(days[0])}"
        if self.season is not None:
            return f"in {self._matches.seasons[self.season]}"
        span = f"from {to_date(days[0])} to {to_date(days[-1])}"
        return f"at {len(days)} times {span}" if len(self.points) else span

    def __str__(self) -> str:
        return self.words(self.points if len(self.points) else np.array([self.first, self.last]))

    def _span(self, start: When | None, end: When | None) -> tuple[float, float]:
        if len(self.points):
            return self.points[0], self.points[-1]
        days = self._matches.day
        if self.season is not None:
            days = days[self._matches.season == self.season]
            if not len(days):
                label = self._matches.seasons[self.season]
                raise NotEnoughDataError(f"{label} has no results by {to_date(self._as_of)}.")
        first = -np.inf if start is None else self._day(start)
        last = np.inf if end is None else self._day(end)
        if first > last:
            raise UsageError(f"The period ends ({end}) before it begins ({start}).")
        if first > days[-1] or last < days[0]:
            raise NotEnoughDataError(f"That period has no results. {self._extent()}")
        return max(first, float(days[0])), min(last, float(days[-1]))

    def _point(self, when: When) -> float:
        day = self._day(when)
        if not self._matches.day[0] <= day <= self._as_of:
            raise NotEnoughDataError(f"There are no ratings for {when}. {self._extent()}")
        return day

    def _day(self, when: When) -> float:
        try:
            time = float(str(when))
        except ValueError:
            return float(to_day(str(when)))
        if not 0 <= time <= 1:
            raise UsageError(
                f"{when} is not a time. Give a date like 2016-01-18, or a number from 0 to 1."
            )
        return float(self._clock.days(np.array([time]))[0])

    def _extent(self) -> str:
        if not self._matches.is_dated:
            return "The results have no dates."
        first, last = self._matches.day[[0, -1]]
        return f"The results in view run from {to_date(first)} to {to_date(last)}."


def _listed(at: When | Iterable[When] | None) -> list[When]:
    if at is None:
        return []
    return [at] if isinstance(at, str) or not isinstance(at, Iterable) else list(at)
