"""A chart as a matplotlib figure, and the style of whatever else matplotlib draws."""

import io
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from sportsrank.reports.charts.chart import SAMPLE_LENGTH, Chart, Label, Line
from sportsrank.reports.charts.fonts import families, lettering
from sportsrank.reports.charts.style import FONT_SIZE, INK, MUTED, PAPER, RULE, Pen

_POINTS_PER_INCH = 72
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": MUTED,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titley": 1.0,
    "figure.facecolor": PAPER,
    "font.size": FONT_SIZE,
    "grid.color": RULE,
    "legend.frameon": False,
    "lines.solid_capstyle": "butt",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": MUTED,
    "xtick.major.pad": 1.5,
    "ytick.alignment": "center",
    "ytick.color": MUTED,
    "ytick.major.size": 0,
}


class _NotebookFigure(Figure):
    """A notebook displays it, whether or not pyplot has been imported."""

    def _repr_png_(self) -> bytes:
        return png(self, dpi=144)


@contextmanager
def _in_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE | {"font.family": families()}]):
        yield


styled = _in_style()
"""Decorates a function that draws or saves. The caller's own settings are neither used nor lost."""


def new_figure(width: float, height: float) -> Figure:
    """The lengths are in points."""
    return _NotebookFigure(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))


@styled
def as_figure(chart: Chart) -> Figure:
    (width, height), (left, top, right, bottom) = chart.size, chart.plot
    figure = new_figure(width, height)
    axes = figure.add_axes(
        (left / width, 1 - bottom / height, (right - left) / width, (bottom - top) / height)
    )
    for order, mark in enumerate(chart.marks):
        above: dict[str, Any] = {"zorder": 2 + len(chart.marks) - order, "clip_on": False}
        if isinstance(mark, Line):
            axes.plot(mark.x, mark.y, **line_style(mark.pen), **above)
        else:
            areas = np.square(2 * mark.radius)
            axes.scatter(mark.x, mark.y, areas, color=mark.colour, linewidth=0, **above)
    for axis, scale in ((axes.xaxis, chart.x), (axes.yaxis, chart.y)):
        axis.set_ticks(list(scale.ticks), scale.ticks.values())
    axes.set(xlim=(chart.x.start, chart.x.end), ylim=(chart.y.start, chart.y.end))
    write(figure, chart.labels)
    return figure


def line_style(pen: Pen) -> dict[str, Any]:
    """The pen as options for ``plot``."""
    dashes = (0, pen.dashes) if pen.dashes else "solid"
    return {"color": pen.colour, "linestyle": dashes, "linewidth": pen.width}


def write(figure: Figure, labels: Iterable[Label]) -> None:
    width, height = figure.get_size_inches() * _POINTS_PER_INCH
    for x, y, text, colour, bold, align, sample in labels:
        place = x / width, 1 - (y + 0.35 * FONT_SIZE) / height
        written = figure.text(*place, "", color=colour, ha=align)
        written.set(weight="bold" if bold else "normal", **lettering(text))
        if sample:
            piece = [(x - SAMPLE_LENGTH) / width, (x - 3) / width], [1 - y / height] * 2
            figure.add_artist(Line2D(*piece, **line_style(sample)))


@styled
def png(figure: Figure, dpi: float) -> bytes:
    stream = io.BytesIO()
    with warnings.catch_warnings():
        # If no font here has a letter, the picture shows a box.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format="png", dpi=dpi, metadata={"Software": None})
    return stream.getvalue()
