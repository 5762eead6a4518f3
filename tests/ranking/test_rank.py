import subprocess
import sys
from datetime import date
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sportsrank import Ranker
from sportsrank.cli import rank, test
from sportsrank.errors import NotEnoughDataError, UnknownNameError, UsageError
from sportsrank.ranking.inference.procedure import Method, PValues, Side
from sportsrank.ranking.models.registry import MODELS
from sportsrank.settings.krc import KernelName
from tests.leagues import history_of, simulated_history, simulated_rows

every_model = pytest.mark.parametrize("model", MODELS)
COLUMNS = "rank team rating rating_se likely_best likely_worst band_best band_worst played tier"
LEAGUE = simulated_history(rounds=60, spread=6)


def two_divisions():
    north = simulated_rows(teams=4, rounds=40, spread=9)
    south = simulated_rows(teams=4, rounds=40, spread=9, seed=1)
    return north + [(day, f"S{home}", f"S{away}", *score) for day, home, away, *score in south]


@every_model
def test_every_model_finds_the_truth_and_brackets_its_own_ranks(model):
    ranking = Ranker(LEAGUE, model=model).rank()
    assert list(ranking.columns) == COLUMNS.split()
    assert ranking["rank"] == list(range(1, 9))
    assert ranking["played"] == [60] * 8
    assert np.mean(ranking["rating"]) == pytest.approx(0, abs=1e-9)
    assert set(ranking["team"][:4]) >= {"T00", "T01"}
    for row in ranking:
        assert row["rating_se"] > 0
        assert row["likely_best"] <= row["rank"] <= row["likely_worst"]
        assert row["band_best"] <= int(row["team"][1:]) + 1 <= row["band_worst"]


@every_model
@settings(max_examples=8)
@given(seed=st.integers(0, 10_000), rounds=st.integers(35, 55))
def test_a_ranking_is_identical_whatever_comes_later(model, seed, rounds):
    rows = simulated_rows(rounds=60, seasons=2, spread=2)
    known = 4 * (rounds + 60 * (seed % 2))
    scores = np.random.default_rng(seed).integers(0, 200, (len(rows) - known, 2))
    changed = [(*row[:3], *score) for row, score in zip(rows[known:], scores, strict=True)]
    rankings = [
        list(Ranker(history_of(each, "basketball"), model=model).rank(rows[known - 1][0]))
        for each in (rows, rows[:known] + changed, rows[:known])
    ]
    assert rankings[0] == rankings[1] == rankings[2]


@every_model
@settings(max_examples=8)
@given(seed=st.integers(0, 10_000))
def test_row_order_and_names_do_not_change_ratings(model, seed):
    rng = np.random.default_rng(seed)
    rows = simulated_rows(rounds=40, spread=2)
    alias = {f"T{old:02}": f"Side {new}" for old, new in enumerate(rng.permutation(8))}
    renamed = [(day, alias[home], alias[away], *score) for day, home, away, *score in rows]
    rng.shuffle(renamed)
    before, after = (
        Ranker(history_of(each, "basketball"), model=model).rank() for each in (rows, renamed)
    )
    assert [alias[team] for team in before["team"]] == after["team"]
    for column in ("rating", "rating_se"):
        assert before[column] == pytest.approx(after[column], abs=1e-6)


def test_the_seed_decides_the_draws():
    ranker = Ranker(simulated_history(teams=30))
    assert list(ranker.rank()) == list(ranker.rank())
    assert list(ranker.rank()) != list(ranker.rank(seed=1))


def test_ranges_nest_as_they_promise():
    ranker = Ranker(simulated_history(teams=20, rounds=60, spread=6))

    def width(**options):
        ranking = ranker.rank(**options)
        return np.subtract(ranking["band_worst"], ranking["band_best"]).sum()

    assert width(level=0.8) < width() < width(joint=True) < width(joint=True, level=0.999)
    assert width() < width(method="dri") <= width(method="dri", step_down=False)
    both, worst = ranker.rank(), ranker.rank(side="worst")
    assert worst["band_best"] == [1] * 20
    assert sum(worst["band_worst"]) < sum(both["band_worst"])
    assert ranker.rank(side="best")["band_worst"] == [20] * 20
    assert ranker.rank(joint=True)["band_best"] == both.joint_band.best.tolist()


def test_nobody_is_proved_above_another_in_its_tier():
    ranking = Ranker(simulated_history(teams=20, rounds=60, spread=6)).rank()
    assert len(ranking.tiers) > 2
    assert [team for tier in ranking.tiers for team in tier] == ranking["team"]
    assert not any(ranking.is_above(a, b) for tier in ranking.tiers for a in tier for b in tier)
    assert ranking.is_above("T00", "T19")
    assert not ranking.is_above("T19", "T00")


def test_a_subset_is_ranked_on_everyones_matches():
    names = ["T00", "T03", "T07"]
    whole = {row["team"]: row["rating"] for row in Ranker(LEAGUE).rank()}
    part = Ranker(LEAGUE).rank(among=names)
    expected = np.array([whole[name] for name in part["team"]])
    assert part["rank"] == [1, 2, 3]
    assert part["rating"] == pytest.approx(expected - expected.mean())
    grouped = LEAGUE.with_groups({"East": tuple(names)})
    assert list(Ranker(grouped).rank(group="east")) == list(part)


def test_rare_entrants_are_hidden_but_their_matches_count():
    rows = simulated_rows()
    with_guest = history_of([*rows, (rows[-1][0], "Guest", "T00", 150, 100)], "basketball")
    hidden = Ranker(with_guest).rank(min_played=5)
    assert "Guest" not in hidden["team"]
    assert "Guest" in Ranker(with_guest).rank()["team"]
    assert hidden["rating"] != Ranker(history_of(rows, "basketball")).rank()["rating"]
    strict = Ranker(with_guest.with_settings({"min_played": 5}))
    assert len(strict.rank()) == 8
    assert len(strict.rank(among=["Guest", "T00"])) == 2


