"""Results with the forecast that came before each, upsets, and the fixtures to come."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats
from sportsrank.forecasting.evaluation.walk_forward import is_forecastable, walk_forward
from sportsrank.forecasting.forecast import forecast
from sportsrank.reports.scope import WEEK, ReportScope, if_known
from sportsrank.reports.words import plain, weekday_date
from sportsrank.results.codes import CUT_SHORT, DecidedBy, Status
from sportsrank.results.competitions import is_in
from sportsrank.results.days import to_day
from sportsrank.results.history import History
from sportsrank.results.scorelines import Scorelines

LETTERS = np.array(["L", "D", "W"])
"""By twice the share of a match."""
_VERBS = {(1, 0): "beat", (0.5, 0.5): "drew with", (0, 1): "lost to", (0, 0): "both lost"}
_MOST_LISTED = 64
_MOST_UPSETS = 3
# A win is an upset if the loser was at least this many times as likely to win.
_UPSET_ODDS = 1.8
_REMARKS = {
    DecidedBy.OVERTIME: "overtime",
    DecidedBy.SHOOTOUT: "shoot-out",
    DecidedBy.RETIREMENT: "retired",
    DecidedBy.WALKOVER: "walkover",
    DecidedBy.DISQUALIFICATION: "disqualified",
    DecidedBy.DOUBLE_FORFEIT: "double forfeit",
}


class PlayedMatch(NamedTuple):
    date: date | None
    home: str
    away: str
    home_score: float
    away_score: float
    home_share: float
    away_share: float
    venue: str
    """Where the side that is written first played: home, away or neutral."""
    competition: str
    decided_by: DecidedBy
    is_awarded: bool
    p_home: float
    """The chance that a backtest gives, or NaN where the model has none."""
    p_away: float
    home_players: tuple[str, ...]
    """The side itself, or in doubles its players."""
    away_players: tuple[str, ...]

    def reversed(self) -> "PlayedMatch":
        return self._replace(
            home=self.away,
            away=self.home,
            home_score=self.away_score,
            away_score=self.home_score,
            home_share=self.away_share,
            away_share=self.home_share,
            venue={"home": "away", "away": "home"}.get(self.venue, self.venue),
            p_home=self.p_away,
            p_away=self.p_home,
            home_players=self.away_players,
            away_players=self.home_players,
        )

    def seen_by(self, team: str) -> "PlayedMatch":
        """With that team written first."""
        return self if team in self.home_players else self.reversed()

    @property
    def winner_first(self) -> "PlayedMatch":
        return self.reversed() if self.away_share == 1 else self

    @property
    def score(self) -> str:
        if np.isnan(self.home_score + self.away_score) or self.home_share == self.away_share == 0:
            return ""
        return f"{plain(self.home_score)}–{plain(self.away_score)}"

    @property
    def verb(self) -> str:
        """What stands between the names where there is no score."""
        return _VERBS[self.home_share, self.away_share]

    @property
    def letter(self) -> str:
        """W, D or L, for the side that is written first."""
        return str(LETTERS[int(2 * self.home_share)])

    @property
    def remark(self) -> str:
        return _REMARKS.get(self.decided_by, "awarded" if self.is_awarded else "")

    @property
    def is_upset(self) -> bool:
        won = self.winner_first
        played_out = self.decided_by not in CUT_SHORT
        return played_out and won.home_share == 1 and won.p_away >= _UPSET_ODDS * won.p_home


@dataclass(frozen=True)
class Listing:
    """Matches by day, with those between the best-ranked teams first and kept if not all fit."""

    matches: Sequence[Any]
    total: int

    @classmethod
    def of(cls, matches: Sequence[Any], ranks: dict[str, int]) -> "Listing":
        def standing(match: Any) -> int:
            return sum(ranks.get(team, len(ranks) + 1) for team in (match.home, match.away))

        kept = sorted(matches, key=standing)[:_MOST_LISTED]
        return cls(sorted(kept, key=lambda match: match.date or date.max), len(matches))

    @property
    def days(self) -> list[tuple[str, list[Any]]]:
        by_day = groupby(self.matches, lambda match: match.date)
        return [(weekday_date(day) if day else "No date set", list(each)) for day, each in by_day]


class Fixture(NamedTuple):
    """A row of ``forecast``."""

    date: date | None
    home: str
    away: str
    p_home: float
    p_draw: float
    p_away: float


def shares(matches: History) -> Floats:
    """Each home side's share of its match, then each visitor's. A double forfeit gives none."""
    outcome = Scorelines.of(matches).outcome
    return np.nan_to_num([outcome, 1 - outcome])


def results_with_forecasts(scope: ReportScope, wanted: Bools) -> list[PlayedMatch]:
    """The report's results among those rows of ``scope.known``."""
    known = scope.known
    rows = np.flatnonzero(wanted & known.has_result & is_in(known, scope.competition))
    home_share, away_share = shares(known)
    chances = np.full((len(rows), 3), np.nan)
    if (forecastable := is_forecastable(known)[rows]).any():
        found = if_known(lambda: walk_forward(scope.ranker, rows[forecastable]))
        chances[forecastable] = np.nan if found is None else found
    return [
        PlayedMatch(
            known.date[row].item(),
            known.teams[known.home[row]],
            known.teams[known.away[row]],
            float(known.home_score[row]),
            float(known.away_score[row]),
            float(home_share[row]),
            float(away_share[row]),
            "neutral" if known.neutral[row] else "home",
            known.competitions[known.competition[row]],
            DecidedBy(known.decided_by[row]),
            known.status[row] == Status.AWARDED,
            p_home,
            p_away,
            *(known.players_of(sides[row]) for sides in (known.home, known.away)),
        )
        for row, (p_home, _, p_away) in zip(rows, chances.tolist(), strict=True)
    ]


def week_results(scope: ReportScope) -> list[PlayedMatch]:
    """The results of the report's week. On neutral ground the winner is written first."""
    known = scope.known
    results = results_with_forecasts(scope, (known.day > scope.last_week) & ~np.isnat(known.date))
    return [each.winner_first if each.venue == "neutral" else each for each in results]


def upsets(results: Sequence[PlayedMatch], teams: set[str]) -> list[PlayedMatch]:
    """The least likely wins over one of those teams, each with its winner first."""
    wins = (each.winner_first for each in results if each.is_upset)
    notable = [win for win in wins if teams.intersection(win.away_players)]
    return sorted(notable, key=lambda win: win.p_home)[:_MOST_UPSETS]


def next_fixtures(scope: ReportScope) -> list[Fixture]:
    """The next seven days' fixtures or, if there are none, those of the week after the break."""
    known = scope.known
    fixtures = known.is_fixture & is_in(known, scope.competition)
    coming = known.day[fixtures & (known.day > scope.day) & ~np.isnat(known.date)]
    wait = int(coming[0]) - scope.day if len(coming) else 1
    days = WEEK if wait <= WEEK else wait + WEEK - 1
    table = if_known(
        lambda: forecast(
            scope.ranker,
            as_of=scope.as_of,
            competition=scope.competition,
            days=days if len(coming) else None,
        )
    )
    return [Fixture(*(row[name] for name in Fixture._fields)) for row in table or ()]


def is_next_week(scope: ReportScope, fixtures: Sequence[Fixture]) -> bool:
    return all(each.date and to_day(each.date) <= scope.day + WEEK for each in fixtures)
