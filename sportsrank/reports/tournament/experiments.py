"""The six figures that compare tournament policies, each saved beside its data."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter, StrMethodFormatter

from sportsrank.arrays import DEFAULT_SEED, Floats, Seed
from sportsrank.reports.charts.chart import Box, end_labels
from sportsrank.reports.charts.figures import line_style, new_figure, png, styled, write
from sportsrank.reports.charts.style import MUTED, SERIES
from sportsrank.reports.output.folder import check_free, write_files
from sportsrank.reports.output.report import csv_text
from sportsrank.results.table import Table
from sportsrank.tournament.simulated.experiments import FIGURES, experiments
from sportsrank.tournament.simulated.simulation import DEFAULT_RUNS, table_of

_SERIES = {"laps": 0, "lucb": 1, "kl-lucb": 3, "bayes": 2, "skill": 0, "uniform": 1}
_WIDTH, _HEIGHT = 648, 360
_DPI = 130


def report_experiments(
    out: str | Path,
    *,
    runs: int = DEFAULT_RUNS,
    seed: Seed = DEFAULT_SEED,
    cores: int | None = None,
) -> list[Path]:
    """Run the experiments, and write a PNG and a CSV for each figure. Returns the pictures."""
    check_free(out, [f"{name}.{ending}" for name in FIGURES for ending in ("png", "csv")])
    tables = experiments(runs=runs, seed=seed, cores=cores)
    drawings = (_scores, _by_teams, _by_matches, _by_epsilon, _by_epsilon, _by_top)
    files: dict[str, str | bytes] = {}
    for (name, table), draw in zip(tables.items(), drawings, strict=True):
        files |= {f"{name}.png": png(draw(table, runs), _DPI), f"{name}.csv": csv_text(table)}
    write_files(out, "experiments", files)
    return [Path(out, f"{name}.png") for name in FIGURES]


@styled
def _scores(table: Table, runs: int) -> Figure:
    chart, (axes,) = _panels(
        "How scores are spread in the two kinds of field", f"50 teams, {runs:,} fields of each kind"
    )
    for kind, rows in _groups(table, "instance").items():
        _histogram(axes, rows, kind, kind)
    axes.set(xlim=(0, 1), xlabel="Score: the chance of beating a random opponent")
    _name_scale(axes, "Share of teams")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.margins(y=0.1)
    return chart


@styled
def _by_teams(table: Table, runs: int) -> Figure:
    chart, (axes,) = _panels(
        "Matches needed to pick the top fifth",
        f"ε = δ = 0.1, mean of {runs:,} runs. bayes stops when 90% sure, which is no guarantee.",
    )
    axes.set(yscale="log", xlabel="Teams", xticks=sorted(set(table["teams"])))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.tick_params(axis="y", which="minor", length=0)
    _name_scale(axes, "Matches (log scale)")
    ends = _lines(axes, table, "teams", "mean_matches", "matches")
    left, bottom, right, top = axes.get_position().extents
    plot = Box(left * _WIDTH, (1 - top) * _HEIGHT, right * _WIDTH, (1 - bottom) * _HEIGHT)
    heights = plot.down(np.interp(np.log([*ends.values()]), np.log(axes.get_ylim()), (0, 1)))
    write(chart, end_labels(plot, heights, {name: SERIES[_SERIES[name]] for name in ends}))
    return chart


@styled
def _by_matches(table: Table, runs: int) -> Figure:
    subtitle = f"The top 4 of 20, ε = 0.1, {runs:,} runs. Bands are 95% intervals."
    return _mistakes(table, "Mistakes if play is stopped early", subtitle, "matches", "Matches")


@styled
def _by_top(table: Table, runs: int) -> Figure:
    subtitle = f"50 teams, ε = 0.1, {runs:,} runs. Bands are 95% intervals."
    return _mistakes(table, "Mistakes after only 100 matches", subtitle, "top", "Teams to pick, K")


@styled
def _by_epsilon(table: Table, runs: int) -> Figure:
    epsilons = sorted(set(table["epsilon"]))
    chart, panels = _panels(
        f"How long a run takes: {table['policy'][0]} beside laps and bayes",
        f"Share of {runs:,} runs, with the mean. The top 4 of 20, δ = 0.1. bayes has no guarantee.",
        rows=len(epsilons),
    )
    for axes, epsilon in zip(panels, epsilons, strict=True):
        chosen = table_of([row for row in table if row["epsilon"] == epsilon])
        for policy, rows in _groups(chosen, "policy").items():
            _histogram(axes, rows, policy, f"{policy} {rows['mean_matches'][0]:,.0f}")
        axes.set(xscale="log", ylim=(0, 1.4 * max(table["share"])))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.yaxis.set_major_locator(MaxNLocator(3))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.text(1.02, 0.4, f"ε = {epsilon:g}", transform=axes.transAxes, weight="bold")
    panels[-1].set_xlabel("Matches (log scale)")
    return chart


def _mistakes(table: Table, title: str, subtitle: str, x: str, x_name: str) -> Figure:
    chart, (runs, picks) = _panels(title, subtitle, columns=2)
    _lines(runs, table, x, "mistake_rate", "mistake")
    _lines(picks, table, x, "wrong_share")
    for axes, name in ((runs, "Runs with any wrong pick"), (picks, "Picks that are wrong")):
        axes.set(xlabel=x_name, ylim=(0, min(axes.get_ylim()[1], 1)))
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 4, 5, 10]))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        _name_scale(axes, name)
    picks.legend(loc="upper left", bbox_to_anchor=(1, 1), labelcolor="linecolor")
    return chart


def _panels(
    title: str, subtitle: str, rows: int = 1, columns: int = 1
) -> tuple[Figure, list[Axes]]:
    chart = new_figure(_WIDTH, _HEIGHT)
    chart.text(0.02, 0.94, title, size=14, weight="bold")
    chart.text(0.02, 0.89, subtitle, color=MUTED)
    margins = {"left": 0.09, "right": 0.86, "top": 0.79 if rows == 1 else 0.85, "bottom": 0.11}
    grid = chart.subplots(rows, columns, sharex=True, squeeze=False, gridspec_kw=margins)
    return chart, list(grid.ravel())


def _name_scale(axes: Axes, text: str) -> None:
    axes.set_title(text, color=MUTED, weight="normal", size="medium")


def _groups(table: Table, key: str) -> dict[str, dict[str, Floats]]:
    keys = np.array(table[key])
    return {
        value: {name: np.array(table[name])[keys == value] for name in table.columns}
        for value in dict.fromkeys(table[key])
    }


def _style(series: str) -> dict[str, Any]:
    return line_style(SERIES[_SERIES[series]])


def _lines(axes: Axes, table: Table, x: str, y: str, band: str = "") -> dict[str, float]:
    """A line for each policy. Returns where each ends."""
    groups = _groups(table, "policy")
    for policy, rows in groups.items():
        axes.plot(rows[x], rows[y], label=policy, **_style(policy))
        if band:
            low, high, colour = rows[f"{band}_low"], rows[f"{band}_high"], _style(policy)["color"]
            axes.fill_between(rows[x], low, high, color=colour, alpha=0.15, linewidth=0)
    axes.margins(x=0)
    return {policy: float(rows[y][-1]) for policy, rows in groups.items()}


def _histogram(axes: Axes, rows: dict[str, Floats], series: str, label: str) -> None:
    edges, colour = np.append(rows["from"], rows["to"][-1]), _style(series)["color"]
    axes.stairs(rows["share"], edges, fill=True, color=colour, alpha=0.2)
    axes.stairs(rows["share"], edges, color=colour, linewidth=1.5)
    peak = rows["share"].argmax()
    axes.annotate(
        label,
        (edges[peak : peak + 2].mean(), rows["share"][peak]),
        xytext=(0, 4),
        textcoords="offset points",
        ha="center",
        color=colour,
        weight="bold",
    )
