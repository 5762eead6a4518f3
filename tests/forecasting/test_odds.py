from dataclasses import replace
from datetime import date, timedelta
from itertools import permutations, product
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sportsrank import Ranker, forecast, odds, read_results, standings
from sportsrank.errors import NotEnoughDataError, SportsrankError, UnknownNameError, UsageError
from sportsrank.forecasting.presentation import percent
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.registry import MODELS
from sportsrank.results.codes import DecidedBy, Status
from sportsrank.results.history import Adjustment
from tests.forecasting.seasons import busy_league, by_team, decider, football, round_robin, unplayed
from tests.leagues import history_of
from tests.results.oracle import NaiveTable

LAST, THIS = round_robin(2020), round_robin(2021)


def under_way(played, rows=THIS, **settings):
    return Ranker(football(LAST + rows[:played] + unplayed(rows[played:]), **settings))


def test_chances_add_up():
    found = odds(under_way(15, zones="up=1-2,down=bottom 3"))
    assert (found.remaining, found.zones) == (15, ("up", "down"))
    np.testing.assert_allclose(found.positions.sum(axis=0), 1, atol=1e-9)
    np.testing.assert_allclose(found.positions.sum(axis=1), 1, atol=1e-9)
    assert [sum(found[p]) for p in ("p_first", "p_up", "p_down")] == pytest.approx([1, 2, 3])
    assert found.with_positions()["p_1"] == pytest.approx(found["p_first"])


@pytest.mark.parametrize("model", MODELS)
def test_expected_points_agree_with_the_forecasts_of_the_fixtures(model):
    ranker = Ranker(busy_league("football"), model=model)
    found = odds(ranker, runs=40_000)
    expected = by_team(found, "points")
    for match in forecast(ranker):
        expected[match["home"]] += 3 * match["p_home"] + match["p_draw"]
        expected[match["away"]] += 3 * match["p_away"] + match["p_draw"]
    assert by_team(found, "expected_points") == pytest.approx(expected, abs=0.05)


def test_a_newcomer_is_not_far_less_known_than_its_field():
    """In a league of two divisions far apart, one of which is level, it is no favourite."""
    rng = np.random.default_rng(0)
    history = divided_league(rng)
    found = {row["team"]: row for row in odds(Ranker(history), season="2022", competition="Low")}
    width = {team: row["points_high"] - row["points_low"] for team, row in found.items()}
    assert width.pop("New") < 1.35 * np.median([*width.values()])


def test_a_side_that_is_routed_every_week_is_no_contender():
    """Z's rating is far above the posterior's mean, and that error points only one way."""
    weeks = [
        "PZ5 KM4 BT4 CD1",
        "RK7 TP7 MC4 DB5",
        "CR1 PD2 BM5",
        "KC6 DZ7 RB5 MP5",
        "TD3 BK3 ZM1 PR0",
    ]
    rows = [
        (str(date(2026, 10, 1) + timedelta(7 * week)), home, away, int(legs), 8 - int(legs))
        for week, matches in enumerate(weeks)
        for home, away, legs in matches.split()
    ]
    history = history_of(rows, "generic").with_settings({"format": "double-round-robin"})
    first = by_team(odds(Ranker(history)), "p_first")
    assert first["Z"] < min(first["K"], first["M"]) / 3


