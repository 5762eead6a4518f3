"""Any source as rows of text: delimited text, a workbook, JSON or a DataFrame."""

import csv
import io
import json
import math
import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from itertools import chain, islice
from typing import Any, Literal, TypeAlias

import numpy as np

from sportsrank.errors import SportsrankError, UsageError
from sportsrank.importing import limits
from sportsrank.importing.tables.sources import Source, is_frame, read_bytes, source_name
from sportsrank.results.export import unguard_formula

Format: TypeAlias = Literal["text", "workbook", "json", "frame"]
Row: TypeAlias = Sequence[str]

# With another code page among them, many Western files are taken for that one.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 1 << 16
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_JSON_DEPTH = 4
_WIDEST_SHEET = 16_384


@dataclass(frozen=True)
class Grid:
    """One table, to be read once from top to bottom."""

    name: str
    format: Format
    rows: Iterator[Row]
    is_western: bool = False
    """It was taken for Western European text, which its bytes cannot prove."""

    @property
    def first_row(self) -> int:
        """Rows count as a spreadsheet shows them. Records have no header row to count."""
        return 0 if self.format in ("json", "frame") else 1

    def clean(self, cell: str) -> str:
        text = (cell if cell.isprintable() else cell.translate(_INVISIBLE)).strip()
        return unguard_formula(text) if self.format == "text" else text

    def trimmed(self, row: Row) -> list[str]:
        """The row's cells, cleaned, up to the last that is not blank."""
        limits.check_limit(self.name, len(row) - _WIDEST_SHEET, limits.COLUMNS, "columns")
        cells = [self.clean(cell) if cell else "" for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        limits.check_limit(self.name, len(cells), limits.COLUMNS, "columns")
        return cells


def read_grids(source: Source, encoding: str | None = None) -> list[Grid]:
    """The source's table, or one for each visible sheet of a workbook."""
    name = source_name(source)
    if is_frame(source):
        return [Grid(name, "frame", _frame_rows(source, name))]
    data = read_bytes(source)
    if data.startswith(b"PK\x03\x04"):
        return _workbook_grids(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SportsrankError(f"{name} is an old or encrypted workbook. Save it as .xlsx or .csv.")
    text, found = (_decode_as(encoding, data, name), None) if encoding else _decode(data, name)
    start = text[:_SAMPLE_CHARACTERS].lstrip()
    if not start:
        raise SportsrankError(f"{name} is empty.")
    if re.match(r"<(!doctype|html|\?xml|head|table)", start, re.IGNORECASE):
        raise SportsrankError(f"{name} is a web page. Use the site's CSV or JSON download.")
    if re.match(r'\{\s*["}]|\[\s*[\[{\]]', start) or name.lower().endswith(".json"):
        return [Grid(name, "json", _json_rows(text, name))]
    return [Grid(name, "text", _delimited_rows(text, name), is_western=found == "cp1252")]


def _decode(data: bytes, name: str) -> tuple[str, str]:
    """The text, and its encoding."""
    from charset_normalizer import from_bytes

    # A table is not prose, so how odd its text looks must not count against valid UTF-8.
    fits = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    best = min(fits, key=lambda fit: fit.encoding != "utf_8", default=None)
    if best is None or "\0" in str(best)[:_SAMPLE_CHARACTERS]:
        raise SportsrankError(
            f"{name} is not text in a usual encoding. Save it as CSV UTF-8, or pass --encoding."
        )
    return str(best).removeprefix("\ufeff"), best.encoding


def _decode_as(encoding: str, data: bytes, name: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise SportsrankError(f"{name} is not text in {encoding}. Check --encoding.") from None
    except (LookupError, ValueError):
        raise UsageError(f"There is no encoding {encoding!r}. Give one such as cp1250.") from None


def _delimited_rows(text: str, name: str) -> Iterator[Row]:
    limits.check_limit(name, max(text.count("\n"), text.count("\r")) - 1, limits.ROWS, "rows")
    sample = text[:_SAMPLE_CHARACTERS]

    def fit(delimiter: str) -> tuple[int, int]:
        rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
        widths = [len(row) for row in islice(rows, 100) if len(row) > 1]
        return len(widths), sum(widths)

    delimiter = max(DELIMITERS, key=fit)
    text = re.sub(rf'" +(?=[{delimiter}\r\n]|$)', '"', text)
    # StringIO would hold four bytes for each character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="")
    del text
    # Strict, or a stray quotation mark would swallow the rows below it without a word.
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    try:
        for row in reader:
            yield row
            number += 1
    except csv.Error:
        raise SportsrankError(
            f"{name}, row {number}: a cell has a stray quotation mark, or is far too long. "
            'Put a cell that holds one in quotation marks, and double it: "The ""A"" Team".'
        ) from None


def _workbook_grids(data: bytes, name: str) -> list[Grid]:
    from openpyxl import load_workbook

    # openpyxl passes on whatever its zip and XML readers raise, so nothing narrower will do.
    damaged = SportsrankError(f"{name} is not a readable .xlsx workbook. Save it as .xlsx or .csv.")

    def rows(sheet: Any) -> Iterator[Row]:
        try:
            sheet.reset_dimensions()
            for row in sheet.iter_rows(values_only=True):
                yield [_text(value) for value in row]
        except Exception as error:
            raise damaged from error

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        limits.check_limit(name, unpacked, limits.UNPACKED_BYTES, "bytes when unpacked")
        with warnings.catch_warnings(action="ignore"):
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except SportsrankError:
        raise
    except Exception as error:
        raise damaged from error
    sheets = [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]
    if not sheets:
        raise damaged
    return [
        Grid(f"{name}, sheet {sheet.title!r}" if len(sheets) > 1 else name, "workbook", rows(sheet))
        for sheet in sheets
    ]


def _frame_rows(frame: Any, name: str) -> Iterator[Row]:
    limits.check_limit(name, len(frame), limits.ROWS, "rows")
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for _, series in frame.items():
        try:
            codes, values = series.factorize()
        except TypeError:
            codes, values = series.map(_text).factorize()
        # A missing value has the code -1.
        columns.append(np.array([*map(_text, values), ""], dtype=object)[codes])
    return chain([[_text(header) for header in frame.columns]], zip(*columns, strict=True))


def _json_rows(text: str, name: str) -> Iterator[Row]:
    documents, decoder, end = [], json.JSONDecoder(), 0
    try:
        # One document, or one on each line.
        while start := re.compile(r"\S").search(text, end):
            document, end = decoder.raw_decode(text, start.start())
            documents.append(document)
    except (ValueError, RecursionError) as error:
        raise SportsrankError(f"{name} is not valid JSON: {error}.") from None
    items = _records(documents[0], _JSON_DEPTH) if len(documents) == 1 else documents
    limits.check_limit(name, len(items), limits.ROWS, "rows")
    if items and all(isinstance(item, list) for item in items):
        return ([_text(value) for value in item] for item in items)
    if not items or not all(isinstance(item, dict) for item in items):
        raise SportsrankError(f"{name} holds no list of matches. Each should be a JSON object.")
    records = [_flat(item, "", _JSON_DEPTH) for item in items]
    headers = list(dict.fromkeys(chain.from_iterable(records)))
    limits.check_limit(name, len(headers), limits.COLUMNS, "columns")
    return chain([headers], ([record.get(key, "") for key in headers] for record in records))


def _records(document: Any, depth: int) -> list[Any]:
    """The list of matches in a document, which may wrap it, or split it into rounds."""
    if isinstance(document, dict):
        if columns := _as_columns(document):
            return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
        lists = [key for key, value in document.items() if _holds_objects(value)]
        named = [key for key in lists if key.lower() in ("matches", "games", "results", "fixtures")]
        if not (lists and depth):
            return [document]
        longest = max(lists, key=lambda key: len(document[key]))
        return [item for key in named or [longest] for item in _records(document[key], depth - 1)]
    if not isinstance(document, list):
        return []
    if all(isinstance(item, dict) and isinstance(item.get("matches"), list) for item in document):
        return [match for item in document for match in item["matches"]]
    return list(document)


def _as_columns(document: dict[str, Any]) -> list[list[Any]]:
    """The values of an object that holds a list for each column, or what pandas writes for one."""
    columns = [
        list(value.values()) if isinstance(value, dict) and "".join(value).isdigit() else value
        for value in document.values()
    ]
    are_lists = all(isinstance(each, list) and not _holds_objects(each) for each in columns)
    return columns if are_lists and len(set(map(len, columns))) == 1 else []


def _holds_objects(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)


def _flat(record: dict[str, Any], prefix: str, depth: int) -> dict[str, str]:
    flat = {}
    for key, value in record.items():
        if isinstance(value, dict):
            flat.update(_flat(value, f"{prefix}{key}.", depth - 1) if depth else {})
        else:
            flat[prefix + key] = _text(value)
    return flat


def _text(value: Any) -> str:
    """A typed cell as someone would have written it."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, float | np.floating):
        return "" if np.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, list | tuple):
        return "-".join(str(part) for part in value if isinstance(part, int | float | str))
    return str(value)
