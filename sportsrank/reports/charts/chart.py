"""A chart as plain values, which ``svg`` writes into a page and ``figures`` gives to matplotlib.

Marks are placed in the units of their axes. Other lengths are points, from the top left corner.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.reports.charts.lettering import text_width, wrapped
from sportsrank.reports.charts.style import BAND, FONT_SIZE, MUTED, Pen
from sportsrank.reports.words import printable

# The usual width fits a phone.
WIDTH = 350
_ROW = FONT_SIZE + 4
_GAP = 7


class Axis(NamedTuple):
    start: float
    """The value at the left, or at the bottom."""
    end: float
    ticks: Mapping[float, str]
    name: str = ""

    def share(self, values: Floats | Sequence[float]) -> Floats:
        """How far along it the values lie, from 0 to 1."""
        return (np.asarray(values, float) - self.start) / (self.end - self.start)


class Shade(NamedTuple):
    x: Floats
    low: Floats
    high: Floats
    colour: str = BAND
    opacity: float = 1


class Line(NamedTuple):
    """It has a gap wherever ``y`` is NaN."""

    x: Floats
    y: Floats
    pen: Pen


class Dots(NamedTuple):
    x: Floats
    y: Floats
    colour: str
    radius: Floats | float = 2.2


class Label(NamedTuple):
    x: float
    y: float
    """The middle of its height."""
    text: str
    colour: str = MUTED
    bold: bool = False
    align: Literal["left", "center", "right"] = "left"


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def across(self, shares: Floats) -> Floats:
        return self.left + (self.right - self.left) * shares

    def down(self, shares: Floats) -> Floats:
        return self.bottom - (self.bottom - self.top) * shares


Mark = Shade | Line | Dots


class Chart(NamedTuple):
    description: str
    """What it shows, for a reader who cannot see it."""
    size: tuple[float, float]
    plot: Box
    x: Axis
    y: Axis
    marks: Sequence[Mark]
    """Shades lie under the grid. The others lie above it, the earlier above the later."""
    labels: Sequence[Label] = ()

    @classmethod
    def laid_out(
        cls,
        description: str,
        x: Axis,
        y: Axis,
        marks: Sequence[Mark],
        named: Mapping[str, Line] | None = None,
        key: Mapping[str, str] | None = None,
        size: tuple[float, float] = (WIDTH, 240),
    ) -> Self:
        """With margins for the axes. ``named`` lines end in a dot and their name.

        The ``key`` has a colour for each of its phrases, and makes the chart taller.
        """
        (width, height), named = size, named or {}
        names = [line for name in named for line in wrapped(name)]
        left = max(text_width(text, FONT_SIZE) for text in y.ticks.values()) + _GAP
        right = max((text_width(name, FONT_SIZE) + _GAP for name in names), default=2 * _GAP)
        # The vertical scale is named above it, where nobody has to read sideways.
        heading = wrapped(y.name, width, width) if y.name else []
        labels = [Label(0, _GAP + _ROW * row, line) for row, line in enumerate(heading)]
        top = _ROW * len(heading) + _GAP
        plot = Box(left, top, width - right, height - _GAP - _ROW * (2 if x.name else 1))
        if x.name:
            labels.append(Label((left + plot.right) / 2, height - _GAP, x.name, align="center"))
        ends = [_end_of(line) for line in named.values()]
        heights = plot.down(y.share([end.y[0] for end in ends]))
        labels += end_labels(plot, heights, list(named), [end.colour for end in ends])
        if key:
            labels += _key_labels(key, height + _GAP)
            height += _ROW
        all_marks = [*ends, *named.values(), *marks]
        return cls(printable(description), (width, height), plot, x, y, all_marks, labels)


def end_labels(
    plot: Box, heights: Floats, names: Sequence[str], colours: Sequence[str]
) -> list[Label]:
    """Names in the right margin, in order, each as near to its height as the others allow."""
    labels = [wrapped(name) for name in names]
    order = np.argsort(heights, kind="stable")
    sizes = np.array([FONT_SIZE * len(labels[index]) + 2 for index in order])
    stacked = np.cumsum(sizes) - sizes / 2
    drops = heights[order] - stacked
    halfway = (np.maximum.accumulate(drops) + np.minimum.accumulate(drops[::-1])[::-1]) / 2
    middles = stacked + np.clip(halfway, plot.top - _GAP, plot.bottom + _GAP - sizes.sum())
    return [
        Label(
            plot.right + _GAP,
            middle + FONT_SIZE * (row - (len(labels[index]) - 1) / 2),
            line,
            colours[index],
            bold=True,
        )
        for index, middle in zip(order, middles, strict=True)
        for row, line in enumerate(labels[index])
    ]


def _end_of(line: Line) -> Dots:
    last = np.flatnonzero(~np.isnan(line.y))[-1:]
    return Dots(line.x[last], line.y[last], line.pen.colour)


def _key_labels(key: Mapping[str, str], y: float) -> list[Label]:
    labels, x = [], 0.0
    for phrase, colour in key.items():
        labels.append(Label(x, y, phrase, colour))
        x += text_width(phrase, FONT_SIZE) + _GAP
    return labels
