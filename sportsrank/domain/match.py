"""Match, and the earlier versions of it that let a correction outlive the next load."""

import datetime
from typing import TYPE_CHECKING, Any, Self, Unpack

from sqlalchemy import CheckConstraint, Index, inspect, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from sportsrank.domain.base import Base, CodeColumn, part_of, to_code
from sportsrank.domain.result import Details, Outcome, Result, describe
from sportsrank.errors import SportsrankError, UnknownNameError, UsageError
from sportsrank.results.codes import WITH_RESULT, DecidedBy, Stage, Status
from sportsrank.results.days import to_date, to_day

if TYPE_CHECKING:
    from sportsrank.domain.season import Season
    from sportsrank.domain.team import Team


_LARGEST_ID = 2**31 - 1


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

    @classmethod
    def find(cls, session: Session, id: int) -> Self:
        match = session.get(cls, id) if 0 < id <= _LARGEST_ID else None
        if match is None:
            raise UnknownNameError(f"There is no match {id}. `matches` lists their ids.")
        return match

    def __str__(self) -> str:
        return describe(self.home.name, self.away.name, self.date, self.result)

    def __repr__(self) -> str:
        return f"<Match {self.id}: {self}>"

    @property
    def result(self) -> Result:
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

    def same_day(self) -> list["Match"]:
        """The other matches of these two teams on this day."""
        pair = {self.home_id, self.away_id}
        others = (each for each in self.home.matches if self.date and each is not self)
        return [m for m in others if m.date == self.date and {m.home_id, m.away_id} == pair]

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
            self.session.add(MatchBeforeEdit(match_id=self.id, **before))
            self.by_hand = True
            self.session.flush()

    def remove(self) -> None:
        """Delete the match. Loading a file that lists it will not bring it back."""
        session = self.session
        if original := session.scalar(select(MatchBeforeEdit).filter_by(match_id=self.id)):
            original.match_id = None
        elif not self.by_hand:
            session.add(MatchBeforeEdit(**self._facts()))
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


class MatchBeforeEdit(Facts, Base):
    """What a file last said of a match that was corrected or removed by hand."""

    __tablename__ = "originals"
    __table_args__ = (Index(None, "season_id"),)

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    match_id: Mapped[int | None] = part_of("matches", unique=True, sort_order=1)
    """None where the match was removed."""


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


class Superseded(Base):
    """A result as a file had it before a later one corrected it. It gives an old copy away."""

    __tablename__ = "superseded"

    id: Mapped[int] = mapped_column(primary_key=True)
    match_id: Mapped[int] = part_of("matches", index=True)
    version: Mapped[str]
