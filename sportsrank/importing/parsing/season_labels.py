"""Giving every row a season: its column's, else the caller's, else the one its date is in."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import UsageError
from sportsrank.importing.parsing.entrants import tidy_name
from sportsrank.importing.parsing.rows import Rows
from sportsrank.importing.tables.sheet import Column
from sportsrank.importing.tables.vocabulary import is_missing
from sportsrank.names import name_key
from sportsrank.results.calendar import UNDATED, KnownSeasons, infer_seasons


def with_seasons(
    tables: Sequence[Rows], season: str | None, known: KnownSeasons, *, year_round: bool
) -> list[Rows]:
    """The tables with full season columns, which agree with each other and with ``known``."""
    default = "" if season is None else tidy_name(str(season))
    if season is not None and not default:
        raise UsageError("The season's label is empty. Give one such as 2023-24.")
    spelling = {_label_key(label): label for label in known}
    numbers = {"": 0}

    def label(text: str) -> str:
        text = default if is_missing(text) else tidy_name(text)
        return spelling.setdefault(_label_key(text), text)

    codes = np.concatenate([rows.sheet["season"].keyed(label, numbers) for rows in tables])
    dates = np.concatenate([rows.columns["date"] for rows in tables])
    days, dated = dates.astype(np.int64), ~np.isnat(dates)
    spans = _widened(known, list(numbers), codes[dated], days[dated])
    unnamed = dated & (codes == 0)
    if unnamed.any():
        distinct, position = np.unique(days[unnamed], return_inverse=True)
        labels = infer_seasons(distinct.tolist(), spans, year_round=year_round)
        inferred = [numbers.setdefault(labels[day], len(numbers)) for day in distinct.tolist()]
        codes[unnamed] = np.array(inferred)[position]

    latest = max(reversed(list(spans)), key=lambda name: spans[name][1] or -np.inf, default=UNDATED)
    last_resort = numbers.setdefault(latest, len(numbers))
    ends = np.cumsum([len(rows.sheet) for rows in tables])
    labelled = []
    for rows, own in zip(tables, np.split(codes, ends[:-1]), strict=True):
        filled = _filled_from_above(own) if own.any() else own + last_resort
        column = Column("", list(numbers), filled).compacted()
        notes = rows.notes
        if default and "season" in rows.stated and list(column.values) != [label("")]:
            notes += (f"{rows.sheet.name} names its own seasons, so they are not all {default}.",)
        sheet = replace(rows.sheet, columns={**rows.sheet.columns, "season": column})
        labelled.append(replace(rows, sheet=sheet, notes=notes))
    return labelled


def _label_key(label: str) -> str:
    """2023/24, 2023-2024 and 2023-24 are one season."""
    return re.sub(r"^(\d{4}) ?[-–/] ?(?:\d\d)?(\d\d)$", r"\1-\2", name_key(label))


def _widened(known: KnownSeasons, labels: Sequence[str], codes: Ints, days: Ints) -> KnownSeasons:
    """The known seasons and those that the tables name, with their first and last days."""
    first = np.full(len(labels), np.iinfo(np.int64).max)
    last = np.full(len(labels), np.iinfo(np.int64).min)
    np.minimum.at(first, codes, days)
    np.maximum.at(last, codes, days)
    spans = dict(known)
    for label, start, end in zip(labels, first.tolist(), last.tolist(), strict=True):
        if label and start <= end:
            ends = [start, end, *(day for day in spans.get(label, ()) if day is not None)]
            spans[label] = min(ends), max(ends)
    return spans


def _filled_from_above(codes: Ints) -> Ints:
    """A row with no season takes that of the row above it, or else the first that there is."""
    has_one = codes > 0
    return codes[np.maximum.accumulate(np.where(has_one, np.arange(len(codes)), has_one.argmax()))]
