"""Expected scores and scorelines, against leagues whose scores have a known distribution."""

import numpy as np
import pytest
from scipy import stats

from sportsrank import Ranker, forecast
from sportsrank.errors import NotEnoughDataError
from sportsrank.results.extras import with_extras
from tests.leagues import history_of, simulated_history


def league(scores, sport, **columns):
    """Six equal teams, with a match a day."""
    rng = np.random.default_rng(0)
    start = np.datetime64("2020-01-01")
    rows = [
        (str(start + day), *rng.permutation(list("ABCDEF"))[:2], *score)
        for day, score in enumerate(scores)
    ]
    return history_of(rows, sport, **columns)


def scorelines(ranker, *teams, **options):
    table = forecast(ranker, *teams, scores=True, **options)
    assert list(table.columns) == ["home_score", "away_score", "p"]
    return np.array(list(table.rows())).T


RNG = np.random.default_rng(1)
GOALS = league(RNG.poisson(1.4, (1500, 2)), "football", neutral=True)
SETS = league([RNG.permutation([3, RNG.integers(3)]) for _ in range(60)], "generic")
LEAGUES = {
    "goals": (GOALS, "A", "B"),
    "points": (simulated_history(), "T00", "T07"),
    "sets": (SETS, "A", "B"),
    "halves": (league(RNG.integers(0, 9, (40, 1)) * [0.5, -0.5] + [0, 4], "generic"), "A", "B"),
    "millions": (league(RNG.integers(0, 10**7, (40, 2)), "generic"), "A", "B"),
    "below par": (league(RNG.integers(-9, 9, (40, 2)), "generic"), "A", "B"),
    "one win": (history_of([("2020-01-01", "A", "B", 2, 0)], "football"), "B", "A"),
    "one goalless draw": (history_of([("2020-01-01", "A", "B", 0, 0)], "football"), "B", "A"),
    "one set": (history_of([("2020-01-01", "A", "B", 6, 0)], "tennis"), "B", "A"),
}


@pytest.mark.parametrize("model", ["krc", "state-space", "elo"])
@pytest.mark.parametrize("kind", LEAGUES)
def test_scorelines_add_up_to_the_chances_and_the_expected_scores(kind, model):
    history, *teams = LEAGUES[kind]
    ranker = Ranker(history, model=model)
    (row,), (home, away, p) = forecast(ranker, *teams), scorelines(ranker, *teams)
    results = [p[home > away].sum(), p[home == away].sum(), p[home < away].sum()]
    assert results == pytest.approx([row["p_home"], row["p_draw"], row["p_away"]], abs=1e-6)
    expected = [row["expected_home_score"], row["expected_away_score"]]
    assert [p @ home, p @ away] == pytest.approx(expected, rel=1e-5, abs=1e-5)
    assert (np.diff(p) <= 0).all()


def test_goals_come_out_as_poissons():
    home, away, p = scorelines(Ranker(GOALS), "A", "B")
    assert p == pytest.approx(stats.poisson.pmf([home, away], 1.4).prod(axis=0), abs=0.02)


def test_a_favourites_margin_is_near_the_one_that_normal_noise_implies():
    (row,) = forecast(Ranker(simulated_history(rounds=120, seasons=2)), "T01", "T06")
    margin = row["expected_home_score"] - row["expected_away_score"]
    assert margin == pytest.approx(stats.norm(scale=12).ppf(row["p_home"]), rel=0.15)


def test_teams_whose_matches_have_many_goals_are_expected_to_score_more():
    history = league(np.ones((600, 2)), "football")
    rates = 1 + (history.home < 2) + (history.away < 2)
    history = league(RNG.poisson(rates[:, None], (600, 2)), "football")
    open_game, dull = (forecast(Ranker(history), *two) for two in ("AB", "EF"))
    assert open_game["expected_home_score"][0] > dull["expected_home_score"][0] + 0.5


def test_a_race_lists_only_scores_that_can_end_it():
    length = np.tile([3, 5], 30)
    scores = [RNG.permutation([sets // 2 + 1, RNG.integers(sets // 2 + 1)]) for sets in length]
    ranker = Ranker(with_extras(league(scores, "tennis"), best_of=length))
    for sets in (3, 5):
        assert set(scorelines(ranker, "A", "B", best_of=sets)[:2].max(axis=0)) == {sets // 2 + 1}
    with pytest.raises(NotEnoughDataError, match="No best-of-7 match"):
        scorelines(ranker, "A", "B", best_of=7)


@pytest.mark.parametrize(("frames", "matches"), [(7, 24), (8, 5), (8, 46)])
def test_a_set_number_of_frames_is_shared_out(frames, matches):
    won = np.random.default_rng(frames).binomial(frames, 0.5, matches)
    ranker = Ranker(league(np.column_stack((won, frames - won)), "generic"))
    home, away, p = scorelines(ranker, *ranker.results.teams[:2])
    assert p @ (home + away) == pytest.approx(frames, abs=0.05)
    assert set(home[home + away == frames]) == set(range(frames + 1))


def test_a_mistyped_score_is_not_a_scoreline():
    history = league([*RNG.poisson(100, (40, 2)), (1100, 98)], "basketball")
    assert scorelines(Ranker(history), "A", "B")[:2].max() < 200


@pytest.mark.parametrize(
    ("history", "cause"),
    [
        (league([(1, 0)] * 9, "chess"), "Scores mean nothing"),
        (league([(None, None)] * 9, "generic", outcome=1.0), "No match of this league has a score"),
    ],
)
def test_without_scores_there_is_a_result_and_no_more(history, cause):
    (row,) = forecast(Ranker(history), "A", "B")
    assert row["p_home"] > 0
    assert row["expected_home_score"] is None
    with pytest.raises(NotEnoughDataError, match=cause):
        forecast(Ranker(history), "A", "B", scores=True)
