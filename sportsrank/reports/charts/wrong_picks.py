"""How a tournament's expected number of wrong picks fell as the results came in."""

import numpy as np

from sportsrank.reports.charts.axes import number_axis
from sportsrank.reports.charts.chart import Chart, Line
from sportsrank.reports.charts.style import BLUE, Pen
from sportsrank.results.table import Table


def wrong_picks_chart(table: Table) -> Chart:
    """From ``TournamentScheduler.doubt``."""
    matches, wrong = np.array(table["matches"], float), np.array(table["doubt"], float)
    return Chart.laid_out(
        f"Expected wrong picks, from {wrong[0]:.1f} at the start to {wrong[-1]:.1f}",
        number_axis(0, matches[-1] or 1, "Matches played", least_step=1),
        number_axis(0, 1.05 * wrong.max() or 1, "Expected number of wrong picks", 5),
        [],
        named={f"{wrong[-1]:.2f}": Line(matches, wrong, Pen(BLUE))},
    )
