"""How well season odds were calibrated, at a quarter, half and three quarters of past seasons.

Writes the reliability chart to benchmarks/out/odds-reliability.png.
"""

import argparse
from collections import defaultdict
from itertools import product

import numpy as np

from benchmarks.common import OUT, league, show
from sportsrank import Ranker, odds, standings
from sportsrank.forecasting.evaluation.scoring import reliability
from sportsrank.reports.charts.axes import chance_axis
from sportsrank.reports.charts.calibration import DIAGONAL
from sportsrank.reports.charts.chart import Chart, Dots, Line
from sportsrank.reports.charts.figures import as_figure, png
from sportsrank.reports.charts.style import BAND, BLUE, Pen
from sportsrank.results.days import to_date
from sportsrank.results.table_matches import table_matches

STAGES = {"a quarter": 0.25, "half": 0.5, "three quarters": 0.75}
START = "none"
ZONES = "top=1-4,bottom=bottom 3"
# Presets were chosen on the seasons before this one.
FIRST_UNSEEN = "2015"
TARGET = "77-83%"


def check(ranker, season, competition, share):
    """For each team: whether its interval held, its interval score, its chances, and the truth.

    Before any match, it is only for the teams that were not in the league the season before.
    """
    history, table = ranker.results, {"season": season, "competition": competition}
    days = table_matches(history, history.find_season(season), competition).day
    day = days[int(share * len(days)) - 1] if share else days[0] - 1
    found = odds(ranker, as_of=to_date(day), **table)
    final = {row["team"]: row for row in standings(history, **table)}
    ended = [final[team] for team in found["team"]]
    points = np.array([row["points"] for row in ended])
    low, high = np.array(found["points_low"]), np.array(found["points_high"])
    miss = np.maximum(low - points, 0) + np.maximum(points - high, 0)
    chances = np.transpose([found[name] for name in ("p_first", "p_top", "p_bottom")])
    truth = [(row["position"] == 1, row["zone"] == "top", row["zone"] == "bottom") for row in ended]
    before = table_matches(history, history.find_season(season) - 1)
    is_new = ~np.isin(found["team"], np.array(history.teams)[before.home])
    figures = miss == 0, high - low + 10 * miss, chances, np.array(truth, float)
    return figures if share else [each[is_new] for each in figures]


def whole_tables(history, name):
    """The seasons after the first and their competitions. England's top division has its own file,
    and its last two seasons were cut short."""
    seasons = [label for label in history.seasons[1:] if label >= "1985"]
    if name == "england":
        return product(seasons[:-2], [each for each in history.competitions if each != "E0"])
    return product(seasons, [None])


def summary(seasons, stage, checks):
    held, score, chances, truth = map(np.concatenate, zip(*checks, strict=True))
    return {
        "seasons": seasons,
        "played": stage,
        "teams": len(held),
        "80% interval held": held.mean(),
        "target": TARGET,
        "interval score": score.mean(),
        "zones' calibration error": reliability(chances, truth).error,
    }


def draw(checks):
    _, _, chances, truth = map(np.concatenate, zip(*checks, strict=True))
    bins = reliability(chances, truth)
    errors = np.sqrt(bins.forecast * (1 - bins.forecast) / bins.number)
    ranges = [
        Line(np.full(2, chance), chance + error * np.array([-2, 2]), Pen(BAND, width=7))
        for chance, error in zip(bins.forecast, errors, strict=True)
    ]
    chart = Chart.laid_out(
        "Reliability",
        chance_axis("Chance given of the title, top four or bottom three"),
        chance_axis("How often it happened"),
        [Dots(bins.forecast, bins.observed, BLUE, 3), DIAGONAL, *ranges],
        size=(380, 340),
    )
    OUT.mkdir(exist_ok=True)
    (OUT / "odds-reliability.png").write_bytes(png(as_figure(chart), dpi=120))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--league", default="premier-league", choices=["premier-league", "england", "nba", "nfl"]
    )
    parser.add_argument("--model", default="krc")
    parser.add_argument("--drift", type=float, help="In place of the preset's link.drift.")
    parser.add_argument("--stage", action="append", choices=[START, *STAGES])
    asked = parser.parse_args()
    settings = {"zones": ZONES, "format": "listed"}
    if asked.drift is not None:
        settings["link.drift"] = asked.drift
    ranker = Ranker(league(asked.league).with_settings(settings), model=asked.model)

    checks = defaultdict(list)
    for season, competition in whole_tables(ranker.results, asked.league):
        era = f"{'from' if season >= FIRST_UNSEEN else 'before'} {FIRST_UNSEEN}"
        for stage in asked.stage or STAGES:
            found = check(ranker, season, competition, STAGES.get(stage, 0))
            for key in ((era, stage), ("every one", stage), ("every one", "any")):
                checks[key].append(found)
    order = [START, *STAGES, "any"]
    keys = sorted(checks, key=lambda key: (key[0] == "every one", key[0], order.index(key[1])))
    formats = dict.fromkeys(("80% interval held", "zones' calibration error"), ".1%")
    rows = [summary(*key, checks[key]) for key in keys]
    show(f"Season odds of {asked.model}: {asked.league}", rows, formats)
    draw(checks["every one", "any"])


if __name__ == "__main__":
    main()
