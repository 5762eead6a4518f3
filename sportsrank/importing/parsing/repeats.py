"""Rows that are out of date, because another row has the same match with a result or a new day."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Ints
from sportsrank.importing.parsing.team_rows import groups
from sportsrank.results.codes import Status

Columns: TypeAlias = Mapping[str, NDArray[Any]]


def superseded(
    columns: Columns,
    first: Ints,
    second: Ints,
    apart: Sequence[Ints],
    table: Ints,
    double_headers: bool,
) -> Bools:
    """The rows whose sides meet on the same day in a later table, or in one with the result.

    Rows that differ in any of ``apart`` are different matches.
    """
    dated, played = ~np.isnat(columns["date"]), ~np.isnan(columns["outcome"])
    meeting = groups(
        columns["date"],
        *apart,
        np.minimum(first, second),
        np.maximum(first, second),
    )
    tables = int(table.max(initial=0)) + 1

    def elsewhere(group: Ints) -> Bools:
        best = np.zeros(len(group), np.int64)
        np.maximum.at(best, group, table + tables * played)
        outranked: Bools = dated & (table != best[group] % tables)
        return outranked

    dropped = elsewhere(meeting)
    if double_headers and (dropped & played).any():
        results = (columns[name] for name in ("home_score", "away_score", "outcome"))
        if not (elsewhere(groups(meeting, first, *results)) & played).any():
            # Tables with no result in common are not copies, so both games count.
            return dropped & ~played
    return dropped


def rearranged(
    columns: Columns, first: Ints, second: Ints, schedule: Ints, keep: Bools
) -> Iterator[tuple[int, int]]:
    """Each postponed row that was left in when its new day was added, with the row of that day.

    ``schedule`` numbers each competition's seasons. The row is left over if that host would then
    meet that guest more often than any other pair in its schedule meets.
    """
    postponed = keep & (columns["status"] == Status.POSTPONED)
    if not postponed.any():
        return
    pairing = groups(schedule, first, second)
    listed = np.bincount(pairing, keep & (columns["status"] != Status.CANCELLED))
    undisturbed = np.bincount(pairing, postponed)[pairing] == 0
    usual = np.ones(schedule.max() + 1)
    np.maximum.at(usual, schedule[undisturbed], listed[pairing[undisturbed]])

    dates = columns["date"]
    in_order = np.flatnonzero(keep & ~undisturbed & (columns["status"] != Status.CANCELLED))
    in_order = in_order[np.lexsort((dates[in_order], pairing[in_order]))]
    for old, new in pairwise(in_order.tolist()):
        has_new_day = postponed[old] and pairing[old] == pairing[new] and dates[old] < dates[new]
        if has_new_day and listed[pairing[old]] > usual[schedule[old]]:
            listed[pairing[old]] -= 1
            yield old, new
