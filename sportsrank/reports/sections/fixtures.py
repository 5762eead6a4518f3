"""The matches that were known on a report's day to be coming, and their forecasts."""

from datetime import date
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.forecasting.forecast import expected_scores
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.words import chance
from sportsrank.results.codes import CALLED_OFF
from sportsrank.results.competitions import is_in
from sportsrank.results.days import to_date
from sportsrank.results.table_matches import is_void

_MANY_POINTS = 30


class Fixture(NamedTuple):
    """A row of ``forecast``."""

    date: date | None
    home: str
    away: str
    p_home: float
    p_draw: float
    p_away: float
    expected_home_score: float
    expected_away_score: float

    def reversed(self) -> "Fixture":
        date, home, away, p_home, p_draw, p_away, scored, conceded = self
        return Fixture(date, away, home, p_away, p_draw, p_home, conceded, scored)

    @property
    def summary(self) -> str:
        draw = f", draw {chance(self.p_draw)}" * (self.p_draw >= 0.005)
        return f"{self.home} {chance(self.p_home)}{draw}, {self.away} {chance(self.p_away)}"

    @property
    def expected_score(self) -> str:
        """Empty where the sport has no scores. Tenths matter only where scores are few."""
        home, away = self.expected_home_score, self.expected_away_score
        if np.isnan(home + away):
            return ""
        decimals = int(home + away < _MANY_POINTS)
        return f"{home:.{decimals}f}–{away:.{decimals}f}"


def foreseen(scope: ReportScope) -> Bools:
    """Which of the report's matches were known to be coming, and have not been called off."""
    league = scope.ranker.results
    coming = scope.known.is_fixture & is_in(league, scope.competition)
    coming &= ~np.isin(league.status, CALLED_OFF) & ~is_void(
        league, league.find_season(scope.season)
    )
    if scope.is_year_round and not scope.settings.structure:
        # A tour's later rounds are not marked as knockouts, but their pairings give results away.
        has_round = np.array(league.rounds, object).astype(bool)[league.round]
        has_group = np.array(league.group_labels, object).astype(bool)[league.group]
        coming &= ~(league.has_result & has_round & ~has_group)
    return coming


def season_fixtures(scope: ReportScope) -> Ints:
    """The rows of the season's matches that were foreseen for after the day, or for no set day."""
    league = scope.ranker.results
    is_later = (league.day > scope.day) | np.isnat(league.date)
    is_own = league.season == league.find_season(scope.season)
    return np.flatnonzero(foreseen(scope) & is_own & is_later)


def forecasts(scope: ReportScope, rows: Ints, known: int) -> list[Fixture]:
    """Those rows of the league, forecast from the results up to day ``known``."""
    if not len(rows):
        return []
    league, model = scope.known, scope.ranker.model(to_date(known))
    pairings = Pairings.of(league, rows, known)
    chances = model.predict(pairings)
    figures = np.hstack((chances, expected_scores(model, pairings, chances))).tolist()
    return [
        Fixture(date, league.teams[home], league.teams[away], *own)
        for date, home, away, own in zip(
            league.date[rows].tolist(), pairings.home, pairings.away, figures, strict=True
        )
    ]
