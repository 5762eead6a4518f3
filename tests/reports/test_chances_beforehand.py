"""A report gives a past match the chance that a backtest gives it."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from sportsrank import Ranker, backtest
from sportsrank.ranking.models.registry import MODELS, model_class
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.matches import results_with_forecasts
from tests.forecasting.seasons import football, round_robin


def reported(ranker):
    scope = ReportScope.of(ranker, None, None, None, 0)
    return results_with_forecasts(scope, np.ones(len(scope.known), bool))


@pytest.mark.parametrize("model", MODELS)
def test_settings_tuned_later_do_not_change_a_chance_beforehand(model):
    history = football(round_robin(2020, legs=4) + round_robin(2021, legs=4))
    configuration = history.configuration
    for key, (low, _) in model_class(model).tunable.items():
        configuration = configuration.set(key, low, since=date(2021, 3, 28))
    ranker = Ranker(replace(history, configuration=configuration), model=model)

    tested = backtest(ranker, season="2021").predictions
    shown = reported(ranker)[-len(tested) :]

    assert [match.p_home for match in shown] == pytest.approx(tested["p_home"], abs=1e-9)
    assert [match.p_away for match in shown] == pytest.approx(tested["p_away"], abs=1e-9)


def test_only_the_weeks_that_the_model_cannot_rate_have_no_chance():
    ranker = Ranker(football(round_robin(2020) + round_robin(2021, "ABCDEG")), model="krc-paper")
    chances = np.array([match.p_home for match in reported(ranker)])
    assert np.isnan(chances[[0, 30]]).all()
    assert chances[-3:] == pytest.approx(backtest(ranker).predictions["p_home"][-3:])
