"""Dates as users give them, and as the whole days since 1970 that the numerics count in."""

from datetime import date, datetime, time, timedelta
from typing import TypeAlias, TypeVar, get_args

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import UsageError
from sportsrank.settings.schema import Weekday

DateLike: TypeAlias = date | str | np.datetime64
Days = TypeVar("Days", int, Ints)

_EPOCH = date(1970, 1, 1)
_EPOCH_WEEKDAY = _EPOCH.weekday()


def to_day(when: DateLike) -> int:
    """The day number of a date, a timestamp or ISO text."""
    try:
        return (datetime.fromisoformat(str(when).strip()).date() - _EPOCH).days
    except ValueError:
        raise UsageError(f"{str(when)!r} is not a date. Write it like 2016-01-18.") from None


def to_date(day: float) -> date:
    """The date on which a day number falls."""
    return _EPOCH + timedelta(days=int(day // 1))


def to_seconds(when: time | str) -> int:
    """The seconds after midnight of a time, or of text such as 15:00."""
    try:
        hour, colon, rest = str(when).strip().partition(":")
        clock = time.fromisoformat(hour.zfill(2) + colon + rest)
    except ValueError:
        raise UsageError(f"{str(when)!r} is not a time. Write it like 15:00.") from None
    return (clock.hour * 60 + clock.minute) * 60 + clock.second


def to_time(seconds: float) -> time:
    return (datetime.min + timedelta(seconds=int(seconds))).time()


def on_or_after(day: Days, weekday: Weekday) -> Days:
    """The first such weekday from ``day`` on."""
    return day + (get_args(Weekday).index(weekday) - _EPOCH_WEEKDAY - day) % 7


def sunday_before(day: Days) -> Days:
    """The last day of the week before ``day``'s, in the weeks that models and backtests count.

    A reader's weeks follow a setting: see ``History.week_end``.
    """
    return on_or_after(day, "sunday") - 7
