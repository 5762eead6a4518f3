"""Small seeded runs of the level and coverage benchmarks. Bounds allow for their size."""

import numpy as np
import pytest

from benchmarks import coverage, known_truth, level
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
        ranker = Ranker(known_truth.play(*coverage.plain_league(rng, "equal"), rng))
        kinds = ({"p_values": kind, "draws": 100} for kind in ("normal", "bootstrap"))
        p.append([ranker.test_equality("T0000", "T0001", **kind).p_value for kind in kinds])
    normal, bootstrap = np.mean(np.array(p) <= 0.05, axis=0)
    assert normal > 0.15 > 0.1 >= bootstrap > 0


def test_the_default_finds_that_nba_teams_vary(nba):
    assert sum(Ranker(nba).test_variation()["varies"]) >= 27


@pytest.mark.parametrize("kind", ["constant", "drifting"])
def test_ranges_hold_the_true_rank_and_are_narrow(kind):
    rows = coverage.measure(coverage.plain_league, kind, (1, 5, 20, 82), 50)
    assert min(row["likely"] for row in rows) >= 0.91
    assert min(row["band"] for row in rows) >= 0.95
    assert rows[-1]["likely_width"] <= 15
    assert rows[-1]["band_width"] <= 21.5


def test_ranges_hold_between_conferences():
    (row,) = coverage.measure(coverage.conference_league, "drifting", (30,), 2)
    assert row["likely"] >= 0.91
    assert row["band"] >= 0.95


def test_weekly_bands_hold_over_a_whole_season():
    assert coverage.whole_season("drifting", 10)["band"] >= 0.95
