"""How often the likely rank and the band hold today's true rank, and how wide they are.

python -m benchmarks.coverage [--leagues 1000] [--model krc] [--set KEY=VALUE]...
"""

import argparse

import numpy as np

from benchmarks import known_truth
from benchmarks.common import league, show
from sportsrank import Ranker
from sportsrank.results.days import to_date

FORMATS = {"likely_width": ".2f", "band_width": ".2f"}


def conference_league(rng, kind):
    """360 teams in 30 conferences, which differ as much as the teams within one do."""
    schedule = known_truth.rounds(rng, 360, 30, conference=12)
    truth = known_truth.strengths(schedule, rng, kind)
    conferences = np.repeat(rng.normal(0, known_truth.SPREAD["basketball"], 30), 12)
    return schedule, known_truth.Truth(truth.days, truth.strengths + conferences)


def plain_league(rng, kind):
    schedule = known_truth.rounds(rng)
    return schedule, known_truth.strengths(schedule, rng, kind)


def nba_league(rng, kind):
    schedule = known_truth.last_seasons(league("nba"), 1)
    return schedule, known_truth.strengths(schedule, rng, kind)


def measure(make_league, kind, games, leagues, settings=None, seed=0):
    """A row for the ranking after each number of games, averaged over teams and leagues."""
    rng = np.random.default_rng(seed)
    scores = []
    for _ in range(leagues):
        schedule, truth = make_league(rng, kind)
        ranker = Ranker(known_truth.play(schedule, truth, rng).with_settings(settings or {}))
        scores.append([_score(ranker, truth, day, rng) for day in _days_after(schedule, games)])
    names = ("likely", "likely_width", "band", "band_width", "joint_band")
    labels = {"league": make_league.__name__.removesuffix("_league"), "strengths": kind}
    return [
        {**labels, "games": game, **dict(zip(names, means, strict=True))}
        for game, means in zip(games, np.mean(scores, axis=0).tolist(), strict=True)
    ]


def whole_season(kind, leagues, settings=None, seed=0):
    """How often a team's weekly bands hold its true rank in every week of a season."""
    rng = np.random.default_rng(seed)
    held, widths = [], []
    for _ in range(leagues):
        schedule, truth = plain_league(rng, kind)
        results = known_truth.play(schedule, truth, rng).with_settings(settings or {})
        weeks = Ranker(results).history(bands=True, seed=rng).columns
        teams = np.searchsorted(schedule.teams, weeks["team"]).reshape(-1, len(schedule.teams))
        days = np.unique(weeks["date"]).astype(int)
        true = np.concatenate([truth.ranks(*week) for week in zip(days, teams, strict=True)])
        missed = (true < weeks["band_best"]) | (true > weeks["band_worst"])
        held.append(np.mean(np.bincount(teams.ravel(), missed) == 0))
        widths.append(np.mean(weeks["band_worst"] - weeks["band_best"] + 1))
    return {"strengths": kind, "band": float(np.mean(held)), "band_width": float(np.mean(widths))}


def _days_after(schedule, games):
    """The days by which the average team has played that many."""
    return schedule.day[np.array(games) * len(schedule.teams) // 2 - 1]


def _score(ranker, truth, day, rng):
    ranking = ranker.rank(to_date(day), seed=rng)
    true = truth.ranks(day, np.searchsorted(ranker.results.teams, ranking["team"]))
    likely = (ranking.columns["likely_best"], ranking.columns["likely_worst"])
    scores = []
    for best, worst in (likely, ranking.band):
        scores += [np.mean((best <= true) & (true <= worst)), np.mean(worst - best + 1)]
    best, worst = ranking.joint_band
    return [*scores, np.all((best <= true) & (true <= worst))]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=1000)
    parser.add_argument("--model", default="krc")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    options = parser.parse_args()
    settings = {"model": options.model, **dict(each.split("=") for each in options.set)}
    kinds, rows = ("constant", "drifting"), []
    for kind in kinds:
        rows += measure(plain_league, kind, (1, 5, 20, 82), options.leagues, settings)
    for kind in kinds:
        rows += measure(nba_league, kind, (82,), options.leagues, settings)
    for kind in kinds:
        rows += measure(conference_league, kind, (30,), max(options.leagues // 20, 1), settings)
    show(f"Coverage of today's true rank at 95%, {options.model}", rows, FORMATS)
    print("Targets: likely 0.93 and band 0.95 throughout; widths 14.5 and 21.5 after 82 games.")
    rows = [whole_season(kind, max(options.leagues // 10, 1), settings) for kind in kinds]
    show("Coverage of the true rank in every week of a season", rows, FORMATS)


if __name__ == "__main__":
    main()
