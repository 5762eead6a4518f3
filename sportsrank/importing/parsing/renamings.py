"""Lists of the names that teams once had."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from sportsrank.arrays import Dates
from sportsrank.importing.parsing.entrants import tidy_name
from sportsrank.importing.source_results import Renaming
from sportsrank.importing.tables.sheet import Column, Sheet
from sportsrank.names import name_key


def read_renamings(
    sheet: Sheet, read_dates: Callable[[Sequence[str]], Dates]
) -> tuple[Renaming, ...]:
    """``sheet`` has the current name as its home side, and the former as its away side."""
    current, former = (sheet.parse(role, tidy_name, object) for role in ("home", "away"))
    since = sheet.parse_all("since" if "since" in sheet else "date", read_dates)
    until = sheet.parse_all("until", read_dates)
    sheet.refuse(until < since, "until", "{} is before the day that the name was taken.")
    columns = (sheet.rows, current, former, since, until)
    return tuple(map(Renaming, *(column.tolist() for column in columns)))


def with_current_names(names: Column, dates: Dates, renamings: Sequence[Renaming]) -> Column:
    """Each name that a team had on its row's date, replaced by that team's current name."""
    if not renamings:
        return names
    by_former = defaultdict(list)
    for renaming in renamings:
        by_former[name_key(renaming.former)].append(renaming)
    values, codes = list(names.values), names.codes.copy()
    for code, name in enumerate(names.values):
        for renaming in by_former.get(name_key(name), ()):
            rows = names.codes == code
            if renaming.since:
                rows &= dates >= np.datetime64(renaming.since)
            if renaming.until:
                rows &= dates <= np.datetime64(renaming.until)
            codes[rows] = len(values)
            values.append(renaming.current)
    return replace(names, values=values, codes=codes).compacted()
