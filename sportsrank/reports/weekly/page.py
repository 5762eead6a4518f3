"""Everything that a weekly page says, from what was known on its day."""

from dataclasses import dataclass
from typing import Any, Self

from sportsrank.errors import NotEnoughDataError
from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import RATING_SCALE, lines_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections import matches, row_graphics
from sportsrank.reports.sections.league_table import LeagueTable, SeasonOdds
from sportsrank.reports.sections.method import league_method
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.trends import Trends, recent_trends
from sportsrank.reports.weekly import headlines
from sportsrank.reports.words import long_date
from sportsrank.results.days import to_date

LEADERS = 4
_MOVERS_EACH_WAY = 2


@dataclass(frozen=True, eq=False)
class Week:
    scope: ReportScope
    power: PowerRanking
    table: LeagueTable | None
    odds: SeasonOdds | None
    why_no_odds: str = ""
    """A note for whoever runs the league. Empty if there are odds or the season is over."""

    @classmethod
    def of(cls, scope: ReportScope, earlier: "Week | None" = None) -> Self:
        """If ``earlier`` is the week just before, its odds are used and not simulated again."""
        power, table = PowerRanking.of(scope), LeagueTable.of(scope)
        before = earlier.odds if earlier and earlier.scope.day == scope.last_week else None
        try:
            odds = SeasonOdds.of(scope, table, before) if table else None
        except NotEnoughDataError as error:
            return cls(scope, power, table, None, f"There are no season odds. {error}")
        return cls(scope, power, table, odds)

    @property
    def title(self) -> str:
        day = self.scope.date
        return f"{self.scope.title} power rankings" + (f", {long_date(day)}" if day else "")

    @property
    def file(self) -> str:
        """Its name in a season's archive."""
        return f"{self.scope.date}.html"

    @property
    def headline(self) -> str:
        return headlines.headline(self.scope, self.power)

    @property
    def stories(self) -> dict[str, str]:
        return headlines.stories(self.scope, self.power, self.odds)

    @property
    def method(self) -> MethodNote:
        return league_method(
            self.scope,
            tiers="Tiers are cut at natural breaks, until nobody in one is clearly above another.",
            forecasts=(
                "Chances come from the gap in rating, its error, home advantage and rest. Season "
                "odds play out the remaining matches many times, under the league's own rules."
            ),
        )

    def page(self, **surroundings: Any) -> tuple[str, dict[str, Chart]]:
        """The page and its charts. ``surroundings`` are its links to other files."""
        scope, power = self.scope, self.power
        shown = [row.team for row in power.shown]
        ranks = {row.team: row.rank for row in power.everyone}
        trends = recent_trends(scope, list(ranks))
        charts = self._charts(trends) if trends else {}
        results, fixtures = matches.week_results(scope), matches.next_fixtures(scope)
        page = render(
            "weekly.html",
            title=self.title,
            headline=self.headline,
            stories=self.stories,
            method=self.method,
            scope=scope,
            power=power,
            table=self.table,
            odds=self.odds,
            week=self,
            since=to_date(trends.days[0]) if trends else None,
            sparklines=row_graphics.sparklines(trends.lines("rating"), shown) if trends else {},
            charts=charts,
            last_played=to_date(scope.results.day[-1]) if len(scope.results) else None,
            results=matches.Listing.of(results, ranks),
            upsets=matches.upsets(results, set(shown)),
            fixtures=matches.Listing.of(fixtures, ranks),
            is_next_week=matches.is_next_week(scope, fixtures),
            **surroundings,
        )
        return page, charts

    def _charts(self, trends: Trends) -> dict[str, Chart]:
        ratings = trends.lines("rating")
        risers, fallers = headlines.movers(self.power)
        moved = risers[:_MOVERS_EACH_WAY] + fallers[:_MOVERS_EACH_WAY]
        leaders = [row.team for row in self.power.shown[:LEADERS] if row.team in ratings]
        movers = [row.team for row in moved if row.team in ratings]
        return {
            name: lines_chart(RATING_SCALE, trends.days, ratings, teams, beside=leaders)
            for name, teams in (("leaders", leaders), ("movers", movers))
            if teams
        }
