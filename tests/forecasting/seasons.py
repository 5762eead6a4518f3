"""Made-up seasons."""

from datetime import date, timedelta

import numpy as np

from sportsrank import Ranker
from sportsrank.results.codes import Stage
from tests.leagues import history_of


def round_robin(year, teams="ABCDEF", legs=2, seed=0, spread=0.4):
    """Rows of a season with a round each week, in which earlier letters are stronger."""
    rng = np.random.default_rng([seed, year])
    strength = dict(zip(teams, np.linspace(spread, -spread, len(teams)), strict=True))
    rows, circle, rounds = [], list(teams), len(teams) - 1
    for week in range(legs * rounds):
        day = str(date(year, 2, 1) + timedelta(weeks=week))
        for at in range(len(teams) // 2):
            home, away = (circle[at], circle[-1 - at])[:: -1 if week % 2 else 1]
            gap = strength[home] - strength[away]
            rows.append((day, home, away, *rng.poisson(np.exp([0.4 + gap / 2, 0.1 - gap / 2]))))
        circle = [circle[0], circle[-1], *circle[1:-1]]
    return rows


def unplayed(rows):
    return [(*row[:3], None, None) for row in rows]


def football(rows, **settings):
    return history_of(rows, "football").with_settings(settings)


def busy_league(sport):
    """Two seasons, of which the last 12 matches are to come.

    Every third of those is on neutral ground, and one is on the eve of the next round.
    """
    rows = round_robin(2020, legs=4, spread=0.7) + round_robin(2021, legs=4, spread=0.7)
    if sport == "basketball":
        rows = [(*row[:3], 90 + 8 * row[3], 89 + 8 * row[4]) for row in rows]
    coming = unplayed(rows[-12:])
    coming[0] = (str(date.fromisoformat(coming[3][0]) - timedelta(1)), *coming[0][1:])
    neutral = [at >= len(rows) - 12 and at % 3 == 0 for at in range(len(rows))]
    history = history_of(rows[:-12] + coming, sport, neutral=neutral)
    return history.with_settings({"link.rest": 0.5, "link.drift": 0.5})


def decider(*, neutral=False, tired=None):
    """X is to host Y, and the two have done exactly alike.

    The team that is ``tired`` has a match that does not count in the table on the day before.
    """
    rows = [("2021-01-04", team, "Z", 2, 1) for team in "XY"]
    rows += [("2021-01-20", "X", "Y", None, None)]
    rows += [("2021-01-19", tired, "Z", None, None)] if tired else []
    stage = [Stage.REGULAR] * 3 + [Stage.PLAYOFF] * bool(tired)
    history = history_of(rows, "basketball", stage=stage, neutral=neutral)
    return Ranker(history.with_settings({"format": "listed", "link.rest": 0.4}))


def by_team(table, column):
    return dict(zip(table["team"], table[column], strict=True))


def chances(table):
    return np.column_stack([table["p_home"], table["p_draw"], table["p_away"]])
