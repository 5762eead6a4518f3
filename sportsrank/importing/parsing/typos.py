"""Dates and scores that can be read, but are unlikely to be what was meant."""

import numpy as np

from sportsrank.arrays import Dates, Floats, Ints
from sportsrank.importing.tables.layouts import Header
from sportsrank.importing.tables.sheet import Sheet, column_option
from sportsrank.names import list_names

_DECADE = 3652
_FEWEST_TO_JUDGE = 10
# A score is pointed out if it is this many times what one winner in twenty reaches.
_TIMES_TOO_HIGH = 5


def refuse_lone_dates(sheet: Sheet, header: Header, dates: Dates) -> None:
    """Ask about a day that is a decade from all the others, and further than those are spread."""
    days = np.unique(dates[~np.isnat(dates)]).astype(np.int64)
    position = header.positions.get("date")
    if (
        len(days) < 3
        or position is None
        or "unchecked_date" in header.chosen
        or header.layout.written_by
    ):
        return
    for lone, others in ((days[0], days[1:]), (days[-1], days[:-1])):
        if np.abs(others - lone).min() > max(_DECADE, np.ptp(others)):
            sheet.refuse(
                dates.astype(np.int64) == lone,
                "date",
                "{} is more than ten years from every other date. Correct it, or if it is right, "
                f"pass {column_option('unchecked_date', header.typed(position))}.",
            )


def note_on_high_scores(name: str, rows: Ints, first: Floats, second: Floats) -> list[str]:
    best = np.maximum(first, second)
    if (scored := best > 0).sum() < _FEWEST_TO_JUDGE:
        return []
    high = np.flatnonzero(best > _TIMES_TOO_HIGH * np.quantile(best[scored], 0.95, method="lower"))
    listed = list_names([f"row {rows[at]} ({first[at]:g}-{second[at]:g})" for at in high], most=5)
    return [f"{name} has a score far above the rest in {listed}. Check it."] if len(high) else []


def note_on_future_results(name: str, rows: Ints, dates: Dates, outcome: Floats) -> list[str]:
    # A day's grace allows for matches in other time zones.
    ahead = np.flatnonzero((dates > np.datetime64("today") + 1) & ~np.isnan(outcome))
    return [
        f"{name}, row {rows[at]}: the result is dated {dates[at]}, which is "
        "still to come. Check the year."
        for at in ahead[:1]
    ]
