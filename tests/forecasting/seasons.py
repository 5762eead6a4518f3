"""Made-up football seasons."""

from datetime import date, timedelta

import numpy as np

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


def by_team(table, column):
    return dict(zip(table["team"], table[column], strict=True))
