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


def timed(job):
    """Seconds on the clock, and on all cores together."""
    start = np.array([time.perf_counter(), time.process_time()])
    job()
    return [time.perf_counter(), time.process_time()] - start


def main():
    # First, since a child process starts with this one's peak memory.
    _, megabytes = process("-m", "benchmarks.odds_speed", "--once")
    ranker, day = halfway()
    left = odds(ranker, as_of=day, runs=1).remaining
    jobs = (
        lambda: np.random.default_rng().random((RUNS, MATCHES)),
        lambda: odds(Ranker(ranker.results), as_of=day, runs=RUNS),
    )
    uniform, ours = np.min([[timed(job) for job in jobs] for _ in range(7)], axis=0)
    rows = [
        (f"random(({RUNS}, {MATCHES})), seconds", uniform[0], None),
        ("odds, seconds", ours[0], None),
        ("ratio", ours[0] / uniform[0], MOST_TIMES),
        ("ratio of CPU time on all cores", ours[1] / uniform[1], None),
        ("megabytes, whole process", megabytes, MOST_MEGABYTES),
    ]
    show(
        f"{RUNS:,} runs of the {left} games after {day}",
        [dict(zip(("measure", "measured", "target"), row, strict=True)) for row in rows],
        {"measured": ".2f"},
    )


if __name__ == "__main__":
    if "--once" in sys.argv:
        ranker, day = halfway()
        odds(ranker, as_of=day, runs=RUNS)
    else:
        main()
