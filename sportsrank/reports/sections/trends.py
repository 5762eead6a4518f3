"""Ratings and ranks through time, as a grid of days by teams."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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


@dataclass(frozen=True, eq=False)
class Trends:
    """A table from ``Ranker.history``, rearranged. A team is NaN on days when it was not ranked."""

    table: Table
    days: Ints
    teams: Sequence[str]
    cells: tuple[Ints, Ints]

    @classmethod
    def of(cls, history: Callable[[], Table]) -> Self | None:
        """None if that question has no answer, or too few days to make a line."""
        if not (table := if_known(history)):
            return None
        dates = np.asarray(table.columns["date"], dtype="datetime64[D]")
        days, day_of_row = np.unique(dates.astype(np.int64), return_inverse=True)
        if len(days) < _FEWEST_POINTS:
            return None
        places: dict[str, int] = {}
        team_of_row = np.array([places.setdefault(team, len(places)) for team in table["team"]])
        return cls(table, days, list(places), (day_of_row, team_of_row))

    def lines(self, column: str) -> dict[str, Floats]:
        """Each team's values of that column, one for each day."""
        grid = np.full((len(self.days), len(self.teams)), np.nan)
        grid[self.cells] = self.table.columns[column]
        return dict(zip(self.teams, grid.T, strict=True))


def recent_trends(scope: ReportScope) -> Trends | None:
    """Each week's ratings from the results up to that week. None until they make a line."""
    if scope.date is None:
        return None
    dates = [to_date(day) for day in _recent_days(scope)]
    return Trends.of(
        lambda: scope.ranker.history(
            at=dates, as_of=scope.as_of, competition=scope.competition, hindsight=False
        )
    )


def _recent_days(scope: ReportScope) -> Ints:
    played, this_season = scope.known.played.day, scope.season_results.day
    end = scope.day if scope.day - played[-1] < WEEK else played[-1]
    start = max(played[0], end - _YEAR)
    if not scope.is_year_round and len(this_season) and end - this_season[0] >= _YOUNG_SEASON:
        start = max(start, this_season[0])
    if end - start < 2 * WEEK:
        return np.unique(played[played >= start])
    return np.arange(end, start - 1, -WEEK)[::-1]
