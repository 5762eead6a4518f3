"""Match, and the Original that lets a correction by hand outlive the next load."""

import datetime
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from sqlalchemy import CheckConstraint, Index, inspect, select
from sqlalchemy.orm import Mapped, mapped_column, relationship

from sportsrank.domain.base import Base, CodeColumn, part_of, to_code
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.results.codes import Code, DecidedBy, Stage, Status
from sportsrank.results.days import DateLike, to_date, to_day

if TYPE_CHECKING:
    from sportsrank.domain.season import Season
    from sportsrank.domain.team import Team

LARGEST_SCORE = 1e15
WITH_RESULT = (Status.PLAYED, Status.AWARDED)


class Outcome(Code):
    """Twice the home side's share of the match."""

    AWAY = 0
    DRAW = 1
    HOME = 2


class Details(TypedDict, total=False):
    """What can be said of a match besides who played. The rest follows from what is given."""

    date: DateLike | None
    season: str | None
    home_score: float | None
    away_score: float | None
    winner: str | None
    draw: bool
    decided_by: DecidedBy | str
    status: Status | str
    stage: Stage | str
    neutral: bool


class Facts:
    """The columns that describe a match."""

    season_id: Mapped[int] = part_of("seasons")
    date: Mapped[datetime.date | None]
    stage: Mapped[Stage] = mapped_column(CodeColumn(Stage))
    home_id: Mapped[int] = part_of("teams", index=True)
    away_id: Mapped[int] = part_of("teams", index=True)
    home_score: Mapped[float | None]
    away_score: Mapped[float | None]
    outcome: Mapped[Outcome | None] = mapped_column(CodeColumn(Outcome))
    decided_by: Mapped[DecidedBy] = mapped_column(CodeColumn(DecidedBy))
    neutral: Mapped[bool]
    status: Mapped[Status] = mapped_column(CodeColumn(Status))


FACTS = tuple(Facts.__annotations__)


class Match(Facts, Base):
    """A result or a fixture. Make one with :meth:`League.add_match`."""

    __tablename__ = "matches"
    __table_args__ = (
        CheckConstraint("home_id <> away_id", name="two_teams"),
        CheckConstraint("(outcome IS NOT NULL) = (status BETWEEN 1 AND 2)", name="result"),
        Index(None, "season_id", "date"),
        # An id that a user noted down never comes to mean another match.
        {"sqlite_autoincrement": True},
    )

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    by_hand: Mapped[bool] = mapped_column(sort_order=1)
    """Added or corrected by hand, and no file has agreed yet."""

    season: Mapped["Season"] = relationship(back_populates="matches")
    home: Mapped["Team"] = relationship(foreign_keys="Match.home_id")
    away: Mapped["Team"] = relationship(foreign_keys="Match.away_id")

    def __str__(self) -> str:
        return describe(self.home.name, self.away.name, self.date, self.result)

    def __repr__(self) -> str:
        return f"<Match {self.id}: {self}>"

    @property
    def result(self) -> "Result":
        return Result(self.status, self.outcome, self.home_score, self.away_score, self.decided_by)

    @property
    def has_result(self) -> bool:
        return self.status in WITH_RESULT

    @property
    def winner(self) -> "Team | None":
        """None for a draw, and before the match is played."""
        if self.outcome in (None, Outcome.DRAW):
            return None
        return self.home if self.outcome == Outcome.HOME else self.away

    def correct(
        self, *, home: str | None = None, away: str | None = None, **details: Unpack[Details]
    ) -> None:
        """Change what is given, and keep the rest. Loading the old file again will not undo it."""
        league = self.season.league
        before = self._facts()
        sides = (league.team(home) if home else self.home, league.team(away) if away else self.away)
        season = league.season(label) if (label := details.get("season")) else self.season
        self.fill(season, *sides, details)
        self.session.flush()
        if self._facts() != before and not self.by_hand:
            self.session.add(Original(match_id=self.id, **before))
            self.by_hand = True
            self.session.flush()

    def remove(self) -> None:
        """Delete the match. Loading a file that lists it will not bring it back."""
        session = self.session
        if original := session.scalar(select(Original).filter_by(match_id=self.id)):
            original.match_id = None
        elif not self.by_hand:
            session.add(Original(**self._facts()))
        session.flush()
        self.erase()

    def erase(self) -> None:
        """Delete the match and keep no note of it."""
        session = self.session
        session.expire(self.season, ["matches"])
        session.delete(self)
        session.flush()

    def fill(self, season: "Season", home: "Team", away: "Team", details: Details) -> None:
        """Check the details, and only then take them."""
        if unknown := details.keys() - Details.__annotations__:
            raise TypeError(f"A match has no {', '.join(sorted(unknown))}.")
        if home is away:
            raise SportsrankError(f"{home.name} cannot play itself.")
        is_new = inspect(self).transient
        result = Result() if is_new else self.result
        if not is_new and (home is self.away or away is self.home):
            result = result.from_other_side()
        result = result.changed(details, _outcome_named(home, away, details))
        stage = to_code(Stage, details.get("stage", self.stage or Stage.REGULAR), "stage")
        when = details.get("date", self.date)

        self.date = None if when is None else to_date(to_day(when))
        self.stage, self.neutral = stage, bool(details.get("neutral", self.neutral))
        self.status, self.outcome, self.decided_by = (
            result.status,
            result.outcome,
            result.decided_by,
        )
        self.home_score, self.away_score = result.home_score, result.away_score
        self.season, self.home, self.away = season, home, away

    def _facts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in FACTS}


