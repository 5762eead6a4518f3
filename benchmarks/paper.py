"""The tables and figures of "Tests on Dynamic Ranking" (Lu, Shi, Tian and Song), by krc-paper.

python -m benchmarks.paper [--repeats 500]
"""

import argparse
import csv

import numpy as np

from benchmarks.common import OUT, league, shared, show
from sportsrank import Ranker
from sportsrank.ranking.inference.procedure import Procedure
from sportsrank.ranking.inference.properties import AtWorst, p_values
from sportsrank.ranking.models.krc_paper import PaperWalk
from sportsrank.ranking.ratings import CovarianceErrors, Ratings
from sportsrank.reports.charts.axes import number_axis
from sportsrank.reports.charts.chart import Chart, Line
from sportsrank.reports.charts.figures import as_figure, png
from sportsrank.reports.charts.style import SERIES

# As published. For each number of meetings: SRI and SRIS in case 1, and then in case 2.
TABLE_1 = {
    50: (0.026, 0.018, 0.0, 0.040),
    100: (0.032, 0.030, 0.0, 0.040),
    200: (0.044, 0.040, 0.0, 0.042),
    300: (0.020, 0.020, 0.0, 0.048),
    500: (0.050, 0.034, 0.0, 0.054),
}
TABLE_3 = {
    ("GSW", "2016-17", 3): 0.047,
    ("SAS", "2015-16", 5): 0.021,
    ("LAL", "2009-10", 15): 0.063,
    ("ORL", "2009-10", 15): 0.311,
    ("BKN", "2014-15", 20): 1.0,
}
EQUALITY = {("MIN", "SAC"): 0.967, ("DET", "CHA"): 0.023, ("MIN", "SAS"): 0.0}
GAPS = {1: (0.0, 0.05, 0.1, 0.15, 0.2, 0.25), 2: (0.0, 0.05, 0.1, 0.15, 0.2, 0.3)}


def static_rejections(case, meetings, gap, team, repeats, rng):
    """How often SRI and SRIS put that team in the top 30, where the 31st is ``gap`` behind."""
    leaders, rest = ([10] * 30, 7.5) if case == 1 else ([12] * 15 + [10] * 15, 8)
    strength = np.array([*leaders, 10 - gap, *[rest] * 69])
    first, second = np.triu_indices(100, 1)
    chance = 1 / (1 + np.exp(strength[second] - strength[first]))
    procedures = [Procedure(method, False, False, 500) for method in ("dri", "dris")]
    rejected = []
    for _ in range(repeats):
        # A pair's multipliers sum to one normal, so its count of wins is all that is needed.
        won = rng.binomial(meetings, chance) / meetings
        walk = PaperWalk(100, first, second, won)
        squares = won * (1 - walk.chances) ** 2 + (1 - won) * walk.chances**2
        influence = walk.influence(np.arange(len(won)), np.sqrt(squares / meetings))
        covariance = (influence @ influence.T).toarray()
        errors = CovarianceErrors(lambda matrix=covariance: matrix)
        ratings = Ratings(np.zeros(1), [np.arange(100)], [walk.scores], errors)
        subject = np.array([team - 1])
        rejected.append([p_values(ratings, subject, [AtWorst(30)], p, rng)[0] for p in procedures])
    return np.mean(np.array(rejected) <= 0.05, axis=0).tolist()


def table_1(repeats, rng):
    names, rows = ("case", "meetings", "sri", "sris", "published_sri", "published_sris"), []
    for case in (1, 2):
        for meetings, published in TABLE_1.items():
            ours = static_rejections(case, meetings, 1e-5, 31, repeats, rng)
            cells = (case, meetings, *ours, *published[2 * case - 2 : 2 * case])
            rows.append(dict(zip(names, cells, strict=True)))
    return rows


def table_2(ranker, reference):
    with reference.open() as file:
        seasons = list(csv.DictReader(file))
    return [
        {
            "season": row["season"],
            "top": top,
            "p_value": ranker.test_top_k("SAS", top, at=(index + 0.5) / len(seasons)).p_value,
            "published": float(row[f"top_{top}"]),
        }
        for index, row in enumerate(seasons)
        for top in (3, 5, 10, 15)
    ]


