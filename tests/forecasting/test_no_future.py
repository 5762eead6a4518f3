"""Nothing that happens after a day changes what was forecast on it."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from sportsrank import Ranker, backtest, forecast, odds, tune
from sportsrank.forecasting.presentation import OUTCOMES
from sportsrank.ranking.models.registry import MODELS, model_class
from tests.forecasting.seasons import round_robin
from tests.leagues import history_of

ROWS = [row for year in (2019, 2020, 2021) for row in round_robin(year, legs=4)]
MONDAY, SUNDAY = date(2021, 3, 29), date(2021, 3, 28)
NEXT_MONDAY = date(2021, 4, 5)

every_model = pytest.mark.parametrize("model", MODELS)


def rankers(model, sport):
    """Of the real results, and of ones that are wildly different from Monday on."""
    changed = [row if row[0] < str(MONDAY) else (*row[:3], 17, 60 + row[3]) for row in ROWS]
    return [Ranker(history_of(rows, sport), model=model) for rows in (ROWS, changed)]


def split_at(ranker, day):
    predictions = backtest(ranker, "2020-01-01").predictions
    chances = np.column_stack([predictions[name] for name in OUTCOMES])
    earlier = np.array(predictions["date"]) < day
    return chances[earlier], chances[~earlier]


@every_model
@pytest.mark.parametrize("sport", ["football", "generic", "tennis"])
def test_changing_results_never_changes_a_backtests_earlier_forecasts(model, sport):
    (before, after), (same, other) = (split_at(each, NEXT_MONDAY) for each in rankers(model, sport))
    np.testing.assert_allclose(same, before, rtol=0, atol=1e-10)
    assert np.abs(other - after).max() > 0.01


@every_model
def test_changing_results_never_changes_earlier_forecasts_or_odds(model):
    real, changed = rankers(model, "football")
    assert list(forecast(real, as_of=SUNDAY)) == list(forecast(changed, as_of=SUNDAY))
    assert list(odds(real, as_of=SUNDAY, runs=200)) == list(odds(changed, as_of=SUNDAY, runs=200))


def test_tuning_sees_only_the_results_up_to_its_day():
    real, changed = (tune(each, as_of=SUNDAY) for each in rankers("krc", "football"))
    assert (list(real), real.conclusion) == (list(changed), changed.conclusion)


@every_model
def test_a_backtest_gives_the_forecasts_that_were_made_at_the_time(model):
    ranker, _ = rankers(model, "football")
    tested = backtest(ranker, MONDAY, "2021-04-25").predictions
    then = forecast(ranker, as_of=SUNDAY, days=7)
    for name in OUTCOMES:
        assert tested[name][: len(then)] == pytest.approx(then[name], abs=1e-4)


@pytest.mark.parametrize("model", [name for name in MODELS if model_class(name).tunable])
@pytest.mark.parametrize(("since", "first_use"), [(SUNDAY, MONDAY), (MONDAY, NEXT_MONDAY)])
def test_tuned_settings_apply_only_from_their_date(model, since, first_use):
    plain, _ = rankers(model, "football")
    configuration = plain.results.configuration
    for key, (low, _) in model_class(model).tunable.items():
        configuration = configuration.set(key, low, since=since)
    tuned = Ranker(replace(plain.results, configuration=configuration))

    (before, after), (same, other) = split_at(plain, first_use), split_at(tuned, first_use)
    np.testing.assert_allclose(same, before, rtol=0, atol=1e-10)
    assert np.abs(other[0] - after[0]).max() > 1e-4
    found, expected = (forecast(each, as_of="2021-03-27") for each in (tuned, plain))
    assert list(found) == [pytest.approx(row, abs=1e-10) for row in expected]
