"""Bands against the paper's literal procedure, the variation test, and memory in large leagues.

python -m benchmarks.inference_speed
"""

import numpy as np

from benchmarks import known_truth
from benchmarks.common import league, process, seconds, show
from sportsrank import Ranker
from tests.ranking.literal import Literal

LARGE_LEAGUE = """
from benchmarks.inference_speed import large_ranker
large_ranker({teams}).{question}
"""
QUESTIONS = (
    "rank(joint=True)",
    "history(bands=True).to_frame()",
    "test_variation()",
    "test_top_k_all(100, season='2020-21')",
)


def large_ranker(teams):
    rng = np.random.default_rng(0)
    schedule = known_truth.rounds(rng, teams, 40)
    truth = known_truth.strengths(schedule, rng, "drifting")
    return Ranker(known_truth.play(schedule, truth, rng))


def against_literal(seasons, model):
    """Both sides estimate the ratings and draw 1,000 times for all 30 teams."""
    results = known_truth.last_seasons(league("nba"), seasons)
    literal = seconds(lambda: Literal(results).bands([1.0], np.random.default_rng(0)), 2)
    ours = seconds(lambda: Ranker(results, model=model).rank(), 5)
    return {"seasons": seasons, "model": model, "literal": literal, "ours": ours}


def main():
    rows = [against_literal(s, model) for s in (1, 11) for model in ("krc-paper", "krc")]
    rows = [row | {"times_faster": row["literal"] / row["ours"]} for row in rows]
    show("Seconds for all 30 NBA bands (target: 20 times faster)", rows, {"times_faster": ".0f"})
    taken = seconds(lambda: Ranker(league("nba")).test_variation())
    print(f"\nThe variation test on 11 NBA seasons takes {taken:.2f} s (target: a few).")
    rows = []
    for question in QUESTIONS:
        taken, megabytes = process("-c", LARGE_LEAGUE.format(teams=1000, question=question))
        rows.append({"question": question, "seconds": taken, "megabytes": round(megabytes)})
    show("A season of 1,000 teams, as a whole process (target: under 1,000 MB)", rows)


if __name__ == "__main__":
    main()
