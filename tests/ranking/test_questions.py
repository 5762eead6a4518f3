"""The Ranker's tests, on leagues where the answer is known."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks import known_truth
from sportsrank import Ranker
from sportsrank.errors import NotEnoughDataError, SportsrankError, UsageError
from sportsrank.ranking.inference.properties import holm
from sportsrank.ranking.models.registry import MODELS
from tests.leagues import history_of, simulated_history, simulated_rows

every_model = pytest.mark.parametrize("model", MODELS)
CLEAR = simulated_history(rounds=100, spread=7)


def crossing():
    """T0000 rises through the league and T0001 falls. T0002 and T0003 are equal."""
    rng = np.random.default_rng(0)
    schedule = known_truth.rounds(rng, 10, 170)
    truth = known_truth.strengths(schedule, rng, "equal")
    truth.strengths[:, :2] = np.outer(np.linspace(-15, 15, len(truth.days)), [1, -1])
    return known_truth.play(schedule, truth, rng)


@every_model
def test_true_claims_are_proved_and_false_ones_are_not(model):
    # Constant γ lets the strongest team's noise hide everything, unless the season is long.
    league = simulated_history(rounds=100, seasons=8) if model == "krc-paper" else CLEAR
    ranker = Ranker(league, model=model)
    for period in ({}, {"season": "2020"}, {"at": 0.5}, {"static": True}):
        assert ranker.test_above("T00", "T07", **period).p_value < 0.05
        assert ranker.test_above("T07", "T00", **period).p_value == 1
        assert ranker.test_top_k("T00", 7, **period).p_value < 0.05
        assert ranker.test_top_k("T06", 2, **period).p_value == 1
        assert ranker.test_between("T00", 4, 8, **period).p_value == 1
        assert ranker.test_equality("T00", "T07", **period).p_value < 0.01


@every_model
def test_change_is_found_with_its_direction(model):
    ranker = Ranker(crossing(), model=model)
    found = {row["team"]: row["change"] for row in ranker.test_variation() if row["varies"]}
    assert set(found) == {"T0000", "T0001"}
    assert found["T0000"] > 0 > found["T0001"]
    assert ranker.test_equality("T0000", "T0001").p_value < 0.01
    assert ranker.test_equality("T0002", "T0003").p_value > 0.05


def test_a_claim_has_to_hold_throughout_its_period():
    ranker = Ranker(crossing())
    assert ranker.test_above("T0000", "T0001", start=0.8).p_value < 0.01
    assert ranker.test_above("T0000", "T0001", start=0).p_value == 1


def test_weaker_teams_arriving_is_not_a_change_in_the_others():
    rng = np.random.default_rng(0)
    rows = []
    for year, others in ((2020, "XYZ"), (2021, "UVW")):
        strength = dict.fromkeys("ABC", 0) | dict.fromkeys(others, 10 if year == 2020 else -10)
        for day in range(200):
            for home, away in rng.permutation(list(strength)).reshape(-1, 2):
                margin = round(strength[home] - strength[away] + rng.normal(0, 12)) or 1
                rows.append((np.datetime64(f"{year}-01-01") + day, home, away, 100 + margin, 100))
    ranker = Ranker(history_of(rows, "basketball"))
    assert np.ptp(ranker.history("A")["rating"]) > 0.8
    assert not any(ranker.test_variation()["varies"])


def test_p_values_fall_as_the_claim_weakens_and_agree_with_the_band():
    ranker = Ranker(simulated_history(teams=16, rounds=60, spread=6))
    p = [ranker.test_top_k("T03", top).p_value for top in range(1, 16)]
    assert p == sorted(p, reverse=True)
    (row,) = (row for row in ranker.rank(side="worst", draws=4000) if row["team"] == "T03")
    assert row["band_worst"] == 1 + sum(each > 0.05 for each in p)
    assert ranker.test_between("T03", 1, 10).p_value == p[9]
    assert ranker.test_top_k("T03", 10, method="dri").p_value >= p[9]


@pytest.mark.parametrize("seasons", [1, 3])
def test_what_a_rankings_band_proves_a_test_proves_too(seasons):
    ranker = Ranker(simulated_history(teams=16, rounds=60, seasons=seasons, spread=6))
    bounded = [row for row in ranker.rank() if (row["band_best"], row["band_worst"]) != (1, 16)]
    assert len(bounded) > 10
    for row in bounded:
        assert ranker.test_between(row["team"], row["band_best"], row["band_worst"]).p_value <= 0.05


def test_above_is_first_place_among_two():
    ranker = Ranker(CLEAR)
    among = ranker.test_top_k("T01", 1, among=["T01", "T03"])
    assert ranker.test_above("T01", "T03").p_value == pytest.approx(among.p_value)


def test_a_supplied_property_is_tested_with_the_two_sided_band():
    ranker = Ranker(simulated_history(teams=16, rounds=60, spread=7))
    (row,) = (row for row in ranker.rank(draws=4000) if row["team"] == "T07")
    best, worst = row["band_best"], row["band_worst"]
    assert 1 < best < worst < 16

    def p_value(holds):
        return ranker.test_property("T07", holds).p_value

    assert p_value(lambda ranks: best <= ranks["T07"] <= worst) <= 0.05
    assert p_value(lambda ranks: best < ranks["T07"]) > 0.05
    assert p_value(lambda ranks: ranks["T07"] < worst) > 0.05
    assert p_value(lambda ranks: ranks["T00"] < ranks["T07"] < ranks["T15"]) <= 0.05
    assert p_value(lambda ranks: ranks["T07"] < ranks["T00"]) == 1


def test_all_teams_at_once_is_stricter_than_each_alone():
    ranker = Ranker(simulated_history(teams=16, rounds=60, spread=7))
    table = ranker.test_top_k_all(10, season="2020")
    assert 0 < sum(table["proven"]) < sum(p <= 0.05 for p in table["p_value"])
    first = table["team"][0]
    assert first in table.conclusion
    assert table["p_value"][0] == ranker.test_top_k(first, 10, season="2020").p_value


def test_conclusions_are_sentences():
    ranker = Ranker(CLEAR)
    assert ranker.test_top_k("t00", 7, season="2020").conclusion == (
        "The results show that T00 was in the top 7 at all times in 2020 (p < 0.001)."
    )
    assert ranker.test_above("T07", "T00").conclusion == (
        "The results do not show that T07 was better than T00 on 2020-10-29 (p = 1.000)."
    )


def awkward():
    """T07 leaves after 2020, Once plays one match, and X and Y play only each other."""
    rows = [row for row in simulated_rows(seasons=2) if row[0] < "2021" or "T07" not in row]
    apart = [(f"2021-02-{day}", "X", "Y", 101, 100) for day in range(10, 25)]
    return history_of([*rows, *apart, ("2021-03-01", "Once", "T00", 99, 100)], "basketball")


@pytest.mark.parametrize(
    ("test", "arguments", "options", "error", "message"),
    [
        ("top_k", ("T00", 0), {}, UsageError, "from 1 up"),
        ("top_k", ("T00", 2.5), {}, UsageError, "whole number"),
        ("top_k", ("T00", 10), {}, NotEnoughDataError, "from 1 to 9"),
        ("top_k", ("Once", 3), {}, NotEnoughDataError, "only one match"),
        ("top_k", ("T07", 3), {}, NotEnoughDataError, "T07 was not playing on 2021-04-03"),
        ("top_k", ("T07", 3), {"season": "2021"}, NotEnoughDataError, "did not play in 2021"),
        ("top_k", ("T00", 1), {"among": ["T01", "T02"]}, UsageError, "not among T01 and T02"),
        ("top_k", ("X", 3), {"min_played": 20}, NotEnoughDataError, "15 of the 20 matches"),
        ("above", ("T00", "t00"), {}, UsageError, "two different teams"),
        ("above", ("T00", "X"), {}, NotEnoughDataError, "never met"),
        ("between", ("T00", 5, 2), {}, UsageError, "Rank 1 is the best"),
        ("between", ("T00", 1, 10), {}, NotEnoughDataError, "Narrow the range"),
        ("between", ("T00", 2, 11), {}, NotEnoughDataError, "out of range"),
        ("equality", ("T00", "T00"), {}, UsageError, "two different teams"),
        ("equality", ("T00", "Y"), {}, NotEnoughDataError, "never met"),
        ("equality", ("T00", "T07"), {"at": 1}, NotEnoughDataError, "T07 was not playing"),
        ("equality", ("T00", "T01"), {"p_values": "t"}, UsageError, "bootstrap or normal"),
        ("variation", (), {"at": 0.5}, UsageError, "at one time"),
        ("variation", (), {"static": True}, UsageError, "cannot vary"),
        ("variation", (), {"as_of": "2020-01-07"}, NotEnoughDataError, "two different days"),
        (
            "top_k",
            ("T00", 3),
            {"start": "2020-07-01", "end": "2020-08-01"},
            NotEnoughDataError,
            "did not play from 2020-07-01",
        ),
    ],
)
def test_a_question_with_no_answer_gets_a_message(test, arguments, options, error, message):
    with pytest.raises(error, match=message):
        getattr(Ranker(awkward()), f"test_{test}")(*arguments, **options)


def test_teams_that_come_and_go_are_tested_while_they_are_there():
    ranker = Ranker(awkward())
    table = ranker.test_variation()
    assert "T07" in table["team"]
    assert np.isfinite(table["p_value"]).all()
    assert table.notes == ("Too few matches to test Once.",)
    assert "to 2020-04-0" in ranker.test_equality("T00", "T07").conclusion


def test_results_with_no_dates_have_ranks_to_test_but_no_change():
    ranker = Ranker(history_of([(None, *row[1:]) for row in simulated_rows(rounds=60, spread=7)]))
    assert ranker.test_top_k("T00", 5).p_value < 0.05
    assert ranker.test_equality("T00", "T07").p_value < 0.05
    with pytest.raises(NotEnoughDataError, match="no dates"):
        ranker.test_variation()


scraps = st.tuples(
    st.sampled_from(["2020-01-01", "2020-01-02", "2020-06-01", "2021-01-01", "2024-03-01"]),
    st.permutations("ABCDE"),
    st.integers(0, 3),
    st.integers(0, 3),
)


@every_model
@given(
    matches=st.lists(scraps, min_size=1, max_size=14),
    sport=st.sampled_from(["generic", "basketball", "tennis"]),
    period=st.sampled_from([{}, {"at": 0.5}, {"start": 0}, {"static": True}, {"min_played": 2}]),
)
def test_scraps_of_data_give_numbers_or_a_message(model, matches, sport, period):
    rows = [(day, *teams[:2], *score) for day, teams, *score in matches]
    ranker, (team, rival) = Ranker(history_of(rows, sport), model=model), rows[0][1:3]
    options = {**period, "draws": 200}
    for question in (
        lambda: ranker.rank(joint=True),
        lambda: ranker.history(bands=True, **options),
        lambda: ranker.history(team, bands=True, hindsight=False, side="worst", **options),
        lambda: ranker.test_variation(**options),
        lambda: ranker.test_equality(team, rival, **options),
        lambda: ranker.test_top_k_all(1, **options),
        lambda: ranker.test_above(team, rival, **options),
        lambda: ranker.test_between(team, 2, 3, **options),
        lambda: ranker.test_property(team, lambda ranks: ranks[team] < 3, **options),
    ):
        with suppress(SportsrankError):
            answer = question()
            assert len(answer) > 0
            assert not any(None in row for row in answer.rows())
            assert all(0 <= row.get("p_value", 0) <= 1 for row in answer)


def test_a_tiny_p_value_is_never_printed_as_zero():
    found = Ranker(simulated_history(rounds=90, spread=9)).test_above("T00", "T07")
    assert "<0.0001" in str(found)


def test_days_that_no_match_informs_do_not_blow_up_the_variation_test():
    ranker = Ranker(simulated_history(), bandwidth=0.5, kernel="epanechnikov")
    assert max(map(abs, ranker.test_variation(draws=200)["statistic"])) < 100


def test_holms_correction_stops_at_the_first_claim_that_fails():
    # In order: 4 × 0.005, 3 × 0.02, then 2 × 0.021 and 0.04, which cannot be below the one before.
    assert holm(np.array([0.04, 0.005, 0.021, 0.02])) == pytest.approx([0.06, 0.02, 0.06, 0.06])


def test_varies_follows_benjamini_and_yekutieli():
    def discoveries(p_values, level):
        passed = np.sort(p_values) <= level * np.arange(1, len(p_values) + 1) / len(p_values)
        return max(np.flatnonzero(passed) + 1, default=0)

    rng = np.random.default_rng(0)
    schedule = known_truth.rounds(rng, 20, 80)
    truth = known_truth.strengths(schedule, rng, "equal")
    truth.strengths[:] = np.outer(np.linspace(-1, 1, len(truth.days)), np.linspace(-12, 12, 20))
    table = Ranker(known_truth.play(schedule, truth, rng)).test_variation()
    expected = discoveries(table["p_value"], 0.05 / sum(1 / k for k in range(1, 21)))
    assert table["varies"] == [True] * expected + [False] * (20 - expected)
    assert 0 < expected < discoveries(table["p_value"], 0.05)
