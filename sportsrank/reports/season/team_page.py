"""One team's page in a season's site."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import places_chart, rating_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.scope import ReportScope, if_known
from sportsrank.reports.season import sentences
from sportsrank.reports.season.review import SeasonReview, Standing
from sportsrank.reports.sections.fixtures import Fixture, forecasts, season_fixtures
from sportsrank.reports.sections.matches import PlayedMatch
from sportsrank.reports.sections.race import Race
from sportsrank.reports.stories.grammar import Bulletin
from sportsrank.results.codes import Status
from sportsrank.results.competitions import is_in
from sportsrank.results.table_matches import is_void


class ComingMatch(NamedTuple):
    forecast: Fixture
    """With the team's own side written first."""
    venue: str
    players: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class TeamPages:
    review: SeasonReview
    results: Mapping[str, Sequence[PlayedMatch]]
    fixtures: Mapping[str, Sequence[ComingMatch]]
    postponed: Mapping[str, Sequence[str]]
    """Each team's opponents in matches that have no new date."""
    links: Mapping[str, str]
    method: MethodNote

    @classmethod
    def of(cls, review: SeasonReview, links: Mapping[str, str], method: MethodNote) -> Self:
        by_team = defaultdict(list)
        for match in review.results:
            for team in match.home_players + match.away_players:
                by_team[team].append(match.seen_by(team))
        return cls(
            review, by_team, _coming_matches(review.scope), _postponed(review.scope), links, method
        )

    def page(self, team: str) -> tuple[str, dict[str, Chart]]:
        review = self.review
        scope, power, standing = review.scope, review.power, review.standings.get(team)
        row, charts = power.by_team[team], self._charts(team)
        results, record = self.results.get(team, ()), power.record(row)
        page = render(
            "team.html",
            title=f"{team}: {scope.title} {scope.season}",
            bulletin=Bulletin(team),
            method=self.method,
            scope=scope,
            review=review,
            power=power,
            row=row,
            likely=sentences.likely_place(row.likely_best, row.likely_worst, len(power.everyone)),
            standing=standing,
            tally=_tally(standing) if standing else "",
            chances=_chances(standing) if standing else {},
            luck=review.luck.get(team),
            charts=charts,
            results=results,
            rounds=_rounds(standing.race, team) if standing else {},
            record=record,
            record_heading="–".join(power.record_parts[: record.count("–") + 1]),
            postponed=self.postponed.get(team, ()),
            fixtures=self.fixtures.get(team, ()),
            weeks=review.team_weeks[team],
            links=self.links,
        )
        return page, charts

    def _charts(self, team: str) -> dict[str, Chart]:
        review = self.review
        if team not in review.lines:
            return {}
        weeks = review.team_weeks[team]
        ranks = np.array([row.rank if row else np.nan for _, row, _ in weeks])
        positions = np.array([own.row["position"] if own else np.nan for *_, own in weeks])
        group = standing.group if (standing := review.standings.get(team)) else ""
        places = {f"In {group or 'the table'}": positions, "By strength": ranks}
        # Those beyond the usual scale get one that holds their own line.
        last = max(review.power.last_rank, int(np.nanmax([ranks, positions])))
        days = np.array([each.week.scope.day for each in weeks])
        charts = {"rating": rating_chart(review.lines[team])}
        if len(weeks) > 1:
            charts["rank"] = places_chart("Place at the time", days, places, last)
        return charts


def _tally(standing: Standing) -> str:
    table, row = standing.race.table, standing.row
    if table.by_percentage:
        return sentences.wins_tally(row["won"], row["played"])
    return sentences.points_tally(row["points"], table.unit)


def _chances(standing: Standing) -> dict[str, float]:
    """The team's chance of all that is not yet settled for everyone, by label."""
    race, team = standing.race, standing.row["team"]
    if race.odds is None or race.is_over:
        return {}
    outcomes = [*(race.table_outcomes if race.odds.remaining else ()), *race.open_rounds]
    chances = {each.label: race.odds.chances(each) for each in outcomes}
    return {label: own[team] for label, own in chances.items() if team in own}


def _rounds(race: Race, team: str) -> dict[str, str]:
    """The knockout round in which it met each opponent."""
    return {
        other.teams[0]: each.label
        for each in race.rounds
        for tie in each.ties
        for own, other in (tie.sides, tie.sides[::-1])
        if tie.last_date and own.teams == (team,)
    }


def _postponed(scope: ReportScope) -> dict[str, list[str]]:
    league, found = scope.ranker.results, defaultdict(list)
    season = league.find_season(scope.season)
    waiting = (league.status == Status.POSTPONED) & (league.season == season)
    matches = league.select(waiting & is_in(league, scope.competition) & ~is_void(league, season))
    for sides in zip(matches.home, matches.away, strict=True):
        for own, other in (sides, sides[::-1]):
            for team in league.players_of(own):
                found[team].append(league.teams[other])
    return found


def _coming_matches(scope: ReportScope) -> dict[str, list[ComingMatch]]:
    """The rest of the season for each team, as it was foreseen on the report's day."""
    league, found = scope.ranker.results, defaultdict(list)
    rows = season_fixtures(scope)
    forecast = if_known(lambda: forecasts(scope, rows, scope.day)) or ()
    for row, match in zip(rows, forecast, strict=False):
        for side, seen, venue in (
            (league.home[row], match, "home"),
            (league.away[row], match.reversed(), "away"),
        ):
            players = league.players_of(side)
            for team in players:
                found[team].append(
                    ComingMatch(seen, "neutral" if league.neutral[row] else venue, players)
                )
    return found
