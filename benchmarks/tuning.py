"""Whether ``tune`` helps on matches that it has not seen, in leagues of little and much history.

Each trial cuts out some seasons of a real league, tunes on the first, and tests on the last two.
"""

import numpy as np

from benchmarks.common import league, show
from sportsrank import Ranker, backtest, tune
from sportsrank.results.days import to_date

TESTED_SEASONS = 2
# A league, how many seasons to tune on, and the first season of each trial.
TRIALS = [
    ("premier-league", 1, range(0, 30, 3)),
    ("premier-league", 6, range(0, 26, 5)),
    ("nba", 1, range(0, 9, 2)),
    ("nfl", 2, range(70, 96, 4)),
]


def trial(history, first, seasons):
    """Whether any setting changed, and the change in log loss on the later seasons."""
    tested = first + seasons
    history = history.select((history.season >= first) & (history.season < tested + TESTED_SEASONS))
    start = history.season_spans[0][tested]
    plain = Ranker(history)
    found = tune(plain, as_of=to_date(start - 8))
    before, after = (
        backtest(ranker, to_date(start))["log_loss"][0] for ranker in (plain, Ranker(found.results))
    )
    return bool(found.changes), after - before


def main():
    rows = []
    for name, seasons, firsts in TRIALS:
        starts = {
            "its sport": league(name),
            "generic": league(name).with_sport("generic"),
            "bandwidth 20": league(name).with_settings({"krc.bandwidth": 20}),
        }
        for start, history in starts.items():
            changed, change = np.transpose([trial(history, at, seasons) for at in firsts])
            rows.append(
                {
                    "league": name,
                    "seasons": seasons,
                    "starting from": start,
                    "trials": len(firsts),
                    "changed": int(changed.sum()),
                    "mean change": change.mean(),
                    "worst": change.max(),
                }
            )
    formats = dict.fromkeys(("mean change", "worst"), "+.4f")
    show("Change in later log loss from tuning krc (lower is better)", rows, formats)


if __name__ == "__main__":
    main()
