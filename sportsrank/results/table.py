"""Table: the answer to a question, as named columns that print, export and become a DataFrame."""

import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from sportsrank.names import find_name

if TYPE_CHECKING:
    import pandas as pd

Column: TypeAlias = Sequence[Any] | NDArray[Any]
Format: TypeAlias = str | Callable[[float], str]

_PREVIEW_ROWS = 60
_PART_ROWS = 50_000
# Control characters in a name must not reach a terminal as commands.
_VISIBLE = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


@dataclass(frozen=True, eq=False, repr=False)
class Table:
    """Columns of equal length. A missing cell is None, NaN or NaT."""

    columns: Mapping[str, Column]
    title: str = field(default="", kw_only=True)
    notes: tuple[str, ...] = field(default=(), kw_only=True)
    """What a reader should also know, such as that two groups never met."""
    conclusion: str = field(default="", kw_only=True)
    """What the numbers say, in a sentence. Printed under the table."""
    formats: Mapping[str, Format] = field(default_factory=dict, kw_only=True)
    """How to display a column: a spec such as ``+.2f``, or a function. Exports keep every digit."""
    headers: Mapping[str, str | None] = field(default_factory=dict, kw_only=True)
    """What to display above a column in place of its name, or None to leave it out of a display.

    Exports keep every column under its own name.
    """
    leading: tuple[str, ...] = field(default=(), kw_only=True)
    """The columns to display first."""
    rows_shown: int | None = field(default=None, kw_only=True)
    """How many rows to display, where the rest matter only to exports."""

    def __len__(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    def __getitem__(self, name: str) -> list[Any]:
        """One column as plain Python values, with None for what is missing."""
        names = list(self.columns)
        return _plain(self.columns[names[find_name(name, names, "column")]])

    def __iter__(self) -> Iterator[dict[str, Any]]:
        """Each row, keyed by column."""
        return (dict(zip(self.columns, row, strict=True)) for row in self.rows())

    def rows(self) -> Iterator[tuple[Any, ...]]:
        for part in self.parts():
            yield from zip(*map(_plain, part.columns.values()), strict=True)

    def parts(self) -> Iterator["Table"]:
        """The table in slices, so that millions of cells are never all Python objects at once."""
        for start in range(0, len(self), _PART_ROWS):
            rows = slice(start, start + _PART_ROWS)
            yield Table({name: column[rows] for name, column in self.columns.items()})

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(dict(self.columns))

    def save(self, path: str | Path, *, force: bool = False) -> None:
        """Write a .csv, .json or .xlsx file, as its ending says.

        If the file there is not an unchanged table that sportsrank saved, a copy of it is kept as
        ``NAME.backup-1.csv`` or the like, with a warning. With ``force``, no copy is kept.
        """
        from sportsrank.results.export import save

        save(self, path, force=force, back_up=True)

    def to_text(self, most_rows: int | None = None) -> str:
        """Aligned columns under a header. Nothing is ever shortened to fit a screen."""
        from rich.cells import cell_len

        padded = []
        for name, (cells, is_number) in self._shown(most_rows).items():
            widths = {cell: cell_len(cell) for cell in {name, *cells}}
            width = max(widths.values())
            fill = {cell: " " * (width - used) for cell, used in widths.items()}
            lines = (name, "-" * width, *cells)
            fill.setdefault(lines[1], "")
            padded.append([fill[c] + c if is_number else c + fill[c] for c in lines])
        return "\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True))

    def __repr__(self) -> str:
        return "\n".join(filter(None, [self.title, self.to_text(_PREVIEW_ROWS), *self._footer()]))

    def _repr_html_(self) -> str:
        def row(tag: str, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(cell)}</{tag}>' for cell in cells)}</tr>"

        shown = {header: cells for header, (cells, _) in self._shown(_PREVIEW_ROWS).items()}
        body = "".join(row("td", cells) for cells in zip(*shown.values(), strict=True))
        footer = "".join(f"<p>{html.escape(line)}</p>" for line in self._footer())
        return (
            f"<table><caption>{html.escape(self.title)}</caption>"
            f"<thead>{row('th', list(shown))}</thead><tbody>{body}</tbody></table>{footer}"
        )

    def _footer(self) -> list[str]:
        hidden = min(len(self), self.rows_shown or len(self)) - _PREVIEW_ROWS
        more = f"… and {hidden:,} more rows: see to_frame()." if hidden > 0 else ""
        return list(filter(None, [more, self.conclusion, *self.notes]))

    def _shown(self, most_rows: int | None) -> dict[str, tuple[list[str], bool]]:
        """By header, each displayed column's cells as text, and whether it holds numbers."""
        shown = {}
        for name in dict.fromkeys([*self.leading, *self.columns]):
            if (header := self.headers.get(name, name)) is None:
                continue
            values = _plain(self.columns[name][: self.rows_shown][:most_rows])
            text = {value: _cell(value, self.formats.get(name)) for value in set(values)}
            is_number = any(type(value) in (int, float) for value in text)
            shown[header] = ([text[value] for value in values], is_number)
        return shown


def whole_where_possible(numbers: NDArray[Any]) -> Column:
    """Scores and points as integers, unless some are fractions: 3 rather than 3.0."""
    missing = np.isnan(numbers)
    whole = np.where(missing, 0, numbers).astype(np.int64)
    if (whole != numbers)[~missing].any():
        return numbers
    if not missing.any():
        return whole
    return [None if gap else n for n, gap in zip(whole.tolist(), missing.tolist(), strict=True)]


def _plain(column: Column) -> list[Any]:
    values: list[Any] = column.tolist() if isinstance(column, np.ndarray) else list(column)
    if isinstance(column, np.ndarray) and column.dtype != object and (column == column).all():
        return values
    kinds = set(map(type, values))
    if any(issubclass(kind, np.generic) for kind in kinds):
        values = [value.item() if isinstance(value, np.generic) else value for value in values]
    elif float not in kinds:
        return values
    return [None if value != value else value for value in values]


def _cell(value: Any, spec: Format | None) -> str:
    if value is None:
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        if callable(spec):
            return spec(value)
        return format(value, spec or (".3f" if isinstance(value, float) else "d"))
    return str(value).translate(_VISIBLE)
