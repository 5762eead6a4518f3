"""A page names no champion, and tells of no table, that the results do not support."""

from itertools import permutations

import numpy as np
import pytest

from sportsrank import Ranker, report_season, standings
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


@pytest.mark.parametrize("format", ["10-matches", "double-round-robin", "auto"])
def test_unmarked_playoffs_stay_out_of_the_table(format, tmp_path):
    rows = wins(league() + PLAYOFFS) + wins(league(), 2021)
    history = history_of(rows, "football").with_settings({"format": format})
    assert set(standings(history, season="2020")["played"]) == {10}
    report = report_season(Ranker(history), tmp_path, season="2020")
    assert report.headlines[0].startswith("B beat A 1–0 in the")
    assert "title" not in told(report)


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
