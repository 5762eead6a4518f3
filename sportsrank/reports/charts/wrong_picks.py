"""How a tournament's expected number of wrong picks fell as the results came in."""

from matplotlib.ticker import MaxNLocator

from sportsrank.reports.charts.style import (
    BAND,
    BLUE,
    Chart,
    label_ends,
    name_scale,
    new_chart,
    styled,
)
from sportsrank.results.table import Table


@styled
def wrong_picks_chart(table: Table) -> Chart:
    """From ``TournamentScheduler.doubt``."""
    matches, wrong = table["matches"], table["doubt"]
    description = f"Expected wrong picks, from {wrong[0]:.1f} at the start to {wrong[-1]:.1f}"
    chart, axes = new_chart(description, (350, 230), right=38, bottom=38)
    axes.fill_between(matches, wrong, color=BAND, alpha=0.6, linewidth=0)
    axes.plot(matches, wrong, color=BLUE, marker="o", markersize=4, markevery=[-1], clip_on=False)
    axes.set(xlim=(0, matches[-1]), ylim=(0, 1.05 * max(wrong) or 1), xlabel="Matches played")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    name_scale(axes, "Expected number of wrong picks")
    label_ends(axes, [(wrong[-1], f"{wrong[-1]:.2f}", BLUE)])
    return chart
