"""The calibration of forecasts: how often results happened, against the chance given."""

import numpy as np

from sportsrank.reports.charts.style import BLUE, MUTED, PAPER, Chart, name_scale, new_chart, styled
from sportsrank.results.table import Table

_TICKS = (0, 0.25, 0.5, 0.75, 1)


@styled
def calibration_chart(calibration: Table) -> Chart:
    """From a backtest's ``calibration``. A dot's area shows how many forecasts it holds."""
    description = "How often forecasts came true, against the chance that they gave"
    chart, axes = new_chart(description, (350, 250), left=38, right=16, bottom=38)
    counts = np.array(calibration["count"])
    axes.plot([0, 1], [0, 1], color=MUTED, linewidth=1, linestyle=(0, (3, 3)))
    axes.scatter(
        calibration["forecast"],
        calibration["observed"],
        s=12 + 110 * counts / counts.max(),
        color=BLUE,
        edgecolors=PAPER,
        clip_on=False,
        zorder=3,
    )
    axes.text(0.03, 0.88, "Happened more than forecast", color=MUTED)
    axes.text(0.99, 0.08, "Happened less than forecast", color=MUTED, ha="right")
    labels = [f"{tick:.0%}" for tick in _TICKS]
    axes.set_xticks(_TICKS, labels)
    axes.set_yticks(_TICKS, labels)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel="Chance given")
    name_scale(axes, "How often it happened")
    return chart
