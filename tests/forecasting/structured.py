"""Made-up seasons in the shapes that the shipped structures expect."""

from itertools import combinations

import numpy as np

from sportsrank.results.codes import Stage
from tests.leagues import history_of

START = np.datetime64("2021-01-04")
# Each has a sport, conferences, divisions in each, teams in each of those, and rounds.
SHAPES = {
    "nfl-12": ("american-football", 2, 4, 4, 16),
    "nfl-14": ("american-football", 2, 4, 4, 17),
    "nba-16": ("basketball", 2, 3, 5, 12),
    "nba-play-in": ("basketball", 2, 3, 5, 12),
    "nhl": ("hockey", 2, 2, 8, 12),
    "world-cup-32": ("football", 1, 8, 4, 3),
    "world-cup-48": ("football", 1, 12, 4, 3),
    "champions-league": ("football", 1, 1, 36, 8),
    "promotion-playoffs": ("football", 1, 1, 10, 14),
    "six-team-playoffs": ("football", 1, 1, 10, 14),
}


def structured_season(name, knockouts=(), *, marked=True, seed=0, **settings):
    """A round each week, all played. Then ``knockouts``, a day apart: home, away and scores."""
    sport, conferences, divisions, size, rounds = SHAPES[name]
    rng, groups = np.random.default_rng(seed), {}
    teams = [f"T{team:02}" for team in range(conferences * divisions * size)]
    for at, team in enumerate(teams if divisions > 1 else ()):
        groups.setdefault(chr(ord("A") + at // size), []).append(team)
        if conferences > 1:
            groups.setdefault(("East", "West")[at // size // divisions], []).append(team)
    strength, rows = rng.normal(0, 0.3, len(teams)), []
    for week in range(rounds):
        pairs = rng.permutation(len(teams)).reshape(-1, 2)
        if name.startswith("world-cup"):
            games = np.array(list(combinations(range(4), 2)))[[week, 5 - week]]
            pairs = np.vstack([games + first for first in range(0, len(teams), 4)])
        for pair in pairs:
            score = rng.poisson(np.exp(strength[pair] + (0.3 if sport == "football" else 2.5)))
            score[0] += sport != "football" and score[0] == score[1]
            rows.append((str(START + 7 * week), teams[pair[0]], teams[pair[1]], *score))
    stage = [Stage.REGULAR] * len(rows) + [Stage(marked)] * len(knockouts)
    rows += [(str(START + 7 * rounds + at), *row) for at, row in enumerate(knockouts)]
    usual = {} if name.startswith("world-cup") else {"format": f"{rounds}-matches"}
    history = history_of(rows, sport, stage=stage).with_groups(groups)
    return history.with_settings({"structure": name, **usual, **settings})


def after_rounds(rounds):
    return str(START + 7 * rounds - 1)
