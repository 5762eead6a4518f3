"""What holds for the odds under every structure, and what writers build from them."""

from itertools import pairwise, product

import numpy as np
import pytest

from sportsrank import Ranker, SportsrankError, forecast, odds, stakes, standings
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.fixtures import season_fixtures
from sportsrank.settings.structure import structure_names
from tests.forecasting.seasons import by_team, chances, football, round_robin, unplayed
from tests.forecasting.structured import SHAPES, after_rounds, structured_season
from tests.leagues import club_rows, doubles_history

PLACES = {
    "nfl-12": [12, 8, 4, 2, 1],
    "nfl-14": [14, 8, 4, 2, 1],
    "nba-16": [16, 8, 4, 2, 1],
    "nba-play-in": [16, 8, 4, 2, 1],
    "nhl": [16, 8, 4, 2, 1],
    "world-cup-32": [16, 8, 4, 2, 1],
    "world-cup-48": [32, 16, 8, 4, 2, 1],
    "champions-league": [16, 8, 4, 2, 1],
    "promotion-playoffs": [4, 2, 1],
    "six-team-playoffs": [6, 4, 2, 1],
}


@pytest.mark.parametrize("name", structure_names())
@pytest.mark.parametrize("rounds_left", [2, 0])
def test_chances_add_up_never_rise_and_are_certain_only_if_they_are(name, rounds_left):
    history = structured_season(name)
    day = after_rounds(SHAPES[name][-1] - rounds_left)
    # With so few runs, most of what is possible is never seen.
    found = odds(Ranker(history), as_of=day, runs=3)
    rounds = [each for each in found.columns if each.startswith("p_")][-len(PLACES[name]) :]
    assert [sum(found[each]) for each in rounds] == pytest.approx(PLACES[name], abs=1e-7)
    division = ["p_division"] * name.startswith(("nfl", "nhl"))
    for earlier, later in [*pairwise(rounds), *product(rounds[:1], division)]:
        assert (np.array(found[earlier]) >= np.array(found[later]) - 1e-12).all()

    wild = Ranker(history.with_settings({"link.drift": 5}))
    many = odds(wild, as_of=day, runs=1000)
    for column in [*rounds, *division]:
        others = by_team(many, column)
        for team, chance in by_team(found, column).items():
            assert chance not in (0, 1) or others[team] == chance
    if not rounds_left:
        alive = {"nba-play-in": 20, "champions-league": 24}.get(name, PLACES[name][0])
        assert alive <= np.count_nonzero(found["p_champion"]) <= alive + 2


def test_what_is_called_certain_holds_whatever_the_last_round_brings():
    structure = {"structure": "promotion-playoffs"}
    rows = round_robin(2021, "ABCDEFGH", spread=1)
    found = odds(Ranker(football(rows[:-4] + unplayed(rows[-4:]), **structure)), runs=1)
    seen = {team: set() for team in found["team"]}
    for scores in product([(9, 0), (0, 0), (0, 9)], repeat=4):
        last = [(*row[:3], *score) for row, score in zip(rows[-4:], scores, strict=True)]
        for row in standings(football(rows[:-4] + last)):
            seen[row["team"]].add(3 <= row["position"] <= 6)
    certain = {team: {p == 1} for team, p in by_team(found, "p_semi-final").items() if p in (0, 1)}
    assert len(certain) >= 4
    assert certain.items() <= seen.items()


def first_round(name):
    """The higher and the lower side of a tie, and a team that is out."""
    table = standings(structured_season(name), group="East")
    seeds = {row["seed"]: row["team"] for row in table}
    return seeds[4], seeds[5], seeds[None]


@pytest.mark.parametrize("marked", [True, False])
def test_a_real_result_stands_and_is_not_in_the_table(marked):
    high, low, _ = first_round("nfl-14")
    history = structured_season("nfl-14", [(high, low, 0, 7)], marked=marked)
    assert set(standings(history)["played"]) == {17}
    through = by_team(odds(Ranker(history), runs=100), "p_quarter-final")
    assert (through[high], through[low]) == (0, 1)


