"""The rows under a header, gathered into a Sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count, islice
from operator import itemgetter

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import SportsrankError
from sportsrank.importing import limits
from sportsrank.importing.tables import ambiguous_columns
from sportsrank.importing.tables.column_guessing import role_of_unnamed, with_roles_by_content
from sportsrank.importing.tables.decoding import refuse_doubtful_letters
from sportsrank.importing.tables.grids import Grid
from sportsrank.importing.tables.header_row import find_header
from sportsrank.importing.tables.layouts import FORMER_NAMES, HOME_AWAY, TEAM_LIST, Header
from sportsrank.importing.tables.records import Row
from sportsrank.importing.tables.sheet import Column, Sheet

# Rows are taken in small batches, so that a large file is never held as millions of strings.
_BATCH_ROWS = 500


def read_sheet(grid: Grid, top: Sequence[Row], chosen: Mapping[str, str]) -> tuple[Header, Sheet]:
    """``top`` holds the rows that were already taken from the grid."""
    header = find_header(grid, top, chosen)
    if header.shape not in (FORMER_NAMES, TEAM_LIST):
        header = _checked_against_cells(grid, header, top[header.index + 1 :])
    first_row = grid.first_row + header.index + 1
    unnamed = [at for at, cell in enumerate(header.cells) if not cell]
    positions = sorted({*header.positions.values(), *unnamed})
    numbers: dict[int, dict[str, int]] = {at: defaultdict(count().__next__) for at in positions}
    codes: dict[int, list[Ints]] = {at: [np.empty(0, np.int32)] for at in positions}

    size = 0
    for batch in _batches(grid, chain(top[header.index + 1 :], grid.rows), header, first_row):
        size += len(batch)
        for at in positions:
            cells = map(itemgetter(at), batch)
            codes[at].append(np.fromiter(map(numbers[at].__getitem__, cells), np.int32, len(batch)))

    columns = {
        at: Column(
            header.cells[at] or header.typed(at),
            [*map(grid.clean, numbers[at])],
            np.concatenate(codes[at]),
        )
        for at in positions
    }
    found = dict(header.positions)
    for at in set(unnamed) - set(found.values()):
        role = role_of_unnamed(columns[at].values, header)
        if role and not (role in found and role == "decided_by") and role not in chosen:
            found[role] = at
    roles = {role: columns[at] for role, at in found.items()}
    texts = (text for column in roles.values() for text in column.values)
    refuse_doubtful_letters(grid.name, texts, grid.encodings)
    sheet = Sheet(grid.name, np.arange(first_row, first_row + size), roles)
    return replace(header, positions=found), sheet


def _checked_against_cells(grid: Grid, header: Header, top: Sequence[Row]) -> Header:
    width, home = len(header.cells), header.positions["home"]
    rows = [[*map(grid.clean, row[:width]), *[""] * (width - len(row))] for row in top]
    rows = [row for row in rows if sum(map(bool, row)) > 1 and row[home] != header.cells[home]]
    header = ambiguous_columns.with_one_of_twins(grid.name, header, rows)
    header = ambiguous_columns.with_one_pair_of_scores(grid.name, header, rows)
    header = with_roles_by_content(header, rows)
    if header.shape is HOME_AWAY and grid.format in ("text", "workbook"):
        header = ambiguous_columns.with_order_of_scores(grid.name, header, rows)
    if "away" in header.positions:
        ambiguous_columns.refuse_further_names(grid.name, header, rows)
    ambiguous_columns.refuse_unread_results(grid.name, header, rows)
    return header


def _batches(
    grid: Grid, rows: Iterator[Row], header: Header, first_row: int
) -> Iterator[list[Row]]:
    """The rows, each at least as wide as the header."""
    width, done = len(header.cells), 0
    while batch := list(islice(rows, _BATCH_ROWS)):
        limits.check_limit(grid.name, done + len(batch), limits.ROWS, "rows")
        if set(map(len, batch)) != {width}:
            for at, row in enumerate(batch):
                if len(row) < width:
                    batch[at] = [*row, *[""] * (width - len(row))]
                elif _overflows(grid, row, header):
                    raise SportsrankError(
                        f"{grid.name}, row {first_row + done + at}: there are {len(row)} cells "
                        f"under {width} headers. Put quotation marks round a cell that holds the "
                        "separator, or give the last column a header."
                    )
        done += len(batch)
        yield batch


def _overflows(grid: Grid, row: Row, header: Header) -> bool:
    """Whether a separator inside a cell may have pushed the later cells out of their columns."""
    extra = row[len(header.cells) :]
    return grid.format == "text" and not header.layout.ragged and bool(grid.clean("".join(extra)))
