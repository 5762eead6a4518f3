"""Telling a table's matches from its blank rows, headings and placeholders."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import partial

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.importing.parsing.byes import says_bye
from sportsrank.importing.parsing.scores import SCORE, parse_number
from sportsrank.importing.parsing.stages import STAGE_ROLES, StageMeaning, stage_meanings
from sportsrank.importing.source_results import SkippedRow
from sportsrank.importing.tables.grids import DELIMITERS
from sportsrank.importing.tables.layouts import (
    HOME_AWAY,
    RESULT_ROLES,
    TEAM_LIST,
    TWO_SIDES,
    Header,
)
from sportsrank.importing.tables.sheet import Column, Sheet, quoted
from sportsrank.importing.tables.vocabulary import is_missing, says, words

# In a cup, someone is out after fewer matches than this.
_FEWEST_IN_A_LEAGUE = 3


@dataclass(frozen=True)
class ScreenedRows:
    matches: Sheet
    byes: Bools
    """Which of the matches are byes. Their absent side has a blank name."""
    skipped: tuple[SkippedRow, ...]
    playoff_headings: Ints
    """The rows that say no more than "Playoffs" or "Semi-finals"."""


def screen(sheet: Sheet, header: Header) -> ScreenedRows:
    sides = [role for role in HOME_AWAY.sides if role in sheet]
    columns = {id(column): column for column in sheet.columns.values()}.values()
    filled = sum(column.map(bool, np.int8) for column in columns)
    named = [sheet[side].map(bool) for side in sides]
    ignored = np.all([_is_blank_or_header(column) for column in columns], axis=0)
    # In a list of teams a name may stand alone, but a line of dashes is no name.
    is_listed = header.shape is TEAM_LIST and sheet["home"].map(re.compile(r"\w").search)
    heading = ~ignored & (((filled == 1) & np.logical_not(is_listed)) | ~np.any(named, axis=0))

    # A row that has a date and a score is no heading, but a match whose names are missing.
    has_digit = re.compile(r"\d").search
    scored = np.any([sheet[role].map(has_digit) for role in ("home_score", "score")], axis=0)
    heading &= ~(scored & sheet["date"].map(has_digit))

    is_match = ~ignored & ~heading
    is_bye = False if np.all(named) else says_bye(sheet)
    absent = {side: ~has_name & is_bye for side, has_name in zip(sides, named, strict=True)}
    two_sided = header.shape in (HOME_AWAY, TWO_SIDES)
    reasons: dict[int, str] = {}
    if not header.layout.written_by and header.shape is not TEAM_LIST:
        reasons |= _not_contests(sheet, is_match, two_sided)
        # A bye that earns nothing is written as a 1 for the absent side.
        absent = {side: absent[side] | _stands_in(sheet, side, words().bye, 1) for side in sides}
    byes = np.sum(list(absent.values()), axis=0) * is_match
    # A bye can have a result only where a row has two sides, of which one is absent.
    gaps = byes > two_sided
    reasons |= dict.fromkeys(np.flatnonzero(gaps).tolist(), "it is a bye with no result")
    if two_sided:
        half_known = is_match & ~_has_result(sheet) & ~np.all(named, axis=0) & (byes == 0)
        reasons |= dict.fromkeys(np.flatnonzero(half_known).tolist(), "it has only one side")
    is_match[list(reasons)] = False
    for side, has_name in zip(sides, named, strict=True):
        sheet.refuse(is_match & ~has_name & ~absent[side], side, "the name is missing. Fill it in.")
    if byes.any():
        sheet = sheet.with_columns(**{s: sheet[s].where(absent[s], sheet[""]) for s in sides})

    playoff_headings = []
    for row in np.flatnonzero(heading).tolist():
        text = next(column[row] for column in columns if column[row])
        if max(map(text.count, DELIMITERS)) >= max(len(columns) - 1, 2):
            sheet.fail(row, "", f"{quoted(text)} is all one cell. Separate it like the other rows.")
        if says(words().stage.playoff, text):
            playoff_headings.append(row)
        else:
            reasons[row] = f"{quoted(text)} is not a match"
    return ScreenedRows(
        sheet if is_match.all() else sheet.take(is_match),
        byes[is_match] > 0,
        tuple(SkippedRow(int(sheet.rows[row]), reasons[row]) for row in sorted(reasons)),
        sheet.rows[playoff_headings],
    )


def _has_result(sheet: Sheet) -> Bools:
    said: Bools = np.any([~sheet[role].map(is_missing) for role in RESULT_ROLES], axis=0)
    return said


def _is_blank_or_header(column: Column) -> Bools:
    header = column.header.casefold()
    return column.map(lambda text: not text or text.casefold() == header)


def _not_contests(sheet: Sheet, is_match: Bools, two_sided: bool) -> dict[int, str]:
    is_exhibition = partial(says, words().stage.exhibition)
    exhibition = sheet["stage"].map(is_exhibition)
    exhibition |= sheet["match_type"].map(lambda text: is_exhibition(text) and not text.isdigit())
    found = dict.fromkeys(np.flatnonzero(is_match & exhibition).tolist(), "it is an exhibition")
    meanings = np.max([stage_meanings(sheet, role) for role in STAGE_ROLES], axis=0)
    in_no_group = sheet["group"].map(is_missing)
    after_groups = in_no_group & ~in_no_group[is_match].all()
    still_to_play = ((meanings == StageMeaning.PLAYOFF) | after_groups) & two_sided
    if still_to_play.any():
        still_to_play &= ~_has_result(sheet)
    holders = _place_holders(sheet, is_match, is_match & still_to_play)
    for side in HOME_AWAY.sides:
        unknown = _stands_in(sheet, side, words().placeholder, 0)
        if still_to_play.any():
            unknown |= still_to_play & _stands_in(sheet, side, words().qualifier, 0)
            unknown |= sheet[side].map(holders.__contains__)
        for row in np.flatnonzero(is_match & unknown).tolist():
            found[row] = f"{quoted(sheet[side][row])} is not an opponent"
    return found


def _place_holders(sheet: Sheet, is_match: Bools, to_play: Bools) -> set[str]:
    """Names, in any language, that a league has only in playoff fixtures yet to be earned.

    A real outsider, such as another division's side, meets one of the league's in the next round.
    """
    found: set[str] = set()
    if not to_play.any():
        return found

    def sides(rows: Bools) -> list[str]:
        own = np.flatnonzero(rows).tolist()
        return [sheet[side][row] for side in HOME_AWAY.sides for row in own]

    known = {
        name for side in HOME_AWAY.sides for name in sheet[side].take(is_match & ~to_play).values
    }
    rounds = Column.side_by_side([sheet["stage"], sheet["round"]]).codes
    competitions, has_result = sheet["competition"].codes, is_match & _has_result(sheet)
    for competition in np.unique(competitions[to_play]):
        own = competitions == competition
        fixtures, first = to_play & own, np.argmax(to_play & own)
        if not (strangers := {*sides(fixtures)} - known) or not (has_result & own)[:first].any():
            continue
        played = Counter(sides(has_result & own))
        if min(played[name] for name in sides(is_match & own & ~to_play)) >= _FEWEST_IN_A_LEAGUE:
            meets_a_team = np.any(
                [sheet[s].map(known.__contains__) for s in HOME_AWAY.sides], axis=0
            )
            found |= strangers - {*sides(fixtures & (rounds == rounds[first]) & meets_a_team)}
    return found


def _stands_in(sheet: Sheet, side: str, word: re.Pattern[str], most: int) -> Bools:
    """The rows with that word for a side, unless it names a team that ever scores over ``most``."""
    said: Bools = sheet[side].map(partial(says, word))
    if not said.any():
        return said
    scores = [sheet.parse(role, parse_number, SCORE)["first"] for role in HOME_AWAY.scores]
    both_scored = np.minimum(*scores) >= 1
    for role in ("score", "result"):
        both_scored |= sheet[role].map(re.compile(r"[1-9]\d* ?[-–:] ?[1-9]").match)
    real = {
        name
        for role, score in zip(HOME_AWAY.sides, scores, strict=True)
        for name in sheet[role].take(both_scored | (score > most)).values
    }
    said &= ~sheet[side].map(real.__contains__)
    return said
