"""Which season a day belongs to, where nothing names it.

Days are taken in order, and most are judged only by what came before them. A few guesses improve
when later days are known.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import TypeAlias

from sportsrank.results.days import to_date

KnownSeasons: TypeAlias = Mapping[str, tuple[int | None, int | None]]
"""The first and last day of each season's dated matches, by its label."""

UNDATED = "undated"

_JULY = 7
# Lengths are in days. Two seasons are at least a break apart, and a long break is more than a
# pause in mid-season.
_BREAK = 28
_LONG_BREAK = 70
# A season that stops by March was only suspended, as in 2020, if the gap is under the first of
# these and it resumes within the second of its start.
_SUSPENSION = 150
_LATEST_RESUMPTION = 310
_NEARLY_A_YEAR, _YEAR = 350, 365
# No league rests this long in mid-season.
_CLOSE_SEASON = 180
# A season that was suspended may run past a year, and be followed by only a short break.
_SHORT_BREAK, _LONGEST_SUSPENDED_SEASON = 14, 430


@dataclass
class _SeasonSpan:
    first: date
    last: date
    label: str | None = None
    days: list[int] = field(default_factory=list)
    was_suspended: bool = False

    @property
    def autumn(self) -> int | None:
        """The year in which it began, if it runs from one year into the next."""
        if self.label and (years := re.fullmatch(r"(\d{4}) ?[-–/] ?(\d\d|\d{4})", self.label)):
            return int(years[1])
        spans = self.first.month >= _JULY or self.last.year > self.first.year
        return self.first.year if spans else None

    @property
    def name(self) -> str:
        year = self.first.year
        return self.label or (f"{year}-{(year + 1) % 100:02}" if self.autumn else str(year))


def infer_seasons(days: Sequence[int], known: KnownSeasons, *, year_round: bool) -> dict[int, str]:
    """A label for each of ``days``, which are in order. No known season is ever relabelled."""
    spans = sorted(
        (first, last, label)
        for label, (first, last) in known.items()
        if first is not None and last is not None
    )
    firsts = [first for first, _, _ in spans]
    labels = {}
    for day in days:
        begun = spans[: bisect_right(firsts, day)]
        if label := next((label for _, last, label in reversed(begun) if day <= last), None):
            labels[day] = label
    outside = [day for day in days if day not in labels]
    if year_round:
        return labels | {day: str(to_date(day).year) for day in outside}

    pieces = [_SeasonSpan(to_date(first), to_date(last), label) for first, last, label in spans]
    pieces += [_SeasonSpan(to_date(day), to_date(day), days=[day]) for day in outside]
    pieces.sort(key=lambda piece: piece.first)
    seasons: list[_SeasonSpan] = []
    for at, piece in enumerate(pieces):
        if not seasons or (piece.label and seasons[-1].label) or _begins(pieces, at, seasons):
            seasons.append(piece)
        else:
            current = seasons[-1]
            is_long = (piece.first - current.last).days >= 2 * _BREAK
            current.was_suspended |= (
                is_long and current.last.month in (2, 3) and piece.first.month >= 5
            )
            current.last = max(current.last, piece.last)
            current.label = current.label or piece.label
            current.days += piece.days
    return labels | {day: season.name for season in seasons for day in season.days}


def _begins(pieces: Sequence[_SeasonSpan], at: int, seasons: Sequence[_SeasonSpan]) -> bool:
    """Whether ``pieces[at]`` begins a season, rather than going on with the last of ``seasons``."""
    day, current = pieces[at].first, seasons[-1]
    previous = seasons[-2] if len(seasons) > 1 else None
    gap, age = (day - current.last).days, (day - current.first).days
    if current.was_suspended and current.autumn and age >= _NEARLY_A_YEAR:
        return gap >= _SHORT_BREAK or age >= _LONGEST_SUSPENDED_SEASON
    if gap >= _CLOSE_SEASON and age - gap >= _BREAK:
        return True
    if age >= _YEAR or (age >= _NEARLY_A_YEAR and gap >= _BREAK):
        return True
    if gap >= _LONG_BREAK and not re.fullmatch(r"[-–/ \d]+", current.name):
        # A label such as "Spring 2024" names something shorter than a year.
        return True
    if current.autumn is None:
        if day.year > current.first.year:
            return gap >= _BREAK or current.first.month < _JULY - 1
        if (
            previous is None
            and current.was_suspended
            and gap >= _SHORT_BREAK
            and day.month - _JULY in (1, 2)
            and _runs_into_next_year(pieces, at)
        ):
            return True
        # Results may begin with the second half of a season that spans the new year.
        over_summer = gap >= _LONG_BREAK and 4 <= current.last.month <= _JULY <= day.month
        began_in_winter = current.first.month <= 2 or bool(previous and previous.autumn)
        # No summer league that is a month old rests for the whole of June and July.
        has_run = previous is None and age - gap >= _BREAK
        no_summer = has_run and current.last.month < _JULY - 1 and day.month - _JULY in (1, 2)
        return over_summer and (began_in_winter or no_summer or _runs_into_next_year(pieces, at))
    if (day.year, day.month) >= (current.autumn + 1, _JULY):
        suspended = current.last.month <= 3 and gap < _SUSPENSION and age < _LATEST_RESUMPTION
        return gap >= _BREAK and not suspended
    # A summer league that once began late goes back to its usual calendar.
    in_summers = bool(previous and not previous.autumn and previous.last.month > _JULY + 1)
    return in_summers and day.year > current.autumn and gap >= _LONG_BREAK


def _runs_into_next_year(pieces: Sequence[_SeasonSpan], at: int) -> bool:
    year, last = pieces[at].first.year, pieces[at].last
    for piece in pieces[at + 1 :]:
        if last.year > year or (piece.first - last).days >= _BREAK:
            break
        last = piece.last
    return last.year > year
