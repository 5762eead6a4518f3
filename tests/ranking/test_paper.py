"""krc-paper against the published numbers, and against the paper's literal procedure."""

import csv

import numpy as np
import pytest

from benchmarks import paper
from sportsrank import Ranker
from sportsrank.errors import NotEnoughDataError
from sportsrank.ranking.models.chances.pairings import Pairings
from tests.leagues import history_of, simulated_history, simulated_rows
from tests.ranking.literal import Literal

LEAGUE = simulated_history(teams=10, rounds=100, seasons=2, spread=4)
LONG_LEAGUE = simulated_history(teams=10, rounds=100, seasons=12, spread=4)


@pytest.fixture(scope="module")
def published(nba):
    return Ranker(nba, model="krc-paper", bandwidth=0.1)


def test_mid_season_scores_match_the_reference(published, shared):
    with (shared / "reference/nba-krc-midseason-scores.csv").open() as file:
        reference = list(csv.DictReader(file))
    table = published.history(at={row["time"] for row in reference}).to_frame()
    scores = table.sort_values(["date", "team"])["score"].tolist()
    reference.sort(key=lambda row: (row["season"], row["team"]))
    assert scores == pytest.approx([float(row["score"]) for row in reference], abs=1e-8)


def test_table_2(published, shared):
    rows = paper.table_2(published, shared / "reference/nba-sas-top-k-p-values.csv")
    distance, alike = paper.agreement(rows)
    assert distance < 0.05
    assert alike >= 40


def test_table_3(published):
    distance, alike = paper.agreement(paper.table_3(published))
    assert distance < 0.05
    assert alike == 5


def test_only_portland_does_not_vary(published):
    table = published.test_variation(p_values="normal")
    assert [row["team"] for row in table if not row["varies"]] == ["POR"]


def test_the_three_equality_tests(published):
    assert [row["p_value"] <= 0.05 for row in paper.equality(published)] == [False, True, True]


def test_sris_is_ahead_of_sri_in_case_2():
    sri, sris = paper.static_rejections(2, 100, 0.25, 30, 20, np.random.default_rng(0))
    assert sris > sri + 0.5


@pytest.mark.parametrize("method", ["dri", "dris"])
def test_bands_are_those_of_the_literal_procedure(method):
    times, rng = [0.1, 0.3, 0.8], np.random.default_rng(0)
    expected = Literal(LONG_LEAGUE).bands(times, rng, 1000, signed=method == "dris")
    table = Ranker(LONG_LEAGUE, model="krc-paper").history(
        at=times, bands=True, method=method, draws=4000
    )
    ours = table.to_frame().sort_values(["team", "date"])[["band_best", "band_worst"]].to_numpy()
    assert np.mean(expected != [1, 10]) > 0.2
    assert np.mean(ours == expected.reshape(-1, 2)) > 0.9


@pytest.mark.parametrize("method", ["dri", "dris"])
@pytest.mark.parametrize(("team", "top"), [(0, 5), (1, 7), (3, 9)])
def test_p_values_are_those_of_the_literal_procedure(method, team, top):
    times, rng = np.linspace(0.5, 1, 10), np.random.default_rng(0)
    expected = Literal(LEAGUE).top_k(team, top, times, rng, 4000, signed=method == "dris")
    ranker = Ranker(LEAGUE, model="krc-paper")
    ours = ranker.test_top_k(LEAGUE.teams[team], top, season="2021", method=method).p_value
    assert 0 < expected < 1
    assert ours == pytest.approx(expected, abs=0.03)


def test_it_uses_wins_only_and_a_draw_is_half_of_one():
    rows = [("2020-01-01", "A", "B", *score) for score in ((9, 0), (1, 0), (2, 2), (0, 1))]
    ranker = Ranker(history_of(rows), model="krc-paper")
    assert ranker.history()["score"] == pytest.approx([2.5 / 4, 1.5 / 4])


def test_forecasts_follow_the_scores():
    model = Ranker(LEAGUE, model="krc-paper").model()
    score = {row["team"]: row["score"] for row in Ranker(LEAGUE, model="krc-paper").history(at=1)}
    home, away = (score[LEAGUE.teams[side[-1]]] for side in (LEAGUE.home, LEAGUE.away))
    last = Pairings.of(LEAGUE, np.array([len(LEAGUE) - 1]), LEAGUE.last_result_day)
    assert model.predict(last)[0] == pytest.approx(np.array([home, 0, away]) / (home + away))


def test_it_names_the_teams_that_leave_it_with_no_answer():
    rows = simulated_rows(spread=1)
    rows += [(rows[-1][0], "Unbeaten", "T00", 1, 0), (rows[-1][0], "Winless", "T01", 0, 1)]
    with pytest.raises(NotEnoughDataError, match=r"Unbeaten and Winless\. Use --model krc"):
        Ranker(history_of(rows), model="krc-paper").rank()
