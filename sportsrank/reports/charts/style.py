"""The one look of every chart: quiet axes, direct labels, and lines that differ without colour."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from sportsrank.arrays import Floats
from sportsrank.reports.charts.lettering import families, lettering, text_width, wrapped

# The stylesheet has a variable of each name, and a page's charts use that in place of the colour.
PALETTE = {
    "paper": "#fffdf9",
    "ink": "#1c1b1a",
    "muted": "#67635d",
    "rule": "#e3dfd6",
    "band": "#cfdff0",
    "blue": "#17599c",
    "red": "#b93a1c",
    "green": "#1c7049",
    "purple": "#7d4a9e",
    "gold": "#8a6200",
    "teal": "#0d6f7d",
}
PAPER, INK, MUTED, RULE, BAND, BLUE, RED, GREEN, PURPLE, GOLD, TEAL = PALETTE.values()

FONT_SIZE = 11
_LABEL_GAP = 7
_POINTS_PER_INCH = 72
_SERIES = cycler(
    color=[BLUE, RED, GREEN, PURPLE, GOLD, TEAL, MUTED],
    linestyle=[
        "solid",
        (0, (4, 1.5)),
        (0, (1, 1.3)),
        (0, (5, 1.3, 1, 1.3)),
        (0, (8, 2)),
        (0, (2.2, 2.2)),
        (0, (4, 1.2, 1, 1.2, 1, 1.2)),
    ],
)
_STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.facecolor": "none",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": MUTED,
    "axes.prop_cycle": _SERIES,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titleweight": "bold",
    "axes.titley": 1.0,
    "figure.facecolor": PAPER,
    "font.size": FONT_SIZE,
    "grid.color": RULE,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "svg.fonttype": "none",
    "svg.hashsalt": "sportsrank",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": MUTED,
    "xtick.major.pad": 0.5,
    "ytick.alignment": "center",
    "ytick.color": MUTED,
    "ytick.major.size": 0,
}


class Chart(Figure):
    """A matplotlib figure that can say in words what it shows, and displays in a notebook."""

    description = ""

    def _repr_png_(self) -> bytes:
        return png(self, dpi=144)


@contextmanager
def _in_style() -> Iterator[None]:
    with matplotlib.style.context(["default", _STYLE | {"font.family": families()}]):
        yield


styled = _in_style()
"""Decorates a function that draws or saves. The caller's own settings are neither used nor lost."""


def new_chart(
    description: str,
    size: tuple[float, float] = (350, 240),
    *,
    left: float = 34,
    right: float = 10,
    top: float = 22,
    bottom: float = 22,
) -> tuple[Chart, Axes]:
    """One plot within margins. Lengths are in points, and the usual width fits a phone."""
    width, height = size
    chart = Chart(figsize=(width / _POINTS_PER_INCH, height / _POINTS_PER_INCH))
    chart.description = description
    plot = (left / width, bottom / height, 1 - (left + right) / width, 1 - (top + bottom) / height)
    axes = chart.add_axes(plot)
    # Labels have fixed places, since finding room for them means measuring every tick again.
    axes.xaxis.set_label_coords(plot[0] + plot[2] / 2, 16 / height, chart.transFigure)
    axes.yaxis.set_label_coords(14 / width, plot[1] + plot[3] / 2, chart.transFigure)
    return chart, axes


def series_style(index: int) -> dict[str, Any]:
    """The colour and dashes of the ``index``-th line, as options for ``plot``."""
    return list(_SERIES)[index % len(_SERIES)]


def name_scale(axes: Axes, text: str) -> None:
    """Say what the vertical scale is above it, where nobody has to read sideways."""
    axes.annotate(
        text,
        (0, 1),
        xycoords=("figure fraction", "axes fraction"),
        xytext=(1, 10),
        textcoords="offset points",
        color=MUTED,
    )


def label_margin(names: Sequence[str]) -> float:
    """The right margin that :func:`label_ends` needs for these names."""
    lines = (line for name in names for line in wrapped(name, FONT_SIZE))
    return _LABEL_GAP + 2 + max(text_width(line, FONT_SIZE) for line in lines)


def label_ends(axes: Axes, ends: Sequence[tuple[float, str, str]]) -> None:
    """Name lines in the right margin, from (last value, name, colour). Set the limits first."""
    points_high = axes.bbox.height * _POINTS_PER_INCH / axes.figure.dpi
    on_axes = axes.transData + axes.transAxes.inverted()
    wanted = on_axes.transform([(axes.get_xlim()[1], value) for value, _, _ in ends])[:, 1]
    labels = [wrapped(name, FONT_SIZE) for _, name, _ in ends]
    sizes = np.array([FONT_SIZE * len(lines) + 2 for lines in labels]) / points_high
    for middle, lines, (_, _, colour) in zip(_spread(wanted, sizes), labels, ends, strict=True):
        for order, line in enumerate(lines):
            axes.annotate(
                xy=(1, middle),
                xycoords="axes fraction",
                xytext=(_LABEL_GAP, FONT_SIZE * ((len(lines) - 1) / 2 - order - 0.33)),
                textcoords="offset points",
                annotation_clip=False,
                color=colour,
                weight="bold",
                **lettering(line),
            )


@styled
def saved(figure: Figure, **options: Any) -> bytes:
    """The file that ``savefig`` writes with those options."""
    stream = io.BytesIO()
    with warnings.catch_warnings():
        # If no font here has a letter, a PNG shows a box and an SVG leaves it to the browser.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, **options)
    return stream.getvalue()


def png(figure: Figure, dpi: float) -> bytes:
    return saved(figure, format="png", dpi=dpi, metadata={"Software": None})


def _spread(wanted: Floats, sizes: Floats) -> Floats:
    """Move labels apart so that none overlap, keeping their order and staying within 0 to 1."""
    order = np.argsort(wanted, kind="stable")
    stacked = np.cumsum(sizes[order]) - sizes[order] / 2
    lifts = wanted[order] - stacked
    pushed_up, pushed_down = np.maximum.accumulate(lifts), np.minimum.accumulate(lifts[::-1])[::-1]
    placed = np.empty(len(wanted))
    placed[order] = stacked + np.clip((pushed_up + pushed_down) / 2, -0.03, 1.03 - sizes.sum())
    return placed
