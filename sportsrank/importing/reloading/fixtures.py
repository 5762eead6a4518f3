"""Which fixture a row is, where the two are in different files and on different days."""

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools, Ints
from sportsrank.importing.reloading.frames import (
    IncomingFile,
    column,
    has_result,
    has_score,
    in_two_competitions,
    is_blank,
    is_newly_named,
    same,
    same_result,
    take,
)
from sportsrank.importing.reloading.pairing import PAIR, UNPAIRED, RowPairing, hashed
from sportsrank.importing.reloading.stored_matches import BY_HAND
from sportsrank.results.codes import Status

# A match is often played this many days early, and is sometimes typed in a day out.
_DAYS_EARLY, _DAYS_MISDATED = 7, 1
# Two sides with more free fixtures than this in a season are paired so many at a time, in order.
_MOST_COMPARED = 64


def pair_with_fixtures(
    pairing: RowPairing, standing: Bools, incoming: IncomingFile, intent: str | None
) -> list[tuple[int, int]]:
    """Give each row the nearest fixture of its sides that is likely to have moved.

    Returns the fixtures, and beside them the rows, that may or may not be the same matches.
    """
    rows, versions = _meetings(pairing, standing)
    new, old = take(pairing.rows, rows), take(pairing.versions, versions)
    gap, day = np.abs(column(new, "date") - column(old, "date")), column(old, "date")
    possible = (
        same(new, old, ["home_id"]) | column(new, "neutral") | column(old, "neutral") | (gap == 0)
    )
    possible &= ~in_two_competitions(new, old)
    possible &= same(new, old, ["stage"]) | ("stage" not in incoming.stated) & is_blank(
        new, "stage"
    )
    newly_named = is_newly_named(new, old)
    is_open = possible & ~has_result(old) & (column(old, "status") != Status.CANCELLED)

    days = pairing.rows["date"]
    last_result = np.fmax(
        *(each["date"][has_result(each)].max() for each in (pairing.rows, pairing.versions))
    )
    in_days = (days.min() <= day) & (day <= days.max())
    overtaken = (column(old, "status") == Status.POSTPONED) | (day < last_result) | in_days
    # Other rows on their fixtures' own days show that the file follows the same schedule.
    follows_schedule = len(pairing.partners) > 0
    schedule_starts = pairing.versions["date"].groupby(pairing.versions["file_id"]).transform("min")
    early = has_result(new) & (
        column(new, "date") >= schedule_starts.to_numpy()[versions] - _DAYS_EARLY
    )
    sure = is_open & (overtaken | early & (follows_schedule | (gap <= _DAYS_EARLY)))
    sure |= possible & has_result(old) & ~has_result(new) & follows_schedule & in_days
    sure |= (
        possible
        & has_score(old)
        & same_result(new, old)
        & (gap <= _DAYS_MISDATED)
        & (column(old, "file_id") == BY_HAND)
    )
    sure = (sure & (intent != "append") | is_open & np.isnan(gap)) & ~newly_named
    unsure = is_open & np.where(newly_named, gap == 0, early)

    nearest = np.lexsort((day, gap, ~overtaken))
    chosen = nearest[(sure | unsure & (intent == "update"))[nearest]]
    pairing.pair_in_turn(rows[chosen], versions[chosen])
    unsure &= (pairing.partner[rows] == UNPAIRED) & pairing.is_free(versions)
    return [] if intent else list(zip(versions[unsure], rows[unsure], strict=True))


def _meetings(pairing: RowPairing, standing: Bools) -> tuple[Ints, Ints]:
    """Each free row beside each free match of its sides and season, unless both are played."""
    stored = pairing.versions
    rows = np.flatnonzero(pairing.partner == UNPAIRED)
    versions = np.flatnonzero(standing & stored["current"] & ~stored["in_tournament"])
    versions = versions[pairing.is_free(versions)]
    mine = pd.DataFrame({"row": rows, "key": hashed(pairing.row_keys, ["season_id", *PAIR], rows)})
    theirs = pd.DataFrame(
        {"version": versions, "key": hashed(pairing.version_keys, ["season_id", *PAIR], versions)}
    )
    settled = (has_result(stored) & (column(stored, "file_id") != BY_HAND))[versions]
    unplayed = mine[~has_result(pairing.rows)[rows]]
    found = pd.concat(
        _in_batches(left).merge(_in_batches(right))
        for left, right in ((mine, theirs[~settled]), (unplayed, theirs[settled]))
    )
    return column(found, "row"), column(found, "version")


def _in_batches(keyed: pd.DataFrame) -> pd.DataFrame:
    return keyed.assign(batch=keyed.groupby("key").cumcount() // _MOST_COMPARED)
