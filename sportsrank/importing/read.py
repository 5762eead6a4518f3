"""From files, URLs and DataFrames to a History."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Ints
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.importing import limits
from sportsrank.importing.entrants import identify, tidy_name
from sportsrank.importing.grids import read_grids
from sportsrank.importing.layouts import UnknownLayoutError, checked_roles
from sportsrank.importing.reading import Reading, SkippedRow
from sportsrank.importing.rows import Rows, read_rows
from sportsrank.importing.sheet import Column
from sportsrank.importing.sources import Source, is_frame, source_name
from sportsrank.importing.venues import NEITHER, SECOND
from sportsrank.importing.vocabulary import is_missing
from sportsrank.names import name_key
from sportsrank.results.calendar import UNDATED, KnownSeasons, infer_seasons
from sportsrank.results.history import History
from sportsrank.settings.configuration import Configuration
from sportsrank.settings.presets import DEFAULT_SPORT


def read_results(
    source: "Source | Iterable[Source]",
    *,
    sport: str = DEFAULT_SPORT,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
) -> History:
    """Read matches from whatever ``load`` understands, with no database.

    ``source`` is a path, an http(s) URL, an open file, a DataFrame, or a list of them. Where two
    sources have the same match on the same day, the later one counts. ``season`` labels the
    matches that no column puts in a season, ``columns`` gives the header of each role that is not
    recognised, and ``date_format`` is such as ``%d/%m/%Y``.
    """
    configuration = Configuration(sport)
    tables = _read(as_sources(source), configuration, season, columns, date_format, {})
    every = [rows for _, of_source in tables for rows in of_source]
    return _reading(tables[0][0], every, configuration, season).history


def read_sources(
    sources: "Source | Iterable[Source]",
    *,
    configuration: Configuration | None = None,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    known_seasons: KnownSeasons | None = None,
) -> list[Reading]:
    """Read each source apart, in seasons that agree with each other and with those known."""
    configuration = configuration or Configuration()
    tables = _read(
        as_sources(sources), configuration, season, columns, date_format, known_seasons or {}
    )
    return [_reading(name, of_source, configuration, season) for name, of_source in tables]


def read_source(source: Source, **options: Any) -> Reading:
    """:func:`read_sources` for one source."""
    return read_sources([source], **options)[0]


def as_sources(source: Any) -> list[Source]:
    is_one = isinstance(source, str | bytes | os.PathLike) or hasattr(source, "read")
    sources = [source] if is_one or is_frame(source) or not isinstance(source, Iterable) else source
    if not (sources := list(sources)):
        raise UsageError("There is nothing to read. Name at least one file.")
    return sources


def _read(
    sources: Sequence[Source],
    configuration: Configuration,
    season: str | None,
    columns: Mapping[str, str] | None,
    date_format: str | None,
    known: KnownSeasons,
) -> list[tuple[str, list[Rows]]]:
    chosen, settings = checked_roles(columns), configuration.settings()
    tables = []
    for source in sources:
        found, unknown = [], []
        for grid in read_grids(source):
            try:
                found.append(read_rows(grid, chosen, date_format, settings))
            except UnknownLayoutError as error:
                unknown.append(error)
        if not found:
            raise unknown[0]
        if not any(len(rows.sheet) or rows.skipped for rows in found):
            raise SportsrankError(f"{source_name(source)} has a header, but no matches.")
        tables.append((source_name(source), found))
    every = [rows for _, found in tables for rows in found]
    labelled = iter(_with_seasons(every, season, known, settings.calendar == "year-round"))
    return [(name, [next(labelled) for _ in found]) for name, found in tables]


def _with_seasons(
    tables: Sequence[Rows], season: str | None, known: KnownSeasons, year_round: bool
) -> list[Rows]:
    """Give every row a season: its column's, else ``season``, else the one its date is in."""
    spans = dict(known)
    spelling = {name_key(label): label for label in known}
    numbers = {"": 0}

    def label(text: str) -> str:
        text = "" if season is None and is_missing(text) else text
        text = tidy_name(str(season) if season is not None and is_missing(text) else text)
        return spelling.setdefault(name_key(text), text)

    codes = np.concatenate([rows.sheet["season"].keyed(label, numbers) for rows in tables])
    dates = np.concatenate([rows.columns["date"] for rows in tables])
    days, dated, unnamed = dates.astype(np.int64), ~np.isnat(dates), codes == 0
    if unnamed.any():
        for name, code in numbers.items():
            if code and len(own := days[dated & (codes == code)]):
                ends = [own.min(), own.max(), *(d for d in spans.get(name, ()) if d is not None)]
                spans[name] = int(min(ends)), int(max(ends))
        distinct, rows_of = np.unique(days[dated & unnamed], return_inverse=True)
        labels = infer_seasons(distinct.tolist(), spans, year_round=year_round)
        inferred = [numbers.setdefault(labels[day], len(numbers)) for day in distinct.tolist()]
        codes[dated & unnamed] = np.array(inferred, dtype=np.int64)[rows_of]

    latest = max(spans, key=lambda name: spans[name][1] or -np.inf, default=UNDATED)
    labelled = []
    for rows, own in zip(
        tables, np.split(codes, np.cumsum([len(rows.sheet) for rows in tables])[:-1]), strict=True
    ):
        if own.any():
            # A row with no date is in the season of the row above it, or else of the first.
            above = np.maximum.accumulate(
                np.where(own > 0, np.arange(len(own)), np.argmax(own > 0))
            )
            own = own[above]
        else:
            own = own + numbers.setdefault(latest, len(numbers))
        column = Column("", list(numbers), own).take(np.arange(len(own)))
        sheet = replace(rows.sheet, columns={**rows.sheet.columns, "season": column})
        labelled.append(replace(rows, sheet=sheet))
    return labelled


