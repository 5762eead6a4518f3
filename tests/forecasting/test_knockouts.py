"""Knockout odds against exact enumeration, with strengths that are known."""

from collections import Counter
from dataclasses import replace
from functools import cache
from itertools import product
from statistics import NormalDist

import numpy as np
import pytest

from sportsrank import Ranker, SportsrankError, forecast, odds, stakes, standings
from sportsrank.forecasting.season.playout import Playout
from sportsrank.ranking.ratings import Ratings
from sportsrank.results.codes import Stage, Status
from sportsrank.results.season import SeasonSoFar
from tests.forecasting.seasons import by_team, chances, football, round_robin, unplayed
from tests.forecasting.structured import structured_season
from tests.leagues import history_of, simulated_history, simulated_rows

RUNS = 20_000
# Four standard errors of a share of the runs.
ERROR = 2 / np.sqrt(RUNS)
DRAW = ["T00", "bye", "T05", "T03", "T02", "T07", "T06", "T01"]


@pytest.fixture
def known(monkeypatch):
    """Makes a ranker whose ratings have no error and no drift, and a function for its chances."""

    def exact(ratings, time, lag):
        return ratings.centred(time), 0 * np.eye(len(ratings.teams[time]))

    monkeypatch.setattr(Ratings, "estimate", exact)

    def made(history):
        ranker = Ranker(history.with_settings({"link.drift": 0, "link.draw_matches": 3}))

        @cache
        def beats(one, other, venue):
            sides = (other, one) if venue == "A" else (one, other)
            win, draw, loss = chances(forecast(ranker, *sides, neutral=venue == "N"))[0]
            return (loss if venue == "A" else win) + draw / 2

        return ranker, beats

    return made


def series(beats, one, other, venues, won=0, lost=0):
    """The chance that ``one`` wins, where the series stops as soon as it is decided."""
    if max(won, lost) > len(venues) / 2:
        return float(won > lost)
    chance = beats(one, other, venues[won + lost])
    return chance * series(beats, one, other, venues, won + 1, lost) + (1 - chance) * series(
        beats, one, other, venues, won, lost + 1
    )


def every_way(ties, wins):
    """Each list of winners of those ties, with its chance."""
    for winners in product(*ties):
        each = (
            wins(*tie) if w == tie[0] else 1 - wins(*tie)
            for w, tie in zip(winners, ties, strict=True)
        )
        yield list(winners), np.prod(list(each))


def assert_agrees(table, column, exact):
    found = by_team(table, column)
    assert [found[team] for team in exact] == pytest.approx(list(exact.values()), abs=ERROR)


def seeded(history, conference="East"):
    table = standings(history, group=conference)
    return {row["seed"]: row["team"] for row in table if row["seed"]}


