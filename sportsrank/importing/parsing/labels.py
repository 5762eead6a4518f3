"""Each match's competition, group, round and ground, as text."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np

from sportsrank.errors import SportsrankError
from sportsrank.importing import limits
from sportsrank.importing.parsing.entrants import tidy_name
from sportsrank.importing.parsing.stages import STAGE_ROLES, StageMeaning, stage_meaning
from sportsrank.importing.parsing.winners import outcome_by_name
from sportsrank.importing.tables.column_guessing import flags_a_cup
from sportsrank.importing.tables.grids import Grid
from sportsrank.importing.tables.layouts import HOME_AWAY, TWO_SIDES, Header
from sportsrank.importing.tables.sheet import Column, Sheet, column_option, quoted
from sportsrank.importing.tables.vocabulary import is_flag, is_missing, says, unless_missing, words
from sportsrank.names import name_key

_FREE_TEXT = ("ground", "venue", *STAGE_ROLES)
_SEASON_IN_TITLE = re.compile(r"\b((?:18|19|20)\d\d)(?:[-–/](?:\d\d)?(\d\d))?\b")


def labels_in_title(grid: Grid) -> tuple[str, str]:
    """The competition and the season in a title such as ``Premier League 2025/26``."""
    title = grid.title
    if grid.format == "workbook":
        # Most sheets are named for a month, or for what they list.
        is_apart = says(words().stage.cup, title) or says(words().stage.division, title)
        title = re.sub(r"(?i)\b(results|fixtures|matches)\b", "", title) if is_apart else ""
    return name_and_season(title)


def name_and_season(title: str) -> tuple[str, str]:
    *_, years = None, *_SEASON_IN_TITLE.finditer(title)
    if not years:
        return title, ""
    competition = f"{title[: years.start()]} {title[years.end() :]}".strip(" ,-–")
    return competition, "-".join(filter(None, years.groups()))


def read_labels(sheet: Sheet, header: Header) -> dict[str, Column]:
    """The columns that the table gives, with the empty text where a row has no label."""
    for role in filter(sheet.__contains__, ("competition", "division", "group", *_FREE_TEXT)):
        if role in _FREE_TEXT:
            # Anything too long for a label is a remark, which should not keep its match out.
            short = sheet[role].renamed(lambda text: "" if len(text) > limits.NAME_LENGTH else text)
            sheet = sheet.with_columns(**{role: short})
        sheet.parse(role, tidy_name, object)
    if header.layout.written_by:
        return {r: sheet[r] for r in ("competition", "group", "round", "ground") if r in sheet}

    kind = sheet["match_type"]
    if flags_a_cup(kind.header, kind.values):
        named = kind.renamed(lambda text: kind.header * says(words().yes, text))
        sheet = sheet.with_columns(match_type=named)

    def only(role: str, test: Callable[[str], bool]) -> Column:
        return sheet[role].renamed(lambda text: unless_missing(text) if test(text) else "")

    def first_of(*columns: Column) -> Column:
        return next((column for column in columns if any(column.values)), columns[0])

    is_group = partial(says, words().stage.group)
    venue = only("ground" if "ground" in sheet else "venue", _is_a_place)
    labels = {
        "competition": first_of(
            _competitions(sheet, header),
            *(
                only(role, lambda text: stage_meaning(text) is StageMeaning.CUP)
                for role in STAGE_ROLES
            ),
        ),
        "group": first_of(_categories(sheet, "group"), *(only(r, is_group) for r in STAGE_ROLES)),
        "round": only("round", bool),
        # The name of a side says who was at home.
        "ground": venue.where(~np.isnan(outcome_by_name(sheet, venue)), sheet[""]),
    }
    return {role: column for role, column in labels.items() if role in sheet or any(column.values)}


def with_one_spelling(column: Column) -> Column:
    """Labels that differ only in case or spacing, in the spelling that most rows have."""
    uses = np.bincount(column.codes, minlength=len(column.values)).tolist()
    by_use = sorted(zip(uses, column.values, strict=True), key=lambda each: (-each[0], each[1]))
    usual = {name_key(text): tidy_name(text) for _, text in reversed(by_use)}
    return column.renamed(lambda text: usual[name_key(text)])


def _is_a_place(text: str) -> bool:
    said = words().venue
    return not any(says(each, text) for each in (said.home, said.away, said.neutral))


def _categories(sheet: Sheet, role: str) -> Column:
    """The column, unless it only says yes and no. A lone 1 or F is the name of a division."""
    texts = {text for text in sheet[role].values if not is_missing(text)}
    is_lone = len(sheet[role].values) == 1 and all(len(text) == 1 for text in texts)
    if is_flag(texts) and not is_lone:
        return sheet[""]
    return sheet[role].renamed(unless_missing)


def _competitions(sheet: Sheet, header: Header) -> Column:
    """The competition, followed by the division where there are columns for both."""
    for role in ("competition", "division"):
        if role in sheet and role not in header.chosen and header.shape in (HOME_AWAY, TWO_SIDES):
            _refuse_division_of_host(sheet, role)
    whole, part = (_categories(sheet, role) for role in ("competition", "division"))
    for role in STAGE_ROLES:
        if not any(part.values):
            part = sheet[role].renamed(
                lambda text: re.split(r"\W", text)[0] * says(words().stage.own_table, text)
            )
    if not any(part.values):
        return whole
    return Column.side_by_side([whole, part])


def _refuse_division_of_host(sheet: Sheet, role: str) -> None:
    """Ask about a column that is always the same for a host, and often not its guest's."""
    column, hosts = sheet[role], sheet["home"]
    label_of_host = np.zeros(len(hosts.values), np.int64)
    label_of_host[hosts.codes] = column.codes
    if len(sheet) < 2 * len(hosts.values) or (label_of_host[hosts.codes] != column.codes).any():
        return
    by_name = dict(zip(hosts.values, label_of_host.tolist(), strict=True))
    of_guest = sheet["away"].map(lambda name: by_name.get(name, -1), np.int64)
    if 10 * ((of_guest >= 0) & (of_guest != column.codes)).sum() > len(sheet):
        raise SportsrankError(
            f"{sheet.name}, column {quoted(column.header)}: it seems to say where the host "
            f"belongs, and not the match. Pass --column {role}= to leave it out, or "
            f"{column_option(role, column.header)} for a table for each of its values."
        )
