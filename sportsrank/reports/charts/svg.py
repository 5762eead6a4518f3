"""A chart as SVG to put inside a page, where the stylesheet sets its colours and type."""

from collections.abc import Iterator
from itertools import groupby
from unicodedata import bidirectional

import numpy as np
from markupsafe import Markup, escape

from sportsrank.arrays import Floats
from sportsrank.reports.charts.chart import SAMPLE_LENGTH, Chart, Dots, Label, Line
from sportsrank.reports.charts.style import GRIDLINE, HAIRLINE, PALETTE, Pen

_VARIABLES = {colour: f"var(--{name})" for name, colour in PALETTE.items()}
_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
_MIRRORED = {"left": "end", "center": "middle", "right": "start"}


def inline_svg(chart: Chart) -> Markup:
    marks = (
        _line(chart, mark) if isinstance(mark, Line) else _dots(chart, mark)
        for mark in reversed(chart.marks)
    )
    width, height = chart.size
    return Markup(
        f'<svg class="chart" viewBox="0 0 {width:g} {height:g}" role="img" '
        f'aria-label="{escape(chart.description)}">'
        f"{''.join([*_axes(chart), *marks, *map(_text, chart.labels)])}</svg>"
    )


def _axes(chart: Chart) -> Iterator[str]:
    left, _, right, bottom = chart.plot
    across, down = _placed(chart, np.array([*chart.x.ticks]), np.array([*chart.y.ticks]))
    yield _stroke("".join(f"M{left:.1f} {y:.1f}H{right:.1f}" for y in down), GRIDLINE)
    notches = "".join(f"M{x:.1f} {bottom:.1f}v3.5" for x in across)
    yield _stroke(f"M{left:.1f} {bottom:.1f}H{right:.1f}{notches}", HAIRLINE)
    for x, text in zip(across, chart.x.ticks.values(), strict=True):
        yield _text(Label(x, bottom + 11, text, align="center"))
    for y, text in zip(down, chart.y.ticks.values(), strict=True):
        yield _text(Label(left - 4, y, text, align="right"))


def _line(chart: Chart, line: Line) -> str:
    points = map("{:.1f},{:.1f}".format, *_placed(chart, line.x, line.y))
    runs = groupby(points, key=lambda point: point.endswith("nan"))
    return _stroke("".join(f"M{' '.join(run)}" for is_gap, run in runs if not is_gap), line.pen)


def _dots(chart: Chart, dots: Dots) -> str:
    radii = np.broadcast_to(dots.radius, len(dots.x)).tolist()
    circles = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius:.1f}"/>'
        for x, y, radius in zip(*_placed(chart, dots.x, dots.y), radii, strict=True)
    )
    return f'<g fill="{_VARIABLES[dots.colour]}">{circles}</g>'


def _text(label: Label) -> str:
    # A name in Arabic or Hebrew starts at its right end, and is cut at its left.
    directions = (kind for kind in map(bidirectional, label.text) if kind in ("L", "R", "AL"))
    is_mirrored = next(directions, "L") != "L"
    anchor = (_MIRRORED if is_mirrored else _ANCHORS)[label.align]
    options = ' direction="rtl"' * is_mirrored + ' font-weight="bold"' * label.bold
    piece = f"M{label.x - SAMPLE_LENGTH:.1f} {label.y:.1f}h{SAMPLE_LENGTH - 3}"
    return (_stroke(piece, label.sample) if label.sample else "") + (
        f'<text x="{label.x:.1f}" y="{label.y:.1f}" dy=".35em" text-anchor="{anchor}" '
        f'fill="{_VARIABLES[label.colour]}"{options}>{escape(label.text)}</text>'
    )


def _stroke(path: str, pen: Pen) -> str:
    dashes = " ".join(f"{length * pen.width:g}" for length in pen.dashes) or "none"
    return (
        f'<path d="{path}" fill="none" stroke="{_VARIABLES[pen.colour]}" '
        f'stroke-width="{pen.width:g}" stroke-dasharray="{dashes}"/>'
    )


def _placed(chart: Chart, x: Floats, y: Floats) -> tuple[list[float], list[float]]:
    return chart.plot.across(chart.x.share(x)).tolist(), chart.plot.down(chart.y.share(y)).tolist()
