"""One table's rows as matches, before their teams and seasons are settled."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools
from sportsrank.importing import limits
from sportsrank.importing.body import read_sheet
from sportsrank.importing.dates import parse_dates
from sportsrank.importing.entrants import tidy_name
from sportsrank.importing.grids import Grid
from sportsrank.importing.layouts import HOME_AWAY, TEAM_ROWS, WINNER_LOSER, Header
from sportsrank.importing.outcomes import RESULT_ROLES, read_outcomes
from sportsrank.importing.reading import SkippedRow
from sportsrank.importing.sheet import Sheet, quoted
from sportsrank.importing.team_rows import find_partners, merge_partners, with_opponents
from sportsrank.importing.venues import read_hosts
from sportsrank.importing.vocabulary import header_key, is_missing, says, words
from sportsrank.results.codes import Stage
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
    stated: frozenset[str]
    skipped: tuple[SkippedRow, ...]
    notes: tuple[str, ...]


def read_rows(
    grid: Grid, chosen: Mapping[str, str], date_format: str | None, settings: Settings
) -> Rows:
    header, sheet = read_sheet(grid, chosen)
    sheet, after_divider, skipped = _only_matches(sheet)
    for role in filter(sheet.__contains__, _KEPT_AS_TEXT):
        limits.check_limit(sheet.name, len(sheet[role].values), limits.TEAMS, "teams")
        sheet.parse(role, tidy_name, object)

    read_dates = partial(parse_dates, date_format=date_format, day_first=header.layout.day_first)
    dates = sheet.parse_all("date", read_dates)
    partners = find_partners(sheet, dates.astype(np.int64)) if header.shape is TEAM_ROWS else None
    if partners is not None:
        sheet = with_opponents(sheet, partners)
    columns = read_outcomes(sheet, header, settings.scores) | {
        "id": sheet.rows,
        "date": dates,
        "stage": np.where(after_divider | _is_playoff(sheet, settings), Stage.PLAYOFF, 0),
        "host": read_hosts(sheet, header.shape),
    }
    stated, notes = _stated(sheet, header, columns), _notes(sheet, header, columns)
    texts = replace(sheet, columns={role: sheet[role] for role in _KEPT_AS_TEXT})
    if partners is not None:
        keep = merge_partners(sheet, partners, columns)
        texts, columns = texts.take(keep), {name: each[keep] for name, each in columns.items()}
    return Rows(texts, columns, header.shape is WINNER_LOSER, stated, skipped, notes)


def _only_matches(sheet: Sheet) -> tuple[Sheet, Bools, tuple[SkippedRow, ...]]:
    """The rows that are matches, which of them follow a heading "Playoffs", and those skipped."""
    sides = [role for role in HOME_AWAY.sides if role in sheet]
    distinct = {id(column): column for column in sheet.columns.values()}.values()
    filled = sum(column.map(bool, np.int8) for column in distinct)
    named = [sheet[side].map(bool) for side in sides]

    def repeats_header(role: str) -> Bools:
        key = header_key(sheet[role].header)
        return sheet[role].map(lambda text: header_key(text) == key)

    ignored = (filled == 0) | np.all(
        [repeats_header(r) for r in {*sides, *["match"] * (len(sides) < 2)}], axis=0
    )
    heading = ~ignored & ((filled == 1) | ~np.any(named, axis=0))
    reasons: dict[int, str] = {}
    playoffs = np.zeros(len(sheet), bool)
    headings = np.flatnonzero(heading).tolist()
    for row, end in zip(headings, [*headings[1:], len(sheet)][: len(headings)], strict=True):
        text = next(column[row] for column in distinct if column[row])
        if says(words().playoff_round, text):
            playoffs[row:end] = True
        else:
            reasons[row] = f"{quoted(text)} is not a match"

    is_match = ~ignored & ~heading
    has_score = np.any([sheet[role].map(_has_digit) for role in RESULT_ROLES[:4]], axis=0)
    for side in sides:
        unknown = is_match & ~has_score & sheet[side].map(partial(says, words().placeholder))
        for row in np.flatnonzero(unknown).tolist():
            reasons[row] = f"{quoted(sheet[side][row])} is not an opponent"
    for row in np.flatnonzero(is_match & sheet["stage"].map(partial(says, words().exhibition))):
        reasons[int(row)] = "it is an exhibition or pre-season match"
    is_match[list(reasons)] = False
    for side, has_name in zip(sides, named, strict=True):
        sheet.refuse(is_match & ~has_name, side, "the name is missing. Fill it in.")

    skipped = tuple(SkippedRow(int(sheet.rows[row]), reasons[row]) for row in sorted(reasons))
    return (sheet if is_match.all() else sheet.take(is_match)), playoffs[is_match], skipped


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def _is_playoff(sheet: Sheet, settings: Settings) -> Bools:
    said = words()
    playoff: Bools = sheet["playoff"].map(lambda t: not (is_missing(t) or says(said.no, t)))
    playoff |= sheet["stage"].map(
        lambda t: (
            says(said.playoff_stage, t)
            or says(said.playoff_round, t)
            or (says(said.yes, t) and not t[0].isdigit())
        )
    )
    if settings.calendar == "seasons" and "stage" not in sheet and "playoff" not in sheet:
        playoff |= sheet["round"].map(partial(says, said.playoff_round))
    return playoff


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
    if header.shape is not WINNER_LOSER and not any(role in sheet for role in RESULT_ROLES):
        notes.append(
            f"{sheet.name} has no column of scores or winners, so its rows are fixtures. "
            "If it has one, name it with --column score=HEADER, home_score=HEADER or winner=HEADER."
        )
    undated = np.isnat(columns["date"]) & ~np.isnan(columns["outcome"])
    if undated.any() and "date" not in sheet:
        notes.append(
            f"{sheet.name} has no column of dates, so its results count as simultaneous. "
            "If it has one, name it with --column date=HEADER."
        )
    elif undated.any():
        notes.append(
            f"{sheet.name}: results with no date count from the start of their season "
            f"({undated.sum():,}, the first in row {sheet.rows[undated][0]})."
        )
    return tuple(notes)