def test_as_of_hides_later_pairings():
    table = standings(structured_season("champions-league"))["team"]
    drawn = [(table[22], table[8], 0, 1), (table[22], table[0], 0, 1)]
    asked = {"as_of": after_rounds(8), "runs": 200}
    with_later = odds(Ranker(structured_season("champions-league", drawn)), **asked)
    assert list(with_later) == list(odds(Ranker(structured_season("champions-league")), **asked))


@pytest.mark.parametrize("marked", [True, False])
def test_a_forecast_lists_no_pairing_that_hidden_results_decide(marked):
    high, low, _ = first_round("nfl-14")
    ranker = Ranker(structured_season("nfl-14", [(high, low, 0, 7)], marked=marked))
    found = forecast(ranker, as_of=after_rounds(16))
    assert len(found) == 16
    assert "hides who meets" in found.notes[-1]
    assert len(season_fixtures(ReportScope.of(ranker, None, after_rounds(17), None, 0))) == 0


@pytest.mark.parametrize("as_of", [None, after_rounds(17)])
def test_a_stored_pairing_is_known_where_no_result_is_hidden(as_of):
    high, low, _ = first_round("nfl-14")
    ranker = Ranker(structured_season("nfl-14", [(high, low, None, None)]))
    assert forecast(ranker, as_of=as_of)["home"] == [high]


def test_a_stored_draw_is_kept_to():
    table = standings(structured_season("champions-league"))["team"]
    ranker = Ranker(structured_season("champions-league", [(table[23], table[8], None, None)]))
    found = odds(ranker, runs=200, assume=f"{table[23]} eliminates {table[8]}")
    assert by_team(found, "p_round-of-16")[table[8]] == 0


def test_real_pairings_overrule_the_table():
    high, low, out = first_round("nfl-14")
    seeds = by_team(standings(structured_season("nfl-14", [(high, out, None, None)])), "seed")
    assert (seeds[high], seeds[out], seeds[low]) == (4, 5, None)


def test_a_later_pairing_shows_who_won_a_shoot_out():
    seeds = {row["seed"]: row["team"] for row in standings(structured_season("world-cup-32"))}
    played = [(seeds[1], seeds[10], 1, 1), (seeds[3], seeds[12], 2, 2)]

    def through(rows):
        found = odds(Ranker(structured_season("world-cup-32", rows, marked=False)), runs=2000)
        return [by_team(found, "p_quarter-final")[seeds[seed]] for seed in (1, 10, 3, 12)]

    assert through(played) == pytest.approx([0.5] * 4, abs=0.05)
    assert through([*played, (seeds[10], seeds[3], None, None)]) == [0, 1, 1, 0]


def test_an_assumption_about_a_team_that_is_out_is_refused():
    high, _, out = first_round("nfl-14")
    with pytest.raises(SportsrankError, match="cannot meet"):
        odds(Ranker(structured_season("nfl-14")), assume=f"{out} beats {high}")


def test_ties_that_no_column_depends_on_change_nothing():
    ranker = Ranker(structured_season("nfl-14", zones="top=1-5"))
    quick, full = (
        odds(ranker, as_of=after_rounds(9), runs=300, positions=each) for each in (False, True)
    )
    for column in ("p_first", "p_top", "p_playoffs", "p_champion"):
        assert by_team(quick, column) == pytest.approx(by_team(full, column))
    assert quick.positions[:, :5].sum(axis=1) == pytest.approx(quick["p_top"])


def last_rounds():
    rows = round_robin(2021, spread=0.1)
    return Ranker(football(rows[:-9] + unplayed(rows[-9:]), zones="relegation=bottom 2"))


def test_stakes_average_to_the_odds():
    ranker = last_rounds()
    found, before, coming = stakes(ranker), odds(ranker), forecast(ranker, days=7)
    results = dict(zip(coming["home"], chances(coming), strict=True))
    assert found["swing"] == sorted(found["swing"], reverse=True)
    assert len(found) >= 4
    for row in found:
        given = np.array([row["p_if_win"], row["p_if_draw"], row["p_if_loss"]])
        mean = results[row["home"]] @ given[:: 1 if row["team"] == row["home"] else -1]
        assert mean == pytest.approx(by_team(before, f"p_{row['outcome']}")[row["team"]], abs=0.02)
        assert row["swing"] == pytest.approx(abs(given[0] - given[2]))


