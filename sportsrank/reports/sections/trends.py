"""Ratings and ranks through time, as a grid of days by teams."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.reports.scope import WEEK, ReportScope, if_known
from sportsrank.results.days import to_date
from sportsrank.results.table import Table

_FEWEST_POINTS = 3
_YEAR = 52 * WEEK
# Until a season is this old, lines reach back into the last one.
_YOUNG_SEASON = 4 * WEEK


class Trends:
    """A table with a row for each date and team, rearranged. A missing row is NaN."""

    def __init__(self, table: Table) -> None:
        days = np.asarray(table.columns["date"], dtype="datetime64[D]").astype(np.int64)
        self._table = table
        self.days, self._day_of_row = np.unique(days, return_inverse=True)
        self._teams, self._team_of_row = np.unique(table["team"], return_inverse=True)

    @classmethod
    def of(cls, table: Table | None) -> Self | None:
        """None if there are too few days to make a line."""
        trends = cls(table) if table else None
        return trends if trends and len(trends.days) >= _FEWEST_POINTS else None

    def lines(self, column: str) -> dict[str, Floats]:
        """Each team's values of that column, one for each day."""
        grid = np.full((len(self._teams), len(self.days)), np.nan)
        grid[self._team_of_row, self._day_of_row] = self._table.columns[column]
        return dict(zip(self._teams.tolist(), grid, strict=True))


class RecentRatings(NamedTuple):
    days: Ints
    lines: dict[str, Floats]


class RatingsAtTheTime:
    """The lines of several weeks' pages, each point from the results up to its own day.

    The weeks share nearly all of their days, which are rated once. ``ranked`` are the last's teams.
    """

    def __init__(self, weeks: Sequence[ReportScope], ranked: Sequence[str]) -> None:
        last, trends = weeks[-1], None
        if last.date is not None:
            dates = map(to_date, np.unique(np.concatenate([*map(_recent_days, weeks)])))
            # A competition had other teams last season, whose average would put a step in lines.
            among = ranked if last.competition is not None and len(ranked) > 1 else None
            history = partial(last.ranker.history, as_of=last.as_of, among=among)
            trends = Trends.of(if_known(lambda: history(at=dates, hindsight=False)))
        self._all = RecentRatings(trends.days, trends.lines("rating")) if trends else None

    def until(self, week: ReportScope, teams: Iterable[str]) -> RecentRatings | None:
        """None until the days make a line."""
        if self._all is None:
            return None
        days, ratings = self._all
        at = np.flatnonzero(np.isin(days, _recent_days(week)))
        lines = {team: ratings[team][at] for team in teams if team in ratings}
        lines = {team: line for team, line in lines.items() if not np.isnan(line).all()}
        return RecentRatings(days[at], lines) if len(at) >= _FEWEST_POINTS else None


def _recent_days(scope: ReportScope) -> Ints:
    played = scope.ranker.results.played.day
    played = played[: np.searchsorted(played, scope.day, "right")]
    if not len(played):
        return played
    end = scope.day if scope.day - played[-1] < WEEK else played[-1]
    start = max(played[0], end - _YEAR)
    this_season = played[:0] if scope.is_year_round else scope.season_results.day
    if len(this_season) and end - this_season[0] >= _YOUNG_SEASON:
        start = max(start, this_season[0])
    if end - start < 2 * WEEK:
        return np.unique(played[np.searchsorted(played, start) :])
    earlier = np.arange(scope.last_week, start - 1, -WEEK)[::-1]
    return np.append(earlier[earlier < end], end)