def agreement(rows):
    """The mean distance from the published p-values, and how many decisions at 5% are alike."""
    ours, theirs = np.array([(row["p_value"], row["published"]) for row in rows]).T
    return np.abs(ours - theirs).mean(), np.sum((ours <= 0.05) == (theirs <= 0.05))


def table_3(ranker):
    return [
        {
            "team": team,
            "season": season,
            "top": top,
            "p_value": ranker.test_top_k(team, top, season=season).p_value,
            "published": published,
        }
        for (team, season, top), published in TABLE_3.items()
    ]


def equality(ranker):
    return [
        {
            "pair": "-".join(pair),
            "p_value": ranker.test_equality(*pair, p_values="normal").p_value,
            "published": published,
        }
        for pair, published in EQUALITY.items()
    ]


def save_lines(name, scale, across, x, lines, top=None):
    named = {
        label: Line(np.array(x), np.array(y, float), pen)
        for (label, y), pen in zip(lines.items(), SERIES, strict=False)
    }
    top = top or 1.05 * np.nanmax([line.y for line in named.values()])
    axes = number_axis(x[0], x[-1], across), number_axis(0, top, scale)
    chart = Chart.laid_out(name, *axes, [], named, size=(420, 260))
    (OUT / f"{name}.png").write_bytes(png(as_figure(chart), 144))


def figure_1(repeats, rng):
    rows = []
    for case, gaps in GAPS.items():
        sri, sris = np.transpose([static_rejections(case, 100, g, 30, repeats, rng) for g in gaps])
        scale = f"Power of the top-30 test, case {case}, 100 meetings a pair"
        lines = {"SRIS": sris, "SRI": sri}
        save_lines(f"figure-1-case-{case}", scale, "Gap δ to the 31st", gaps, lines, 1.02)
        rows += [
            {"case": case, "gap": gap, "sri": one, "sris": other}
            for gap, one, other in zip(gaps, sri, sris, strict=True)
        ]
    return rows


def figure_2(variation):
    order = np.arange(1, len(variation) + 1)
    threshold = 0.05 * order / len(order) / np.sum(1 / order)
    lines = {"Threshold": threshold, "p-value": variation["p_value"]}
    scale = "Variation test against the Benjamini-Yekutieli threshold"
    save_lines("figure-2", scale, "NBA teams in order of p-value", order, lines)


def figure_3(ranker):
    times = np.linspace(0, 1, 100)
    scores = ranker.history(at=times).to_frame().groupby("team")["score"]
    for pair in EQUALITY:
        lines = {team: scores.get_group(team).to_numpy() for team in pair}
        name = f"figure-3-{'-'.join(pair).lower()}"
        save_lines(name, "Score π", "Season clock, 2008-09 to 2018-19", times, lines)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=500)
    repeats, rng = parser.parse_args().repeats, np.random.default_rng(0)
    OUT.mkdir(exist_ok=True)
    ranker = Ranker(league("nba"), model="krc-paper")

    rows = table_2(ranker, shared() / "reference/nba-sas-top-k-p-values.csv")
    show("Table 2: SAS in the top K at mid-season", rows)
    distance, alike = agreement(rows)
    print(f"Mean distance {distance:.3f} (target 0.05); {alike} of 44 decisions alike (target 40).")
    show("Table 3: top K throughout a season", table_3(ranker))
    show("Equality, with normal p-values", equality(ranker))
    variation = ranker.test_variation(p_values="normal")
    steady = [f"{row['team']} (p = {row['p_value']:.3f})" for row in variation if not row["varies"]]
    print(f"\nNot found to vary: {', '.join(steady)}. Published: POR (p = 0.100).")
    figure_2(variation)
    figure_3(ranker)
    show("Table 1: type I error of the static top-K test", table_1(repeats, rng))
    show("Figure 1: its power", figure_1(repeats, rng))
    print(f"\nThe figures are in {OUT}.")


if __name__ == "__main__":
    main()
