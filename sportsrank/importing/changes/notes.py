"""A load's changes in words."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools
from sportsrank.domain.result import Outcome, Result, describe
from sportsrank.importing.changes.find import Changes
from sportsrank.importing.changes.rows import has_result
from sportsrank.results.codes import DecidedBy, Stage, Status
from sportsrank.results.days import to_date

MOST_LISTED = 20


def listing(heading: str, items: Sequence[Any], line: Callable[[Any], str] = str) -> Iterator[str]:
    """The heading and a line for each of the first few items, or nothing if there are none."""
    if items:
        yield heading
        yield from (f"  {line(item)}" for item in items[:MOST_LISTED])
        if len(items) > MOST_LISTED:
            yield f"  … and {len(items) - MOST_LISTED:,} more"


def change_notes(
    changes: Changes, teams: Mapping[int, str], seasons: Mapping[int, str], *, list_added: bool
) -> Iterator[str]:
    before, after, listed = changes.before, changes.after, changes.listed

    def match(rows: pd.DataFrame, place: int) -> str:
        return _describe(rows.iloc[place], teams)

    def stored(place: int) -> str:
        return f"match {before.id[place]}: {match(before.now, place)}"

    def becomes(old: pd.DataFrame, new: pd.DataFrame, place: int) -> str:
        return match(new, place) + _other_changes(old.iloc[place], new.iloc[place], seasons)

    def changed(place: int) -> str:
        return f"{stored(place)} -> {becomes(before.now, after, place)}"

    def differs(place: int) -> str:
        kept = f"match {before.id[place]}: {match(after, place)}"
        return f"{kept}; the file has {becomes(after, listed, place)}"

    def section(heading: str, where: Bools, line: Callable[[int], str]) -> Iterator[str]:
        return listing(heading, np.flatnonzero(where).tolist(), line)

    updated, had_result = changes.updated, has_result(before.now)
    filled = updated & ~had_result & has_result(after)
    if list_added and len(changes.added) <= MOST_LISTED:
        yield from listing("Added:", range(len(changes.added)), lambda p: match(changes.added, p))
    yield from section("Results of fixtures:", filled, changed)
    yield from section("Corrected:", updated & had_result, changed)
    yield from section("Fixtures changed:", updated & ~had_result & ~filled, changed)
    yield from section(
        "Removed by hand earlier, and now added again:",
        changes.restored,
        lambda p: match(listed, p),
    )
    yield from section(
        "Kept as corrected by hand (--overwrite takes the file's version):",
        changes.stays_by_hand,
        differs,
    )
    yield from section(
        "Removed by hand, so left out (--overwrite brings them back):",
        changes.stays_removed,
        lambda place: match(listed, place),
    )
    yield from section(
        "The file is older than what is stored, so these are kept (--update takes its corrections):"
        if changes.is_older
        else "The file has no result for these, so they are kept (`match set` can cancel one):",
        changes.outdated & ~before.removed,
        stored,
    )
    dropped = changes.dropped
    yield from listing(
        "Not in the file, though it covers their days. They are kept (`match remove` deletes one):",
        range(len(dropped.id)),
        lambda place: f"match {dropped.id[place]}: {match(dropped.now, place)}",
    )
    if changes.may_be_new:
        yield "Its results with no date are all like stored ones. If they are new, give --append."


def _describe(row: "pd.Series[Any]", teams: Mapping[int, str]) -> str:
    cell: dict[Any, Any] = {name: None if value != value else value for name, value in row.items()}
    result = Result(
        Status(cell["status"]),
        None if cell["outcome"] is None else Outcome(int(cell["outcome"])),
        cell["home_score"],
        cell["away_score"],
        DecidedBy(cell["decided_by"]),
    )
    date = None if cell["date"] is None else to_date(cell["date"])
    return describe(teams[cell["home_id"]], teams[cell["away_id"]], date, result)


def _other_changes(old: "pd.Series[Any]", new: "pd.Series[Any]", seasons: Mapping[int, str]) -> str:
    words = {
        "season_id": f"season {seasons[new['season_id']]}",
        "stage": Stage(new["stage"]).word,
        "neutral": "neutral" if new["neutral"] else "not neutral",
    }
    return "".join(f", {word}" for name, word in words.items() if old[name] != new[name])
