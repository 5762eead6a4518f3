"""Week: everything that a weekly page says, from what was known on its day."""

from dataclasses import dataclass
from typing import Any, Self

from sportsrank.errors import NotEnoughDataError
from sportsrank.reports.charts.lines import RATING_SCALE, lines_chart
from sportsrank.reports.charts.style import Chart
from sportsrank.reports.charts.svg import inline_svg
from sportsrank.reports.output.rendering import Method, Story, render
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
    coverage: ReportScope
    power: PowerRanking
    table: LeagueTable | None
    odds: SeasonOdds | None
    why_no_odds: str = ""
    """For whoever runs the league. Empty if there are odds, or if the season is over."""

    @classmethod
    def of(cls, coverage: ReportScope, earlier: "Week | None" = None) -> Self:
        """``earlier`` saves simulating last week's odds again, if it is last week's."""
        power, table = PowerRanking.of(coverage), LeagueTable.of(coverage)
        before = earlier.odds if earlier and earlier.coverage.day == coverage.last_week else None
        try:
            odds = SeasonOdds.of(coverage, table, before) if table else None
        except NotEnoughDataError as error:
            return cls(coverage, power, table, None, f"There are no season odds. {error}")
        return cls(coverage, power, table, odds)

    @property
    def title(self) -> str:
        day = self.coverage.date
        return f"{self.coverage.league} power rankings" + (f", {long_date(day)}" if day else "")

    @property
    def file(self) -> str:
        """Its name in a season's archive."""
        return f"{self.coverage.date}.html"

    @property
    def headline(self) -> str:
        return headlines.headline(self.coverage, self.power)

    @property
    def stories(self) -> list[Story]:
        return headlines.stories(self.coverage, self.power, self.odds)

    @property
    def method(self) -> Method:
        return league_method(
            self.coverage,
            tiers="Tiers are cut at natural breaks, until nobody in one is clearly above another.",
            forecasts=(
                "Chances come from the gap in rating, its error, home advantage and rest. Season "
                "odds play out the remaining matches many times, under the league's own rules."
            ),
        )

    def page(self, **surroundings: Any) -> tuple[str, dict[str, Chart]]:
        """The page and its charts. ``surroundings`` are its links to other files."""
        coverage, power = self.coverage, self.power
        shown = [line.team for line in power.lines]
        ranks = {line.team: line.rank for line in power.everyone}
        trends = recent_trends(coverage)
        charts = self._charts(trends) if trends else {}
        results, fixtures = matches.week_results(coverage), matches.next_fixtures(coverage)
        page = render(
            "weekly.html",
            title=self.title,
            headline=self.headline,
            stories=self.stories,
            method=self.method,
            coverage=coverage,
            power=power,
            table=self.table,
            odds=self.odds,
            lacks_odds=bool(self.why_no_odds),
            since=to_date(trends.days[0]) if trends else None,
            sparklines=row_graphics.sparklines(trends.lines("rating"), shown) if trends else {},
            charts={name: inline_svg(chart, name) for name, chart in charts.items()},
            last_played=to_date(coverage.results.day[-1]),
            results=matches.Listing.of(results, ranks),
            upsets=matches.upsets(results, set(shown)),
            fixtures=matches.Listing.of(fixtures, ranks),
            is_next_week=matches.is_next_week(coverage, fixtures),
            **surroundings,
        )
        return page, charts

    def _charts(self, trends: Trends) -> dict[str, Chart]:
        field = trends.lines("rating")
        risers, fallers = headlines.movers(self.power)
        leaders, movers = (
            [line.team for line in lines if line.team in field]
            for lines in (
                self.power.lines[:LEADERS],
                risers[:_MOVERS_EACH_WAY] + fallers[:_MOVERS_EACH_WAY],
            )
        )
        return {
            name: lines_chart(RATING_SCALE, trends.days, field, teams, beside=leaders)
            for name, teams in (("leaders", leaders), ("movers", movers))
            if teams
        }
