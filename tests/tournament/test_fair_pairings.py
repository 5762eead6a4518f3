"""What entrants are owed: a lawful Swiss, an honest knockout, and their turn on the courts."""

import itertools
from collections import Counter, defaultdict

import numpy as np
import pytest

from sportsrank import TournamentScheduler, simulate
from tests.tournament.events import names, play


def sides(pairings):
    return [side for pairing in pairings for side in (pairing.home, pairing.away)]


@pytest.mark.parametrize(("count", "rounds"), [(5, 4), (6, 5), (9, 5), (9, 9), (10, 9), (21, 7)])
@pytest.mark.parametrize("seed", range(4))
def test_a_swiss_keeps_fides_basic_rules(count, rounds, seed):
    swiss = TournamentScheduler(names(count), 1, policy="swiss", rounds=rounds, seed=seed)
    played = play(swiss, gap=0.1)
    assert [len(set(sides(each))) for each in played] == [count - count % 2] * rounds
    colours, opponents = defaultdict(str), defaultdict(list)
    for pairing in itertools.chain(*played):
        for side, colour, other in zip(sides([pairing]), "WB", sides([pairing])[::-1], strict=True):
            colours[side] += colour
            opponents[side].append(other)
            assert abs(colours[side].count("W") - colours[side].count("B")) <= 2
            assert not colours[side].endswith(colour * 3)
    wins = Counter(swiss.results()["winner"])
    points = {name: wins[name] + rounds - len(opponents[name]) for name in names(count)}
    for row in swiss.status():
        met = opponents[row["entrant"]]
        assert len(set(met)) == len(met) >= rounds - 1
        assert row["points"] == points[row["entrant"]]
        assert row["buchholz"] == sum(points[other] for other in met)


def test_a_bye_goes_to_the_lowest_placed_and_never_to_the_absent():
    ratings = {name: (-number / 4, 0.3) for number, name in enumerate(names(7))}
    swiss = TournamentScheduler(names(7), 1, policy="swiss", ratings=ratings)
    assert "scores as a win: P06." in swiss.next().notes[0]
    assert {frozenset(sides([p])) for p in swiss.next_round()} == {
        frozenset(names(6)[seed::3]) for seed in range(3)
    }
    assert {"P03", "P06"} <= set(sides(swiss.next_round(absent=["P00"])))
    assert sum(swiss.status()["points"]) == 0
    play(swiss, 1)
    swiss.next_round()
    assert sum(swiss.status()["points"]) == 3
    swiss.record(swiss.next_round()[0], draw=True)
    assert (sum(swiss.status()["points"]), sum(swiss.status()["byes"])) == (5, 1)
    assert "(round 2)" in swiss.results().notes[0]


def test_a_bye_is_worth_one_win_when_a_latecomer_leaves_the_courts_short():
    swiss = TournamentScheduler(names(5), 1, policy="swiss", courts=2, rounds=3)
    (first,) = play(swiss, 1)
    (rested,) = set(names(5)) - set(sides(first))
    swiss.add("P05")
    merit = dict(zip(swiss.entrants, swiss._settled_policy()._merit(), strict=True))
    assert {merit[name] for name in (rested, *swiss.results()["winner"])} == {0.5}


@pytest.mark.parametrize(
    ("options", "matches"),
    [
        ({"rounds": 2}, 4),
        ({"policy": "round-robin"}, 4),
        ({"policy": "swiss", "courts": 2}, 2),
        ({"budget": 20}, 1),
    ],
)
def test_a_round_seats_everyone_unless_told_otherwise(options, matches):
    event = TournamentScheduler(names(9), 1, **options)
    assert len(play(event, 1)[0]) == matches
    event.add("P09")
    assert len(event.next_round()) == matches + (matches == 4)


@pytest.mark.parametrize(("count", "top"), [(3, 1), (5, 1), (9, 2), (9, 3), (17, 4), (13, 1)])
@pytest.mark.parametrize("courts", [1, None])
def test_a_knockout_has_byes_in_its_first_stage_only(count, top, courts):
    ratings = {name: (-number / 4, 0.3) for number, name in enumerate(names(count))}
    event = TournamentScheduler(
        names(count), top, policy="knockout", ratings=ratings, courts=courts
    )
    played = Counter(sides(itertools.chain(*play(event, gap=100))))
    assert event.selected == names(top)
    assert {played[name] for name in names(top)} == {int(np.log2(count / top))}


@pytest.mark.parametrize("policy", ["bayes", "swiss", "round-robin"])
@pytest.mark.parametrize(("count", "courts"), [(14, 4), (15, 3), (11, 2), (7, 3), (22, 4)])
def test_nobody_who_is_present_sits_out_three_rounds_running(policy, count, courts):
    event = TournamentScheduler(names(count), 3, policy=policy, courts=courts, rounds=count - 2)
    waits = Counter()
    for round_ in range(count - 2):
        absent = ["P01", "P04"] if round_ in (2, 3, 4) else []
        busy = {*sides(play(event, 1, absent)[0]), *absent}
        waits = Counter({name: waits[name] + 1 for name in names(count) if name not in busy})
        assert max(waits.values(), default=0) <= 2


def test_a_round_robin_pairs_those_who_are_due_with_each_other_to_seat_them_all():
    event = TournamentScheduler(names(17), 2, policy="round-robin", courts=3, seed=0)
    played = [sides(pairings) for pairings in play(event, 10)]
    for first in range(8):
        assert set(itertools.chain(*played[first : first + 3])) == set(names(17))


@pytest.mark.parametrize("policy", ["bayes", "swiss", "round-robin"])
def test_nobody_changes_court_when_another_match_ends_or_is_replaced(policy):
    event = TournamentScheduler(names(12), 3, policy=policy, courts=4, rounds=8)
    for round_ in range(8):
        event.next_round()
        event.next_round(redraw=round_ % 3 == 2)
        courts = {row["match"]: row["court"] for row in event.pairings()}
        assert sorted(courts.values()) == [1, 2, 3, 4]
        pairings = event.next_round()
        event.record(pairings[round_ % 4 - 1], draw=True)
        event.next_round(absent=[pairings[round_ % 4].home])
        for row in event.pairings():
            assert row["court"] == courts.get(row["match"], courts[pairings[round_ % 4].match])
        play(event, 1)


@pytest.mark.parametrize("policy", ["lucb", "kl-lucb", "laps"])
def test_a_guarantee_holds_where_the_worst_are_best_at_home(policy):
    (figures,) = simulate(policy=policy, teams=3, top=1, instance="venue", epsilon=0.2, runs=60)
    assert figures["mistake_rate"] <= 0.1


def test_a_knockout_names_those_with_byes_and_those_who_are_out():
    ratings = {name: (-number / 4, 0.3) for number, name in enumerate(names(6))}
    event = TournamentScheduler(names(6), 1, policy="knockout", ratings=ratings)
    assert event.next().notes == ("Still in, with no match: P00 and P01.",)
    play(event, 1, gap=100)
    assert "Knocked out: P04 and P05." in event.status().conclusion
