"""The rows under a header, gathered into a Sheet."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import chain, count, islice
from operator import itemgetter

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import SportsrankError
from sportsrank.importing import limits
from sportsrank.importing.tables.column_guessing import role_of_unnamed, with_roles_by_content
from sportsrank.importing.tables.grids import Grid, Row
from sportsrank.importing.tables.layouts import HEADER_SEARCH_ROWS, Header, find_header
from sportsrank.importing.tables.sheet import Column, Sheet

# Few enough to stay in the processor's cache, and to be freed before the garbage collector looks.
_BATCH_ROWS = 500


def read_sheet(grid: Grid, chosen: Mapping[str, str]) -> tuple[Header, Sheet]:
    top = list(islice(grid.rows, HEADER_SEARCH_ROWS))
    header = find_header(grid, top, chosen)
    header = with_roles_by_content(grid, header, top[header.index + 1 :])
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
        at: Column(header.cells[at], [*map(grid.clean, numbers[at])], np.concatenate(codes[at]))
        for at in positions
    }
    roles = {role: columns[at] for role, at in header.positions.items()}
    for at in unnamed:
        role = role_of_unnamed(columns[at].values, header)
        if role and not (role in roles and role == "decided_by") and role not in chosen:
            roles[role] = columns[at]
    return header, Sheet(grid.name, np.arange(first_row, first_row + size), roles)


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
