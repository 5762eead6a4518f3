"""Everything that a weekly page says, from what was known on its day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import RATING_SCALE, lines_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.scope import ReportScope, leading
from sportsrank.reports.sections import row_graphics
from sportsrank.reports.sections.matches import Listing, PlayedMatch, results_with_forecasts, upsets
from sportsrank.reports.sections.method import league_method
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.race import Race, Races
from sportsrank.reports.sections.trends import RatingsAtTheTime, RecentRatings
from sportsrank.reports.stories.grammar import Bulletin, Story
from sportsrank.reports.weekly.news import News, movers
from sportsrank.reports.weekly.schedule import Schedule
from sportsrank.reports.words import long_date
from sportsrank.results.days import to_date

LEADERS = 4
_MOVERS_EACH_WAY = 2


class SharedWork:
    """What some ascending weeks of one report have in common, which is worked out once."""

    def __init__(self, weeks: Sequence[ReportScope], last: PowerRanking, races: Races) -> None:
        self.races = races
        self.ratings = RatingsAtTheTime(weeks, list(last.by_team))
        league = weeks[-1].ranker.results
        wanted = (league.day > weeks[0].last_week) & ~np.isnat(league.date)
        self._results = results_with_forecasts(weeks[-1], wanted)
        self._dates = np.array([each.date for each in self._results], league.date.dtype)

    def results(self, week: ReportScope) -> list[PlayedMatch]:
        """On neutral ground the winner is written first."""
        start, stop = np.searchsorted(self._dates.astype(int), (week.last_week, week.day), "right")
        own = self._results[start:stop]
        return [each.winner_first if each.venue == "neutral" else each for each in own]


@dataclass(frozen=True, eq=False)
class Week:
    scope: ReportScope
    power: PowerRanking
    races: list[Race]
    schedule: Schedule
    shared: SharedWork

    @classmethod
    def of(cls, scope: ReportScope, races: Races | None = None) -> Self:
        """A report's last week, or its only one. ``races`` is for a report that has more."""
        power = PowerRanking.of(scope)
        return cls.sharing(scope, power, SharedWork([scope], power, races or Races()))

    @classmethod
    def sharing(cls, scope: ReportScope, power: PowerRanking, shared: SharedWork) -> Self:
        return cls(scope, power, shared.races.of(scope), Schedule.of(scope), shared)

    @property
    def title(self) -> str:
        day, so_far = self.scope.date, " (week not over)" if self.schedule.incomplete else ""
        return f"{self.scope.title} weekly report" + (f", {long_date(day)}{so_far}" if day else "")

    @property
    def file(self) -> str:
        """Its name in a season's archive."""
        return f"{self.scope.date}.html"

    @cached_property
    def results(self) -> list[PlayedMatch]:
        return self.shared.results(self.scope)

    @cached_property
    def news(self) -> list[Story]:
        return News(self.scope, self.power, self.races, self.results).stories()

    @property
    def bulletin(self) -> Bulletin:
        return Bulletin.of(self.news)

    @property
    def method(self) -> MethodNote:
        return league_method(
            self.scope,
            self.races[0].competition if self.races else None,
            forecasts=(
                "Chances come from the gap in rating, its error, home advantage and rest. Season "
                "odds play out the remaining matches many times, under the league's own rules."
            ),
        )

    def page(self, **surroundings: Any) -> tuple[str, dict[str, Chart]]:
        """The page and its charts. ``surroundings`` are its links to other files."""
        scope, power = self.scope, self.power
        ranks = {row.team: row.rank for row in power.everyone}
        names = list(ranks)
        drawn = {
            "leaders": names[:LEADERS],
            "movers": [row.team for rows in movers(power) for row in rows[:_MOVERS_EACH_WAY]],
        }
        shown = names[: len(power.shown)]
        trends = self.shared.ratings.until(scope, [*shown, *drawn["leaders"], *drawn["movers"]])
        charts = _charts(trends, drawn) if trends else {}
        page = render(
            "weekly.html",
            title=self.title,
            bulletin=self.bulletin,
            method=self.method,
            scope=scope,
            power=power,
            races=self.races,
            schedule=self.schedule,
            since=to_date(trends.days[0]) if trends else None,
            sparklines=row_graphics.sparklines(trends.lines, shown) if trends else {},
            charts=charts,
            first_day=to_date(scope.last_week + 1),
            last_played=None
            if self.results or not len(scope.results)
            else scope.results.date[-1].item(),
            results=Listing.of(self.results, ranks),
            leading=leading(len(names)),
            upsets=upsets(self.results, set(names[: leading(len(names))])),
            fixtures=Listing.of(self.schedule.fixtures, ranks),
            **surroundings,
        )
        return page, charts


def _charts(trends: RecentRatings, drawn: dict[str, list[str]]) -> dict[str, Chart]:
    rated = {
        name: [team for team in teams if team in trends.lines] for name, teams in drawn.items()
    }
    return {
        name: lines_chart(RATING_SCALE, trends.days, trends.lines, teams, beside=rated["leaders"])
        for name, teams in rated.items()
        if teams
    }
