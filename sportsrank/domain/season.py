"""Season, and the points that it gives to or takes from a team."""

import math
from datetime import date
from typing import TYPE_CHECKING

from sqlalchemy import UniqueConstraint, delete, func, select
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from sportsrank.domain.base import Base, part_of
from sportsrank.domain.match import Match
from sportsrank.domain.text import clean_name, storable
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.results.days import DateLike, to_date, to_day

if TYPE_CHECKING:
    from sportsrank.domain.league import League
    from sportsrank.domain.team import Team
    from sportsrank.results.table import Table


class Season(Base):
    """One edition of a league. Its label never changes by itself."""

    __tablename__ = "seasons"
    __table_args__ = (UniqueConstraint("league_id", "label"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = part_of("leagues")
    label: Mapped[str]

    league: Mapped["League"] = relationship()
    matches: Mapped[list[Match]] = relationship(
        back_populates="season",
        order_by=(Match.date.nulls_first(), Match.id),
        passive_deletes="all",
    )
    adjustments: Mapped[list["PointsAdjustment"]] = relationship(
        order_by="PointsAdjustment.id", cascade="all, delete-orphan", passive_deletes=True
    )

    remark = ""
    """What to tell whoever has just made this season, such as whose rules it took."""

    def __repr__(self) -> str:
        return f"<Season {self.label}>"

    @validates("label")
    def _clean_label(self, _: str, label: str) -> str:
        return clean_name(label, "season")

    @property
    def match_count(self) -> int:
        return self.session.scalar(select(func.count()).where(Match.season_id == self.id)) or 0

    def standings(self, as_of: DateLike | None = None) -> "Table":
        """The table of points under this season's rules."""
        from sportsrank.results.standings import standings

        return standings(self.league.history(), season=self.label, as_of=as_of)

    def adjust(
        self, team: str, points: float, *, date: DateLike | None = None, reason: str = ""
    ) -> float:
        """Give a team points, or take them away, from that day on. Returns its total adjustment."""
        if not math.isfinite(points) or points == 0:
            raise UsageError("Give the points to add, or to take away with a minus, such as -3.")
        entrant = self.league.team(team)
        if not any(match.season_id == self.id for match in entrant.matches):
            raise SportsrankError(f"{entrant.name} has no match in {self.label}. Check the season.")
        since = None if date is None else to_date(to_day(date))
        self.adjustments.append(
            PointsAdjustment(team=entrant, points=points, since=since, reason=storable(reason))
        )
        self.session.flush()
        return sum(each.points for each in self.adjustments if each.team is entrant)

    def clear_adjustments(self, team: str) -> None:
        """Take back everything that :meth:`adjust` did to a team."""
        entrant = self.league.team(team)
        self.adjustments = [each for each in self.adjustments if each.team is not entrant]
        self.session.flush()

    def remove(self) -> None:
        """Delete the season with its matches, rules and adjustments. A load can bring it back."""
        session = self.session
        session.execute(delete(Season).filter_by(id=self.id))
        session.expire_all()


class PointsAdjustment(Base):
    """A deduction or a bonus."""

    __tablename__ = "adjustments"

    id: Mapped[int] = mapped_column(primary_key=True)
    season_id: Mapped[int] = part_of("seasons", index=True)
    team_id: Mapped[int] = part_of("teams", index=True)
    points: Mapped[float]
    since: Mapped[date | None]
    reason: Mapped[str]

    team: Mapped["Team"] = relationship()
