"""Results with the forecast that came before each, upsets, and lists of matches by day."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats
from sportsrank.forecasting.evaluation.walk_forward import walk_forward
from sportsrank.reports.scope import WEEK, ReportScope, if_known
from sportsrank.reports.words import plain, plural, weekday_date
from sportsrank.results.bracket.marking import marked_around
from sportsrank.results.codes import CUT_SHORT, DecidedBy, Stage, Status
from sportsrank.results.competitions import is_in
from sportsrank.results.history import History
from sportsrank.results.scorelines import Scorelines

LETTERS = np.array(["L", "D", "W"])
"""By twice the share of a match."""
_VERBS = {(1, 0): "beat", (0.5, 0.5): "drew with", (0, 0): "both lost"}
_FINAL = re.compile(r"f|(.*[ ,:])?final", re.IGNORECASE)
_LESSER_FINAL = re.compile(
    r"(semi|quarter|demi|eighth|\d|\bde|elimination|qualifying|preliminary|conference|division(al)?"
    r"|regional|area|zone|(east|west|north|south)(ern)?|(upper|lower|winners|losers)\W*( bracket)?"
    r"|consolation|plate|bowl|bronze|place|small|\b[b-d])(?<!\d\d\d\d) final$|qualif.*, final$",
    re.IGNORECASE,
)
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
    """The chance at the end of the week before, or NaN where the model has none."""
    p_away: float
    home_players: tuple[str, ...]
    """The side itself, or in doubles its players."""
    away_players: tuple[str, ...]
    round: str
    is_playoff: bool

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
        """What stands between the names where there is no score. Any winner comes first."""
        return _VERBS[self.home_share, self.away_share]

    @property
    def summary(self) -> str:
        remark = self.remark and f" ({self.remark})"
        if self.decided_by == DecidedBy.SHOOTOUT:
            remark = f" ({self.winner_first.home} won the shoot-out)"
        return f"{self.home} {self.score or self.verb} {self.away}{remark}"

    @property
    def letter(self) -> str:
        """W, D or L, for the side that is written first."""
        return str(LETTERS[int(2 * self.home_share)])

    @property
    def remark(self) -> str:
        return _REMARKS.get(self.decided_by, "awarded" if self.is_awarded else "")

    @property
    def is_final(self) -> bool:
        return names_a_final(self.round)

    @property
    def is_upset(self) -> bool:
        won = self.winner_first
        played_out = self.decided_by not in (*CUT_SHORT, DecidedBy.SHOOTOUT)
        played_out &= self.home_score != self.away_score
        return played_out and won.home_share == 1 and won.p_away >= _UPSET_ODDS * won.p_home


@dataclass(frozen=True)
class Listing:
    """Matches by day, with finals and the best-ranked teams' first, and kept if not all fit."""

    matches: Sequence[Any]
    others: Sequence[Any]
    """Those that do not fit."""
    by_competition: bool = False

    @classmethod
    def of(
        cls, matches: Sequence[Any], ranks: dict[str, int], *, by_competition: bool = False
    ) -> "Listing":
        def standing(match: Any) -> tuple[bool, int]:
            places = sum(ranks.get(team, len(ranks) + 1) for team in (match.home, match.away))
            return not (isinstance(match, PlayedMatch) and match.is_final), places

        ordered = sorted(matches, key=standing)
        return cls(ordered[:_MOST_LISTED], ordered[_MOST_LISTED:], by_competition)

    @property
    def total(self) -> int:
        return len(self.matches) + len(self.others)

    def shortfall(self, noun: str) -> str:
        """Empty if all fit."""
        kept = f"{len(self.matches)} of {self.total:,} matches"
        return f"These are the {kept} between the strongest {plural(noun)}." * bool(self.others)

    @property
    def days(self) -> list[tuple[str, list[Any]]]:
        return self._by_day(self.matches)

    @property
    def other_days(self) -> list[tuple[str, list[Any]]]:
        return self._by_day(self.others)

    def _by_day(self, matches: Sequence[Any]) -> list[tuple[str, list[Any]]]:
        groups: dict[str, list[Any]] = {}
        for match in sorted(matches, key=lambda match: match.date or date.max):
            day = weekday_date(match.date) if match.date else "No date set"
            name = match.competition if self.by_competition else ""
            groups.setdefault(f"{day} · {name}" if name else day, []).append(match)
        return list(groups.items())


