"""Each competition has its own table, rules and groups."""

import io

import pytest

from sportsrank import (
    Ranker,
    SportsrankError,
    competitions,
    forecast,
    matches,
    odds,
    read_results,
    standings,
)
from tests.databases import load_rows, stored_rows

pytest_plugins = ["tests.databases"]

HEADER = "date,division,home,away,home_score,away_score"
ROWS = [
    "2023-09-02,One,Ayr,Bude,2,0",
    "2023-09-09,One,Bude,Ayr,1,1",
    "2023-09-02,Two,Cork,Deal,3,0",
    "2023-09-09,Two,Deal,Cork,0,1",
    "2023-10-04,Cup,Deal,Ayr,4,0",
    "2024-09-07,One,Cork,Ayr,1,0",
    "2024-09-07,Two,Deal,Bude,2,2",
]


@pytest.fixture
def history():
    return read_results(io.StringIO("\n".join([HEADER, *ROWS])), sport="football")


def points(history, **options):
    return {row["team"]: row["points"] for row in standings(history, **options)}


def test_a_cup_tie_is_in_no_divisions_table_and_promotion_works(history):
    assert points(history, season="2023-24", competition="one") == {"Ayr": 4, "Bude": 1}
    assert points(history, competition="One") == {"Cork": 3, "Ayr": 0}
    assert points(history, competition="Cup") == {"Deal": 3, "Ayr": 0}
    assert list(competitions(history).rows()) == [
        ("Cup", 1, 2, 1),
        ("One", 2, 3, 3),
        ("Two", 2, 3, 3),
    ]
    assert len(matches(history, competition="Two")) == 3


def test_the_default_is_the_setting_or_else_a_question(history):
    with pytest.raises(SportsrankError, match="--competition: there are One and Two"):
        standings(history)
    assert points(history.with_settings({"competition": "Two"})) == {"Bude": 1, "Deal": 1}


def test_the_narrowest_rule_holds(history):
    history = history.with_settings({"points": "5-1-0"}, competition="One")
    history = history.with_settings({"points": "4-1-0"}, season="2023-24")
    history = history.with_settings({"points": "9-1-0"}, season="2024-25", competition="One")
    assert points(history, season="2023-24", competition="One")["Ayr"] == 6
    assert points(history, season="2023-24", competition="Two")["Cork"] == 8
    assert points(history, season="2024-25", competition="One")["Cork"] == 9


def test_a_seasons_own_groups_replace_the_leagues(history):
    history = history.with_groups({"North": ["Ayr", "Cork"]})
    history = history.with_groups({"North": ["Bude"]}, season="2023-24")
    assert list(points(history, season="2023-24", competition="One", group="North")) == ["Bude"]
    assert list(points(history, competition="One", group="North")) == ["Cork", "Ayr"]
    assert set(Ranker(history).rank(group="North")["team"]) == {"Ayr", "Cork"}


def test_a_deduction_stays_in_its_competition_even_once_that_is_named(store):
    load_rows(store, *(row.replace(",One", "") for row in ROWS[:2]), sport="football")
    store.league().season().adjust("Ayr", -3)
    load_rows(store, *ROWS, header=HEADER)
    history = store.history()
    assert points(history, season="2023-24", competition="One")["Ayr"] == 1
    assert points(history, competition="Cup")["Ayr"] == 0
    with pytest.raises(SportsrankError, match="Cup and One"):
        store.league().season("2023-24").adjust("Ayr", -1)


def test_rows_with_no_competition_join_the_division_of_their_teams(store):
    more = ["2023-09-16,One,Ayr,Bude,0,0", "2023-09-16,Two,Cork,Deal,0,0"]
    load_rows(store, *ROWS[:5], *more, header=HEADER)
    load_rows(store, "2023-11-04,Bude,Ayr,0,3", "2023-11-04,Ayr,Cork,1,0")
    store.league().add_match("Deal", "Cork", date="2023-11-11", winner="Deal")
    assert stored_rows(store, "date,competition")[-3:] == [
        "2023-11-04,",
        "2023-11-04,One",
        "2023-11-11,Two",
    ]


def test_a_bye_earns_points_and_a_double_forfeit_none(store):
    rows = [
        "2024-03-01,Ann,Bo,1-0",
        "2024-03-01,Cy,Di,0-0",
        "2024-03-01,Ed,BYE,1-0",
        "2024-03-08,Ed,Ann,½-½",
    ]
    for _ in range(2):
        load_rows(store, *rows, header="Date,White,Black,Result", sport="chess")
    history = store.history()
    table = {row["team"]: (row["points"], row["lost"]) for row in standings(history)}
    assert table == {"Ann": (1.5, 0), "Ed": (1.5, 0), "Bo": (0, 1), "Cy": (0, 1), "Di": (0, 1)}
    assert (len(history.played), len(matches(history))) == (2, 4)
    assert points(history, as_of="2024-02-01")["Ed"] == 0


def test_odds_and_forecasts_keep_to_their_competition():
    coming = [
        "2024-09-14,One,Ayr,Cork,,",
        "2024-09-14,Two,Bude,Deal,,",
        "2024-09-18,Cup,Cork,Ayr,,",
    ]
    ranker = Ranker(
        read_results(io.StringIO("\n".join([HEADER, *ROWS, *coming])), sport="football")
    )
    table = odds(ranker, competition="One", runs=200)
    assert (table["team"], table.remaining, table["points_high"][0]) == (["Cork", "Ayr"], 1, 6)
    assert forecast(ranker, competition="Two")["home"] == ["Bude"]
    assert len(forecast(ranker)) == 3