def _reading(
    name: str, tables: Sequence[Rows], configuration: Configuration, season: str | None
) -> Reading:
    def joined(*roles: str) -> Column:
        return Column.joined([rows.sheet[role] for role in roles for rows in tables])

    columns = {
        column: np.concatenate([rows.columns[column] for rows in tables])
        for column in tables[0].columns
    }
    table = np.repeat(np.arange(len(tables)), [len(rows.sheet) for rows in tables])
    days = columns["date"].astype(np.int64)
    names, ids = joined("home", "away"), joined("home_id", "away_id")
    entrants = identify(names, ids, np.tile(days, 2))
    first, second = np.split(entrants.codes, 2)

    skipped = [row for rows in tables for row in rows.skipped]
    keep = first != second
    for row in np.flatnonzero(~keep).tolist():
        reason = f"{entrants.names[first[row]]} is on both sides"
        skipped.append(SkippedRow(int(columns["id"][row]), reason))
    if len(tables) > 1:
        keep &= ~_superseded(columns["date"], first, second, table)
    if not keep.all():
        both = np.tile(keep, 2)
        entrants = identify(names.take(both), ids.take(both), np.tile(days[keep], 2))
        columns, table = {name: each[keep] for name, each in columns.items()}, table[keep]
    limits.check_limit(name, len(entrants.names), limits.TEAMS, "teams")

    seasons = joined("season").take(keep)
    columns["home"], columns["away"] = np.split(entrants.codes, 2)
    columns["season"] = seasons.codes
    _put_hosts_first(columns, np.array([rows.winner_first for rows in tables])[table])
    stated = frozenset().union(*(rows.stated for rows in tables))
    return Reading(
        name=name,
        history=History.from_columns(
            entrants.names,
            seasons.values,
            columns,
            configuration=configuration,
            source_ids=entrants.source_ids,
        ),
        stated=stated,
        seasons_named=season is not None or "season" in stated,
        skipped=tuple(sorted(skipped, key=lambda row: row.row)),
        notes=tuple(note for rows in tables for note in rows.notes),
        former_names=entrants.former_names,
        written_names=entrants.written_names,
    )


def _superseded(dates: NDArray[Any], first: Ints, second: Ints, table: Ints) -> Bools:
    """The rows whose two sides meet again on the same day in a later table."""
    teams = int(max(first.max(initial=0), second.max(initial=0))) + 1
    dated = ~np.isnat(dates)
    days = np.where(dated, dates.astype(np.int64), 0)
    meeting = (days * teams + np.minimum(first, second)) * teams + np.maximum(first, second)
    distinct, rows = np.unique(meeting, return_inverse=True)
    latest = np.zeros(len(distinct), np.int64)
    np.maximum.at(latest, rows, table)
    superseded: Bools = dated & (table < latest[rows])
    return superseded


def _put_hosts_first(columns: dict[str, NDArray[Any]], winner_first: Bools) -> None:
    """Make ``home`` the host. With no host, the order of the sides must not give the result away."""
    host = columns.pop("host")
    columns["neutral"] = host == NEITHER
    by_name = winner_first & columns["neutral"] & (columns["home"] > columns["away"])
    swap = (host == SECOND) | by_name
    for home, away in (("home", "away"), ("home_score", "away_score")):
        columns[home], columns[away] = (
            np.where(swap, columns[away], columns[home]),
            np.where(swap, columns[home], columns[away]),
        )
    columns["outcome"] = np.where(swap, 1 - columns["outcome"], columns["outcome"])