@lru_cache
def names_a_final(round_: str) -> bool:
    return bool(_FINAL.fullmatch(round_)) and not _LESSER_FINAL.search(round_)


def shares(matches: History) -> Floats:
    """Each home side's share of its match, then each visitor's. A double forfeit gives none."""
    outcome = Scorelines.of(matches).outcome
    return np.nan_to_num([outcome, 1 - outcome])


def results_with_forecasts(scope: ReportScope, wanted: Bools) -> list[PlayedMatch]:
    """The report's results among those rows of the league, with the chances of the week before."""
    league = scope.ranker.results
    wanted = _reported(scope, wanted)
    results = (league if scope.is_year_round else marked_around(league, wanted)).select(wanted)
    known = league.week_end(results.day) - WEEK
    chances = np.full((len(results), 3), np.nan)
    forecastable = (results.status == Status.PLAYED) & ~np.isnat(results.date)
    if (forecastable := forecastable & (known >= league.played.day[0])).any():
        rows = np.flatnonzero(wanted)[forecastable]
        found = if_known(lambda: walk_forward(scope.ranker, rows, known[forecastable]))
        chances[forecastable] = np.nan if found is None else found
    return _listed(scope, results, chances)


def played_matches(scope: ReportScope, wanted: Bools) -> list[PlayedMatch]:
    """The same without the chances, which are most of the work."""
    results = scope.ranker.results.select(_reported(scope, wanted))
    return _listed(scope, results, np.full((len(results), 3), np.nan))


def _reported(scope: ReportScope, wanted: Bools) -> Bools:
    league = scope.ranker.results
    known: Bools = wanted & league.has_result & (league.day <= scope.day)
    return known & is_in(league, scope.competition)


def _listed(scope: ReportScope, results: History, chances: Floats) -> list[PlayedMatch]:
    league = scope.ranker.results
    scores = np.array([results.home_score, results.away_score])
    if scope.settings.scores == "games" and _are_totals(league):
        scores[:] = np.nan  # No fan knows a match by those.
    sides = results.home.tolist(), results.away.tolist()
    columns: list[Iterable[Any]] = [
        results.date.tolist(),
        *([league.teams[side] for side in each] for each in sides),
        *scores.tolist(),
        *shares(results).tolist(),
        np.where(results.neutral, "neutral", "home").tolist(),
        [league.competitions[each] for each in results.competition.tolist()],
        map(DecidedBy, results.decided_by.tolist()),
        (results.status == Status.AWARDED).tolist(),
        *chances[:, ::2].T.tolist(),
        *(map(league.players_of, each) for each in sides),
        [league.rounds[each] for each in results.round.tolist()],
        (results.stage == Stage.PLAYOFF).tolist(),
    ]
    return [PlayedMatch(*match) for match in zip(*columns, strict=True)]


def _are_totals(league: History) -> bool:
    """Whether scores are games added up over sets, as is plain once a winner has fewer of them."""
    margin = (league.home_score - league.away_score) * (league.outcome - 0.5)
    return bool((margin[league.decided_by == DecidedBy.REGULATION] < 0).any())


def upsets(results: Sequence[PlayedMatch], teams: set[str]) -> list[PlayedMatch]:
    """The least likely wins over one of those teams, each with its winner first."""
    wins = (each.winner_first for each in results if each.is_upset)
    notable = [win for win in wins if teams.intersection(win.away_players)]
    return sorted(notable, key=lambda win: win.p_home)[:_MOST_UPSETS]