def test_stakes_in_a_knockout_round():
    found = stakes(Ranker(structured_season("nfl-14")), runs=2000, outcome="quarter-final")
    assert len(found) == 12
    assert (set(found["p_if_win"]), set(found["p_if_loss"])) == ({1}, {0})


def test_stakes_are_what_assuming_the_result_gives():
    ranker = last_rounds()
    for row in list(stakes(ranker, runs=20_000))[:2]:
        rival = row["away" if row["team"] == row["home"] else "home"]
        for column, verb in (("p_if_win", "beats"), ("p_if_loss", "loses to")):
            assumed = odds(ranker, assume=f"{row['team']} {verb} {rival}")
            chance = by_team(assumed, f"p_{row['outcome']}")[row["team"]]
            assert row[column] == pytest.approx(chance, abs=0.02)


def test_stakes_take_title_for_an_outcome_and_say_when_the_season_is_over():
    assert set(stakes(last_rounds(), outcome="title")["outcome"]) == {"first"}
    assert "is over" in stakes(Ranker(football(round_robin(2021)))).notes[0]


def test_the_play_in_is_a_chance_of_ending_in_its_places():
    history = structured_season("nba-play-in")
    found, east = odds(Ranker(history), runs=50), standings(history, group="East")["team"]
    assert [by_team(found, "p_play-in")[team] for team in east[:11]] == [0] * 6 + [1] * 4 + [0]


def test_where_promotion_is_the_prize_rows_go_by_it_and_nobody_is_called_champion():
    history = structured_season("promotion-playoffs")
    found = odds(Ranker(history), runs=200)
    assert found["team"][:2] == standings(history)["team"][:2]
    assert "p_playoff_winner" in found.to_text()
    assert sum(found["p_champion"][2:6]) == pytest.approx(1)


def test_odds_show_the_seeds_and_the_ties_under_way():
    high, low, out = first_round("nba-16")
    found = odds(Ranker(structured_season("nba-16", [(high, low, 9, 8)] * 2)), runs=50)
    assert [by_team(found, "seed")[team] for team in (high, low, out)] == [4, 5, None]
    assert f"Ties under way: {low} 0-2 {high}." in found.notes


def test_odds_say_when_lots_decide_who_goes_on():
    rows = [(*row[:3], 0, 0) for row in round_robin(2021)]
    found = odds(Ranker(football(rows, structure="promotion-playoffs")), runs=50)
    assert any("Lots were drawn" in note for note in found.notes)


def test_odds_say_when_a_team_has_more_matches_than_the_format():
    rows = round_robin(2021)
    history = football(rows[:-9] + unplayed(rows[-9:] + rows[-1:]), format="10-matches")
    assert any("(11)" in note for note in odds(Ranker(history), runs=50).notes)


def test_weekly_odds_are_those_of_each_day():
    ranker = last_rounds()
    weekly = odds(ranker, weekly=True, runs=100)
    days = sorted(set(weekly["date"]))
    assert len(days) == 7
    week = [row for row in weekly if row.pop("date") == days[3]]
    assert week == list(odds(ranker, as_of=days[3], runs=100))


def test_a_table_of_doubles_needs_its_fixtures_and_is_of_players():
    rows = club_rows(np.linspace(1, -1, 8), nights=6)
    history = doubles_history(rows[:-6] + unplayed(rows[-6:]), "table-tennis")
    with pytest.raises(SportsrankError, match="config set format"):
        odds(Ranker(history))
    ranker = Ranker(history.with_settings({"format": "listed"}))
    found = odds(ranker, runs=200)
    assert sorted(found["team"]) == [f"P{player:02}" for player in range(8)]
    assert sum(found["expected_points"]) == pytest.approx(2 * len(rows))
    assert set(stakes(ranker, runs=500)["team"]) <= set(found["team"])
    sides = ["P00/P01", "P02/P03", "P04/P05", "P06/P07"]
    assert set(sides) - set(history.teams)
    assert sorted(odds(ranker, draw=sides, runs=50)["team"]) == sorted(sides)
