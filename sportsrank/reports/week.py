"""Week: everything that a weekly page says, from what was known on its day."""

from dataclasses import dataclass
from typing import Any, Self

from sportsrank.reports import headlines, marks, matches
from sportsrank.reports.charts.lines import lines_chart
from sportsrank.reports.charts.style import Chart
from sportsrank.reports.charts.svg import inline_svg
from sportsrank.reports.coverage import WEEK, Coverage
from sportsrank.reports.league_table import LeagueTable, SeasonOdds
from sportsrank.reports.method import league_method
from sportsrank.reports.pages import Method, Story, render
from sportsrank.reports.power import PowerRanking
from sportsrank.reports.trends import Trends, recent_trends
from sportsrank.reports.words import long_date
from sportsrank.results.days import to_date

LEADERS = 4
_MOVERS_EACH_WAY = 2


@dataclass(frozen=True, eq=False)
class Week:
    coverage: Coverage
    power: PowerRanking
    table: LeagueTable | None
    odds: SeasonOdds | None

    @classmethod
    def of(cls, coverage: Coverage, earlier: "Week | None" = None) -> Self:
        """``earlier`` saves simulating last week's odds again, if it is last week's."""
        power = PowerRanking.of(coverage)
        table = LeagueTable.of(coverage)
        before = earlier.odds if earlier and earlier.coverage.day == coverage.day - WEEK else None
        return cls(coverage, power, table, table and SeasonOdds.of(coverage, table, before))

    @property
    def title(self) -> str:
        day = self.coverage.date
        return f"{self.coverage.league} power rankings" + (f", {long_date(day)}" if day else "")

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
            tiers="A new tier begins where the ratings show a clear step down.",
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
            notices=power.ranking.notes,
            method=self.method,
            coverage=coverage,
            power=power,
            table=self.table,
            odds=self.odds,
            since=to_date(trends.days[0]) if trends else None,
            sparklines=marks.sparklines(trends.lines("rating"), shown) if trends else {},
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
        ratings = trends.lines("rating")
        field = {line.team: ratings[line.team] for line in self.power.lines if line.team in ratings}
        risers, fallers = headlines.movers(self.power)
        picked = {
            "leaders": self.power.lines[:LEADERS],
            "movers": risers[:_MOVERS_EACH_WAY] + fallers[:_MOVERS_EACH_WAY],
        }
        named = {
            chart: [line.team for line in lines if line.team in field]
            for chart, lines in picked.items()
        }
        return {
            chart: lines_chart("Rating", trends.days, field, teams)
            for chart, teams in named.items()
            if teams
        }
