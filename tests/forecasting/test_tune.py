from datetime import date, timedelta

import numpy as np
import pytest

from sportsrank import Ranker, backtest, tune
from sportsrank.errors import NotEnoughDataError
from tests.leagues import history_of


def league(days, memory, seed=0, teams=10):
    """A round each day. Strengths forget where they were in about ``memory`` days."""
    rng, keep = np.random.default_rng(seed), np.exp(-1 / memory)
    strength, rows = rng.normal(0, 7, teams), []
    for day in range(days):
        strength = keep * strength + rng.normal(0, 7 * np.sqrt(1 - keep**2), teams)
        for home, away in rng.permutation(teams).reshape(-1, 2):
            margin = round(strength[home] - strength[away] + 2.5 + rng.normal(0, 12)) or 1
            when = str(date(2020, 1, 1) + timedelta(day))
            rows.append((when, f"T{home}", f"T{away}", 100 + margin, 100))
    return Ranker(history_of(rows, "basketball"))


def test_a_fast_moving_league_gets_a_short_bandwidth_that_forecasts_later_matches_better():
    ranker = league(360, memory=40)
    found = tune(ranker, as_of="2020-06-28")
    before = dict(zip(found["key"], found["before"], strict=True))
    assert found.changes["krc.bandwidth"] < before["krc.bandwidth"] / 2
    assert found.since == date(2020, 6, 28)

    tuned = Ranker(found.results)
    plain, better = (backtest(each, "2020-06-29")["log_loss"][0] for each in (ranker, tuned))
    assert better < plain - 0.01
    assert not tune(tuned, as_of="2020-06-28").changes


def test_an_automatic_setting_can_become_a_number():
    history = league(240, memory=8).results.with_sport("generic")
    found = next(iter(tune(Ranker(history))))
    assert (found["key"], found["before"]) == ("krc.bandwidth", "auto")
    assert found["after"] < 20


def test_noise_in_a_small_league_seldom_moves_the_settings():
    moved = [bool(tune(league(20, memory=400, seed=seed)).changes) for seed in range(10)]
    assert sum(moved) <= 2


def test_too_few_matches_are_refused():
    with pytest.raises(NotEnoughDataError, match="too few matches"):
        tune(league(10, memory=400))
