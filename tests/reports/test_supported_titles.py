"""A page names no champion, and tells of no table, that the results do not support."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from sportsrank import Ranker, odds, read_results, report_season, report_weekly, standings
from sportsrank.results.codes import Status
from tests.leagues import history_of
from tests.reports.reading import read_page, section, text

PLAYOFFS = [("A", "D"), ("B", "C"), ("B", "A")]


def wins(pairs, year=2020):
    """A match a day, each won by the side that is written first."""
    opening = np.datetime64(f"{year}-03-01")
    return [(str(opening + day), *pair, 1, 0) for day, pair in enumerate(pairs)]


def league(teams="ABCDEF"):
    """A double round robin that ends in the order given."""
    return [tuple(sorted(pair, key=teams.index)) for pair in permutations(teams, 2)]


def told(report):
    return " ".join(report.headlines)


@pytest.mark.parametrize("format", ["10-matches", "double-round-robin", "auto", "listed"])
def test_unmarked_playoffs_stay_out_of_the_table(format, tmp_path):
    rows = wins(league() + PLAYOFFS) + wins(league(), 2021)
    history = history_of(rows, "football").with_settings({"format": format})
    assert set(standings(history, season="2020")["played"]) == {10}
    report = report_season(Ranker(history), tmp_path, season="2020")
    assert report.headlines[0] == "B win the playoffs"
    assert "title" not in told(report)


def test_the_latest_season_has_playoffs_if_it_has_the_shape_of_the_last():
    history = history_of(wins(league() + PLAYOFFS) + wins(league() + PLAYOFFS, 2021), "football")
    assert set(standings(history)["played"]) == {10}


def test_playoffs_are_found_though_the_file_lacks_a_match():
    pairs = league()
    pairs.remove(("D", "F"))
    history = history_of(wins(pairs + PLAYOFFS), "football").with_settings({"format": "10-matches"})
    assert sum(standings(history)["played"]) == 2 * len(pairs)


def test_other_matches_beyond_the_format_leave_no_champion(tmp_path):
    history = history_of(wins([("A", "C"), *league()]), "football")
    report = report_season(Ranker(history.with_settings({"format": "10-matches"})), tmp_path)
    assert "title" not in told(report)
    assert "More than the usual 10 matches" in text(section(read_page(report.path), "table"))
    assert any("A (11) and C (11)" in note and "no champion" in note for note in report.notes)


@pytest.mark.parametrize(
    ("pairs", "why"),
    [
        (league("ABCD") + league("EFGH"), "2 sets that never meet"),
        (league("ABCD") + list(zip("ABCD", "EFGH", strict=True)), "from 1 to 7 matches"),
    ],
)
def test_teams_that_play_no_one_league_get_no_table(pairs, why, tmp_path):
    history = history_of(wins(pairs), "football")
    report = report_weekly(Ranker(history), tmp_path / "none")
    assert section(read_page(report.path), "table") is None
    assert "table" not in told(report)
    assert any(why in note for note in report.notes)

    report = report_weekly(Ranker(history.with_settings({"format": "listed"})), tmp_path / "asked")
    assert section(read_page(report.path), "table") is not None
    assert any("taken to decide the title" in note for note in report.notes)


def test_what_cancellations_settled_says_so(tmp_path):
    rows = wins(league())
    rows[-10:] = [(*row[:3], None, None) for row in rows[-10:]]
    status = [Status.PLAYED] * 20 + [Status.CANCELLED] * 10
    history = history_of(rows, "football", status=status)
    history = history.with_settings({"format": "listed", "zones": "relegation=bottom 3"})
    report = report_weekly(Ranker(history), tmp_path)
    assert report.headlines[0] == "A win the title with ten matches cancelled"
    assert "relegated with ten matches cancelled" in told(report)
    assert "cut short" in text(section(read_page(report.path), "table"))


def test_the_competition_last_played_comes_first(tmp_path):
    names = ["Apertura"] * 12 + ["Clausura"] * 12
    rows = [
        (*row, name) for row, name in zip(wins(league("ABCD") + league("DCBA")), names, strict=True)
    ]
    columns = ["date", "home", "away", "home_score", "away_score", "competition"]
    history = read_results(pd.DataFrame(rows, columns=columns), sport="football")
    report = report_season(Ranker(history), tmp_path)
    assert report.headlines[0] == "D win the Clausura title"
    assert "Who was lucky in Clausura" in text(read_page(report.path))
    assert "In the Clausura table" in text(read_page(tmp_path / "teams" / "d.html"))


def test_those_already_down_are_told_from_those_in_danger(tmp_path):
    pairs = league()
    pairs.remove(("D", "E"))
    rows = [*wins(pairs), ("2020-05-01", "D", "E", None, None)]
    settings = {"format": "listed", "zones": "relegation=bottom 2"}
    report = report_season(Ranker(history_of(rows, "football").with_settings(settings)), tmp_path)
    assert "F are sure to be relegated. As the table stands, the other" in told(report)


def test_groups_with_no_odds_come_with_advice(tmp_path):
    history = history_of(wins(league("ABCD")[:5] + league("EFGH")[:5]), "international-football")
    history = history.with_groups({"One": tuple("ABCD"), "Two": tuple("EFGH")})
    assert any("set structure" in note for note in report_weekly(Ranker(history), tmp_path).notes)


@pytest.mark.parametrize(("tiebreakers", "is_sure"), [("wins", True), ("difference", False)])
def test_more_wins_settle_a_place_where_they_break_ties(tiebreakers, is_sure):
    """A has two wins. B has three draws, and can draw level with one win."""
    draws = [(f"2020-04-0{day}", "B", other, 0, 0) for day, other in enumerate("CDE", 1)]
    rows = [*wins([("A", "C"), ("A", "D")]), *draws, ("2020-05-01", "B", "C", None, None)]
    settings = {"format": "listed", "tiebreakers": tiebreakers}
    first = odds(Ranker(history_of(rows, "football").with_settings(settings)), runs=200)
    assert (dict(zip(first["team"], first["p_first"], strict=True))["A"] == 1) == is_sure
