"""The one look of every chart: quiet axes, direct labels, and lines that differ without colour."""

import io
from collections.abc import Callable, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from sportsrank.reports.charts.lettering import lettering, main_family

Options = ParamSpec("Options")
Result = TypeVar("Result")

# The stylesheet has a variable of each name, and a page's charts use that in place of the colour.
PALETTE = {
    "paper": "#fffdf9",
    "ink": "#1c1b1a",
    "muted": "#67635d",
    "rule": "#e3dfd6",
    "wash": "#f1eee6",
    "band": "#cfdff0",
    "blue": "#17599c",
    "red": "#b93a1c",
    "green": "#1c7049",
    "purple": "#7d4a9e",
    "gold": "#8a6200",
    "teal": "#0d6f7d",
}
PAPER, INK, MUTED, RULE, WASH, BAND, BLUE, RED, GREEN, PURPLE, GOLD, TEAL = PALETTE.values()

FONT_SIZE = 11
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
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "figure.facecolor": PAPER,
    "font.size": FONT_SIZE,
    "grid.color": RULE,
    "legend.frameon": False,
    "lines.linewidth": 2,
    "svg.fonttype": "none",
    "svg.hashsalt": "sportsrank",
    "text.color": INK,
    "text.parse_math": False,
    "text.usetex": False,
    "xtick.color": MUTED,
    "ytick.alignment": "center",
    "ytick.color": MUTED,
    "ytick.major.size": 0,
}


class Chart(Figure):
    """A matplotlib figure that can say in words what it shows, and displays in a notebook."""

    description = ""

    def _repr_png_(self) -> bytes:
        return png(self, dpi=144)


def styled(draw: Callable[Options, Result]) -> Callable[Options, Result]:
    """Draw or save in this style, leaving the caller's matplotlib settings as they were."""

    @wraps(draw)
    def in_style(*args: Options.args, **options: Options.kwargs) -> Result:
        with matplotlib.rc_context(_STYLE | {"font.family": main_family()}):
            return draw(*args, **options)

    return in_style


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
    return chart, chart.add_axes(plot)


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


def label_ends(axes: Axes, ends: Sequence[tuple[float, str, str]]) -> None:
    """Name lines in the right margin, from (last value, name, colour). Set the limits first."""
    points_high = axes.bbox.height * _POINTS_PER_INCH / axes.figure.dpi
    on_axes = axes.transData + axes.transAxes.inverted()
    wanted = on_axes.transform([(axes.get_xlim()[1], value) for value, _, _ in ends])[:, 1]
    heights = _spread(wanted, (FONT_SIZE + 2) / points_high)
    for height, (_, name, colour) in zip(heights, ends, strict=True):
        axes.annotate(
            xy=(1, height),
            xycoords="axes fraction",
            xytext=(7, -0.35 * FONT_SIZE),
            textcoords="offset points",
            annotation_clip=False,
            color=colour,
            weight="bold",
            **lettering(name),
        )


@styled
def png(figure: Figure, dpi: float) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="png", dpi=dpi, metadata={"Software": None})
    return stream.getvalue()


def _spread(wanted: Any, gap: float) -> Any:
    """Heights near those wanted, in the same order, at least ``gap`` apart and within 0 to 1."""
    order = np.argsort(wanted, kind="stable")
    steps = gap * np.arange(len(wanted))
    packed = wanted[order] - steps
    pushed_up, pushed_down = (
        np.maximum.accumulate(packed),
        np.minimum.accumulate(packed[::-1])[::-1],
    )
    placed = np.empty(len(wanted))
    placed[order] = np.clip((pushed_up + pushed_down) / 2, 0, max(1 - steps[-1], 0)) + steps
    return placed
