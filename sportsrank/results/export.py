"""Tables as CSV, JSON and Excel workbooks, in which users' text stays text."""

import io
import json
import os
import re
import shutil
import warnings
from collections.abc import Iterator
from datetime import date
from functools import cache
from itertools import count, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from sportsrank.errors import SportsrankError, UsageError
from sportsrank.own_files import OwnFiles

if TYPE_CHECKING:
    from sportsrank.results.table import Table

# A spreadsheet runs a CSV cell that begins like this, unless an apostrophe comes first. Text that
# already has apostrophes there gets one more, so that removing one always restores it.
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_NEEDS_QUOTES = re.compile(r'[",\r\n]')
_WORKBOOK_ROWS = 1_048_575
_ROWS_FOR_WIDTHS = 1000
_WIDEST_COLUMN = 60
# Reports have a manifest of their own, so a table and a report never replace each other's files.
_MANIFEST = ".sportsrank-tables"


def guard_formula(text: str) -> str:
    return f"'{text}" if _FORMULA_START.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text) else text


def write_csv(table: "Table", stream: TextIO) -> None:
    """Cells are made column by column, which is twice as quick as writing rows of values."""
    stream.write(",".join(map(_csv_cell, table.columns)) + "\n")
    for part in table.parts():
        rows = zip(*(_csv_cells(part[name]) for name in part.columns), strict=True)
        # A reader would skip an empty line, where a table of one column has an empty cell.
        stream.write("\n".join([line or '""' for line in map(",".join, rows)]) + "\n")


def write_json(table: "Table", stream: TextIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode
    stream.write("[")
    for number, part in enumerate(table.parts()):
        stream.write((",\n " if number else "") + ",\n ".join(map(encode, part)))
    stream.write("]\n")


def _workbook(table: "Table") -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(table) > _WORKBOOK_ROWS:
        raise SportsrankError(f"A workbook holds {_WORKBOOK_ROWS:,} rows. Save this as .csv.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"
    # A date that does not fit its column is shown as ########.
    sample = zip(table.columns, *islice(table.rows(), _ROWS_FOR_WIDTHS), strict=True)
    for number, values in enumerate(sample, 1):
        longest = max(len(f"{v:.6g}" if isinstance(v, float) else str(v)) for v in values)
        sheet.column_dimensions[get_column_letter(number)].width = min(longest + 3, _WIDEST_COLUMN)

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"
        return text

    try:
        sheet.append([cell(name) for name in table.columns])
        for row in table.rows():
            sheet.append([cell(value) for value in row])
        workbook.save(stream := io.BytesIO())
    except Exception as error:
        # The sheet passes through a temporary file, and lxml has its own error for a full disk.
        raise SportsrankError(
            f"Could not make the workbook ({error}). "
            "Check that the disk has room, or save this as .csv."
        ) from error
    return stream.getvalue()


def check_destination(path: Path, *, force: bool) -> None:
    """Refuse a path where a table cannot be saved, or, unless forced, a file that is not ours."""
    if path.suffix.lower() not in (".csv", ".json", ".xlsx"):
        raise UsageError(f"Cannot tell the format of {path}. End it with .csv, .json or .xlsx.")
    own, name = _locate(path)
    if not own.folder.is_dir():
        raise SportsrankError(f"There is no folder {own.folder}. Make it first.")
    if path.exists() and not path.is_file():
        raise SportsrankError(f"{path} is not an ordinary file. Choose another name.")
    if not all(os.access(place, os.W_OK) for place in (path, own.folder) if place.exists()):
        raise SportsrankError(f"{path} or its folder is read-only. Choose another place.")
    if not force and (objection := own.objection(name)):
        raise SportsrankError(f"{objection}. Choose another name, or replace it with --force.")


def save(table: "Table", path: str | Path, *, force: bool = False, back_up: bool = False) -> None:
    """Write the table whole or not at all, in the format that the file's ending names.

    A file that is not ours is replaced with ``force``, copied first with ``back_up``, and
    otherwise refused.
    """
    path = Path(path)
    own, name = _locate(path)
    with own.locked():
        check_destination(path, force=force or back_up)
        content = encode(table, path.suffix.lower())
        if back_up and not force and (objection := own.objection(name)):
            copies = (path.with_stem(f"{path.stem}.backup-{number}") for number in count(1))
            copy = shutil.copy2(path, next(each for each in copies if not os.path.lexists(each)))
            warnings.warn(f"{objection}, so a copy of it is kept as {copy}.", stacklevel=3)
        own.write(name, {name: content})


def _locate(path: Path) -> tuple[OwnFiles, str]:
    """The folder and name of the file, or of the one that it links to."""
    target = Path(os.path.realpath(path)) if path.is_symlink() else path
    return OwnFiles(target.parent, _MANIFEST), target.name


def encode(table: "Table", ending: str) -> bytes:
    """The table as the content of a file whose name has that ending."""
    if ending == ".xlsx":
        return _workbook(table)
    with io.TextIOWrapper(content := io.BytesIO(), encoding="utf-8", newline="") as stream:
        (write_csv if ending == ".csv" else write_json)(table, stream)
        stream.flush()
        return content.getvalue()


def _csv_cells(values: list[Any]) -> Iterator[str]:
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return map(repr, values)
    return map(cache(_csv_cell) if kinds <= {str, date} else _csv_cell, values)


def _csv_cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, int | float):
        return str(value).lower()
    text = guard_formula(str(value))
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
