import numpy as np
import pytest
from sqlalchemy import func, select, text

from sportsrank import SportsrankError, Store
from sportsrank.domain.base import Base
from sportsrank.results.competitions import groups_of
from tests.databases import load_rows, stored_rows

pytest_plugins = ["tests.databases"]


@pytest.fixture
def league(store):
    load_rows(
        store,
        "2023-09-01,Ayr,Bude,2,1",
        "2024-09-01,Ayr,Bude,1,0",
        "2024-09-08,Bude,Cork,1,1",
        "2025-09-01,Cork,Ayr,,",
        sport="football",
    )
    return store.league()


@pytest.mark.parametrize(
    ("details", "line", "status"),
    [
        ({}, "Ayr v Cork", "scheduled"),
        ({"home_score": 0, "away_score": 2}, "Ayr 0-2 Cork", "played"),
        ({"winner": "cork"}, "Ayr v Cork (Cork won)", "played"),
        ({"draw": True}, "Ayr v Cork (drawn)", "played"),
        ({"winner": "Ayr", "decided_by": "walkover"}, "(Ayr won, walkover, awarded)", "awarded"),
        (
            {"home_score": 1, "away_score": 1, "winner": "Ayr", "decided_by": "shootout"},
            "Ayr 1-1 Cork (Ayr won, shootout)",
            "played",
        ),
        (
            {"home_score": 0, "away_score": 1, "winner": "Ayr", "status": "awarded"},
            "Ayr 0-1 Cork (Ayr won, awarded)",
            "awarded",
        ),
    ],
)
def test_a_result_follows_from_its_details(league, details, line, status):
    match = league.add_match("Ayr", "Cork", date="2024-10-01", **details)
    assert str(match).endswith(line)
    assert (match.status.word, match.season.label) == (status, "2024-25")


@pytest.mark.parametrize(
    ("away", "details", "cause"),
    [
        ("AYR", {}, "cannot play itself"),
        ("New", {"home_score": 1}, "both scores"),
        ("New", {"home_score": float("nan"), "away_score": 0}, "cannot be a score"),
        ("New", {"home_score": 0, "away_score": 1, "winner": "Ayr"}, "says otherwise"),
        ("New", {"winner": "Bude"}, "must be Ayr or New"),
        ("New", {"winner": "Ayr", "draw": True}, "not both"),
        ("New", {"winner": "Ayr", "status": "postponed"}, "has no result"),
        ("New", {"status": "played"}, "how the match ended"),
        ("New", {"stage": "playof"}, "Did you mean 'playoff'"),
        ("N\0", {}, "not text"),
        ("N" * 201, {}, "limit"),
    ],
)
def test_an_impossible_match_is_refused_and_leaves_nothing(league, away, details, cause):
    with pytest.raises(SportsrankError, match=cause):
        league.add_match("Ayr", away, date="2030-01-01", new_teams=True, **details)
    assert (len(league.teams), len(league.seasons), league.match_count) == (3, 3, 4)


def test_a_new_score_replaces_a_shootout(league):
    match = league.match(3)
    match.correct(winner="Cork", decided_by="shootout")
    match.correct(home_score=2)
    assert str(match) == "2024-09-08 Bude 2-1 Cork"


def test_an_id_is_never_used_again(league):
    league.match(4).remove()
    assert league.add_match("Ayr", "Cork").id == 5


def test_the_default_season_is_that_of_the_last_result(league):
    assert league.season().label == "2024-25"
    assert league.season(as_of="2024-01-01").label == "2023-24"


def test_renaming(league):
    ayr = league.team("Ayr")
    for name in ("Ayr Town", "Ayr", "AYR"):
        ayr.rename(name)
    assert (ayr.name, league.team("ayr town")) == ("AYR", ayr)
    for taken in ("ayr", "Ayr Town"):
        with pytest.raises(SportsrankError, match="team merge"):
            league.team("Bude").rename(taken)


def test_merging_moves_everything_and_keeps_repeats_once(store, league):
    again = {"new_teams": True, "home_score": 1, "away_score": 1}
    league.add_match("Bude", "Corck", date="2024-09-08", **again)
    league.add_match("Corck", "Ayr", date="2025-09-01", **again)
    league.add_match("Corck", "Bude", date="2025-09-08", **again)
    league.group("West", ["Cork", "Corck"])
    league.season("2025-26").adjust("Corck", -1)
    league.team("Corck").merge_into(league.team("Cork"))
    assert stored_rows(store)[2:] == [
        "2024-09-08,Bude,Cork,1,1",
        "2025-09-01,Cork,Ayr,1,1",
        "2025-09-08,Cork,Bude,1,1",
    ]
    history = league.history()
    assert (groups_of(history), history.adjustments[0].team) == ({"West": ("Cork",)}, "Cork")


def test_teams_that_met_cannot_be_merged(league):
    with pytest.raises(SportsrankError, match="meet in match 1 and 2"):
        league.team("Ayr").merge_into(league.team("Bude"))