def test_a_draw_with_a_bye(known):
    ranker, beats = known(simulated_history())

    def winner(lines):
        if len(lines) == 1:
            return {} if lines == ["bye"] else {lines[0]: 1}
        top, bottom = winner(lines[: len(lines) // 2]), winner(lines[len(lines) // 2 :])
        return {
            team: chance * (sum(p * beats(team, rival, "N") for rival, p in others.items()) or 1)
            for own, others in ((top, bottom), (bottom, top))
            for team, chance in own.items()
        }

    found = odds(ranker, draw=DRAW, runs=RUNS)
    assert_agrees(found, "p_champion", winner(DRAW))
    assert_agrees(found, "p_final", winner(DRAW[:4]) | winner(DRAW[4:]))
    assert by_team(found, "p_semi-final")["T00"] == 1


def test_a_bye_and_reseeding(known):
    ranker, beats = known(structured_season("nfl-14"))
    seeds, exact = seeded(ranker.results), Counter()

    def hosts(one, other):
        return beats(seeds[one], seeds[other], "H")

    for through, first in every_way([(2, 7), (3, 6), (4, 5)], hosts):
        a, b, c, d = sorted([1, *through])
        for last_two, second in every_way([(a, d), (b, c)], hosts):
            for (winner,), third in every_way([sorted(last_two)], hosts):
                exact[seeds[winner]] += first * second * third
    assert_agrees(odds(ranker, runs=RUNS), "p_final", exact)


def test_a_play_in_and_the_series_after_it(known):
    ranker, beats = known(structured_season("nba-play-in"))
    team = [None, *standings(ranker.results, group="East")["team"]]
    playoffs, second_round = Counter(), Counter()

    def hosts(one, other):
        return beats(team[one], team[other], "H")

    for (seventh, survivor), first in every_way([(7, 8), (9, 10)], hosts):
        for (eighth,), second in every_way([(15 - seventh, survivor)], hosts):
            for high, low in ((1, eighth), (2, seventh)):
                wins = series(beats, team[high], team[low], "HHAAHAH")
                playoffs[team[low]] += first * second
                second_round[team[high]] += first * second * wins
                second_round[team[low]] += first * second * (1 - wins)
    found = odds(ranker, runs=RUNS)
    assert_agrees(found, "p_playoffs", playoffs)
    assert_agrees(found, "p_quarter-final", second_round)


def test_results_and_assumptions_stand_in_mid_series(known):
    seeds = seeded(structured_season("nba-16"))
    top, low = seeds[1], seeds[8]
    games = [(top, low, 9, 12), (top, low, 9, 12), (low, top, 9, 12)]
    ranker, beats = known(structured_season("nba-16", games))

    def goes_on(**asked):
        return by_team(odds(ranker, runs=RUNS // 2, **asked), "p_quarter-final")[top]

    assert goes_on() == pytest.approx(series(beats, top, low, "HHAAHAH", 1, 2), abs=ERROR)
    assumed = goes_on(assume=f"{low} beats {top}")
    assert assumed == pytest.approx(series(beats, top, low, "HHAAHAH", 1, 3), abs=ERROR)
    assert goes_on(assume=[f"{top} loses to {low}"] * 2) == 0
    assert goes_on(assume=f"{top} eliminates {low}") == 1


FINAL = '[[stage]]\ntable = "league"\n[[stage]]\nround = "final"\nties = ["1 v 2"]\n'


def final_of_two(keys, results=(), **settings):
    rows = round_robin(2021, spread=0.9)
    one, other = standings(football(rows))["team"][:2]
    legs = [
        (f"2021-06-0{at + 1}", *(other, one)[:: (-1) ** at], *s) for at, s in enumerate(results)
    ]
    history = history_of(rows + legs, "football", stage=[0] * len(rows) + [1] * len(legs))
    return history.with_settings({"structure": FINAL + keys, **settings}), one, other


@pytest.mark.parametrize("level", ["extra-time", "penalties", "higher"])
def test_a_drawn_match_is_settled(known, level):
    history, one, other = final_of_two(f'level = "{level}"')
    ranker, _ = known(history)
    win, draw, loss = chances(forecast(ranker, one, other))[0]
    normal = NormalDist()
    edge, band = (normal.inv_cdf(win) - normal.inv_cdf(loss)) / 2 / 3**0.5, normal.inv_cdf(0.75)
    in_extra_time = (1 + normal.cdf(edge - band) - normal.cdf(-edge - band)) / 2
    after = {"extra-time": in_extra_time, "penalties": 0.5, "higher": 1}[level]
    assert_agrees(odds(ranker, runs=RUNS), "p_champion", {one: win + draw * after})


def test_a_second_leg_begins_from_the_first(known):
    keys = 'venues = "AH"\naggregate = true\nlevel = "penalties"\n'
    history, one, other = final_of_two(keys, [(1, 1)])
    ranker, beats = known(history)
    assert_agrees(odds(ranker, runs=RUNS), "p_champion", {one: beats(one, other, "H")})


@pytest.mark.parametrize(
    ("away_goals", "second_leg", "chance"),
    [("false", (2, 0), 1), ("false", (1, 1), 0), ("false", (1, 0), 0.5), ("true", (1, 0), 1)],
)
def test_two_legs_go_by_the_aggregate(away_goals, second_leg, chance):
    keys = f'venues = "AH"\naggregate = true\naway_goals = {away_goals}\n'
    history, one, _ = final_of_two(keys, [(2, 1), second_leg])
    found = by_team(odds(Ranker(history)), "p_champion")[one]
    assert found == (chance if chance != 0.5 else pytest.approx(0.5, abs=0.02))


def test_a_host_is_at_home_on_neutral_ground(known):
    _, one, other = final_of_two("")
    for host, venue in ((one, "H"), (other, "A"), (f"{one};{other}", "N")):
        ranker, beats = known(final_of_two('venues = "N"\nlevel = "penalties"', hosts=host)[0])
        assert_agrees(odds(ranker, runs=RUNS), "p_champion", {one: beats(one, other, venue)})


def two_unknown_equals(drift, draws=1):
    """They meet twenty times, and then in a final on neutral ground."""
    rows = [("2021-01-04", "A", "B", 1, 1)] * draws
    rows += [(f"2021-01-{day}", "A", "B", None, None) for day in range(10, 30)]
    settings = {"structure": FINAL + 'venues = "N"', "format": "listed", "link.drift": drift}
    return Ranker(history_of(rows, "football", neutral=True).with_settings(settings))


def test_a_run_keeps_its_strengths_from_the_table_to_the_final():
    ranker = two_unknown_equals(drift=3)
    season, day = SeasonSoFar.of(ranker.results, None, None), ranker.results.last_result_day
    playout = Playout(ranker, season, day, (), None, np.random.default_rng(0))
    top_wins = playout.play(2000, lambda played: played.bracket.rounds[0].higher_wins)
    assert np.hstack(list(top_wins)).mean() > 0.6


def test_nothing_is_at_stake_in_a_match_that_only_shows_who_is_stronger():
    ranker = two_unknown_equals(drift=0, draws=8)
    assert len(stakes(ranker, days=6, outcome="first", runs=40_000)) == 2
    for each in (ranker, two_unknown_equals(drift=0)):
        assert not len(stakes(each, days=6, outcome="champion", runs=160_000))


def knockout_event(results):
    rows = simulated_rows()
    extra = [("2020-06-01", *pair, 2, 1) for pair in results]
    stage = [Stage.REGULAR] * len(rows) + [Stage.PLAYOFF] * len(extra)
    return Ranker(history_of(rows + extra, "basketball", stage=stage))


def test_the_results_of_a_draws_own_event_stand_even_if_all_have_one_date():
    ranker = knockout_event([("T03", "T00"), ("T03", "T05"), ("T07", "T02")])
    found = odds(ranker, draw=DRAW, runs=500)
    assert by_team(found, "p_final")["T03"] == by_team(found, "p_semi-final")["T07"] == 1
    assert by_team(found, "p_champion")["T00"] == 0
    assert "All are dated 2020-06-01" in found.notes[0]
    assert min(odds(ranker, draw=DRAW, as_of="2020-05-31", runs=500)["p_champion"]) > 0


def test_another_events_results_do_not_stand():
    ranker = knockout_event([("T03", "T05"), ("T00", "T01"), ("T02", "T06")])
    found = odds(ranker, draw=DRAW, runs=500)
    assert min(found["p_champion"]) > 0
    assert "played from its start" in found.notes[0]


@pytest.mark.parametrize("model", ["krc", "state-space", "elo"])
def test_a_draw_can_have_newcomers(model):
    draw = ["T00", "Ann (new)", "qualifier", "Qualifier"]
    found = by_team(odds(Ranker(simulated_history(), model=model), draw=draw, runs=2000), "p_final")
    assert 0 < found["Ann"] < 0.5
    assert found["Qualifier, line 3"] == pytest.approx(0.5, abs=0.04)


def test_an_assumed_win_in_a_second_leg_leaves_its_margin_open():
    history, one, other = final_of_two('venues = "AH"\naggregate = true', [(2, 0)])
    found = odds(Ranker(history), assume=f"{one} beats {other}", runs=1000)
    assert 0.1 < by_team(found, "p_champion")[one] < 0.9


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_draw_is_read_as_people_save_it(tmp_path, encoding):
    ranker, path = Ranker(simulated_history()), tmp_path / "draw.txt"
    lines = ["Player", *(f" {name.upper()}," for name in DRAW[:4]), "", "# Bottom half", *DRAW[4:]]
    path.write_bytes("\r\n".join(lines).encode(encoding))
    assert list(odds(ranker, draw=path, runs=50)) == list(odds(ranker, draw=DRAW, runs=50))


def test_a_draw_sheets_seeds_and_countries_are_passed_over():
    ranker, draw = Ranker(simulated_history()), ["[1] T00", "2. T01 (SRB)", "T02 [WC] (6)", "Q"]
    found = odds(ranker, draw=draw, runs=50)["team"]
    assert sorted(found) == ["Qualifier, line 4", "T00", "T01", "T02"]


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (DRAW[:6], "has 6 names"),
        (["T00", "Nobody"], "line 2"),
        (["T00", "T01", "T02", "T00"], "T00 twice"),
        (["T00", "bye"], "at least two"),
        ("missing.txt", "no file"),
    ],
)
def test_a_bad_draw_is_refused(draw, message):
    with pytest.raises(SportsrankError, match=message):
        odds(Ranker(simulated_history()), draw=draw)


def test_a_neutral_match_in_a_league_of_home_wins_keeps_its_stakes():
    rows = [(f"2021-01-{day}", *("AB", "BA")[day % 2], 2, 0) for day in range(10, 30)]
    rows += [(f"2021-02-{day:02}", "A", "B", None, None) for day in range(2, 22)]
    history = history_of(rows, "football", neutral=[False] * 20 + [True] * 20)
    ranker = Ranker(history.with_settings({"format": "listed"}))
    assert len(stakes(ranker, days=4, outcome="first")) == 2


def test_a_hosts_knockout_match_is_weighted_as_one_at_home():
    pairs = [(home, away) for home in "ABCD" for away in "ABCD" if home != away] * 6
    start = np.datetime64("2021-01-04")
    rows = [(str(start + at), *pair, 3 + (pair[0] < pair[1]), 0) for at, pair in enumerate(pairs)]
    semis = '[[stage]]\ntable = "league"\n[[stage]]\nround = "semi-final"\nvenues = "N"\n'
    semis += 'ties = ["1 v 4", "2 v 3"]\n[[stage]]\nround = "final"\nvenues = "N"'
    settings = {"structure": semis, "format": "listed", "hosts": "D"}
    ranker = Ranker(history_of(rows, "football").with_settings(settings))
    (row,) = [row for row in stakes(ranker, runs=RUNS) if row["team"] == "D"]
    assumed = by_team(odds(ranker, runs=RUNS, assume="D beats A"), "p_champion")["D"]
    assert (row["home"], row["away"]) == ("D", "A")
    assert row["p_if_win"] == pytest.approx(assumed, abs=ERROR)


def test_a_postponed_match_is_not_among_the_weeks_stakes():
    rows = round_robin(2021)
    rows = rows[:-6] + unplayed(rows[-6:])
    history = football(rows, format="listed")
    due = {*zip(*(stakes(Ranker(history))[side] for side in ("home", "away")), strict=True)}
    home, away = map(history.find_team, min(due))
    status = np.where(
        (history.home == home) & (history.away == away), Status.POSTPONED, history.status
    )
    left = stakes(Ranker(replace(history, status=status.astype(history.status.dtype))))
    assert min(due) not in zip(left["home"], left["away"], strict=True)
