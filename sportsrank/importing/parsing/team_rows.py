"""Files with a row for each team, in which the two rows of a match become one."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Ints
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import is_missing
from sportsrank.names import name_key

_ALONE = -1
# Below this share of rows with a mirror image, the file has one row for each match.
_MIRRORED_SHARE = 0.8


def find_partners(sheet: Sheet, days: Ints) -> Ints:
    """For each row, the other side's row for the same match, or -1."""
    numbers: dict[str, int] = {}
    team = sheet["home"].keyed(name_key, numbers)
    if "away" not in sheet:
        partners = _pairs(groups(sheet["match"].keyed(str, {}), days))
        sheet.refuse(partners == _ALONE, "match", "the match {} needs two rows, one for each side.")
        return partners
    opponent = sheet["away"].keyed(name_key, numbers)
    game = sheet["match"].keyed(str, {})
    low, high = np.minimum(team, opponent), np.maximum(team, opponent)
    can_pair = np.isin(opponent, team)
    # "Game" may count each team's own games, and then its two rows differ.
    for meeting in (groups(days, low, high, game), groups(days, low, high)):
        partners = _pairs(groups(meeting, _occurrences(groups(meeting, team))))
        if (partners != _ALONE).sum() >= _MIRRORED_SHARE * can_pair.sum():
            return partners
    return np.full(len(sheet), _ALONE)


def with_opponents(sheet: Sheet, partners: Ints) -> Sheet:
    """Each row, with what only its partner says about the other side."""
    columns = dict(sheet.columns)
    is_number = all(is_missing(t) or t.replace(".", "").isdigit() for t in sheet["score"].values)
    if "score" in sheet and "home_score" not in sheet and is_number:
        columns["home_score"] = columns.pop("score")
    for own, other in (("home", "away"), ("home_id", "away_id"), ("home_score", "away_score")):
        if own in columns and other not in columns:
            if (partners != _ALONE).all():
                columns[other] = columns[own].take(partners)
            elif own == "home_id":
                del columns[own]
            else:
                sheet.refuse(partners == _ALONE, "away", "there is no row with the score of {}.")
    return replace(sheet, columns=columns)


def merge_partners(sheet: Sheet, partners: Ints, columns: dict[str, NDArray[Any]]) -> Bools:
    """Check that partners agree, settle who was at home, and say which rows to keep."""
    paired = partners != _ALONE

    def differs(ours: NDArray[Any], theirs: NDArray[Any]) -> Bools:
        differ: Bools = paired & ~np.isclose(ours, theirs[partners], equal_nan=True)
        return differ

    wrong = differs(columns["home_score"], columns["away_score"])
    wrong |= differs(columns["outcome"], 1 - columns["outcome"])
    if wrong.any():
        row = int(wrong.argmax())
        other = sheet.rows[partners[row]]
        sheet.fail(row, "", f"row {other} gives the same match another result. Correct one.")
    hosts = columns["host"]
    columns["host"] = np.where(paired, np.sign(hosts - hosts[partners]), hosts)
    keep: Bools = ~paired | (np.arange(len(sheet)) < partners)
    return keep


def _occurrences(groups: Ints) -> Ints:
    """How many earlier rows are in each row's group."""
    order = np.argsort(groups, kind="stable")
    in_order = groups[order]
    counts = np.empty(len(groups), np.int64)
    counts[order] = np.arange(len(groups)) - np.searchsorted(in_order, in_order)
    return counts


def groups(*keys: NDArray[Any]) -> Ints:
    """One number for each combination of the keys."""
    number = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        values, codes = np.unique(key, return_inverse=True)
        number = np.unique(number * len(values) + codes, return_inverse=True)[1]
    return number


def _pairs(groups: Ints) -> Ints:
    """The other member of each group that has exactly two."""
    rows = np.arange(len(groups))
    others = np.bincount(groups, weights=rows).astype(np.int64)[groups] - rows
    return np.where(np.bincount(groups)[groups] == 2, others, _ALONE)
