"""The small graphics inside table rows. A figure for each would be slow and heavy."""

from collections.abc import Iterable, Mapping

import numpy as np
from markupsafe import Markup

from sportsrank.arrays import Floats

_SPARK_WIDTH, _SPARK_HEIGHT = 84, 22
_LEAST_SPARK_RANGE = 0.5
_TICK_STEPS = (1, 2, 5, 10, 20, 25, 50, 100, 200, 500, 1000, 5000)
_MOST_TICKS = 6


def bar(point: float, ends: tuple[float, float]) -> Markup:
    """A dot on a range, on a scale from 0 to 1. Past 1 there is no dot, and an arrow for an end."""
    places = zip("abx", (*ends, point), strict=True)
    style = ";".join(f"--{name}:{100 * min(place, 1):.1f}" for name, place in places)
    classes, dot = "bar" + " open" * (ends[1] > 1), "<i></i>" * (point <= 1)
    return Markup(f'<span class="{classes}" style="{style}">{dot}</span>')


def swing(value: float, widest: float) -> Markup:
    """A bar to the right of a centre line, or to the left for a negative value."""
    width = 50 * abs(value) / (widest or 1)
    return Markup('<span class="swing {}" style="--w:{:.1f}"></span>').format(
        "up" if value > 0 else "down", width
    )


def rank_bar(rank: int, best: int, worst: int, last: int) -> Markup:
    """Each rank takes an equal slot, so that a range of one rank still has width."""
    return bar((rank - 0.5) / last, ((best - 1) / last, worst / last))


def rank_ticks(last: int) -> list[int]:
    """First, last, and round ranks that are not crowded against either."""
    step = next((step for step in _TICK_STEPS if last / step <= _MOST_TICKS), last)
    between = [
        tick for tick in range(step, last, step) if 1 + step / 2 <= tick <= last - step * 0.7
    ]
    return sorted({1, *between, last})


def rank_axis(last: int) -> Markup:
    return axis({str(tick): (tick - 0.5) / last for tick in rank_ticks(last)})


def axis(places: Mapping[str, float]) -> Markup:
    """The scale above some bars. A phone shows only its ends."""
    ticks = (
        Markup('<span class="{}" style="left:{:.1f}%">{}</span>').format(
            "minor" if 0 < order < len(places) - 1 else "end", 100 * place, text
        )
        for order, (text, place) in enumerate(places.items())
    )
    return Markup('<span class="axis" aria-hidden="true">{}</span>').format(Markup().join(ticks))


def sparklines(lines: Mapping[str, Floats], teams: Iterable[str]) -> dict[str, Markup]:
    """A line for each team, centred on its own range. They share a scale, so slopes compare."""
    drawn = {team: lines[team] for team in teams if team in lines}
    ranges = (float(np.nanmax(line) - np.nanmin(line)) for line in drawn.values())
    widest = max([_LEAST_SPARK_RANGE, *ranges])
    return {team: _sparkline(line, _SPARK_HEIGHT / widest) for team, line in drawn.items()}


def _sparkline(line: Floats, scale: float) -> Markup:
    seen = ~np.isnan(line)
    values = line[seen]
    across = np.linspace(0, _SPARK_WIDTH, len(line))[seen]
    down = _SPARK_HEIGHT / 2 - scale * (values - (values.max() + values.min()) / 2)
    points = " ".join(
        f"{x:.3g},{y:.1f}" for x, y in zip(across.tolist(), down.tolist(), strict=True)
    )
    return Markup(
        f'<svg class="spark" viewBox="0 0 {_SPARK_WIDTH} {_SPARK_HEIGHT}" role="img" '
        f'aria-label="From {values[0]:+.2f} to {values[-1]:+.2f}"><polyline points="{points}"/>'
        f'<circle cx="{across[-1]:.3g}" cy="{down[-1]:.1f}" r="2.2"/></svg>'
    )
