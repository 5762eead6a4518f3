"""Everything that a weekly page says, from what was known on its day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from sportsrank.names import list_names
from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import RATING_SCALE, lines_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.scope import ReportScope, leading
from sportsrank.reports.sections import row_graphics
from sportsrank.reports.sections.competitions import left_out
from sportsrank.reports.sections.matches import Listing, PlayedMatch, results_with_forecasts, upsets
from sportsrank.reports.sections.method import league_method
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.race import Race
from sportsrank.reports.sections.race_days import Races
from sportsrank.reports.sections.trends import RatingsAtTheTime, RecentRatings
from sportsrank.reports.stories.grammar import Bulletin
from sportsrank.reports.weekly.news import News
from sportsrank.reports.weekly.schedule import Schedule
from sportsrank.reports.words import long_date, weekday, weekday_date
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
        """On neutral ground, or with no score, the winner is written first."""
        start, stop = np.searchsorted(self._dates.astype(int), (week.last_week, week.day), "right")
        own = self._results[start:stop]
        return [
            each.winner_first if each.venue == "neutral" or not each.score else each for each in own
        ]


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
    def news(self) -> News:
        return News(self.scope, self.power, self.races, self.results)

    @cached_property
    def bulletin(self) -> Bulletin:
        return Bulletin.of(self.news.stories())

    @property
    def notice(self) -> str:
        return self.schedule.incomplete

    @property
    def notes(self) -> list[str]:
        """For whoever runs the league."""
        scope, notes = self.scope, [note for race in self.races for note in race.notes]
        notes += left_out(scope)
        if self.notice:
            day = weekday(to_date(scope.ranker.results.last_result_day)).lower()
            notes.append(
                f"The week runs to {scope.date} and has matches still to come. The next report "
                "will not list them, so write this one again once they are loaded. For the week "
                f"before, give --as-of {scope.last_week_date}. If your rounds end on the last "
                f"result's weekday, run `config set week_ends {day}`."
            )
        return notes

    @cached_property
    def listings(self) -> tuple[Listing, Listing]:
        """Of the results, and of the forecasts."""
        ranks = {row.team: row.rank for row in self.power.everyone}
        results = Listing.of(self.results, ranks, by_competition=self.scope.mixes_competitions)
        return results, Listing.of(self.schedule.fixtures, ranks)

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
        names = list(power.by_team)
        drawn = {
            "leaders": names[:LEADERS],
            "movers": [row.team for rows in self.news.movers for row in rows[:_MOVERS_EACH_WAY]],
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
            idle=self._idle(),
            results_deck=self._results_deck(),
            results=self.listings[0],
            leading=leading(len(names)),
            upsets=upsets(self.results, set(names[: leading(len(names))])),
            fixtures=self.listings[1],
            **surroundings,
        )
        return page, charts

    def _idle(self) -> str:
        """The one of a table that has no match among the forecasts, as with a bye."""
        busy = {side for each in self.schedule.fixtures for side in (each.home, each.away)}
        tables = (race.table.whole["team"] for race in self.races)
        idle = ([team for team in teams if team not in busy] for teams in tables)
        named = list_names(sorted(team for teams in idle if len(teams) == 1 for team in teams))
        return f"No match is listed for {named}." * bool(named and busy)

    def _results_deck(self) -> str:
        scope, first, last = self.scope, to_date(self.scope.last_week + 1), to_date(self.scope.day)
        told = [f"From {weekday_date(first)} to {weekday_date(last)}."]
        if not self.results:
            told.append("There were none.")
            told += [
                f"The last results came on {long_date(day)}."
                for day in scope.results.date[-1:].tolist()
                if day
            ]
        if scope.settings.scores == "games" and any(each.score for each in self.results):
            told.append("Scores are totals for the whole match.")
        finals = {(each.competition, each.date) for each in self.results if each.is_final}
        if (
            any(
                each.round and not each.is_final and (each.competition, each.date) in finals
                for each in self.results
            )
            and scope.is_year_round
        ):
            told.append(
                "Some events are listed whole under one date, which may be the day they began."
            )
        return " ".join(told)


def _charts(trends: RecentRatings, drawn: dict[str, list[str]]) -> dict[str, Chart]:
    rated = {
        name: [team for team in teams if team in trends.lines] for name, teams in drawn.items()
    }
    return {
        name: lines_chart(RATING_SCALE, trends.days, trends.lines, teams, beside=rated["leaders"])
        for name, teams in rated.items()
        if teams
    }