def groups_by_season(league):
    history = league.history()
    return [groups_of(history.select(history.season == s)) for s in range(len(history.seasons))]


def test_regrouping_leaves_past_seasons_as_they_were(league):
    first, second = {"East": ("Ayr", "Bude")}, {"east": ("Cork",)}
    league.group("East", ["Ayr", "Bude"])
    assert groups_by_season(league) == [first] * 3
    league.group("east", ["Cork"])
    assert groups_by_season(league) == [first, first, second]
    league.group("east", ["Cork"], season="2023-24")
    assert groups_by_season(league) == [second, first, second]
    league.group("East", [], season="2025-26")
    assert groups_by_season(league) == [second, first, {}]
    league.group("East", ["Bude"], past_seasons=True)
    league.group("East", [], past_seasons=True)
    assert groups_by_season(league) == [{}] * 3


def test_a_result_fills_the_open_fixture_unless_it_is_extra(league):
    typed = {"date": "2025-09-03", "home_score": 0, "away_score": 0}
    assert league.add_match("Cork", "Ayr", extra=True, **typed).id == 5
    assert league.add_match("Ayr", "Cork", **typed).id == 6
    assert league.add_match("Cork", "Ayr", competition="Cup", **typed).id == 7
    assert league.add_match("Cork", "Ayr", **typed).id == 4
    assert str(league.match(4)) == "2025-09-03 Cork 0-0 Ayr"


def test_a_result_needs_a_date_where_the_others_have_one(league):
    with pytest.raises(SportsrankError, match="--date"):
        league.add_match("Ayr", "Bude", winner="Ayr")
    assert league.add_match("Ayr", "Bude").date is None


def test_adjustments_add_up_from_their_dates(league):
    season = league.season()
    season.adjust("Ayr", -1)
    assert season.adjust("Ayr", -4, date="2024-09-05") == -5

    def points(**when):
        return {row["team"]: row["points"] for row in season.standings(**when)}["Ayr"]

    assert (points(as_of="2024-09-02"), points()) == (2, -2)
    season.clear_adjustments("Ayr")
    assert points() == 3
    with pytest.raises(SportsrankError, match="no match in 2023-24"):
        league.season("2023-24").adjust("Cork", -1)


def test_a_tuned_value_holds_from_its_date_until_one_is_set_by_hand(league):
    def bandwidth(day):
        return league.history().until(day).configuration.settings().krc.bandwidth

    league.configure("krc.bandwidth", 10)
    league.configure("krc.bandwidth", 20, since="2024-06-01")
    assert (bandwidth("2024-01-01"), bandwidth("2025-01-01")) == (10, 20)
    league.configure("krc.bandwidth", 30)
    assert (bandwidth("2024-01-01"), bandwidth("2025-01-01")) == (30, 30)
    league.unset("krc.bandwidth")
    assert league.show_settings("krc.bandwidth")["source"] == ["football preset"]


def test_a_bad_setting_is_not_stored(league):
    for key, value, season in (
        ("model", "best", None),
        ("model", "elo", "2024-25"),
        ("sport", "x", None),
    ):
        with pytest.raises(SportsrankError):
            league.configure(key, value, season)
    assert (league.settings, league.sport) == ([], "football")


def test_removing_leaves_no_row_behind_and_other_leagues_alone(store, league):
    league.configure("points", "2-1-0", season="2024-25")
    league.season().adjust("Ayr", -1)
    league.group("East", ["Ayr"])
    league.team("Ayr").rename("Air")
    league.match(1).correct(home_score=9)
    league.season("2024-25").remove()
    assert (league.match_count, league.settings) == (2, [])
    load_rows(store, "2024-09-01,Ayr,Bude,1,0", league="Other")
    league.remove()
    assert stored_rows(store, league="Other") == ["2024-09-01,Ayr,Bude,1,0"]
    store.league().remove()
    for table in Base.metadata.tables.values():
        assert store.session.scalar(select(func.count()).select_from(table)) == 0


def test_every_score_and_date_comes_back_exactly(store):
    league = store.add_league("Odd")
    scores = [0, 0.5, 1 / 3, 524_286, 524_286.5, 524_287, 999_999]
    days = np.linspace(-719_162, 2_932_896, len(scores)).astype("datetime64[D]")
    for day, score in zip(days, scores, strict=True):
        league.add_match(
            "A", "B", date=day, season="S", home_score=score, away_score=2, new_teams=True
        )
    history = league.history()
    assert (history.home_score.tolist(), history.date.tolist()) == (scores, days.tolist())


@pytest.mark.parametrize("change", ["away_id = home_id", "home_id = 999", "outcome = NULL"])
def test_the_schema_refuses_what_cannot_be(database, change):
    load_rows(database, "2024-09-01,Ayr,Bude,1,0")
    with pytest.raises(SportsrankError, match=r"(?i)constraint"), Store(database, "write") as store:
        store.session.execute(text(f"UPDATE matches SET {change}"))
