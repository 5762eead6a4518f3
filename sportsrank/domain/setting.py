"""Setting: a value that a league, a season or a competition has in place of the preset's."""

from datetime import date
from typing import TYPE_CHECKING

from sqlalchemy.orm import Mapped, mapped_column, relationship

from sportsrank.domain.base import IDS_NEVER_REUSED, Base, part_of
from sportsrank.settings.configuration import Override

if TYPE_CHECKING:
    from sportsrank.domain.season import Season


class Setting(Base):
    """Where several apply, the one with the highest id wins."""

    __tablename__ = "settings"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = part_of("leagues", index=True)
    season_id: Mapped[int | None] = part_of("seasons", index=True)
    key: Mapped[str]
    value: Mapped[str]
    since: Mapped[date | None]
    competition: Mapped[str | None]

    season: Mapped["Season | None"] = relationship()

    @property
    def override(self) -> Override:
        label = self.season.label if self.season else None
        return Override(self.key, self.value, label, self.since, self.competition)
