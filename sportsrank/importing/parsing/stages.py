"""Which matches are playoffs, and so count in ratings but not in the table."""

from functools import partial

import numpy as np

from sportsrank.arrays import Bools, Dates, Ints
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import says, words
from sportsrank.results.codes import Stage

# Rows further than this from the first one under a heading "Playoffs" are of another season.
_LONGEST_PLAYOFFS = np.timedelta64(120, "D")


def read_stages(sheet: Sheet, dates: Dates, headings: Ints, *, year_round: bool) -> Ints:
    said = words()
    playoff: Bools = sheet["playoff"].map(
        lambda text: not any(says(each, text) for each in (said.missing, said.no, said.regular))
    )
    playoff |= sheet["stage"].map(partial(says, said.playoff_stage))
    playoff |= sheet["stage"].map(partial(says, said.playoff_round))
    # All year round, every tournament has its final, and there is no table to keep it out of.
    if not (year_round or "stage" in sheet or "playoff" in sheet):
        playoff |= sheet["round"].map(partial(says, said.playoff_round))
        playoff |= sheet["note"].map(partial(says, said.playoff_note))
        playoff |= _under_headings(sheet.rows, dates, headings)
    return np.where(playoff, Stage.PLAYOFF, Stage.REGULAR)


def _under_headings(rows: Ints, dates: Dates, headings: Ints) -> Bools:
    if not len(headings):
        return np.zeros(len(rows), bool)
    above = np.searchsorted(headings, rows)
    since = dates - dates[np.searchsorted(above, above)]
    in_time = np.isnat(since) | ((since >= np.timedelta64(0, "D")) & (since < _LONGEST_PLAYOFFS))
    under: Bools = (above > 0) & in_time
    return under
