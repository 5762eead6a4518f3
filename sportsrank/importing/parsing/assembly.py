"""Joining the rows of one or more tables into a History."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools
from sportsrank.errors import SportsrankError
from sportsrank.importing import limits
from sportsrank.importing.parsing.entrants import identify
from sportsrank.importing.parsing.labels import with_one_spelling
from sportsrank.importing.parsing.parsed_table import ParsedTable
from sportsrank.importing.parsing.renamings import with_current_names
from sportsrank.importing.parsing.repeats import rearranged, superseded
from sportsrank.importing.parsing.team_rows import groups
from sportsrank.importing.parsing.venues import NEITHER, SECOND
from sportsrank.importing.source_results import Reading, SkippedRow
from sportsrank.importing.tables.layouts import WINNER_LOSER
from sportsrank.importing.tables.sheet import Column
from sportsrank.names import list_names
from sportsrank.results.codes import DecidedBy
from sportsrank.results.history import LABELS, History
from sportsrank.settings.configuration import Configuration

# Rows are not repeated by chance in so many pairs, with so many different scores.
_MANY_REPEATS, _MANY_SCORES, _NEARLY_HALF = 20, 5, 0.45


def assemble(
    name: str,
    tables: Sequence[ParsedTable],
    configuration: Configuration,
) -> Reading:
    def joined(*roles: str) -> Column:
        return Column.joined([each.sheet[role] for role in roles for each in tables])

    columns = {
        column: np.concatenate([each.columns[column] for each in tables])
        for column in tables[0].columns
    }
    table = np.repeat(np.arange(len(tables)), [len(each.sheet) for each in tables])
    renamings = tuple(renaming for each in tables for renaming in each.renamings)
    dates = np.tile(columns["date"], 2)
    names = with_current_names(joined("home", "away"), dates, renamings)
    entrants = identify(names, joined("home_id", "away_id"), dates.astype(np.int64))
    limits.check_limit(name, len(entrants.names), limits.TEAMS, "teams")
    first, second = np.split(entrants.codes, 2)

    keep = (first != second) | (columns["decided_by"] == DecidedBy.BYE)
    skipped = [row for each in tables for row in each.skipped] + [
        SkippedRow(int(columns["id"][row]), f"{entrants.names[first[row]]} is on both sides")
        for row in np.flatnonzero(~keep)
    ]
    shared_dates = any(each.header.layout.shared_dates for each in tables)
    labels = {role: with_one_spelling(joined(role)) for role in LABELS}
    competition = labels["competition"].codes
    if len(tables) > 1:
        twice_a_day = shared_dates or configuration.settings().double_headers
        # A time or competition tells two matches apart only if every sheet gives it.
        keys = {"time": columns["time"], "competition": competition}
        filled = [each for each in tables if len(each.sheet)]
        apart = [keys[role] for role in keys if all(role in each.stated for each in filled)]
        keep &= ~superseded(columns, first, second, apart, table, twice_a_day)
    is_export = any(each.header.layout.written_by == "matches" for each in tables)
    if not is_export:
        schedule = groups(joined("season").codes, competition)
        for old, new in rearranged(columns, first, second, schedule, keep):
            keep[old] = False
            reason = f"it was postponed, and row {columns['id'][new]} has its new day"
            skipped.append(SkippedRow(int(columns["id"][old]), reason))
    if not keep.all():
        entrants = entrants.take(np.tile(keep, 2))
        labels = {role: column.take(keep) for role, column in labels.items()}
        columns, table = {column: each[keep] for column, each in columns.items()}, table[keep]

    seasons = joined("season").take(keep)
    columns["home"], columns["away"] = np.split(entrants.codes, 2)
    columns |= {"season": seasons.codes} | {role: each.codes for role, each in labels.items()}
    _put_hosts_first(
        columns, np.array([each.header.shape is WINNER_LOSER for each in tables])[table]
    )
    history = History.from_columns(
        entrants.names,
        seasons.values,
        columns,
        labels={role: column.values for role, column in labels.items()},
        memberships=tuple(member for each in tables for member in each.memberships),
        configuration=configuration,
        source_ids=entrants.source_ids,
    )
    stated = frozenset[str]().union(*(each.stated for each in tables))
    notes = [note for each in tables for note in each.notes]
    return Reading(
        name=name,
        history=history,
        stated=stated | ({"season_named"} if "season" in stated else set()),
        roles={
            role: each.header.cells[at]
            for each in tables
            for role, at in each.header.positions.items()
        },
        skipped=tuple(sorted(skipped, key=lambda row: row.row)),
        notes=(*notes, *_repeats(name, history, is_export)),
        former_names=entrants.former_names,
        written_names=entrants.written_names,
        renamings=renamings,
        shared_dates=shared_dates,
        is_export=is_export,
    )


def _put_hosts_first(columns: dict[str, NDArray[Any]], winner_first: Bools) -> None:
    """Make ``home`` the host. With no host, the sides' order must not give the result away."""
    host = columns.pop("host")
    columns["neutral"] = host == NEITHER
    out_of_order = winner_first & columns["neutral"] & (columns["home"] > columns["away"])
    swap = (host == SECOND) | out_of_order
    for home, away in (("home", "away"), ("home_score", "away_score")):
        columns[home], columns[away] = (
            np.where(swap, columns[away], columns[home]),
            np.where(swap, columns[home], columns[away]),
        )
    columns["outcome"] = np.where(swap, 1 - columns["outcome"], columns["outcome"])


def _repeats(name: str, history: History, is_export: bool) -> list[str]:
    """A note on rows that may have been pasted twice. They may also be double-headers."""
    columns = (
        history.date,
        history.time,
        history.competition,
        history.home,
        history.away,
        history.home_score,
        history.away_score,
    )
    again = np.flatnonzero(np.all([column[1:] == column[:-1] for column in columns], axis=0))
    rows = list_names([str(row) for row in np.sort(history.id[again + 1])], most=5)
    scores = history.home_score[~np.isnan(history.home_score)]
    in_one_season = history.season[again] == history.season[again + 1]
    is_doubled = in_one_season.sum() >= max(_MANY_REPEATS, _NEARLY_HALF * len(scores))
    if is_doubled and not is_export and len(np.unique(scores)) >= _MANY_SCORES:
        raise SportsrankError(
            f"{name} lists its matches more than once, as in row {rows}. Keep one row for each."
        )
    note = f"{name} repeats a day, two sides and a score, in row {rows}. Each counts as a match."
    return [note] if len(again) else []
