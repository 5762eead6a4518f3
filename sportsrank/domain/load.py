"""What loads leave behind besides matches: what each file says, and how to take a load back."""

from datetime import date, datetime

from sqlalchemy import JSON, Index, LargeBinary, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from sportsrank.domain.base import IDS_NEVER_REUSED, Base, part_of
from sportsrank.domain.match import Facts


class ResultsFile(Base):
    """A file as its latest copy had it. Copies are known by their rows, whatever their names."""

    __tablename__ = "files"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = part_of("leagues", index=True)
    name: Mapped[str]
    """Empty for a stream or a DataFrame, and for rows that a later copy no longer covered."""
    roles: Mapped[str | None]
    """Its roles and headers, between spaces. None for matches from before files were recorded."""
    stated: Mapped[str]
    """The columns of a match that it spoke of, between spaces."""
    first: Mapped[date | None]
    last: Mapped[date | None]
    """The span of its dates. Both are None if it has a row with no date."""


class FileRow(Facts, Base):
    """What a file says of one match. Where the match differs, it was changed by hand."""

    __tablename__ = "file_rows"
    __table_args__ = (Index(None, "season_id"), IDS_NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True, sort_order=-1)
    file_id: Mapped[int] = part_of("files", index=True, sort_order=1)
    match_id: Mapped[int] = mapped_column(index=True, sort_order=1)
    """It has no foreign key, since a row outlives a match that is removed by hand."""


class RememberedLayout(Base):
    """How a league's files with certain headers are to be read."""

    __tablename__ = "layouts"
    __table_args__ = (UniqueConstraint("league_id", "headers"), IDS_NEVER_REUSED)

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = part_of("leagues")
    headers: Mapped[str]
    options: Mapped[str]


class Load(Base):
    """One run of ``load``."""

    __tablename__ = "loads"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    league_id: Mapped[int] = part_of("leagues", index=True)
    at: Mapped[datetime]
    """In UTC."""
    files: Mapped[list[tuple[str, int, int, int]]] = mapped_column(JSON)
    """Each file's name, and how many matches it added, updated and withdrew."""
    journal: Mapped[bytes] = mapped_column(LargeBinary, deferred=True)