def divided_league(rng):
    strength = {f"H{at}": 2.0 for at in range(10)} | {f"L{at}": 0.0 for at in range(10)}
    rows = []
    for year in range(2019, 2023):
        for at, (home, away) in enumerate(rng.permutation([*permutations(strength, 2)]).tolist()):
            name = "Cup" if home[0] != away[0] else {"H": "High", "L": "Low"}[home[0]]
            scores = rng.poisson(
                1.3 * np.exp(np.array([1, -1]) * (strength[home] - strength[away]) / 3)
            )
            if year == 2022:
                home, away, *scores = (
                    *(each.replace("L9", "New") for each in (home, away)),
                    None,
                    None,
                )
            if name != "Cup" or at % 10 == 0:
                rows.append((date(year, 3, 1) + timedelta(at // 2), home, away, *scores, name))
    columns = ["date", "home", "away", "home_score", "away_score", "competition"]
    return read_results(pd.DataFrame(rows, columns=columns), sport="football")


def chance_of_the_last_match(ranker):
    """That X wins it, where X and Y have done exactly alike and it decides the table."""
    return by_team(odds(ranker), "p_first")["X"]


def test_nobody_has_home_advantage_in_a_fixture_on_neutral_ground():
    assert chance_of_the_last_match(decider(neutral=True)) == pytest.approx(0.5, abs=0.02)
    assert chance_of_the_last_match(decider()) > 0.57


def test_a_side_that_played_the_day_before_has_worse_odds():
    assert chance_of_the_last_match(decider(neutral=True, tired="X")) < 0.47
    assert chance_of_the_last_match(decider(neutral=True, tired="Y")) > 0.53


def test_odds_agree_with_a_plain_simulation_of_strengths_and_logistic_noise():
    runs, rng = 40_000, np.random.default_rng(1)
    ranker = under_way(9, tiebreakers="none", **{"link.drift": 0})
    history, model = ranker.results, ranker.model()
    day, teams = history.last_result_day, np.arange(6)
    ratings = model.ratings(np.array([day], float), [teams], hindsight=False)
    mean, covariance = ratings.estimate(0, lag=True)
    errors = rng.multivariate_normal(np.zeros(6), covariance, runs)
    errors += rng.normal(0, np.std(ratings.centred(0) - mean), errors.shape)
    now = by_team(standings(history), "points")
    points = np.tile([now[team] for team in history.teams], (runs, 1))
    for row in np.flatnonzero(history.is_fixture):
        home, away = history.home[row], history.away[row]
        # Strengths and noise give the performance, and the forecast says where its results begin.
        performance = errors[:, home] - errors[:, away] + rng.logistic(size=runs)
        ((win, _, loss),) = model.predict(Pairings.of(history, np.array([row]), day))
        lost, won = np.quantile(performance, (loss, 1 - win))
        points[:, home] += np.select([performance > won, performance > lost], [3, 1])
        points[:, away] += np.select([performance < lost, performance < won], [3, 1])
    place = np.argsort(np.argsort(rng.random(points.shape) / 2 - points))

    found = odds(ranker, runs=runs)

    order = [history.find_team(team) for team in found["team"]]
    plain = (place[:, order, None] == teams).mean(axis=0)
    np.testing.assert_allclose(found.positions, plain, atol=0.015)
    for level, column in ((0.1, "points_low"), (0.9, "points_high")):
        np.testing.assert_allclose(found[column], np.quantile(points[:, order], level, 0), atol=1)


@given(
    st.integers(0, 999),
    st.sampled_from(["3-1-0", "win-percentage"]),
    st.integers(1, 3),
    st.sampled_from([0, 10**6]),
)
def test_nothing_possible_is_called_impossible(seed, points, left, comparisons):
    rows = round_robin(2021, "ABCD", seed=seed)
    played, coming = rows[:-left], rows[-left:]
    history = football(played + unplayed(coming), points=points)
    with patch("sportsrank.forecasting.season.certainty._MOST_COMPARISONS", comparisons):
        found = odds(Ranker(history), runs=10)

    rules = history.configuration.settings()
    for scores in product([(30, 0), (1, 0), (9, 9), (0, 1), (0, 30)], repeat=left):
        games = [(*row[1:], False) for row in played]
        games += [(*row[1:3], *score, False) for row, score in zip(coming, scores, strict=True)]
        place = NaiveTable(games, rules).positions(found["team"])
        assert all(found.positions[at, place[team] - 1] for at, team in enumerate(found["team"]))


def test_rivals_who_meet_cannot_both_catch_up():
    wins = ["AD", "AD", "BD", "CD"]
    rows = [("2021-01-01", *pair, 1, 0) for pair in wins] + [("2021-01-08", "B", "C", None, None)]
    found = odds(Ranker(football(rows, format="listed", zones="up=1-2")))
    assert by_team(found, "p_up")["A"] == 1 > by_team(found, "p_first")["A"]


def last_match_with_overtime_points():
    """A has finished on 3 points. B has 1 and C has 2, and they meet."""
    rows = [("2021-01-01", "A", "D", 1, 0), ("2021-01-08", "B", "C", None, None)]
    history = football(rows, format="listed", points="3-2-1-0")
    given = (Adjustment("B", "2021", 1), Adjustment("C", "2021", 2))
    return Ranker(replace(history, adjustments=given))


def test_a_finish_that_needs_overtime_is_possible():
    found = odds(last_match_with_overtime_points()).with_positions()
    assert by_team(found, "p_3")["A"] > 0
    assert by_team(found, "p_4")["A"] == 0


def lead_of(points):
    """A is that far ahead of everyone, with two matches each to go."""
    ranker = under_way(24, zones="down=bottom 2")
    table = by_team(standings(ranker.results), "points")
    extra = max(table[team] for team in "BCDEF") + points - table["A"]
    return Ranker(replace(ranker.results, adjustments=(Adjustment("A", "2021", extra),)))


def test_a_title_is_certain_only_once_nobody_can_draw_level():
    clinched = odds(lead_of(7))
    assert clinched["p_first"] == [1, 0, 0, 0, 0, 0]
    assert clinched["p_down"][0] == 0
    nearly = odds(lead_of(6), runs=20)
    assert 0.9 < nearly["p_first"][0] < 1
    assert nearly["p_first"][1] > 0


def test_teams_that_have_finished_are_separated_by_their_difference():
    rows = [("2021-01-01", *row) for row in [("A", "C", 5, 0), ("B", "D", 1, 0)]] * 2
    history = football([*rows, ("2021-01-08", "C", "D", None, None)], format="listed")
    assert by_team(odds(Ranker(history)), "p_first") == {"A": 1, "B": 0, "C": 0, "D": 0}


@pytest.mark.parametrize(
    ("chance", "text"),
    [(0, "0%"), (0.0004, "<0.1%"), (0.123, "12.3%"), (0.9996, ">99.9%"), (1, "100%")],
)
def test_rounding_never_makes_a_chance_look_certain(chance, text):
    assert percent(chance) == text


def test_simulated_scores_decide_ties_plausibly():
    def chance_of_catching(goals):
        rows = [("2021-01-01", "A", "C", goals, 0), ("2021-01-08", "B", "D", None, None)]
        status = [Status.PLAYED] * len(LAST) + [Status.AWARDED, Status.SCHEDULED]
        history = history_of(LAST + rows, "football", status=status)
        ranker = Ranker(history.with_settings({"format": "listed"}))
        return by_team(odds(ranker), "p_first")["B"]

    one, three, twenty = map(chance_of_catching, (1, 3, 20))
    assert one > 2 * three > 0.02
    assert 0 < twenty < 0.001


def test_overtime_earns_its_point_as_often_as_it_really_happens():
    rows = [(day, home, away, 2 + (a > b), 2 + (a <= b)) for day, home, away, a, b in LAST + THIS]
    late = [DecidedBy.OVERTIME if at % 3 == 0 else 0 for at in range(len(rows))]
    history = history_of(rows[:45] + unplayed(rows[45:]), "hockey", decided_by=late)
    found = odds(Ranker(history))
    gained = sum(found["expected_points"]) - sum(found["points"])
    assert gained / 15 == pytest.approx(2 + 1 / 3, abs=0.03)


def test_wins_and_losses_with_no_scores_or_dates_have_odds():
    rows = [(None, home, away, None, None) for home, away in ("AB", "AC", "BC", "AD")]
    history = history_of(rows, "tennis", outcome=1).with_settings({"format": "round-robin"})
    found = odds(Ranker(history))
    assert (found.remaining, found["team"][0], found["p_first"][0]) == (2, "A", 1)
    assert "Too few matches" in found.notes[-1]


def test_a_finished_season_gives_its_table_with_lots_for_teams_still_level():
    rows = [("2021-01-01", *row) for row in [("A", "C", 1, 0), ("B", "C", 1, 0), ("A", "B", 0, 0)]]
    found = odds(Ranker(football(rows, format="listed", zones="down=3")))
    assert (found["p_first"], found["p_down"]) == ([0.5, 0.5, 0], [0, 0, 1])
    assert found["expected_points"] == found["points"] == [4, 4, 0]
    assert "no fixtures left" in found.notes[0]


def test_zones_count_within_groups():
    history = under_way(15, zones="final=1 per group").results
    ranker = Ranker(history.with_groups({"North": tuple("ABC"), "South": tuple("DEF")}))
    final = by_team(odds(ranker), "p_final")
    assert [sum(final[team] for team in group) for group in ("ABC", "DEF")] == pytest.approx([1, 1])
    south = odds(ranker, group="South")
    assert sorted(south["team"]) == list("DEF")
    assert south["p_first"] == south["p_final"]


def test_a_deduction_counts_from_its_date():
    ranker = under_way(15)
    deduction = Adjustment("A", "2021", -50, date(2021, 3, 2))
    docked = Ranker(replace(ranker.results, adjustments=(deduction,)))
    assert list(odds(docked, as_of="2021-03-01")) == list(odds(ranker, as_of="2021-03-01"))
    assert by_team(odds(docked), "p_first")["A"] == 0


def test_the_seed_alone_decides_the_answer(monkeypatch):
    ranker = under_way(15)
    first = odds(ranker, runs=70_001, seed=3)
    monkeypatch.setattr("sportsrank.forecasting.batches.usable_cores", lambda: 1)
    assert list(odds(ranker, runs=70_001, seed=3)) == list(first)
    assert list(odds(ranker, runs=70_001, seed=4)) != list(first)


def test_assuming_every_score_gives_that_table():
    assume = [f"{home} {ours}-{theirs} {away}" for _, home, away, ours, theirs in THIS[24:]]
    found, real = odds(under_way(24), assume=assume), standings(football(THIS))
    assert (found["team"], found["expected_points"]) == (real["team"], real["points"])


@pytest.mark.parametrize(
    ("typed", "gains"),
    [
        ("{} beats {}", [3, 0]),
        ("{}  LOSES to {}", [0, 3]),
        ("{} draws with {}", [1, 1]),
        ("{1} 2 - 0 {0}", [0, 3]),
        ("{1}>{0}", [0, 3]),
    ],
)
def test_an_assumption_fixes_the_next_meeting(typed, gains):
    teams = THIS[-1][1:3]
    found = odds(under_way(27), assume=typed.format(*teams))
    expected, points = by_team(found, "expected_points"), by_team(found, "points")
    assert [expected[team] - points[team] for team in teams] == gains
    assert found.notes[0].endswith(f"({teams[0]} v {teams[1]}, {THIS[-1][0]}).")


def test_an_assumed_score_is_for_the_match_that_the_first_team_hosts():
    rows = [("2021-01-01", "A", "B", 1, 0)]
    rows += [("2021-01-08", "B", "A", None, None), ("2021-01-15", "A", "B", None, None)]
    ranker = Ranker(football(rows, format="listed"))
    assert odds(ranker, assume="A 2-1 B").notes[0].endswith("(A v B, 2021-01-15).")
    assert odds(ranker, assume="A beats B").notes[0].endswith("(B v A, 2021-01-08).")


@pytest.mark.parametrize("typed", ["B beats C in overtime", "B 3-2 C (OT)", "C loses to B ot"])
def test_an_assumed_overtime_win_shares_the_points(typed):
    found = odds(last_match_with_overtime_points(), assume=typed)
    assert by_team(found, "expected_points") == {"A": 3, "B": 3, "C": 3, "D": 0}


def test_bad_requests_are_explained():
    ranker, (home, away) = under_way(27), THIS[-1][1:3]
    with pytest.raises(UsageError, match="'A beats B'"):
        odds(ranker, assume="A wins")
    with pytest.raises(UnknownNameError, match="no team 'Z'"):
        odds(ranker, assume="A beats Z")
    with pytest.raises(SportsrankError, match="no other match left"):
        odds(ranker, assume=[f"{home} beats {away}"] * 2)
    with pytest.raises(UsageError, match="Runs"):
        odds(ranker, runs=0)
    with pytest.raises(NotEnoughDataError, match="No match had been played"):
        odds(ranker, as_of="2020-01-01")


def test_runs_are_worth_as_much_as_independent_ones():
    ranker, runs = under_way(12), 2000
    chances = np.array(
        [by_team(odds(ranker, runs=runs, seed=s), "p_first")["B"] for s in range(60)]
    )
    binomial = np.sqrt(chances.mean() * (1 - chances.mean()) / runs)
    assert 0.3 * binomial < chances.std() < 1.25 * binomial
