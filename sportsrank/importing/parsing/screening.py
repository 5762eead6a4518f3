"""Telling a table's matches from its blank rows, headings and byes."""

import re
from dataclasses import dataclass
from functools import partial

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.importing.source_results import SkippedRow
from sportsrank.importing.tables.grids import DELIMITERS
from sportsrank.importing.tables.layouts import HOME_AWAY
from sportsrank.importing.tables.sheet import Column, Sheet, quoted
from sportsrank.importing.tables.vocabulary import says, words


@dataclass(frozen=True)
class Screened:
    matches: Sheet
    skipped: tuple[SkippedRow, ...]
    playoff_headings: Ints
    """The rows that say no more than "Playoffs" or "Semi-finals"."""


def screen(sheet: Sheet, *, is_export: bool) -> Screened:
    sides = [role for role in HOME_AWAY.sides if role in sheet]
    columns = {id(column): column for column in sheet.columns.values()}.values()
    filled = sum(column.map(bool, np.int8) for column in columns)
    named = [sheet[side].map(bool) for side in sides]
    ignored = np.all([_is_blank_or_header(column) for column in columns], axis=0)
    heading = ~ignored & ((filled == 1) | ~np.any(named, axis=0))

    # With a date and a score, it is a match whose names are missing.
    has_digit = re.compile(r"\d").search
    scored = np.any([sheet[role].map(has_digit) for role in ("home_score", "score")], axis=0)
    heading &= ~(scored & sheet["date"].map(has_digit))

    is_match = ~ignored & ~heading
    reasons = {} if is_export else dict(_not_contests(sheet, is_match))
    is_match[list(reasons)] = False
    for side, has_name in zip(sides, named, strict=True):
        sheet.refuse(is_match & ~has_name, side, "the name is missing. Fill it in.")

    playoff_headings = []
    for row in np.flatnonzero(heading).tolist():
        text = next(column[row] for column in columns if column[row])
        if max(map(text.count, DELIMITERS)) >= max(len(columns) - 1, 2):
            sheet.fail(row, "", f"{quoted(text)} is all one cell. Separate it like the other rows.")
        if says(words().playoff_round, text):
            playoff_headings.append(row)
        else:
            reasons[row] = f"{quoted(text)} is not a match"
    return Screened(
        sheet if is_match.all() else sheet.take(is_match),
        tuple(SkippedRow(int(sheet.rows[row]), reasons[row]) for row in sorted(reasons)),
        sheet.rows[playoff_headings],
    )


def _is_blank_or_header(column: Column) -> Bools:
    header = column.header.casefold()
    return column.map(lambda text: not text or text.casefold() == header)


def _not_contests(sheet: Sheet, is_match: Bools) -> list[tuple[int, str]]:
    exhibition = is_match & sheet["stage"].map(partial(says, words().exhibition))
    found = [(row, "it is an exhibition") for row in np.flatnonzero(exhibition).tolist()]
    for side, score in zip(HOME_AWAY.sides, HOME_AWAY.scores, strict=True):
        unknown = is_match & sheet[side].map(partial(says, words().placeholder))
        if unknown.any():
            # A team that scores is real, whatever it is called.
            unknown &= ~sheet[score].map(re.compile("[1-9]").search)
            for role in ("score", "result"):
                unknown &= ~sheet[role].map(re.compile(r"[1-9]\d*\D+[1-9]").search)
        found += [
            (row, f"{quoted(sheet[side][row])} is not an opponent")
            for row in np.flatnonzero(unknown).tolist()
        ]
    return found