@pytest.mark.parametrize(("guests", "ranked"), [(92, 100), (93, 8)])
def test_the_presets_min_played_hides_rare_entrants_only_in_a_large_league(guests, ranked):
    rows = simulated_rows()
    rows += [(rows[-1][0], f"Guest {each}", f"T0{each % 8}", 90, 100) for each in range(guests)]
    history = history_of(rows, "international-football")
    assert len(Ranker(history).rank()) == ranked
    assert len(Ranker(history).history(at=1)) == ranked
    assert len(Ranker(history).rank(min_played=10)) == 8
    assert len(Ranker(history.with_settings({"min_played": 10})).rank()) == 8


@pytest.mark.parametrize("model", ["krc", "state-space", "elo"])
def test_groups_that_never_met_are_named_and_never_ordered(model):
    ranking = Ranker(history_of(two_divisions(), "basketball"), model=model).rank()
    assert sorted(sorted(group)[0] for group in ranking.strangers) == ["ST00", "T00"]
    assert all(team in ranking.notes[0] for team in ranking["team"])
    assert not ranking.is_above("T00", "ST03")
    assert ranking.is_above("T00", "T03")
    assert ranking["band_worst"][0] >= 5


def test_a_stray_pair_is_named_but_does_not_widen_every_band():
    rows = simulated_rows(rounds=60, spread=14)
    rows += [(rows[-1 - 4 * game][0], "X", "Y", 101, 100) for game in range(9)]
    ranking = Ranker(history_of(rows, "basketball").with_settings({"krc.prior_matches": 8})).rank()
    assert ranking.notes[0].startswith("X and Y never met the rest")
    assert ranking.is_above("T00", "Y")


@pytest.mark.parametrize("model", ["krc", "state-space", "elo"])
def test_one_match_proves_nothing(model):
    ranking = Ranker(history_of([("2020-01-01", "A", "B", 1, 0)]), model=model).rank()
    assert ranking["team"] == ["A", "B"]
    assert ranking["likely_worst"] == ranking["band_worst"] == [2, 2]
    assert "do not yet prove" in ranking.notes[0]


def test_identical_records_share_a_rank():
    rows = [("2020-01-01", "A", "B", 1, 0), ("2020-01-01", "C", "D", 1, 0)]
    assert Ranker(history_of(rows)).rank()["rank"] == [1, 1, 3, 3]
    assert Ranker(history_of(rows)).history()["rank"] == [1, 1, 3, 3]


@every_model
def test_results_with_no_dates_rank_statically(model):
    rows = simulated_rows(rounds=40, spread=3)
    undated = Ranker(history_of([(None, *row[1:]) for row in rows], "chess"), model=model)
    ranking = undated.rank()
    static = Ranker(history_of(rows, "chess"), model=model).rank(static=True)
    assert ranking.as_of is None
    assert np.corrcoef(ranking["rating"], static["rating"])[0, 1] > 0.99
    assert list(undated.rank("2030-01-01")) == list(ranking)
    assert undated.history()["date"] == [None] * 8


def test_a_season_is_ranked_on_its_last_day():
    ranker = Ranker(simulated_history(seasons=2))
    assert ranker.rank(season="2020").as_of == date(2020, 4, 2)


def test_options_replace_settings():
    ranker = Ranker(LEAGUE, sport="hockey", model="KRC", bandwidth=9, kernel="gaussian")
    chosen = ranker.results.configuration.settings().krc
    assert (ranker.model_name, chosen.bandwidth, chosen.kernel) == ("krc", 9, "gaussian")
    assert ranker.model() is ranker.model()


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"level": 95}, UsageError, "like 0.95"),
        ({"level": float("nan")}, UsageError, "like 0.95"),
        ({"draws": 3}, UsageError, "draws must be"),
        ({"method": "dirs"}, UsageError, "dris or dri"),
        ({"side": "top"}, UsageError, "side must be"),
        ({"among": ["T00"]}, UsageError, "at least two"),
        ({"among": ["T00", "T0l"]}, UnknownNameError, "Did you mean"),
        ({"among": ["T00", "T01"], "group": "East"}, UsageError, "not both"),
        ({"min_played": -1}, UsageError, "0 or more"),
        ({"min_played": 99}, NotEnoughDataError, "lower --min-played"),
        ({"as_of": "2019-01-01"}, NotEnoughDataError, "first was on 2020-01-06"),
        ({"as_of": "soon"}, UsageError, "not a date"),
    ],
)
def test_bad_questions_say_what_is_wrong(options, error, message):
    with pytest.raises(error, match=message):
        Ranker(LEAGUE).rank(**options)


@pytest.mark.parametrize("options", [{"bandwidth": 0}, {"model": "elo", "bandwidth": 30}])
def test_bad_settings_are_refused(options):
    with pytest.raises(UsageError, match="bandwidth"):
        Ranker(LEAGUE, **options)


def test_the_command_line_offers_the_librarys_choices():
    offered = {each.name: each.type for each in (*rank.rank.params, *test.variation.params)}
    choices = {"method": Method, "side": Side, "p_values": PValues, "kernel": KernelName}
    for name, allowed in choices.items():
        assert tuple(offered[name].choices) == get_args(allowed)


def test_ranking_imports_nothing_heavy():
    code = """
import sys
from sportsrank import Ranker
from tests.leagues import simulated_history
Ranker(simulated_history()).rank()
print(*{"numba", "pandas", "scipy.stats", "scipy.optimize", "matplotlib"} & set(sys.modules))
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
