"""The facts of a season, looking back from its last day. They cover everyone, shown or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from sportsrank.forecasting.evaluation.backtest import Backtest, backtest
from sportsrank.forecasting.season.luck import luck
from sportsrank.names import name_key
from sportsrank.reports.charts.lines import TeamLines
from sportsrank.reports.scope import ReportScope, if_known, leading
from sportsrank.reports.season import sentences
from sportsrank.reports.sections.bracket import Round
from sportsrank.reports.sections.matches import PlayedMatch, results_with_forecasts
from sportsrank.reports.sections.played_rounds import PlayedRound, last_rounds, played_rounds
from sportsrank.reports.sections.power_ranking import PowerRanking, RankingRow
from sportsrank.reports.sections.race import Race
from sportsrank.reports.sections.trends import Trends
from sportsrank.reports.weekly.page import Week
from sportsrank.results.competitions import in_competition


class Standing(NamedTuple):
    """A team's row in the table of its competition and group."""

    race: Race
    group: str
    row: dict[str, Any]

    @property
    def table_name(self) -> str:
        return table_name(self.race, self.group)


class TeamWeek(NamedTuple):
    """A team's places at the time. It may have had only one of them."""

    week: Week
    strength: RankingRow | None
    standing: Standing | None


def table_name(race: Race, group: str = "") -> str:
    return " ".join(filter(None, [race.name, group, "table"]))


@dataclass(frozen=True, eq=False)
class SeasonReview:
    """Each part is None, or empty, where the results cannot give it."""

    last: Week
    weeks: Sequence[Week]
    """Each week as it stood at the time. Empty for results with no dates."""

    @property
    def scope(self) -> ReportScope:
        return self.last.scope

    @property
    def power(self) -> PowerRanking:
        return self.last.power

    @property
    def races(self) -> list[Race]:
        return self.last.races

    @cached_property
    def results(self) -> list[PlayedMatch]:
        league = self.scope.ranker.results
        is_own = league.season == league.find_season(self.scope.season)
        return results_with_forecasts(self.scope, is_own)

    @cached_property
    def knockouts(self) -> dict[str, list[PlayedRound]]:
        """By competition, the rounds of a cup or of playoffs that no structure describes."""
        return played_rounds(self.scope, self.races)

    @cached_property
    def played_rounds(self) -> dict[str, list[Round]]:
        return {name: shown for name, own in self.knockouts.items() if (shown := last_rounds(own))}

    @cached_property
    def has_outscored_winner(self) -> bool:
        wins = (match.winner_first for match in self.results)
        return any(win.home_share == 1 and win.home_score <= win.away_score for win in wins)

    @cached_property
    def restated(self) -> str:
        """A caveat on the weeks, if a withdrawal has changed them since."""
        settings = partial(self.scope.configuration.settings, self.scope.season)
        gone = {name_key(n) for race in self.races for n in settings(race.competition).withdrawn}
        teams = [
            team for team in self.scope.ranker.results.teams if gone and name_key(team) in gone
        ]
        return sentences.restated(teams) if teams else ""

    @cached_property
    def is_over(self) -> bool:
        is_a_cup = not self.scope.mixes_competitions and all(
            at.table.has_groups for at in self.races
        )
        finals = (round_.final for own in self.knockouts.values() for round_ in own)
        if is_a_cup and any(final and final.winner for final in finals):
            return True
        if self.races and all(race.odds for race in self.races):
            return all(race.is_over for race in self.races)
        results = self.scope.ranker.results
        _, last_days = in_competition(results, self.scope.competition).season_spans
        last_day = last_days[results.find_season(self.scope.season)]
        return bool(last_day <= self.scope.day < results.last_result_day)

    def is_complete(self, race: Race) -> bool:
        """Whether its table is, though playoffs may follow."""
        return not race.odds.remaining if race.odds else self.is_over

    @cached_property
    def standings(self) -> dict[str, Standing]:
        """A team that is in several competitions' tables has the first one's row."""
        return {
            row["team"]: Standing(race, group, row)
            for race in reversed(self.races)
            for group, rows in race.table.groups.items()
            for row in rows
        }

    @cached_property
    def team_weeks(self) -> dict[str, list[TeamWeek]]:
        """For each team that is ranked at the end, the weeks in which it had a place."""
        found: dict[str, list[TeamWeek]] = {team: [] for team in self.power.by_team}
        own_race = {team: standing.race.name for team, standing in self.standings.items()}
        for week in self.weeks:
            standings = {
                row["team"]: Standing(race, group, row)
                for race in week.races
                for group, rows in race.table.groups.items()
                for row in rows
                if row["played"] and own_race.get(row["team"]) == race.name
            }
            for team, own in found.items():
                places = week.power.by_team.get(team), standings.get(team)
                if any(places):
                    own.append(TeamWeek(week, *places))
        return found

    @cached_property
    def luck(self) -> dict[str, dict[str, Any]]:
        """Each team's in its own competition, the luckiest first."""
        ask = partial(luck, self.scope.ranker, season=self.scope.season, as_of=self.scope.as_of)
        rows = [
            row
            for race in self.races
            for row in if_known(partial(ask, competition=race.competition)) or ()
            if row["schedule"] is not None and self.standings[row["team"]].race is race
        ]
        return {row["team"]: row for row in sorted(rows, key=lambda row: -row["luck"])}

    @property
    def luck_in(self) -> str:
        """Such as " in Apertura", where luck is that of only one of several competitions."""
        names = {self.standings[team].race.name for team in self.luck} - {""}
        return f" in {names.pop()}" if len(names) == 1 < len(self.races) else ""

    @cached_property
    def lines(self) -> dict[str, TeamLines]:
        """The ratings through the season of each team that is ranked at its end."""
        trends = self._looking_back()
        if trends is None:
            return {}
        ratings = trends.lines("rating")
        return {
            team: TeamLines(
                team,
                trends.days,
                ratings[team],
                {week.scope.day: row.rating for week, row, _ in weeks if row},
            )
            for team, weeks in self.team_weeks.items()
            if team in ratings
        }

    @cached_property
    def worst_ranks(self) -> dict[str, int]:
        """The worst rank that each team can have held, by a band for all teams and all weeks.

        In a crowd that band is slow to find and too wide to prove anything, so there is none.
        """
        count = len(self.power.everyone)
        trends = self._looking_back(joint=True) if self.lines and leading(count) == count else None
        lines = trends.lines("band_worst") if trends else {}
        return {team: int(line.max()) for team, line in lines.items() if not np.isnan(line).any()}

    @cached_property
    def variation(self) -> list[dict[str, Any]]:
        """The variation test's rows, smallest p-value first."""
        scope = self.scope
        test = partial(scope.ranker.test_variation, **self._period, seed=scope.seed)
        table = if_known(test) if self.lines else None
        return [row for row in table or () if row["p_value"] is not None]

    @cached_property
    def forecasts(self) -> Backtest | None:
        scope = self.scope
        test = partial(backtest, scope.ranker, season=scope.season, market=False, as_of=scope.as_of)
        return if_known(test) if scope.date else None

    @property
    def _period(self) -> dict[str, Any]:
        scope = self.scope
        return {"season": scope.season, "competition": scope.competition, "as_of": scope.as_of}

    def _looking_back(self, *, joint: bool = False) -> Trends | None:
        scope = self.scope
        history = partial(scope.ranker.history, joint=joint, seed=scope.seed, **self._period)
        return Trends.of(if_known(history)) if scope.date else None
