"""Made-up results files to time: ``python -m benchmarks.made_up NAME FILE``."""

import sys

import numpy as np
import pandas as pd

from sportsrank.demo.league import simulate_results


def club():
    return simulate_results().to_frame()


def tour(matches=2_000_000, players=83_000, years=57):
    """Like the ATP: a few play for years and most weeks, and many appear only now and then."""
    rng = np.random.default_rng(0)
    weeks = years * 52
    skill = rng.normal(0, 0.9, players)
    length = np.clip(52 * np.exp(0.8 + 0.7 * skill + rng.normal(0, 0.4, players)), 26, 1000)
    debut = rng.uniform(-length, weeks)
    keenness = np.minimum(np.exp(1.6 * skill), 12)
    pairs = []
    for week in range(weeks):
        on_tour = np.flatnonzero((debut <= week) & (week < debut + length))
        chance = keenness[on_tour] / keenness[on_tour].sum()
        pairs.append(rng.choice(on_tour, (matches // weeks + 2, 2), p=chance))
    week = np.repeat(np.arange(weeks), len(pairs[0]))
    first, second = np.concatenate(pairs).T

    def strength(player):
        return skill[player] + 0.6 * np.sin(np.pi * (week - debut[player]) / length[player])

    edge = strength(first) - strength(second) + rng.logistic(size=len(week))
    names = np.array([f"Player {number}" for number in range(players)], dtype=object)
    frame = pd.DataFrame(
        {
            "date": np.datetime64("1968-01-01") + 7 * week,
            "winner": names[np.where(edge > 0, first, second)],
            "loser": names[np.where(edge > 0, second, first)],
            "winner_score": 12,
            "loser_score": np.clip(11 - 2.5 * np.abs(edge), 0, 11).astype(int),
        }
    )
    return frame[first != second].drop_duplicates(["date", "winner", "loser"]).tail(matches)


if __name__ == "__main__":
    {"club": club, "atp-x10": tour}[sys.argv[1]]().to_csv(sys.argv[2], index=False)
