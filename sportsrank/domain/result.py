"""How a match ended: what follows from the details given, and how it is said in words."""

import datetime
from dataclasses import dataclass
from typing import TypedDict

from sportsrank.domain.base import to_code
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.results.codes import CUT_SHORT, WITH_RESULT, Code, DecidedBy, Stage, Status
from sportsrank.results.days import DateLike

_LARGEST_SCORE = 1e6


class Outcome(Code):
    """Twice the home side's share of the match."""

    AWAY = 0
    DRAW = 1
    HOME = 2


class Details(TypedDict, total=False):
    """What can be said of a match besides who played. The rest follows from what is given."""

    date: DateLike | None
    time: datetime.time | str | None
    season: str | None
    competition: str
    round: str
    ground: str
    home_score: float | None
    away_score: float | None
    winner: str | None
    draw: bool
    decided_by: DecidedBy | str
    status: Status | str
    stage: Stage | str
    neutral: bool


@dataclass(frozen=True)
class Result:
    """How a match ended, or that it has not been played."""

    status: Status = Status.SCHEDULED
    outcome: Outcome | None = None
    home_score: float | None = None
    away_score: float | None = None
    decided_by: DecidedBy = DecidedBy.REGULATION

    def from_other_side(self) -> "Result":
        outcome = None if self.outcome is None else Outcome(Outcome.HOME - self.outcome)
        return Result(self.status, outcome, self.away_score, self.home_score, self.decided_by)

    def changed(self, details: Details, named: Outcome | None) -> "Result":
        """The result once these details are taken. ``named`` is the outcome that they name."""
        home = details.get("home_score", self.home_score)
        away = details.get("away_score", self.away_score)
        by_score = _outcome_of(home, away)
        rescored = by_score is not None and (home, away) != (self.home_score, self.away_score)
        status = to_code(Status, details["status"], "status") if "status" in details else None
        if status is not None and status not in WITH_RESULT:
            if rescored or named is not None:
                raise UsageError(f"A {status.word} match has no result. Give one or the other.")
            return Result(status)

        outcome = named if named is not None else by_score if rescored else self.outcome
        how = self._how(details, outcome, by_score)
        if how == DecidedBy.DOUBLE_FORFEIT:
            if named is not None or rescored:
                raise UsageError("Both sides lose a double forfeit, so give no score or winner.")
            return Result(Status.AWARDED, Outcome.DRAW, decided_by=how)
        if outcome is None:
            if status is not None or how != DecidedBy.REGULATION:
                raise UsageError("Say how the match ended: give its score, its winner or a draw.")
            return self
        if status is None:
            stays_awarded = self.status == Status.AWARDED and how == self.decided_by
            status = Status.AWARDED if stays_awarded or how == DecidedBy.WALKOVER else Status.PLAYED
        off_the_field = status == Status.AWARDED or how in CUT_SHORT
        if by_score not in (None, outcome, Outcome.DRAW) and not off_the_field:
            raise SportsrankError(
                f"The score {home:g}-{away:g} says otherwise. Give the right score too, "
                "or the status awarded if the result was overturned."
            )
        return Result(status, outcome, home, away, how)

    def _how(self, details: Details, outcome: Outcome | None, score: Outcome | None) -> DecidedBy:
        if "decided_by" in details:
            return to_code(DecidedBy, details["decided_by"], "way to decide a match")
        if self.decided_by == DecidedBy.DOUBLE_FORFEIT:
            has_result = score is not None or "winner" in details or "draw" in details
            return DecidedBy.REGULATION if has_result else self.decided_by
        if outcome == Outcome.DRAW and self.decided_by != DecidedBy.OVERTIME:
            return DecidedBy.REGULATION
        was_level = self.home_score is not None and self.home_score == self.away_score
        was_walkover = self.decided_by == DecidedBy.WALKOVER and self.home_score is None
        if score not in (None, Outcome.DRAW) and (was_level or was_walkover):
            return DecidedBy.REGULATION
        return self.decided_by


def describe(home: str, away: str, date: datetime.date | None, result: Result) -> str:
    """A match on one line, such as "2024-05-04 Ayr 1-1 Bude (Bude won, shootout)"."""
    if result.decided_by == DecidedBy.BYE:
        return f"{date or ''} {home} has a bye".lstrip()
    if result.decided_by == DecidedBy.DOUBLE_FORFEIT:
        return f"{date or ''} {home} v {away} (both forfeited)".lstrip()
    scored = result.home_score is not None and result.away_score is not None
    middle = f"{result.home_score:g}-{result.away_score:g}" if scored else "v"
    remarks = []
    if result.outcome not in (None, _outcome_of(result.home_score, result.away_score)):
        winner = home if result.outcome == Outcome.HOME else away
        remarks.append("drawn" if result.outcome == Outcome.DRAW else f"{winner} won")
    if result.decided_by != DecidedBy.REGULATION:
        remarks.append(result.decided_by.word)
    if result.status not in (Status.SCHEDULED, Status.PLAYED):
        remarks.append(result.status.word)
    line = f"{date or ''} {home} {middle} {away}".lstrip()
    return f"{line} ({', '.join(remarks)})" if remarks else line


def _outcome_of(home: float | None, away: float | None) -> Outcome | None:
    if home is None and away is None:
        return None
    if home is None or away is None:
        raise UsageError("Give both scores, or neither.")
    if not (0 <= home < _LARGEST_SCORE and 0 <= away < _LARGEST_SCORE):
        raise SportsrankError(f"{home:g}-{away:g} cannot be a score. Give numbers from 0 up.")
    return Outcome.HOME if home > away else Outcome.AWAY if home < away else Outcome.DRAW
