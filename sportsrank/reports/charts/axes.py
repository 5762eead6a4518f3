"""The scales of charts, with round ticks in a fan's words."""

from itertools import count

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.reports.charts.chart import Axis
from sportsrank.reports.words import month, short_date
from sportsrank.results.days import to_date

_DAYS_TOO_FEW_FOR_MONTHS = 75
_DAY_STEPS = (1, 2, 7, 14, 21, 28, 42)


def number_axis(low: float, high: float, name: str, most: int = 6, least_step: float = 0) -> Axis:
    """With at most that many steps."""
    needed = max((high - low) / most, least_step)
    powers = count(int(np.floor(np.log10(needed))))
    sizes = ((size * 10.0**power, power) for power in powers for size in (1, 2, 5))
    step, power = next(size for size in sizes if size[0] >= needed)
    ticks = step * np.arange(np.ceil(low / step), np.floor(high / step + 1e-9) + 1)
    texts = {tick: f"{tick:,.{max(-power, 0)}f}" if tick else "0" for tick in ticks.tolist()}
    return Axis(low, high, texts, name)


def signed_axis(low: float, high: float, name: str, most: int) -> Axis:
    """For values above and below an average, with a little room beyond them."""
    padding = max(0.08 * (high - low), 0.02)
    axis = number_axis(low - padding, high + padding, name, most)
    texts = {
        tick: f"+{text}" if tick > 0 else text.replace("-", "−")
        for tick, text in axis.ticks.items()
    }
    return axis._replace(ticks=texts)


def chance_axis(name: str) -> Axis:
    return Axis(0, 1, {tick: f"{tick:.0%}" for tick in (0, 0.25, 0.5, 0.75, 1)}, name)


def calendar_axis(days: Ints, most: int) -> Axis:
    """At most that many months, or days if the period is short."""
    first, last = int(days[0]), int(days[-1])
    if last - first < _DAYS_TOO_FEW_FOR_MONTHS:
        most = max(most * 2 // 3, 3)
        step = next(step for step in _DAY_STEPS if (last - first) // step < most)
        ticks, name = np.arange(first, last + 1, step), short_date
    else:
        months = np.arange(first - 1, last + 1).astype("datetime64[D]").astype("datetime64[M]")
        ticks, name = np.unique(months)[1:].astype("datetime64[D]").astype(int), month
        ticks = ticks[:: -(-len(ticks) // most)]
    return Axis(first, max(last, first + 1), {day: name(to_date(day)) for day in ticks.tolist()})
