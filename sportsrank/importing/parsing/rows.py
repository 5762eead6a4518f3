"""One table's rows as matches, before their teams and seasons are settled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.importing import limits
from sportsrank.importing.parsing.date_cells import with_date_cells
from sportsrank.importing.parsing.dates import parse_dates
from sportsrank.importing.parsing.entrants import tidy_name
from sportsrank.importing.parsing.outcomes import RESULT_ROLES, read_outcomes
from sportsrank.importing.parsing.renamings import read_renamings
from sportsrank.importing.parsing.screening import screen
from sportsrank.importing.parsing.stages import read_stages
from sportsrank.importing.parsing.team_rows import find_partners, merge_partners, with_opponents
from sportsrank.importing.parsing.venues import read_hosts
from sportsrank.importing.source_results import Renaming, SkippedRow
from sportsrank.importing.tables.data_rows import read_sheet
from sportsrank.importing.tables.grids import Grid
from sportsrank.importing.tables.layouts import (
    FORMER_NAMES,
    HOME_AWAY,
    TEAM_ROWS,
    WINNER_LOSER,
    Header,
)
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import Layout
from sportsrank.settings.schema import Settings

_KEPT_AS_TEXT = ("home", "away", "home_id", "away_id", "season")
# The roles that can give each column of a History.
_STATED_BY = {
    "date": ("date",),
    "season": ("season",),
    "stage": ("stage", "playoff"),
    "home_score": ("home_score", "score"),
    "away_score": ("home_score", "score"),
    "outcome": RESULT_ROLES,
    "status": (*RESULT_ROLES, "status"),
    "decided_by": ("decided_by", "overtime", "shootout"),
    "neutral": ("neutral",),
}


@dataclass(frozen=True)
class Rows:
    sheet: Sheet
    """The names and ids of the sides, and the season's label."""
    columns: Mapping[str, NDArray[Any]]
    """Columns of a History, with the side named first as the home side, and ``host``."""
    winner_first: bool
    layout: Layout
    stated: frozenset[str]
    skipped: tuple[SkippedRow, ...]
    notes: tuple[str, ...]
    renamings: tuple[Renaming, ...]


def read_rows(
    grid: Grid, chosen: Mapping[str, str], date_format: str | None, settings: Settings
) -> Rows:
    header, sheet = read_sheet(grid, chosen)
    sheet = with_date_cells(sheet)
    names = {*sheet["home"].values, *sheet["away"].values}
    limits.check_limit(sheet.name, len(names - {""}), limits.TEAMS, "teams")
    screened = screen(sheet, is_export=header.layout.is_export)
    sheet = screened.matches
    for role in filter(sheet.__contains__, _KEPT_AS_TEXT):
        sheet.parse(role, tidy_name, object)

    read_dates = partial(parse_dates, date_format=date_format, day_first=header.layout.day_first)
    renamings: tuple[Renaming, ...] = ()
    if header.shape is FORMER_NAMES:
        renamings, sheet = read_renamings(sheet, read_dates), sheet.take(np.arange(0))
    dates = sheet.parse_all("date", read_dates)
    partners = find_partners(sheet, dates.astype(np.int64)) if header.shape is TEAM_ROWS else None
    if partners is not None:
        sheet = with_opponents(sheet, partners)
    columns = read_outcomes(sheet, header, settings.scores) | {
        "id": sheet.rows,
        "date": dates,
        "stage": read_stages(
            sheet, dates, screened.playoff_headings, year_round=settings.calendar == "year-round"
        ),
        "host": read_hosts(sheet, header),
    }
    if not (header.layout.is_export or np.isnat(dates).all()):
        # Any day that was made up for it would put the result in rankings that it is not in.
        undated = np.isnat(dates) & ~np.isnan(columns["outcome"])
        sheet.refuse(undated, "date", "the result has no date. Fill it in, even roughly.")
    stated, notes = _stated(sheet, header, columns), _notes(sheet, header, columns)
    if grid.is_western and (name := min((n for n in names if not n.isascii()), default=None)):
        notes += (
            f"{sheet.name} is not UTF-8, and was read as Western European. If {name!r} has wrong "
            "letters, pass --encoding, such as cp1250 or cp1251.",
        )
    texts = replace(sheet, columns={role: sheet[role] for role in _KEPT_AS_TEXT})
    if partners is not None:
        keep = merge_partners(sheet, partners, columns)
        texts, columns = texts.take(keep), {name: each[keep] for name, each in columns.items()}
    winner_first = header.shape is WINNER_LOSER
    return Rows(
        texts,
        columns,
        winner_first,
        header.layout,
        stated,
        screened.skipped,
        notes,
        renamings,
    )


def _stated(sheet: Sheet, header: Header, columns: Mapping[str, NDArray[Any]]) -> frozenset[str]:
    stated = {name for name, roles in _STATED_BY.items() if any(role in sheet for role in roles)}
    stated |= {name for name in ("stage", "decided_by", "status") if columns[name].any()}
    for name in ("home_score", "away_score", "outcome"):
        stated |= {name} if not np.isnan(columns[name]).all() else set()
    if header.shape is not HOME_AWAY or not columns["host"].all():
        stated.add("neutral")
    return frozenset(stated)


def _notes(sheet: Sheet, header: Header, columns: Mapping[str, NDArray[Any]]) -> tuple[str, ...]:
    notes = []
    has_results = header.shape is WINNER_LOSER or any(role in sheet for role in RESULT_ROLES)
    if len(sheet) and not has_results:
        notes.append(
            f"{sheet.name} has no column of scores or winners, so its rows are fixtures. "
            "If it has one, name it with --column score=HEADER, home_score=HEADER or winner=HEADER."
        )
    if np.isnat(columns["date"]).all() and not np.isnan(columns["outcome"]).all():
        notes.append(
            f"{sheet.name} has no dates, so its results count as simultaneous. "
            "If it has a column of them, name it with --column date=HEADER."
        )
    # A day's grace, for matches in other time zones.
    ahead = (columns["date"] > np.datetime64("today") + 1) & ~np.isnan(columns["outcome"])
    if ahead.any():
        notes.append(
            f"{sheet.name}, row {sheet.rows[ahead][0]}: the result is dated "
            f"{columns['date'][ahead][0]}, which is still to come. Check the year."
        )
    return tuple(notes)