class Original(Facts, Base):
    """What a file last said of a match that was corrected or removed by hand."""

    __tablename__ = "originals"
    __table_args__ = (Index(None, "season_id"),)

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    match_id: Mapped[int | None] = part_of("matches", unique=True, sort_order=1)
    """None where the match was removed."""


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
        if outcome is None:
            if status is not None or how != DecidedBy.REGULATION:
                raise UsageError("Say how the match ended: give its score, its winner or a draw.")
            return self
        if status is None:
            stays_awarded = self.status == Status.AWARDED and how == self.decided_by
            status = Status.AWARDED if stays_awarded or how == DecidedBy.WALKOVER else Status.PLAYED
        off_the_field = status == Status.AWARDED or how == DecidedBy.RETIREMENT
        if by_score not in (None, outcome, Outcome.DRAW) and not off_the_field:
            raise SportsrankError(
                f"The score {home:g}-{away:g} says otherwise. Give the right score too, "
                "or the status awarded if the result was overturned."
            )
        return Result(status, outcome, home, away, how)

    def _how(self, details: Details, outcome: Outcome | None, score: Outcome | None) -> DecidedBy:
        if "decided_by" in details:
            return to_code(DecidedBy, details["decided_by"], "way to decide a match")
        if outcome == Outcome.DRAW and self.decided_by != DecidedBy.OVERTIME:
            return DecidedBy.REGULATION
        was_level = self.home_score is not None and self.home_score == self.away_score
        was_walkover = self.decided_by == DecidedBy.WALKOVER and self.home_score is None
        if score not in (None, Outcome.DRAW) and (was_level or was_walkover):
            return DecidedBy.REGULATION
        return self.decided_by


def describe(home: str, away: str, date: datetime.date | None, result: Result) -> str:
    """A match on one line, such as "2024-05-04 Ayr 1-1 Bude (Bude won, shootout)"."""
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
    if not (abs(home) < LARGEST_SCORE and abs(away) < LARGEST_SCORE):
        raise SportsrankError(f"{home:g}-{away:g} cannot be a score.")
    return Outcome.HOME if home > away else Outcome.AWAY if home < away else Outcome.DRAW


def _outcome_named(home: "Team", away: "Team", details: Details) -> Outcome | None:
    name, draw = details.get("winner"), details.get("draw")
    if name is None:
        return Outcome.DRAW if draw else None
    if draw:
        raise UsageError("Give a winner or a draw, not both.")
    winner = home.league.team(name)
    if winner not in (home, away):
        raise SportsrankError(f"The winner must be {home.name} or {away.name}, not {winner.name}.")
    return Outcome.HOME if winner is home else Outcome.AWAY
