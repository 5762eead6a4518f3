"""Setting: one value that a league or a season has in place of its sport's preset."""

from datetime import date
from typing import TYPE_CHECKING

from sqlalchemy.orm import Mapped, mapped_column, relationship

from sportsrank.domain.base import Base, part_of
from sportsrank.settings.configuration import Override

if TYPE_CHECKING:
    from sportsrank.domain.season import Season


class Setting(Base):
    """Where several apply, the one with the highest id wins."""

    __tablename__ = "settings"

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = part_of("leagues", index=True)
    season_id: Mapped[int | None] = part_of("seasons", index=True)
    key: Mapped[str]
    value: Mapped[str]
    since: Mapped[date | None]

    season: Mapped["Season | None"] = relationship()

    @property
    def override(self) -> Override:
        label = self.season.label if self.season else None
        return Override(self.key, self.value, label, self.since)
