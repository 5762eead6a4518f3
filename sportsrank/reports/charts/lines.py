"""Charts through time: a few named lines against the field, and one team with its doubt."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from sportsrank.arrays import Dates, Floats, Ints
from sportsrank.names import list_names
from sportsrank.reports.charts.lettering import shortened, text_width
from sportsrank.reports.charts.style import (
    BAND,
    BLUE,
    FONT_SIZE,
    INK,
    MUTED,
    WASH,
    Chart,
    label_ends,
    name_scale,
    new_chart,
    series_style,
    styled,
)
from sportsrank.reports.marks import rank_ticks
from sportsrank.reports.words import month, ordinal, short_date, signed

_WIDEST_NAME = 140
_DAYS_TOO_FEW_FOR_MONTHS = 75
_SMALL = (160, 150)


@styled
def lines_chart(scale: str, days: Ints, field: Mapping[str, Floats], teams: Sequence[str]) -> Chart:
    """Lines for ``teams``, over a shaded area from the best to the worst of the field."""
    names = [shortened(team, FONT_SIZE, _WIDEST_NAME) for team in teams]
    margin = 9 + max(text_width(name, FONT_SIZE) for name in names)
    chart, axes = new_chart(f"{scale} over time of {list_names(teams)}", right=margin)
    dates = _dates(days)
    everyone = np.array(list(field.values()))
    low, high = np.fmin.reduce(everyone), np.fmax.reduce(everyone)
    axes.fill_between(dates, low, high, color=WASH, linewidth=0, zorder=0)
    ends = []
    for order, (team, name) in enumerate(zip(teams, names, strict=True)):
        style, last = series_style(order), int(np.flatnonzero(~np.isnan(field[team]))[-1])
        dot = {"marker": "o", "markersize": 3.5, "markevery": [last], "clip_on": False}
        axes.plot(dates, field[team], zorder=9 - order, **style, **dot)
        ends.append((field[team][last], name, style["color"]))
    _signed_scale(axes, float(np.nanmin(low)), float(np.nanmax(high)), 5)
    _calendar(axes, days, 4 if margin > 100 else 6)
    name_scale(axes, scale)
    label_ends(axes, ends)
    return chart


class TeamLines(NamedTuple):
    """One team through a season, with hindsight."""

    team: str
    days: Ints
    rating: Floats
    rating_se: Floats
    rank: Floats
    band_best: Floats
    band_worst: Floats


@styled
def rating_chart(lines: TeamLines, limits: tuple[float, float]) -> Chart:
    chart, axes = new_chart(f"Rating of {lines.team} through the season", (350, 210))
    _draw_rating(axes, lines, limits, 5)
    _calendar(axes, lines.days, 7)
    name_scale(axes, "Rating")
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
    chart, upper = new_chart(description, _SMALL, left=26, right=4, top=4, bottom=88)
    _draw_rating(upper, lines, limits, 3)
    upper.set_xlim(*_dates(lines.days[[0, -1]]))
    upper.set_xticks([])
    upper.spines["bottom"].set_visible(False)
    box = upper.get_position()
    lower = chart.add_axes((box.x0, 22 / _SMALL[1], box.width, 52 / _SMALL[1]))
    _draw_rank(lower, lines, [1, last_rank])
    _calendar(lower, lines.days, 3)
    return chart


def _draw_rating(axes: Axes, lines: TeamLines, limits: tuple[float, float], ticks: int) -> None:
    dates, reach = _dates(lines.days), 1.96 * lines.rating_se
    axes.fill_between(dates, lines.rating - reach, lines.rating + reach, color=BAND, linewidth=0)
    axes.plot(dates, lines.rating, color=BLUE)
    _signed_scale(axes, *limits, ticks)


def _draw_rank(axes: Axes, lines: TeamLines, ticks: list[int]) -> None:
    dates, best, worst = _dates(lines.days), lines.band_best - 0.5, lines.band_worst + 0.5
    axes.fill_between(dates, best, worst, color=BAND, linewidth=0, step="mid")
    axes.plot(dates, lines.rank, color=INK, linestyle="solid", drawstyle="steps-mid", linewidth=1.5)
    axes.set_ylim(ticks[-1] * 1.02 + 0.5, 0.5 - ticks[-1] * 0.02)
    axes.set_yticks(ticks, [ordinal(tick) for tick in ticks])


def _signed_scale(axes: Axes, low: float, high: float, most: int) -> None:
    padding = 0.05 * (high - low) or 0.1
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
