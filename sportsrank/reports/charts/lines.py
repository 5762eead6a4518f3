"""Charts through time: ratings, chances and places."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.reports.charts.axes import calendar_axis, chance_axis, signed_axis
from sportsrank.reports.charts.chart import WIDTH, Axis, Chart, Dots, Line
from sportsrank.reports.charts.lettering import text_width
from sportsrank.reports.charts.style import BLUE, FONT_SIZE, HAIRLINE, INK, SERIES, Pen
from sportsrank.reports.sections.row_graphics import rank_ticks
from sportsrank.reports.words import chance, ordinal, short_date, signed
from sportsrank.results.days import to_date

RATING_SCALE = "Rating, where 0 is average"


def lines_chart(
    scale: str,
    days: Ints,
    values: Mapping[str, Floats],
    teams: Sequence[str],
    beside: Sequence[str] = (),
) -> Chart:
    """Lines for those few ``teams`` among the ``values``, each named at its end.

    A team that is also in the chart ``beside`` this one keeps its colour and dashes from there.
    """
    lines = _lines(days, values, teams, beside)
    drawn = np.array([values[team] for team in teams])
    y = signed_axis(np.nanmin(drawn), np.nanmax(drawn), scale, 6)
    return _named(days, y, lines, signed, _average(days, y))


def chances_chart(
    scale: str,
    days: Ints,
    chances: Mapping[str, Floats],
    teams: Sequence[str],
    beside: Sequence[str] = (),
) -> Chart:
    """As :func:`lines_chart`, from 0% to 100%."""
    return _named(days, chance_axis(scale), _lines(days, chances, teams, beside), chance, [])


def places_chart(scale: str, days: Ints, places: Mapping[str, Floats], last_place: int) -> Chart:
    """Named lines with 1st at the top. Places past ``last_place`` share a row marked "lower"."""
    ticks: dict[float, str] = {tick: ordinal(tick) for tick in rank_ticks(last_place)}
    lower = last_place + max(0.12 * last_place, 1)
    shown = {name: np.where(line > last_place, lower, line) for name, line in places.items()}
    if any(lower in line for line in shown.values()):
        ticks[lower] = "lower"
    room = 0.5 + 0.02 * last_place
    y = Axis(max(ticks) + room, 1 - room, ticks, scale)

    def in_words(place: float) -> str:
        return ordinal(round(place)) if place < lower else f"lower than {ordinal(last_place)}"

    return _named(days, y, _lines(days, shown, list(shown), ()), in_words, [])


class TeamLines(NamedTuple):
    """One team through a season, with hindsight."""

    team: str
    days: Ints
    rating: Floats
    at_the_time: Mapping[int, float]
    """The rating that each week's own ranking gave, by day."""

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest values that a chart of the rating shows."""
        shown = np.append(self.rating, [*self.at_the_time.values(), 0])
        return float(np.nanmin(shown)), float(np.nanmax(shown))


def rating_chart(lines: TeamLines) -> Chart:
    y = signed_axis(*lines.limits, RATING_SCALE, 5)
    key = {"— Looking back": BLUE, "● At the time": INK}
    return _rating_chart(lines, y, months=7, dot=1.6, size=(WIDTH, 210), key=key)


def small_chart(lines: TeamLines, limits: tuple[float, float]) -> Chart:
    """Small enough to put every team side by side on the same scale."""
    return _rating_chart(lines, signed_axis(*limits, "", 4), months=3, dot=0.9, size=(170, 115))


def _rating_chart(
    lines: TeamLines,
    y: Axis,
    months: int,
    dot: float,
    size: tuple[float, float],
    key: Mapping[str, str] | None = None,
) -> Chart:
    line = Line(lines.days.astype(float), lines.rating, Pen(BLUE))
    weeks, ratings = np.array([*lines.at_the_time.items()], float).reshape(-1, 2).T
    marks: list[Line | Dots] = [Dots(weeks, ratings, INK, dot), line, *_average(lines.days, y)]
    description = f"Rating of {lines.team}, looking back: {_course(line, signed)}."
    return Chart.laid_out(
        description, calendar_axis(lines.days, months), y, marks, key=key, size=size
    )


def _lines(
    days: Ints, values: Mapping[str, Floats], names: Sequence[str], beside: Sequence[str]
) -> dict[str, Line]:
    """A line for each name that has any value."""
    kept = {name: beside.index(name) for name in names if name in beside}
    free = (index for index in count() if index not in kept.values())
    pens = {name: kept[name] if name in kept else next(free) for name in names}
    return {
        name: Line(days.astype(float), np.asarray(values[name], float), SERIES[pen % len(SERIES)])
        for name, pen in pens.items()
        if not np.isnan(values[name]).all()
    }


def _named(
    days: Ints,
    y: Axis,
    lines: Mapping[str, Line],
    say: Callable[[float], str],
    marks: Sequence[Line],
) -> Chart:
    courses = (f"{name}: {_course(line, say)}." for name, line in lines.items())
    has_long_name = any(text_width(name, FONT_SIZE) > 90 for name in lines)
    x = calendar_axis(days, 4 if has_long_name else 6)
    return Chart.laid_out(" ".join([f"{y.name}.", *courses]), x, y, marks, lines)


def _course(line: Line, say: Callable[[float], str]) -> str:
    """Where a line starts and ends, in words."""
    ends = np.unique(np.flatnonzero(~np.isnan(line.y))[[0, -1]])
    return ", then ".join(
        f"{say(line.y[end])} on {short_date(to_date(int(line.x[end])))}" for end in ends
    )


def _average(days: Ints, y: Axis) -> list[Line]:
    return [Line(days[[0, -1]].astype(float), np.zeros(2), HAIRLINE)] if y.start < 0 < y.end else []
