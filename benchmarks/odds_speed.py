"""100,000 runs of half an NBA season, against drawing one uniform number for each match."""

import sys
import time

import numpy as np

from benchmarks.common import league, process, show
from sportsrank import Ranker, odds
from sportsrank.results.days import to_date

RUNS, MATCHES = 100_000, 615
MOST_TIMES, MOST_MEGABYTES = 3, 500


def halfway():
    """A ranker, and the day of 2015-16 after which at least half of its games were left."""
    history = league("nba")
    days = history.day[history.season == history.find_season("2015-16")]
    return Ranker(history), to_date(days[-MATCHES] - 1)


def cpu_seconds(job):
    start = time.process_time()
    job()
    return time.process_time() - start


def main():
    # First, since a child process starts with this one's peak memory.
    _, megabytes = process("-m", "benchmarks.odds_speed", "--once")
    ranker, day = halfway()
    left = odds(ranker, as_of=day, runs=1).remaining
    jobs = (
        lambda: np.random.default_rng().random((RUNS, MATCHES)),
        lambda: odds(Ranker(ranker.results), as_of=day, runs=RUNS),
    )
    uniform, ours = np.min([[cpu_seconds(job) for job in jobs] for _ in range(5)], axis=0)
    rows = [
        {"measure": f"random(({RUNS}, {MATCHES})), CPU seconds", "measured": uniform, "most": None},
        {"measure": "odds, CPU seconds", "measured": ours},
        {"measure": "ratio", "measured": ours / uniform, "most": MOST_TIMES},
        {"measure": "megabytes, whole process", "measured": megabytes, "most": MOST_MEGABYTES},
    ]
    show(f"{RUNS:,} runs of the {left} games after {day}", rows, {"measured": ".2f"})


if __name__ == "__main__":
    if "--once" in sys.argv:
        ranker, day = halfway()
        odds(ranker, as_of=day, runs=RUNS)
    else:
        main()
