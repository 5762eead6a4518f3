"""Sources that hold records rather than rows: JSON, PGN and DataFrames."""

import json
import re
from collections.abc import Iterator, Sequence
from datetime import datetime, time
from itertools import chain
from typing import Any, TypeAlias

import numpy as np

from sportsrank.errors import SportsrankError
from sportsrank.importing import limits

Row: TypeAlias = Sequence[str]

_JSON_DEPTH = 4
_LISTS_OF_MATCHES = ("matches", "games", "results", "fixtures")
_ROUND = re.compile(r"(?i)round|matchday|final|third place")
_PGN_TAG = re.compile(r'(?<![^\r\n])[ \t]*\[(\w+) +"([^\r\n]*)" *\][ \t]*(?![^\r\n])')


def frame_rows(frame: Any, name: str) -> Iterator[Row]:
    limits.check_limit(name, len(frame), limits.ROWS, "rows")
    if any(frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(allow_duplicates=True)
    columns = []
    for _, series in frame.items():
        try:
            codes, values = series.factorize()
        except TypeError:
            codes, values = series.map(cell_text).factorize()
        # A missing value has the code -1.
        columns.append(np.array([*map(cell_text, values), ""], dtype=object)[codes])
    return chain([[cell_text(header) for header in frame.columns]], zip(*columns, strict=True))


def is_pgn(start: str) -> bool:
    return {"White", "Black"} <= {tag for tag, _ in _PGN_TAG.findall(start)}


def pgn_rows(text: str, name: str) -> Iterator[Row]:
    """A row for the tags of each game. The moves are not read."""
    games: list[dict[str, str]] = []
    end = 0
    for tag in _PGN_TAG.finditer(text):
        if not games or tag[1] in games[-1] or text[end : tag.start()].strip():
            games.append({})
        games[-1][tag[1]], end = tag[2].replace('\\"', '"'), tag.end()
    return _record_rows(games, name)


def json_rows(text: str, name: str) -> tuple[Iterator[Row], str]:
    """The rows, and the ``name`` of an object that wraps them."""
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
        return ([cell_text(value) for value in item] for item in items), ""
    if not items or not all(isinstance(item, dict) for item in items):
        raise SportsrankError(f"{name} holds no list of matches. Each should be a JSON object.")
    wrapper = (
        documents[0] if isinstance(documents[0], dict) and documents[0] is not items[0] else {}
    )
    title = wrapper["name"] if isinstance(wrapper.get("name"), str) else ""
    return _record_rows([_flat(item, "", _JSON_DEPTH) for item in items], name), title


def _record_rows(records: list[dict[str, str]], name: str) -> Iterator[Row]:
    headers = list(dict.fromkeys(chain.from_iterable(records)))
    limits.check_limit(name, len(headers), limits.COLUMNS, "columns")
    return chain([headers], ([record.get(key, "") for key in headers] for record in records))


def _records(document: Any, depth: int) -> list[Any]:
    """The matches in a document, which may wrap them, key them by id, or split them into rounds."""
    if isinstance(document, list):
        if all(
            isinstance(item, dict) and isinstance(item.get("matches"), list) for item in document
        ):
            return [_in_round(match, item) for item in document for match in item["matches"]]
        return document
    if not isinstance(document, dict):
        return []
    if columns := _as_columns(document):
        return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]
    values = list(document.values())
    if len(values) > 1 and all(_are_alike(values[0], each) for each in values):
        return _records(values, depth)
    parts = {
        key: found
        for key, value in document.items()
        if depth and _holds_objects(found := _records(value, depth - 1)) and found[0] is not value
    }
    if named := [key for key in parts if key.lower() in _LISTS_OF_MATCHES]:
        return [item for key in named for item in parts[key]]
    longest = max(parts.values(), key=len, default=[document])
    alike = [key for key in parts if _are_alike(parts[key][0], longest[0])]
    if len(alike) < 2:
        return longest
    # The key of each list may be its day, round or division.
    return [
        {"key": k} | item if isinstance(item, dict) else item for k in alike for item in parts[k]
    ]


def _in_round(match: Any, heading: dict[str, Any]) -> Any:
    """A list of matches is named after its round, unless each match names its own."""
    if not (isinstance(match, dict) and isinstance(name := heading.get("name"), str)):
        return match
    return {"round": name} | match if _ROUND.search(name) else match


def _are_alike(one: Any, other: Any) -> bool:
    """Whether both are objects, and have most of their keys in common."""
    if not (isinstance(one, dict) and isinstance(other, dict)):
        return False
    return 2 * len(one.keys() & other.keys()) > max(len(one), len(other))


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
        elif value != [] and not _holds_objects(value):
            flat[prefix + key] = cell_text(value)
    return flat


def cell_text(value: Any) -> str:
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
        sets = [part for part in value if isinstance(part, list | tuple)]
        return " ".join(
            "-".join(str(part) for part in each if isinstance(part, int | float | str))
            for each in sets or [value]
        )
    return str(value)
