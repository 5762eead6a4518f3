"""Charts through time: a few named lines, and one team's rating and rank with their ranges."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sportsrank.arrays import Dates, Floats, Ints
from sportsrank.names import list_names
from sportsrank.reports.charts.style import (
    BAND,
    BLUE,
    INK,
    MUTED,
    Chart,
    label_ends,
    label_margin,
    name_scale,
    new_chart,
    series_style,
    styled,
)
from sportsrank.reports.sections.row_graphics import rank_ticks
from sportsrank.reports.words import month, ordinal, short_date, signed

RATING_SCALE = "Rating, where 0 is average"
_DAYS_TOO_FEW_FOR_MONTHS = 75
_Z_95 = 1.96
_SHADING: dict[str, Any] = {"color": BAND, "linewidth": 0, "zorder": 0}
_SMALL = (170, 165)


@styled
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
    margin = label_margin(teams)
    chart, axes = new_chart(f"{scale} over time of {list_names(teams)}", right=margin)
    dates = _dates(days)
    ends = []
    for order, (team, style) in enumerate(_styles(teams, beside).items()):
        last = int(np.flatnonzero(~np.isnan(values[team]))[-1])
        style |= {"marker": "o", "markersize": 3.5, "markevery": [last], "clip_on": False}
        axes.plot(dates, values[team], zorder=9 - order, **style)
        ends.append((values[team][last], team, style["color"]))
    named = np.array([values[team] for team in teams])
    _signed_scale(axes, np.nanmin(named), np.nanmax(named), 6)
    _calendar(axes, days, 4 if margin > 100 else 6)
    name_scale(axes, scale)
    label_ends(axes, ends)
    return chart


def _styles(teams: Sequence[str], beside: Sequence[str]) -> dict[str, dict[str, Any]]:
    kept = {team: beside.index(team) for team in teams if team in beside}
    free = (index for index in count() if index not in kept.values())
    return {team: series_style(kept[team] if team in kept else next(free)) for team in teams}


class TeamLines(NamedTuple):
    """One team through a season, with hindsight."""

    team: str
    days: Ints
    rating: Floats
    rating_se: Floats
    rank: Floats
    band_best: Floats
    band_worst: Floats
    at_the_time: Mapping[int, float]
    """The rating that each week's own ranking gave, by day."""

    @property
    def limits(self) -> tuple[float, float]:
        """The lowest and highest values that a chart of the rating shows."""
        margin_95 = _Z_95 * self.rating_se
        shown = [
            *(self.rating - margin_95),
            *(self.rating + margin_95),
            *self.at_the_time.values(),
            0,
        ]
        return float(np.nanmin(shown)), float(np.nanmax(shown))


@styled
def rating_chart(lines: TeamLines) -> Chart:
    chart, axes = new_chart(f"Rating of {lines.team} through the season", (350, 210))
    _draw_rating(axes, lines, dot=3.2)
    _signed_scale(axes, *lines.limits, 5)
    _calendar(axes, lines.days, 7)
    name_scale(axes, RATING_SCALE)
    return chart


@styled
def rank_chart(lines: TeamLines, last_rank: int) -> Chart:
    chart, axes = new_chart(f"Rank and band of {lines.team} through the season", (350, 210))
    _draw_rank(axes, lines, rank_ticks(last_rank))
    _calendar(axes, lines.days, 7)
    name_scale(axes, "Rank")
    return chart


@styled
def small_chart(lines: TeamLines, limits: tuple[float, float], last_rank: int) -> Chart:
    """Rating above rank, small enough to put every team side by side on the same scales."""
    description = f"Rating, rank and band of {lines.team} through the season"
    chart, upper = new_chart(description, _SMALL, left=26, right=4, top=2, bottom=84)
    _draw_rating(upper, lines, dot=1.7)
    _signed_scale(upper, *limits, 4)
    upper.set_xlim(*_dates(lines.days[[0, -1]]))
    upper.set_xticks([])
    upper.spines["bottom"].set_visible(False)
    box = upper.get_position()
    lower = chart.add_axes((box.x0, 20 / _SMALL[1], box.width, 52 / _SMALL[1]))
    _draw_rank(lower, lines, [1, last_rank])
    _calendar(lower, lines.days, 3)
    return chart


def _draw_rating(axes: Axes, lines: TeamLines, dot: float) -> None:
    dates, margin_95 = _dates(lines.days), _Z_95 * lines.rating_se
    axes.fill_between(dates, lines.rating - margin_95, lines.rating + margin_95, **_SHADING)
    axes.plot(dates, lines.rating, color=BLUE)
    weeks, ratings = _dates(np.array([*lines.at_the_time], int)), [*lines.at_the_time.values()]
    axes.plot(weeks, ratings, "o", color=INK, markersize=dot, markeredgewidth=0)


def _draw_rank(axes: Axes, lines: TeamLines, ticks: list[int]) -> None:
    dates, best, worst = _dates(lines.days), lines.band_best - 0.5, lines.band_worst + 0.5
    axes.fill_between(dates, best, worst, step="mid", **_SHADING)
    axes.plot(dates, lines.rank, color=INK, linestyle="solid", drawstyle="steps-mid", linewidth=1.5)
    axes.set_ylim(ticks[-1] * 1.02 + 0.5, 0.5 - ticks[-1] * 0.02)
    axes.set_yticks(ticks, [ordinal(tick) for tick in ticks])


def _signed_scale(axes: Axes, low: float, high: float, most: int) -> None:
    padding = max(0.08 * (high - low), 0.02)
    low, high = low - padding, high + padding
    rounded = MaxNLocator(most, steps=[1, 2, 5, 10]).tick_values(low, high)
    ticks = [tick for tick in rounded if low <= tick <= high]
    decimals = max(0, int(-np.floor(np.log10(rounded[1] - rounded[0]) + 1e-9)))
    axes.set_ylim(low, high)
    axes.set_yticks(ticks, [signed(tick, decimals) if abs(tick) > 1e-9 else "0" for tick in ticks])
    if low < 0 < high:
        axes.axhline(0, color=MUTED, linewidth=0.8, linestyle="solid", zorder=1.5)


def _calendar(axes: Axes, days: Ints, most: int) -> None:
    """At most that many months along the bottom, or days if the period is short."""
    first, last = _dates(days[[0, -1]])
    if days[-1] - days[0] < _DAYS_TOO_FEW_FOR_MONTHS:
        ticks, name, most = _dates(days), short_date, max(most * 2 // 3, 2)
    else:
        months = np.arange(first - 1, last + 1).astype("datetime64[M]")
        ticks, name = np.unique(months)[1:].astype("datetime64[D]"), month
    ticks = ticks[:: -(-len(ticks) // most)]
    axes.set_xlim(first, last)
    axes.set_xticks(ticks, [name(tick) for tick in ticks.tolist()])


def _dates(days: Ints) -> Dates:
    return days.astype("datetime64[D]")
