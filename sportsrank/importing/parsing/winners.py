"""Who won, where a column says so by name or in a word."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Floats
from sportsrank.importing.tables.layouts import HOME_AWAY, WINNER_LOSER, Header
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import is_missing, says, words
from sportsrank.names import name_key

_NOT_UNDERSTOOD = {
    "result": "{} is not a score, a winner or a draw. Write it like 2-1.",
    "winner": "{} is neither of the two sides. Write one of their names, or draw.",
}


def word_outcome(text: str) -> float:
    result = words().result
    if says(result.won, text) or says(result.home, text):
        return 1.0
    if says(result.lost, text) or says(result.away, text):
        return 0.0
    return 0.5 if says(result.drawn, text) else math.nan


def named_outcomes(sheet: Sheet, header: Header, score: NDArray[Any]) -> Floats:
    """The outcome where a column names the winner, or says it in a word."""
    if header.shape is WINNER_LOSER:
        drawn = sheet["result"].map(word_outcome, float) == 0.5
        return np.where(drawn, 0.5, 1.0)
    outcome = np.full(len(sheet), np.nan)
    for role in filter(sheet.__contains__, _NOT_UNDERSTOOD):
        said = _said(sheet, role)
        understood = ~np.isnan(said) | sheet[role].map(is_blank_or_mark)
        if role == "result":
            # Beside scores, a number may be the margin or the points won.
            is_number = sheet[role].map(lambda text: text[:1].isdigit())
            said[is_number & ~np.isnan(score["first"])] = np.nan
            understood |= ~np.isnan(score["outcome"])
        sheet.refuse(~understood, role, _NOT_UNDERSTOOD[role])
        outcome = np.where(np.isnan(said), outcome, said)
    return outcome


def _said(sheet: Sheet, role: str) -> Floats:
    """The outcomes in a column of winners' names, or of codes such as H, D and A."""
    column = sheet[role]
    by_word: Floats = column.map(word_outcome, float)
    if "2" in column.values:
        # Beside 1 and 2, a 0 is a draw, not a defeat.
        by_word[column.map("0".__eq__)] = 0.5
    by_name = np.full(len(sheet), np.nan)
    numbers: dict[str, int] = {"": 0}
    name = column.keyed(name_key, numbers)
    for side in (*(HOME_AWAY.ids if role == "winner" else ()), *HOME_AWAY.sides):
        by_name[(sheet[side].keyed(name_key, numbers) == name) & (name > 0)] = "home" in side
    # Teams may be called A and D, so the whole column decides what those mean.
    only_codes = (~np.isnan(by_word) | column.map(is_blank_or_mark)).all()
    names_nobody = (np.isin(by_word, (0, 1)) & np.isnan(by_name)).any()
    if only_codes and (role == "result" or names_nobody):
        return by_word
    return np.where(np.isnan(by_name), by_word, by_name)


def is_blank_or_mark(text: str) -> bool:
    return is_missing(text) or bool(words().mark(text))
