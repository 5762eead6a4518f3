"""Partner: a player's place in a side of several."""

from sqlalchemy import Select, select
from sqlalchemy.orm import Mapped, mapped_column

from sportsrank.domain.base import IDS_NEVER_REUSED, USED_THROUGH, Base, part_of


class Partner(Base):
    """The side is a Team too, named for its players, and it is the side that a match refers to."""

    __tablename__ = "partners"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    side_id: Mapped[int] = part_of("teams", index=True, info={USED_THROUGH: True})
    player_id: Mapped[int] = part_of("teams", index=True)

    @classmethod
    def of_league(cls, league_id: int) -> "Select[int, int]":
        """The ids of each side and player."""
        teams = cls.metadata.tables["teams"]
        pairs = select(cls.side_id, cls.player_id).join(teams, teams.c.id == cls.side_id)
        return pairs.where(teams.c.league_id == league_id)
