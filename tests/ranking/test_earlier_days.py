"""A Ranker that has gone further answers about earlier days as one that has not."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from sportsrank import Ranker, forecast
from sportsrank.ranking.models import base
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.krc.evidence import Evidence
from tests.leagues import simulated_history

DAYS = ["2020-01-06", "2020-01-20", "2020-03-29", "2020-10-01", "2021-01-31", "2021-03-07"]


def assert_same(found, expected):
    for name in found.columns:
        assert found[name] == pytest.approx(expected[name], abs=1e-9), name


@pytest.fixture
def league():
    history = simulated_history(seasons=2)
    tuned = history.configuration.set("link.home", 0.05, since=date(2021, 1, 15))
    return replace(history, configuration=tuned)


@pytest.mark.parametrize("model", ["krc", "state-space", "elo"])
def test_later_results_that_a_ranker_has_seen_change_no_earlier_answer(league, model, monkeypatch):
    monkeypatch.setattr(base, "_LINK_MATCHES", 40)
    ranker = Ranker(league, model=model)
    ranker.likely_ranks()
    for day in DAYS:
        fresh = Ranker(league.until(day), model=model)
        ranking = fresh.rank(day)
        assert_same(ranker.likely_ranks(day), ranking)
        assert_same(ranker.rank(day), ranking)
        assert_same(ranker.history(as_of=day), fresh.history(as_of=day))
        assert_same(*(forecast(each, "T00", "T05", as_of=day) for each in (ranker, fresh)))
        # Even a pairing that claims to know later results gets none.
        last = Pairings.weekly(league, np.arange(len(league))[-4:])
        assert ranker.model(day).predict(last) == pytest.approx(fresh.model(day).predict(last))


def test_the_evidence_is_gathered_once_for_each_tuning(league, monkeypatch):
    gathered, gather = [], Evidence.__init__

    def counted(evidence, history, **options):
        gathered.append(history)
        gather(evidence, history, **options)

    monkeypatch.setattr(Evidence, "__init__", counted)
    ranker = Ranker(league, model="krc")
    for day in [None, *DAYS[1:]]:
        ranker.likely_ranks(day)
    assert len(gathered) <= 3
