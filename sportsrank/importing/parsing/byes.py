"""Rounds in which a side had no opponent, and may still have been given a result."""

from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools
from sportsrank.importing.parsing.scores import SCORE, parse_number
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import says, words
from sportsrank.results.codes import DecidedBy, Status


def says_bye(sheet: Sheet) -> Bools:
    """The rows that have the word in a column other than the sides'."""
    roles = ("decided_by", "status", "result", "score", "note")
    said: Bools = np.any([sheet[role].map(partial(says, words().bye)) for role in roles], axis=0)
    return said


def settle_byes(sheet: Sheet, columns: dict[str, NDArray[Any]], byes: Bools) -> Sheet:
    """Give each bye its outcome, which is NaN if it has none, and put its team on both sides.

    The absent side has a blank name. A score of 1, ½ or 0 on its own is the outcome.
    """
    is_second = byes & ~sheet["home"].map(bool)
    alone = [
        sheet.parse(role, parse_number, SCORE)["first"] for role in ("away_score", "home_score")
    ]
    own = np.where(is_second, columns["away_score"], columns["home_score"])
    stated = np.where(is_second, *alone)
    outcome = np.select(
        [
            np.isnan(own) & np.isin(stated, (0, 0.5, 1)),
            columns["decided_by"] == DecidedBy.DOUBLE_FORFEIT,
            own == 0.5,
            # Some sites write 0-0 for a week off.
            columns["home_score"] + columns["away_score"] == 0,
            is_second,
        ],
        [stated, 0, 0.5, np.nan, 1 - columns["outcome"]],
        columns["outcome"],
    )
    settled: dict[str, Any] = {
        "outcome": outcome,
        "home_score": np.nan,
        "away_score": np.nan,
        "decided_by": DecidedBy.BYE,
        "status": Status.AWARDED,
    }
    columns |= {name: np.where(byes, value, columns[name]) for name, value in settled.items()}
    sides = {}
    for home, away in (("home", "away"), ("home_id", "away_id")):
        sides[home] = sheet[home].where(is_second, sheet[away])
        sides[away] = sheet[away].where(byes & ~is_second, sheet[home])
    return sheet.with_columns(**sides)
