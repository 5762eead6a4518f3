"""Reads and writes many matches as NumPy columns, without making an object for any of them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Double, Table, TableClause, Text, column, select
from sqlalchemy import table as table_clause

from sportsrank.arrays import Ints

Columns: TypeAlias = dict[str, NDArray[Any]]
"""Stored values by column. A null number is NaN, and a text is its code in some :class:`Texts`."""

_ROWS_AT_ONCE = 20_000


class Texts:
    """Numbers each distinct text, so that columns of text compare as numbers. 0 is empty text."""

    def __init__(self) -> None:
        self._codes: defaultdict[str, int] = defaultdict(count(1).__next__, {"": 0})

    def codes(self, texts: Sequence[str] | NDArray[Any]) -> Ints:
        return np.fromiter(map(self._codes.__getitem__, texts), np.int32, len(texts))

    @property
    def values(self) -> NDArray[np.object_]:
        return np.array(list(self._codes), dtype=object)


def untyped(table: Table) -> TableClause:
    """The table with its values as they are stored: dates and codes as plain numbers."""
    return table_clause(table.name, *(column(each.name) for each in table.columns))


def read_columns(
    connection: Connection, table: Table, where: ColumnElement[bool], texts: Texts
) -> Columns:
    """Every column of the rows that ``where`` picks."""
    kinds = {each.name: _kind(each) for each in table.columns}
    query: Any = select(*map(column, kinds)).select_from(table).where(where)
    parts: list[Columns] = []
    with connection.execute(query) as result:
        while not parts or len(parts[-1]["id"]):
            rows = np.array(result.cursor.fetchmany(_ROWS_AT_ONCE), list(kinds.items()))
            parts.append(
                {
                    name: texts.codes(rows[name]) if kind is object else rows[name].copy()
                    for name, kind in kinds.items()
                }
            )
    return {name: np.concatenate([part[name] for part in parts]) for name in kinds}


def stored_rows(
    table: Table, columns: Mapping[str, NDArray[Any]], texts: Texts
) -> Iterator[tuple[Any, ...]]:
    """The reverse of :func:`read_columns`: rows as a driver takes them."""
    words = texts.values

    def cells(name: str, values: NDArray[Any]) -> Any:
        kind = _kind(table.columns[name])
        if kind is not np.float64:
            return (words[values] if kind is object else values.astype(kind)).tolist()
        is_whole = not isinstance(table.columns[name].type, Double)
        plain = (np.nan_to_num(values).astype(np.int64) if is_whole else values).astype(object)
        plain[np.isnan(values)] = None
        return plain.tolist()

    for start in range(0, len(next(iter(columns.values()))), _ROWS_AT_ONCE):
        part = (cells(name, each[start : start + _ROWS_AT_ONCE]) for name, each in columns.items())
        yield from zip(*part, strict=True)


def _kind(stored: Any) -> type:
    if isinstance(stored.type, Text):
        return object
    if stored.nullable:
        return np.float64
    return np.bool_ if str(stored.type) == "BOOLEAN" else np.int32
