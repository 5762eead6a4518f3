"""What one source of results was found to hold."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from sportsrank.results.history import History


@dataclass(frozen=True)
class SkippedRow:
    """A row that was understood, but cannot be a match."""

    row: int
    reason: str


@dataclass(frozen=True)
class Renaming:
    """A name that a team once had. The dates, where given, are the first and last it was used."""

    row: int
    current: str
    former: str
    since: date | None
    until: date | None


@dataclass(frozen=True)
class Reading:
    """The matches of one source, and what a caller needs to merge them with others."""

    name: str
    """The source as messages call it. It never holds a URL's password."""
    history: History
    """Its ``id`` is the row in the file, and its ``source_ids`` are the file's ids of teams.

    A list of teams has no matches, only ``memberships``."""
    stated: frozenset[str]
    """The columns of ``history`` that the source gave. The rest hold defaults."""
    roles: Mapping[str, str]
    """The header of each role's column."""
    skipped: tuple[SkippedRow, ...] = ()
    notes: tuple[str, ...] = ()
    former_names: Mapping[str, str] = field(default_factory=dict)
    """The team's name in ``history``, by each other name that the source gave the same id."""
    written_names: Mapping[str, str] = field(default_factory=dict)
    """What the source calls a team whose id was added to its name to tell it from a namesake."""
    renamings: tuple[Renaming, ...] = ()
    """Where the source is a list of former names, and so holds no matches."""
    shared_dates: bool = False
    """One date stands for several days, on which two sides may meet more than once."""
    is_export: bool = False
    """It is what ``matches`` wrote."""
    summary: tuple[str, ...] = ()
    """A few lines that say how it was read."""
    remember: Mapping[str, str] = field(default_factory=dict)
    """What to add to ``remembered`` when the league's next files are read."""
