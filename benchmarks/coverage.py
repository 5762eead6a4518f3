"""How often the ranges hold today's true rank and strength, and how wide they are.

python -m benchmarks.coverage [grid|basketball|doubles|weekly|large] [--leagues 200] [--seed 0]
    [--model krc]... [--cell 'wins/8/*']...
"""

import argparse
from fnmatch import fnmatch
from functools import partial

import numpy as np

from benchmarks import known_truth
from benchmarks.common import show
from benchmarks.grid import DOUBLES, GRID, LOG_ODDS
from sportsrank import Ranker
from sportsrank.results.days import to_date

SCORES = ("likely", "likely_width", "band", "band_width", "joint_band", "rating")
FORMATS = {"likely_width": ".2f", "band_width": ".2f"}
KINDS = ("constant", "drifting")
# This is past every size at which a quicker method takes over.
LARGE_LEAGUE = 1440
LOG_ODDS_OF_A_POINT = LOG_ODDS["points"] / 6


def basketball(rng, kind, games=82, teams=30, conference=None):
    """A season of random rounds. Conferences differ as much as the teams within one do."""
    schedule = known_truth.rounds(rng, teams, max(games, 82), conference)
    truth = known_truth.strengths(schedule, rng, kind)
    if conference:
        levels = rng.normal(0, known_truth.SPREAD["basketball"], teams // conference)
        truth.strengths[:] += levels.repeat(conference)
    results = known_truth.play(schedule.select(slice(games * teams // 2)), truth, rng)
    return results, known_truth.Truth(truth.days, LOG_ODDS_OF_A_POINT * truth.strengths)


def measure(make_league, leagues, model="krc", seed=0):
    """The last day's scores, averaged over teams and leagues, with a Monte Carlo error."""
    rng, scores = np.random.default_rng(seed), []
    for _ in range(leagues):
        results, truth = make_league(rng)
        scores.append(_score(Ranker(results, model=model), truth, results.day[-1], rng))
    means = dict(zip(SCORES, np.mean(scores, axis=0).tolist(), strict=True))
    return {**means, "likely_se": float(np.std(scores, axis=0)[0] / np.sqrt(leagues))}


def whole_season(make_league, leagues, model="krc", seed=0):
    """How often a team's weekly bands hold its true rank in every week of a season."""
    rng, scores = np.random.default_rng(seed), []
    for _ in range(leagues):
        results, truth = make_league(rng)
        weeks = Ranker(results, model=model).history(bands=True, seed=rng).columns
        days = np.unique(weeks["date"]).astype(int)
        teams = np.searchsorted(results.teams, weeks["team"]).reshape(len(days), -1)
        true = np.concatenate([truth.ranks(*week) for week in zip(days, teams, strict=True)])
        missed = (true < weeks["band_best"]) | (true > weeks["band_worst"])
        held = np.bincount(teams.ravel(), missed)[teams[0]] == 0
        strengths = np.concatenate([truth.centred(*week) for week in zip(days, teams, strict=True)])
        width = np.mean(weeks["band_worst"] - weeks["band_best"] + 1)
        scores.append((held.mean(), width, _rating_held(weeks, strengths)))
    return dict(zip(("band", "band_width", "rating"), np.mean(scores, 0).tolist(), strict=True))


def _score(ranker, truth, day, rng):
    ranking = ranker.rank(to_date(day), seed=rng)
    teams, columns = np.searchsorted(ranker.results.teams, ranking["team"]), ranking.columns
    true, scores = truth.ranks(day, teams), []
    for best, worst in ((columns["likely_best"], columns["likely_worst"]), ranking.band):
        scores += [np.mean((best <= true) & (true <= worst)), np.mean(worst - best + 1)]
    best, worst = ranking.joint_band
    all_right = np.all((best <= true) & (true <= worst))
    return [*scores, all_right, _rating_held(columns, truth.centred(day, teams))]


def _rating_held(columns, strengths):
    return np.mean(np.abs(columns["rating"] - strengths) <= 1.96 * columns["rating_se"])


def _cases(study):
    """By name, the functions that make each kind of league."""
    if study in ("grid", "doubles"):
        return {str(cell): cell.league for cell in (GRID if study == "grid" else DOUBLES)}
    if study == "large":
        league = partial(basketball, kind="drifting", teams=LARGE_LEAGUE)
        return {
            f"{design}/{games}": partial(league, games=games, conference=conference)
            for design, conference in (("open", None), ("conferences", 12))
            for games in (10, 30)
        }
    shapes = [(82, 30)] if study == "weekly" else [(1, 30), (5, 30), (20, 30), (82, 30), (30, 360)]
    return {
        f"{kind}/{teams}/{games}": partial(
            basketball, kind=kind, games=games, teams=teams, conference=12 if teams > 30 else None
        )
        for games, teams in shapes
        for kind in KINDS
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    studies = ["grid", "basketball", "doubles", "weekly", "large"]
    parser.add_argument("study", nargs="?", choices=studies, default="grid")
    parser.add_argument("--leagues", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--model", action="append")
    parser.add_argument("--cell", action="append", help="A pattern, such as 'wins/8/*'.")
    asked = parser.parse_args()
    scored = whole_season if asked.study == "weekly" else measure
    usual = ["state-space"] if asked.study == "doubles" else ["krc", "state-space", "elo"]
    for model in asked.model or usual:
        rows = [
            {"cell": name, **scored(make, asked.leagues, model, [asked.seed, number])}
            for number, (name, make) in enumerate(_cases(asked.study).items())
            if any(fnmatch(name, pattern) for pattern in asked.cell or ["*"])
        ]
        columns = {key: [row[key] for row in rows] for key in list(rows[0])[1:]}
        for name, summary in (("lowest", min), ("mean", np.mean)):
            rows.append({"cell": name, **{key: summary(each) for key, each in columns.items()}})
        show(f"Coverage at 95% in {asked.leagues} leagues a cell, {model}", rows, FORMATS)
    print("Targets: likely 0.94, band 0.95, rating 0.90; widths 16 and 23 in drifting/30/82.")


if __name__ == "__main__":
    main()
