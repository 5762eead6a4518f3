"""The time of day at which each match began, in the file's own time zone."""

import re

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.importing.parsing.dates import unix_seconds
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.results.history import NO_TIME

_DAY = 86_400
_CLOCK = re.compile(
    r"(?<![\d:+.-])(\d\d?)(?:[:h](\d\d)(?::(\d\d))?|(?:\.(\d\d))?(?= ?[ap]m\b)) ?(?:([ap])\.?m?\b)?"
)


def read_times(sheet: Sheet) -> Ints:
    """Seconds after midnight, from the column of times or else from the dates."""
    stated, with_date = sheet["time"].map(_alone, np.int32), sheet["date"].map(_in_date, np.int32)
    return np.where(stated == NO_TIME, with_date, stated)


def _alone(text: str) -> int:
    if re.fullmatch(r"0[.,]\d{3,}", text):
        return round(float(text.replace(",", ".")) * _DAY) % _DAY
    return _clock(re.sub(r"^(\d\d?)\.?(\d\d)\b", r"\1:\2", text) if len(text) < 10 else text)


def _in_date(text: str) -> int:
    """Midnight counts as no time, since many programs add it to every date."""
    if (unix := unix_seconds(text)) is not None:
        seconds = unix % _DAY
    elif serial := re.fullmatch(r"\d{5}[.,](\d+)", text):
        seconds = round(float(f"0.{serial[1]}") * _DAY) % _DAY
    else:
        seconds = _clock(text)
    return seconds or NO_TIME


def _clock(text: str) -> int:
    if not (found := _CLOCK.search(text[:80].lower())):
        return NO_TIME
    hours, minutes, seconds = int(found[1]), int(found[2] or found[4] or 0), int(found[3] or 0)
    if found[5] and hours <= 12:
        hours = hours % 12 + 12 * (found[5] == "p")
    is_valid = hours < 24 and minutes < 60 and seconds < 60
    return 3600 * hours + 60 * minutes + seconds if is_valid else NO_TIME
