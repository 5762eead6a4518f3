"""Plays out each competition, once for each day that a report asks about."""

from dataclasses import replace
from datetime import date
from functools import partial

import numpy as np

from sportsrank.errors import NotEnoughDataError
from sportsrank.forecasting.batches import DEFAULT_RUNS
from sportsrank.forecasting.season.outlook import odds_and_stakes
from sportsrank.forecasting.season.playout import Playout
from sportsrank.reports.scope import WEEK, ReportScope
from sportsrank.reports.sections.bracket import bracket_rounds
from sportsrank.reports.sections.competitions import leagues
from sportsrank.reports.sections.league_table import LeagueTable
from sportsrank.reports.sections.outcomes import season_outcomes
from sportsrank.reports.sections.race import Race
from sportsrank.reports.sections.race_odds import RaceOdds, Stake
from sportsrank.results.advice import caveats
from sportsrank.results.round_robin import round_robin_count
from sportsrank.results.season import SeasonSoFar

_MOST_STAKES = 3
# Each of a season's earlier weeks gets the most runs that play no more than so many matches.
_FEWER_RUNS, _ARCHIVED_MATCHES = (DEFAULT_RUNS, 5000, 2000, 1000), 500_000
# Filling a place of a bracket, with its tie-breakers, costs as much as this many matches.
_MATCHES_FOR_A_PLACE = 5
_TAKEN_AS_CHAMPION = (
    "The table is taken to decide the title, though it is no round robin. If playoffs do, use "
    "`config set structure`, or add a zone such as playoffs=1-8."
)


class Races:
    """Works out each day of one report once.

    The days before ``archived_before`` are a season's earlier weeks, which may get fewer runs.
    """

    def __init__(self, archived_before: int | None = None) -> None:
        self._archived_before = archived_before
        self._days: dict[tuple[str, str | None, date | None], list[Race]] = {}

    def of(self, scope: ReportScope) -> list[Race]:
        """One for each competition that has a table, the default first."""
        key = scope.season, scope.competition, scope.as_of
        if key not in self._days:
            self._days[key] = [self._race(scope, season) for season in leagues(scope)]
        # A fresh scope has cached no matches.
        return [
            replace(race, find_before=partial(self._before, replace(scope), race.name))
            for race in self._days[key]
        ]

    def _before(self, scope: ReportScope, name: str) -> Race | None:
        if not scope.ranker.results.is_dated:
            return None
        then = replace(scope, as_of=scope.last_week_date, week_length=WEEK)
        return next((race for race in self.of(then) if race.name == name), None)

    def _race(self, scope: ReportScope, season: SeasonSoFar) -> Race:
        table = LeagueTable.of_season(season, scope.shown)
        name = season.competition if len(season.history.competitions) > 1 else ""
        outcomes = season_outcomes(season, table.layout, in_parts=len(table.groups) > 1)
        race = Race(season.competition, name, scope.day, table, outcomes, lambda: None)
        try:
            rng = np.random.default_rng(scope.seed)
            playout = Playout(scope.ranker, season, scope.day, (), None, rng)
            runs = self._runs(playout)
            odds, stakes = odds_and_stakes(playout, runs, days=WEEK, matches=_MOST_STAKES)
        except NotEnoughDataError as error:
            why = (
                ""
                if scope.is_year_round and not table.has_groups
                else f"There are no season odds, so no champion is named either. {error}"
            )
            return replace(race, advice=why)
        if playout.knockouts and len(season.results):
            race = replace(race, rounds=bracket_rounds(season, playout.knockouts, table.seeds))
        by_team = {row["team"]: row for row in odds}
        by_column = {at.column: at for each in outcomes for at in (each, each.stretched) if at}
        draw = "" if not len(playout.remaining) else "a tie" if table.by_percentage else "a draw"
        return replace(
            race,
            odds=RaceOdds(by_team, runs, len(playout.remaining), caveats(odds.notes)),
            advice=_TAKEN_AS_CHAMPION * _may_have_playoffs(season, race),
            is_over=playout.is_over,
            cancelled=season.cut_short_by,
            stakes=[
                Stake.of(row, by_column[f"p_{row['outcome']}"], draw)
                for row in sorted(stakes, key=lambda row: row["date"] or date.max)
                if draw or row["swing"] < 1  # Nobody needs telling what a final is for.
            ],
        )

    def _runs(self, playout: Playout) -> int:
        if self._archived_before is None or playout.day >= self._archived_before:
            return DEFAULT_RUNS
        places = playout.knockouts.layout.size if playout.knockouts else 0
        each_run = len(playout.remaining) + _MATCHES_FOR_A_PLACE * places
        fitting = (runs for runs in _FEWER_RUNS if runs * each_run <= _ARCHIVED_MATCHES)
        return next(fitting, _FEWER_RUNS[-1])


def _may_have_playoffs(season: SeasonSoFar, race: Race) -> bool:
    """A league in which pairs meet unequally often seldom leaves its title to the table."""
    if race.table.layout or race.title.label != "Title":
        return False
    kind = season.rules.format.kind
    return kind in ("listed", "matches") and not round_robin_count(season.matches)
