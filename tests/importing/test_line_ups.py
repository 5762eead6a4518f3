"""A coming season's list of teams is stored beside its groups, and disturbs nothing."""

import pytest

from sportsrank import Ranker, odds, standings, undo
from sportsrank.errors import NotEnoughDataError
from sportsrank.forecasting.season.line_up import listed_seasons
from sportsrank.results.listings import teams
from tests.databases import load_rows

pytest_plugins = ["tests.databases"]

OLD, NEW = ["Ash", "Beech", "Cedar", "Elm"], ["Ash", "Beech", "Cedar", "Oak"]


def play(store, year, names):
    pairs = [(home, away) for home in names for away in names if home != away]
    rows = (
        f"{year}-03-{at:02},{h},{a},{int(h < a)},{int(h > a)}" for at, (h, a) in enumerate(pairs, 1)
    )
    load_rows(store, *rows, sport="football")


def enter(store, names):
    return load_rows(store, *(f"{team},2025" for team in names), header="team,season")


def entered(store):
    return sorted(odds(Ranker(store.history()), season="2025", runs=10)["team"])


@pytest.fixture
def league(store):
    play(store, 2024, OLD)
    store.league().group("North", ["Ash", "Beech"])
    store.league().group("South", ["Cedar", "Elm"])
    return store.league()


@pytest.mark.parametrize("names", [NEW, ["Ash"], ["Ash", "Yew"]])
def test_a_list_is_no_group_and_hides_none(store, league, names):
    before = list(teams(store.history())), list(standings(store.history()))
    enter(store, names)
    assert (list(teams(store.history())), list(standings(store.history()))) == before
    play(store, 2025, NEW)
    assert teams(store.history(), season="2025")["groups"] == ["North", "North", "South", None]


def test_a_change_of_groups_leaves_the_list(store, league):
    enter(store, NEW)
    league.group("North", ["Ash", "Oak"], season="2025")
    assert entered(store) == NEW


def test_a_newer_list_replaces_it_until_undone(store, league):
    enter(store, OLD)
    enter(store, NEW)
    assert entered(store) == NEW
    undo(store)
    assert entered(store) == OLD
    undo(store)
    assert listed_seasons(store.history(), None) == []


def test_it_follows_a_renaming_and_a_merger(store, league):
    enter(store, ["Ash", "Beech", "Cedar", "Elms", "Oak"])
    league.team("Oak").rename("Yew")
    league.team("Elms").merge_into(league.team("Elm"))
    assert entered(store) == [*OLD, "Yew"]


def test_the_season_still_takes_the_rules_of_the_last(store, league):
    league.configure("points", "2,1,0", season="2024")
    enter(store, NEW)
    play(store, 2025, NEW)
    assert standings(store.history(), season="2025")["points"][0] == 12


def test_odds_need_a_format(store, league):
    league.configure("format", "listed")
    enter(store, NEW)
    with pytest.raises(NotEnoughDataError, match="Only the teams of season 2025"):
        entered(store)
