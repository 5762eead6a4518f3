"""Made-up leagues for tests."""

import numpy as np

from sportsrank.results.history import History
from sportsrank.settings.configuration import Configuration


def history_of(rows, sport="generic", **columns):
    """From (date, home, away, home_score, away_score) rows. A date's year is its season."""
    dates, homes, aways, home_scores, away_scores = zip(*rows, strict=True)
    teams = sorted({*homes, *aways})
    labels = [str(date)[:4] if date else "1" for date in dates]
    seasons = sorted(set(labels))
    columns = {
        "date": np.array(dates, dtype="datetime64[D]"),
        "season": [seasons.index(label) for label in labels],
        "home": [teams.index(team) for team in homes],
        "away": [teams.index(team) for team in aways],
        "home_score": np.array(home_scores, dtype=float),
        "away_score": np.array(away_scores, dtype=float),
        **columns,
    }
    return History.from_columns(teams, seasons, columns, configuration=Configuration(sport))


def simulated_rows(teams=8, rounds=30, seasons=1, seed=0, spread=4.5):
    """Basketball-like rows, a round every third day, in which T00 is truly best, then T01."""
    rng = np.random.default_rng(seed)
    strength = spread * np.sqrt(3) * np.linspace(1, -1, teams)
    rows = []
    for season in range(seasons):
        for round_ in range(rounds):
            date = str(np.datetime64(f"{2020 + season}-01-06") + 3 * round_)
            order = rng.permutation(teams)
            for home, away in zip(order[::2], order[1::2], strict=False):
                margin = round(strength[home] - strength[away] + 2.5 + rng.normal(0, 12)) or 1
                rows.append((date, f"T{home:02}", f"T{away:02}", 100 + margin, 100))
    return rows


def simulated_history(sport="basketball", **options):
    return history_of(simulated_rows(**options), sport)
