"""Tables as CSV, JSON and Excel workbooks, in which users' text stays text."""

import csv
import json
import re
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

from sportsrank.errors import SportsrankError, UsageError

if TYPE_CHECKING:
    from sportsrank.results.table import Table

# A spreadsheet runs a CSV cell that begins like this, unless an apostrophe comes first. Counting
# apostrophes in makes the guard reversible for a name that itself begins with one.
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_WORKBOOK_ROWS = 1_048_575


def guard_formula(text: str) -> str:
    return f"'{text}" if _FORMULA_START.match(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA_START.match(text) else text


def write_csv(table: "Table", stream: TextIO) -> None:
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(guard_formula, table.columns))
    for part in table.parts():
        writer.writerows(zip(*(_csv_cells(part[name]) for name in part.columns), strict=True))


def write_json(table: "Table", stream: TextIO) -> None:
    encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode
    stream.write("[")
    for number, part in enumerate(table.parts()):
        stream.write((",\n " if number else "") + ",\n ".join(map(encode, part)))
    stream.write("]\n")


def write_workbook(table: "Table", path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(table) > _WORKBOOK_ROWS:
        raise SportsrankError(f"A workbook holds {_WORKBOOK_ROWS:,} rows. Save this as .csv.")
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value)
        text.data_type = "s"
        return text

    sheet.append([cell(name) for name in table.columns])
    for row in table.rows():
        sheet.append([cell(value) for value in row])
    workbook.save(path)


def save(table: "Table", path: str | Path) -> None:
    """Write the table in the format that the file's ending names."""
    path = Path(path)
    ending = path.suffix.lower()
    if ending == ".xlsx":
        write_workbook(table, path)
    elif ending in (".csv", ".json"):
        with path.open("w", encoding="utf-8", newline="") as stream:
            (write_csv if ending == ".csv" else write_json)(table, stream)
    else:
        raise UsageError(f"Cannot tell the format of {path}. End it with .csv, .json or .xlsx.")


def _csv_cells(values: list[Any]) -> list[Any]:
    kinds = set(map(type, values))
    if bool in kinds:
        values = [str(value).lower() if isinstance(value, bool) else value for value in values]
    if not kinds & {str, date}:
        return values
    text = {v: guard_formula(str(v)) for v in set(values) if isinstance(v, str | date)}
    return [text.get(value, value) for value in values]
