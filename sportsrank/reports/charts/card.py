"""The top of the power ranking as one picture, in the shape that link previews take."""

from collections.abc import Collection
from datetime import date
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from sportsrank.names import list_names
from sportsrank.reports.charts.figures import new_figure, styled
from sportsrank.reports.charts.fonts import can_draw, drawn_advance, lettering
from sportsrank.reports.charts.lettering import shortened, text_width
from sportsrank.reports.charts.style import BLUE, GREEN, INK, MUTED, PAPER, RED, RULE
from sportsrank.reports.sections.power_ranking import PowerRanking, RankingRow
from sportsrank.reports.words import day_and_month, ordinal, signed

# In points, with y downwards. At this resolution the picture is 1200 by 630 pixels.
CARD_DPI = 144
_WIDTH, _HEIGHT = 600, 315
_LEFT, _RIGHT = 24, 576
_RANK, _MOVE, _NAME, _RECORD, _RATING, _BAR, _BAR_END = 38, 50, 78, 302, 350, 372, 536
_FIRST_ROW, _LAST_ROW, _TALLEST_ROW = 88, 291, 30
_REMARK = 100
_ROWS = 10
_SIZE = 11


@styled
def ranking_card(
    title: str,
    headline: str,
    power: PowerRanking,
    since: date | None = None,
    newcomers: Collection[str] = (),
) -> Figure:
    """``since`` is the day that moves are measured from. ``newcomers`` have no results."""
    chart = new_figure(_WIDTH, _HEIGHT)
    axes = chart.add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, _WIDTH), ylim=(_HEIGHT, 0), xticks=[], yticks=[])
    axes.set_axis_off()
    _draw_fitted(axes, _LEFT, 26, title, 10.5, _RIGHT - _LEFT - 60, color=RED)
    _draw_fitted(axes, _LEFT, 53, headline, 23, _RIGHT - _LEFT)

    rows = power.shown[:_ROWS]
    last_rank = max(len(rows), *(row.likely_worst for row in rows))
    small: dict[str, Any] = {"size": 8.5, "color": MUTED}
    axes.text(_LEFT, 81, "By strength", size=_SIZE, weight="bold", color=RED)
    remark = f"moves since {day_and_month(since)}" if since and power.has_moves else ""
    if unrated := {row.team for row in rows}.intersection(newcomers):
        remark = "* a guess, with no results yet"
    if power.caution:
        remark = "partly a guess, as not all have met" + "; * no results" * bool(unrated)
    axes.text(_REMARK, 81, remark, **small)
    has_records = any(row.won + row.drawn + row.lost for row in rows)
    axes.text(_RECORD, 81, power.record_heading * has_records, ha="right", **small)
    axes.text(_RATING, 81, "Rating", ha="right", **small)
    axes.text(_BAR, 81, "1st", **small)
    axes.text(_BAR_END, 81, ordinal(last_rank), ha="right", **small)
    axes.text((_BAR + _BAR_END) / 2, 81, "Likely rank", ha="center", **small)
    axes.text(_LEFT, 305, f"Likely rank. {power.range_meaning}", **small)
    axes.text(_RIGHT, 26, "sportsrank", ha="right", weight="bold", **small)

    height = min((_LAST_ROW - _FIRST_ROW) / len(rows), _TALLEST_ROW)
    rules = [_FIRST_ROW + height * place for place in range(len(rows) + 1)]
    axes.hlines(rules, _LEFT, _RIGHT, colors=[INK, *[RULE] * len(rows)], linewidth=0.8)
    middles = [rule + height / 2 for rule in rules[:-1]]
    for row, middle in zip(rows, middles, strict=True):
        marked = row._replace(team="* " * (row.team in unrated) + row.team)
        _draw_row(axes, marked, power, middle, power.record(row) * has_records)
    _draw_bars(axes, rows, middles, last_rank)
    return chart


def card_notes(power: PowerRanking) -> list[str]:
    boxed = list_names([row.team for row in power.shown[:_ROWS] if not can_draw(row.team)])
    note = f"The picture shows boxes for {boxed}. Install a font for them, such as a Noto font."
    return [note] if boxed else []


def _draw_row(axes: Axes, row: RankingRow, power: PowerRanking, middle: float, record: str) -> None:
    base = middle + 0.36 * _SIZE
    axes.text(_RANK, base, str(row.rank), ha="right", weight="bold")
    if row.move:
        colour, marker = (GREEN, "^") if row.move > 0 else (RED, "v")
        axes.plot(_MOVE, middle, marker=marker, markersize=4.5, color=colour)
        axes.text(_MOVE + 5, base - 0.7, str(abs(row.move)), size=9, color=colour)
    left = _NAME if power.has_moves else _MOVE
    _draw_fitted(axes, left, base, row.team, _SIZE, _RECORD - 56 - left)
    axes.text(_RECORD, base, record, ha="right", color=MUTED)
    axes.text(_RATING, base, signed(row.rating), ha="right")
    axes.text(_RIGHT, base, row.likely, ha="right", size=10)


def _draw_bars(axes: Axes, rows: list[RankingRow], middles: list[float], last_rank: int) -> None:
    def across(ranks: list[int], shift: float) -> list[float]:
        return [_BAR + (_BAR_END - _BAR) * (rank + shift) / last_rank for rank in ranks]

    def stroke(best: list[int], worst: list[int], colour: str, width: float) -> None:
        axes.hlines(middles, across(best, -1), across(worst, 0), colors=colour, linewidth=width)

    stroke([1] * len(rows), [last_rank] * len(rows), RULE, 0.8)
    stroke([row.likely_best for row in rows], [row.likely_worst for row in rows], BLUE, 4)
    dots = across([row.rank for row in rows], -0.5)
    axes.plot(
        dots, middles, "o", markersize=6, color=INK, markerfacecolor=PAPER, markeredgewidth=1.4
    )


def _draw_fitted(
    axes: Axes, x: float, y: float, text: str, size: float, width: float, color: str = INK
) -> None:
    """Draw bold text, shrunk to fit the width. It is cut only if it would be too small to read."""
    size = max(min(size, 0.99 * width / (text_width(text, 1, drawn_advance) or 1)), 0.6 * size)
    axes.text(x, y, "", size=size, weight="bold", color=color).set(
        **lettering(shortened(text, size, width, drawn_advance))
    )
