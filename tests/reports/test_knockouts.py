"""Knockouts that no structure describes."""

from itertools import combinations

import pandas as pd
import pytest

from sportsrank import Ranker, read_results, report_season, report_weekly
from sportsrank.reports.sections.matches import names_a_final
from tests.reports.test_news import week_of

TABLE = [
    (f"2025-08-{day:02}", *pair, "1-0", "Matchday 1")
    for day, pair in enumerate(combinations("ABCDE", 2), 1)
]
LEGS = [
    ("2025-09-06", "D", "A", "3-0", "Playoffs, Semifinals"),
    ("2025-09-06", "C", "B", "1-1", "Playoffs, Semifinals"),
    ("2025-09-13", "A", "D", "2-0", "Playoffs, Semifinals"),
    ("2025-09-13", "B", "C", "2-2 (3-4 pens)", "Playoffs, Semifinals"),
    ("2025-09-20", "D", "C", "2-1", "Playoffs, Final"),
    ("2025-09-27", "C", "D", "1-1", "Playoffs, Final"),
]


def league(rows):
    frame = pd.DataFrame(TABLE + rows, columns=["date", "home", "away", "score", "round"])
    return read_results(frame, sport="football")


def test_only_the_last_round_is_the_final():
    assert all(map(names_a_final, ["F", "Grand Final", "Clausura Playoffs, Final", "2024 Final"]))
    lesser = ["Semi-final", "Semi Final", "Quarterfinal", "1/8 Final", "Cuartos de final"]
    lesser += ["Finals, Elimination Final", "Conference Final", "Third place final", "Finals"]
    assert not any(map(names_a_final, lesser))


@pytest.mark.parametrize(
    ("day", "sentence"),
    [
        (
            "2025-09-14",
            "C and D get through the playoff semifinals: "
            "C beat B in a shoot-out after 3–3 on aggregate; D beat A 3–2 on aggregate.",
        ),
        ("2025-09-21", "D beat C 2–1 in the first leg of the playoff final."),
        ("2025-09-28", "D win the playoffs, after beating C 3–2 on aggregate in the final."),
    ],
)
def test_a_week_names_the_round_and_who_went_through(day, sentence):
    assert week_of(league(LEGS), day).news.stories()[0].sentence == sentence


def test_what_may_be_a_first_leg_wins_nothing():
    assert week_of(league(LEGS[:-1])).bulletin.headline == "D beat C 2–1 in the playoff final"


def test_the_final_heads_the_season(tmp_path):
    assert report_season(Ranker(league(LEGS)), tmp_path).headlines[0] == "D win the playoffs"


def test_the_markdown_names_the_winner_of_a_shoot_out(tmp_path):
    report_weekly(Ranker(league(LEGS)), tmp_path, as_of="2025-09-14")
    assert "B 2–2 C (C won the shoot-out)" in (tmp_path / "ranking.md").read_text("utf-8")


def test_two_who_meet_again_are_in_no_series():
    days = ("2025-09-06", "2025-09-07", "2025-09-13", "2025-09-20")
    pairs = zip(days, ("BA", "CD", "AC", "BA"), strict=True)
    history = league([(day, *pair, "1-0", "Playoffs") for day, pair in pairs])
    assert week_of(history).news.stories()[0].sentence == "B beat A 1–0 in the playoffs."
    assert "series" not in week_of(history, "2025-09-06").bulletin.standfirst
