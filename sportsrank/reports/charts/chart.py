"""A chart as plain values, which ``svg`` writes into a page and ``figures`` gives to matplotlib.

Marks are placed in the units of their axes. Other lengths are points, from the top left corner.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.reports.charts.lettering import text_width, wrapped
from sportsrank.reports.charts.style import FONT_SIZE, MUTED, Pen
from sportsrank.reports.words import printable

# The usual width fits a phone.
WIDTH = 350
SAMPLE_LENGTH = 20
_ROW = FONT_SIZE + 4
_GAP = 7
_TOO_CLOSE = 5


class Axis(NamedTuple):
    start: float
    """The value at the left, or at the bottom."""
    end: float
    ticks: Mapping[float, str]
    name: str = ""

    def share(self, values: Floats | Sequence[float]) -> Floats:
        """How far along it the values lie, from 0 to 1."""
        lengths: Floats = np.asarray(values, float) - self.start
        return lengths / (self.end - self.start)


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
    sample: Pen | None = None
    """A piece of the line that it names, which is drawn before it."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def across(self, shares: Floats) -> Floats:
        return self.left + (self.right - self.left) * shares

    def down(self, shares: Floats) -> Floats:
        return self.bottom - (self.bottom - self.top) * shares


class Chart(NamedTuple):
    description: str
    """What it shows, for a reader who cannot see it."""
    size: tuple[float, float]
    plot: Box
    x: Axis
    y: Axis
    marks: Sequence[Line | Dots]
    """The earlier lie above the later."""
    labels: Sequence[Label] = ()

    @classmethod
    def laid_out(
        cls,
        description: str,
        x: Axis,
        y: Axis,
        marks: Sequence[Line | Dots],
        named: Mapping[str, Line] | None = None,
        key: Mapping[str, str] | None = None,
        size: tuple[float, float] = (WIDTH, 240),
    ) -> Self:
        """With margins for the axes. ``named`` lines end in a dot and their name.

        The ``key`` has a colour for each of its phrases, and makes the chart taller.
        """
        (width, height), named = size, named or {}
        # The vertical scale is named above it, where nobody has to read sideways.
        heading = wrapped(y.name, width, width) if y.name else []
        labels = [Label(1, _GAP + _ROW * row, line) for row, line in enumerate(heading)]
        left = max(text_width(text, FONT_SIZE) for text in y.ticks.values()) + _GAP
        bottom = height - _GAP - _ROW * (2 if x.name else 1)
        plot = Box(left, (_ROW + 2) * len(heading) + _GAP, width, bottom)
        ends = [_end_of(line) for line in named.values()]
        heights = plot.down(y.share([end.y[0] for end in ends]))
        names = end_labels(plot, heights, {name: line.pen for name, line in named.items()})
        overhangs = (name.x - width + text_width(name.text, FONT_SIZE) + 2 for name in names)
        margin = max(overhangs, default=_ROW + 1)
        plot = plot._replace(right=width - margin)
        labels += [name._replace(x=name.x - margin) for name in names]
        if x.name:
            labels.append(Label((left + plot.right) / 2, height - _GAP, x.name, align="center"))
        for order, (phrase, colour) in enumerate((key or {}).items()):
            labels.append(Label(left + order * width / 3, height + _GAP, phrase, colour))
        size = width, height + (_ROW if key else 0)
        marks = [*ends, *named.values(), *marks]
        return cls(printable(description), size, plot, x, y, marks, labels)


def end_labels(plot: Box, heights: Floats, pens: Mapping[str, Pen]) -> list[Label]:
    """Names in the right margin, in order, each as near to its height as the others allow."""
    order = np.argsort(heights, kind="stable")
    names = [list(pens)[index] for index in order]
    sizes = np.array([FONT_SIZE * len(wrapped(name)) + 2 for name in names])
    stacked = np.cumsum(sizes) - sizes
    drops = heights[order] - sizes / 2 - stacked
    halfway = (np.maximum.accumulate(drops) + np.minimum.accumulate(drops[::-1])[::-1]) / 2
    tops = stacked + np.clip(halfway, plot.top - _GAP, plot.bottom + _GAP - sizes.sum())
    # Without colour, only their dashes tell apart the lines that end together.
    has_samples = bool((np.diff(heights[order]) < _TOO_CLOSE).any())
    x, labels = plot.right + _GAP + SAMPLE_LENGTH * has_samples, []
    for name, top in zip(names, tops, strict=True):
        for row, line in enumerate(wrapped(name)):
            y, pen = top + 1 + FONT_SIZE * (row + 0.5), pens[name]
            # A finer pen has shorter dashes, so that a short piece shows their pattern.
            sample = pen._replace(width=1.4) if has_samples and not row else None
            labels.append(Label(x, y, line, pen.colour, bold=True, sample=sample))
    return labels


def _end_of(line: Line) -> Dots:
    last = np.flatnonzero(~np.isnan(line.y))[-1:]
    return Dots(line.x[last], line.y[last], line.pen.colour)
