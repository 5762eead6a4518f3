"""The calibration of forecasts: how often results happened, against the chance given."""

import numpy as np

from sportsrank.reports.charts.axes import chance_axis
from sportsrank.reports.charts.chart import WIDTH, Chart, Dots, Label, Line
from sportsrank.reports.charts.style import BLUE, MUTED, Pen
from sportsrank.results.table import Table

DIAGONAL = Line(np.array([0.0, 1.0]), np.array([0.0, 1.0]), Pen(MUTED, (3, 3), 1))


def calibration_chart(calibration: Table) -> Chart:
    """From a backtest's ``calibration``. A dot's area shows how many forecasts it holds."""
    given, happened, counts = (
        np.array(calibration[column], float) for column in ("forecast", "observed", "count")
    )
    pairs = (f"{y:.0%} of those given {x:.0%}" for x, y in zip(given, happened, strict=True))
    chart = Chart.laid_out(
        f"How often forecasts came true: {', '.join(pairs)}.",
        chance_axis("Chance given"),
        chance_axis("How often it happened"),
        [Dots(given, happened, BLUE, np.sqrt(4 + 24 * counts / counts.max())), DIAGONAL],
        size=(WIDTH, 250),
    )
    left, top, right, bottom = chart.plot
    corners = [
        Label(left + 8, top + 18, "Happened more than forecast"),
        Label(right, bottom - 18, "Happened less than forecast", align="right"),
    ]
    return chart._replace(labels=[*chart.labels, *corners])
