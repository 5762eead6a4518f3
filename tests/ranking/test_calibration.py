"""Small seeded runs of the level and coverage benchmarks. Bounds allow for their size."""

from functools import partial

import numpy as np
import pytest

from benchmarks import coverage, known_truth, level
from benchmarks.grid import Cell
from sportsrank import Ranker


@pytest.mark.parametrize("kind", ["constant", "drifting", "equal"])
def test_true_nulls_are_seldom_rejected_on_a_real_schedule(nba, kind):
    rates = level.Study(known_truth.last_seasons(nba, 1), kind, draws=200).rates(60)
    assert max(rates.values()) <= 0.12
    if kind == "constant":
        assert 0.03 <= rates["variation"] <= 0.065


def test_the_bootstrap_mends_the_normal_p_values_of_equality():
    rng, p = np.random.default_rng(0), []
    for _ in range(100):
        ranker = Ranker(coverage.basketball(rng, "equal")[0])
        kinds = ({"p_values": kind, "draws": 100} for kind in ("normal", "bootstrap"))
        p.append([ranker.test_equality("T0000", "T0001", **kind).p_value for kind in kinds])
    normal, bootstrap = np.mean(np.array(p) <= 0.05, axis=0)
    assert normal > 0.15 > 0.1 >= bootstrap > 0


def test_the_default_finds_that_nba_teams_vary(nba):
    assert sum(Ranker(nba).test_variation()["varies"]) >= 27


@pytest.mark.parametrize("games", [1, 20, 82])
def test_ranges_hold_the_true_rank_and_are_narrow(games):
    row = coverage.measure(partial(coverage.basketball, kind="drifting", games=games), 50)
    assert row["likely"] >= 0.93
    assert row["band"] >= 0.95
    if games == 82:
        assert row["likely_width"] <= 16.3
        assert row["band_width"] <= 23


@pytest.mark.parametrize(
    ("model", "cell"),
    [
        ("krc", Cell("goals", 20, "wide", 0.4)),
        ("state-space", Cell("wins", 12, "wide", 0.7)),
        ("elo", Cell("points", 24, "wide", 0.4, design="conferences")),
        ("state-space", Cell("points", 16, "wide", 0.4, design="doubles")),
    ],
    ids=str,
)
def test_ranges_hold_where_a_league_is_unlike_its_preset(model, cell):
    row = coverage.measure(cell.league, 30, model)
    assert row["likely"] >= 0.93
    assert row["band"] >= 0.95
    assert row["joint_band"] >= 0.95
    assert row["rating"] >= 0.9


def test_ranges_hold_under_the_methods_for_a_large_league():
    league = partial(coverage.basketball, kind="drifting", games=30, teams=coverage.LARGE_LEAGUE)
    row = coverage.measure(league, 3)
    assert 0.93 <= row["likely"] <= 0.97
    assert row["band"] >= 0.95
    assert row["band_width"] < 0.97 * coverage.LARGE_LEAGUE
    assert row["rating"] >= 0.93


def test_weekly_bands_hold_over_a_whole_season():
    row = coverage.whole_season(Cell("goals", 12, "wide", 0.4).league, 10)
    assert row["band"] >= 0.95
    assert row["rating"] >= 0.9
