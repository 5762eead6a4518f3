"""Reading each file, URL or DataFrame into a Reading of its own."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from sportsrank.errors import SportsrankError, UsageError
from sportsrank.importing.parsing.assembly import assemble
from sportsrank.importing.parsing.rows import Rows, read_rows
from sportsrank.importing.parsing.season_labels import with_seasons
from sportsrank.importing.source_results import Reading
from sportsrank.importing.tables.grids import read_grids
from sportsrank.importing.tables.layouts import UnknownLayoutError, checked_roles
from sportsrank.importing.tables.sources import Source, is_frame, source_name
from sportsrank.names import list_names
from sportsrank.results.calendar import KnownSeasons
from sportsrank.settings.configuration import Configuration


def read_sources(
    sources: "Source | Iterable[Source]",
    *,
    configuration: Configuration | None = None,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str | None = None,
    known_seasons: KnownSeasons | None = None,
) -> list[Reading]:
    """Read each source apart, in seasons that agree with each other and with those known."""
    configuration = configuration or Configuration()
    tables = read_tables(
        as_sources(sources),
        configuration,
        season,
        columns,
        date_format,
        encoding,
        known_seasons or {},
    )
    return [
        assemble(name, of_source, configuration, season_given=season is not None)
        for name, of_source in tables
    ]


def read_source(source: Source, **options: Any) -> Reading:
    """:func:`read_sources` for one source."""
    return read_sources([source], **options)[0]


def as_sources(source: Any) -> list[Source]:
    is_one = isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")
    sources = [source] if is_one or is_frame(source) or not isinstance(source, Iterable) else source
    if not (sources := list(sources)):
        raise UsageError("There is nothing to read. Name at least one file.")
    return sources


def read_tables(
    sources: Sequence[Source],
    configuration: Configuration,
    season: str | None,
    columns: Mapping[str, str] | None,
    date_format: str | None,
    encoding: str | None,
    known: KnownSeasons,
) -> list[tuple[str, list[Rows]]]:
    chosen, settings = checked_roles(columns), configuration.settings()
    tables = []
    for source in sources:
        found, unknown = [], []
        for grid in read_grids(source, encoding):
            try:
                found.append(read_rows(grid, chosen, date_format, settings))
            except UnknownLayoutError as error:
                unknown.append(error)
        if not found:
            raise unknown[0]
        if not any(len(rows.sheet) or rows.skipped or rows.renamings for rows in found):
            raise SportsrankError(f"{source_name(source)} has a header, but no matches.")
        if len(found) > 1 or unknown:
            sheets = list_names([rows.sheet.name.rpartition(", sheet ")[2] for rows in found])
            note = f"{source_name(source)}: the sheets with matches are {sheets}."
            found[0] = replace(found[0], notes=(note, *found[0].notes))
        tables.append((source_name(source), found))
    every = [rows for _, found in tables for rows in found]
    labelled = iter(
        with_seasons(every, season, known, year_round=settings.calendar == "year-round")
    )
    return [(name, [next(labelled) for _ in found]) for name, found in tables]
