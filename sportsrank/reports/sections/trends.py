"""Ratings and ranks through time, as a grid of days by teams."""

from collections.abc import Sequence
from functools import partial
from typing import Self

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


def recent_trends(scope: ReportScope, ranked: Sequence[str]) -> Trends | None:
    """Each week's ratings from the results up to that week. None until they make a line."""
    if scope.date is None:
        return None
    dates = [to_date(day) for day in _recent_days(scope)]
    # A competition had other teams last season, and their average would put a step in every line.
    among = ranked if scope.competition is not None and len(ranked) > 1 else None
    history = partial(scope.ranker.history, as_of=scope.as_of, among=among)
    return Trends.of(if_known(lambda: history(at=dates, hindsight=False)))


def _recent_days(scope: ReportScope) -> Ints:
    played, this_season = scope.known.played.day, scope.season_results.day
    end = scope.day if scope.day - played[-1] < WEEK else played[-1]
    start = max(played[0], end - _YEAR)
    if not scope.is_year_round and len(this_season) and end - this_season[0] >= _YOUNG_SEASON:
        start = max(start, this_season[0])
    if end - start < 2 * WEEK:
        return np.unique(played[played >= start])
    return np.arange(end, start - 1, -WEEK)[::-1]
