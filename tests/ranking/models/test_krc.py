"""KRC against a literal reading of its equations, and against leagues whose truth is known."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sportsrank.ranking.covariance import as_matrix
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.krc import model, sparse_errors
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.model import Krc
from tests.leagues import history_of, simulated_history, simulated_rows
from tests.ranking.noise import noise_of

WEIGHTS = {
    "exponential": lambda u: 0.5 ** abs(u),
    "gaussian": lambda u: 0.5 ** (u * u),
    "epanechnikov": lambda u: max(1 - u * u / 2, 0),
}


@pytest.fixture(params=["dense", "sparse"])
def solver(request, monkeypatch):
    if request.param == "sparse":
        monkeypatch.setattr(model, "_MOST_DENSE_TEAMS", 0)
    return request.param


def everyone(history, days, *, hindsight=False, **options):
    teams = [np.arange(len(history.teams))] * len(days)
    return Krc(history, **options).ratings(np.array(days, float), teams, hindsight=hindsight)


def literal_krc(history, day, kernel, hindsight, power):
    """Log-scores and their covariance, one match at a time, as docs/methods/krc.md gives them."""
    settings, size = history.configuration.settings().krc, len(history.teams)
    evidence = Evidence(history, static=False)
    seen = [k for k in range(len(history)) if hindsight or history.day[k] <= day]
    weights = {k: WEIGHTS[kernel]((history.day[k] - day) / settings.bandwidth) for k in seen}
    rates, totals = np.zeros((size, size)), np.zeros(size)
    for k, weight in weights.items():
        home, away = history.home[k], history.away[k]
        rates[away, home] += weight * evidence.to_home[k]
        rates[home, away] += weight * evidence.to_away[k]
        totals[[home, away]] += weight
    prior = evidence.prior(totals, len(seen))
    balance = np.diag(rates.sum(axis=1) + prior.matches / 2) - rates.T
    scores = np.linalg.solve(balance, prior.scores / 2)
    noise = np.diag(prior.matches * scores)
    for k, weight in weights.items():
        push = np.eye(size)[history.home[k]] - np.eye(size)[history.away[k]]
        noise += weight**power * np.prod(scores[push != 0]) * np.outer(push, push)
    sensitivity = np.linalg.inv(balance) / scores[:, None]
    return np.log(scores), sensitivity @ noise @ sensitivity.T


@pytest.mark.parametrize("kernel", list(WEIGHTS))
@pytest.mark.parametrize("hindsight", [False, True])
def test_scores_and_errors_follow_the_equations(solver, kernel, hindsight):
    history = simulated_history(teams=7, rounds=25).with_settings({"krc.kernel": kernel})
    days = history.day[0] + np.array([0, 10, 31, 72])
    ratings = everyone(history, days, hindsight=hindsight)
    for time, day in enumerate(days):
        values, covariance = literal_krc(history, day, kernel, hindsight, power=2)
        tolerance = 1e-10 if solver == "dense" else 2e-3
        assert ratings.values[time] == pytest.approx(values, abs=tolerance)
        found = ratings.errors.covariance(time)
        assert found / found[0, 0] == pytest.approx(covariance / covariance[0, 0], abs=1e-7)


def test_errors_match_the_scatter_of_ratings_over_many_leagues():
    fits = []
    for seed in range(150):
        history = simulated_history(teams=10, rounds=50, seed=seed)
        ratings = replace(everyone(history, [history.day[-1]]), scale=1.0)
        fits.append((ratings.centred(0), noise_of(ratings)))
    values, errors = np.array(fits).transpose(1, 0, 2)
    assert errors.mean() / values.std(axis=0).mean() == pytest.approx(1.03, abs=0.08)


def test_draws_over_time_are_correlated_as_the_ratings_are(solver):
    def days_of(history):
        return history.day[0] + np.array([20, 60, 170])

    history = simulated_history(teams=6, rounds=60)
    ratings = everyone(history, days_of(history), hindsight=True)
    drawn = np.array(list(ratings.draw(np.random.default_rng(0), 4000, lag=False)))
    if solver == "dense":
        leagues = (simulated_history(teams=6, rounds=60, seed=seed) for seed in range(200))
        values = np.array([everyone(h, days_of(h), hindsight=True).values for h in leagues])
        observed = np.corrcoef((values[..., 0] - values[..., 1]).T)
        assert np.corrcoef(drawn[..., 0] - drawn[..., 1]) == pytest.approx(observed, abs=0.1)


def test_teams_outside_the_core_change_the_errors_little(monkeypatch):
    history = simulated_history(teams=60, rounds=30)
    day, asked = history.day[-1:].astype(float), [np.arange(0, 60, 2)]
    exact = next(Krc(history).strengths(day, asked, hindsight=False).standard_errors())
    monkeypatch.setattr(model, "_MOST_DENSE_TEAMS", 0)
    monkeypatch.setattr(sparse_errors, "_LEAST_CORE_SIZE", 30)
    found = next(Krc(history).strengths(day, asked, hindsight=False).standard_errors())
    assert found == pytest.approx(exact, rel=0.03)


def test_iteration_gives_the_errors_of_the_inverse_even_between_weakly_linked_groups(monkeypatch):
    rows = simulated_rows(teams=40, rounds=30)
    rows += [(d, h + "b", a + "b", x, y) for d, h, a, x, y in simulated_rows(40, 30, seed=1)]
    rows += [("2020-03-01", f"T{team}", f"T{team}b", 104, 100) for team in range(10, 20)]
    history = history_of(rows, "international-football")
    monkeypatch.setattr(model, "_MOST_DENSE_TEAMS", 0)

    def gap_errors_and_draws():
        errors = everyone(history, [history.day[-1]]).errors
        matrix = as_matrix(errors.covariance(0))
        gaps = matrix.diagonal()[:, None] + matrix.diagonal() - 2 * matrix
        return gaps[np.triu_indices(80, 1)] ** 0.5, next(errors.draw(np.random.default_rng(0), 99))

    exact, exact_draws = gap_errors_and_draws()
    monkeypatch.setattr(sparse_errors, "_MOST_INVERTED", 0)
    found, draws = gap_errors_and_draws()
    # The gap between the groups rests on the draws, which give its error to about 3%.
    assert found == pytest.approx(exact, rel=0.12)
    assert np.median(found / exact) == pytest.approx(1, abs=0.02)
    assert draws == pytest.approx(exact_draws, abs=0.03 * float(exact_draws.std()))


def test_a_pair_alone_is_drawn_as_it_is_among_everyone(solver):
    history = simulated_history(teams=12, rounds=20)
    days, pair = history.day[[50, -1]].astype(float), np.array([3, 7])
    alone, among = (
        np.array(list(ratings.errors.draw(np.random.default_rng(0), 50)))
        for teams in (pair, np.arange(12))
        for ratings in [Krc(history).strengths(days, [teams] * 2, hindsight=True)]
    )
    assert alone == pytest.approx(among[..., pair], abs=1e-5)


def test_weakly_linked_groups_settle_in_the_sparse_solver(monkeypatch):
    rows = simulated_rows(teams=10, rounds=40)
    rows += [(d, h + "b", a + "b", x, y) for d, h, a, x, y in simulated_rows(10, 40, seed=1)]
    rows.append(("2020-03-01", "T09", "T00b", 130, 100))
    history = history_of(rows, "international-football")
    dense = everyone(history, [history.day[-1]]).centred(0)
    monkeypatch.setattr(model, "_MOST_DENSE_TEAMS", 0)
    assert everyone(history, [history.day[-1]]).centred(0) == pytest.approx(dense, abs=0.01)


@given(
    st.lists(
        st.tuples(st.integers(0, 900), st.permutations("ABCDEF"), st.integers(-9, 9)),
        min_size=1,
        max_size=25,
    )
)
def test_any_results_give_finite_ratings_and_positive_errors(matches):
    start = np.datetime64("2020-01-01")
    rows = [(str(start + day), a, b, 10 + margin, 10) for day, (a, b, *_), margin in matches]
    history = history_of(rows)
    ratings = everyone(history, [history.day[0] - 5, history.day[-1] + 400], hindsight=True)
    assert np.isfinite(ratings.values).all()
    assert all((errors > 0).all() for errors in ratings.standard_errors())


def test_an_unbeaten_team_is_first_and_a_winless_one_last():
    pairs = ["AB", "AC", "AD", "BC", "CB", "BD", "CD"]
    rows = [("2024-01-06", home, away, None, None) for home, away in pairs]
    history = history_of(rows, outcome=1.0, neutral=True)
    a, b, c, d = everyone(history, [history.day[0]]).centred(0)
    assert a > b > d
    assert b == pytest.approx(c)


def test_a_newcomer_starts_from_what_newcomers_have_been_worth():
    rng = np.random.default_rng(0)
    rows = []
    for season in range(6):
        teams = [*"ABCDEFG", f"new {season}"]
        for round_ in range(30):
            date = str(np.datetime64(f"{2010 + season}-01-06") + 7 * round_)
            for home, away in rng.permutation(teams).reshape(-1, 2):
                goals = [rng.poisson(0.6 if "new" in team else 1.6) for team in (home, away)]
                rows.append((date, home, away, *goals))
    history = history_of([*rows, ("2016-01-06", "A", "unseen", None, None)], "football")
    rating = dict(zip(history.teams, everyone(history, [history.day[-1]]).centred(0), strict=True))
    assert rating["unseen"] < min(rating[team] for team in "ABCDEFG")


def test_a_break_counts_as_a_capped_number_of_days():
    def after_a_break_until(year):
        later = [(f"{year}{date[4:]}", *rest) for date, *rest in simulated_rows(rounds=5, seed=1)]
        history = history_of(simulated_rows() + later, "basketball")
        return everyone(history, [history.day[-1]]).values[0]

    assert after_a_break_until(2021) == pytest.approx(after_a_break_until(2023), abs=1e-3)


def test_static_ratings_count_every_match_alike():
    history = simulated_history(seasons=2)
    ratings = everyone(history, history.day[[0, -1]], hindsight=True, static=True)
    assert ratings.values[0] == pytest.approx(ratings.values[1])


def test_a_forecast_is_the_same_alone_or_among_others(solver):
    history = simulated_history(seasons=2)
    together = Krc(history).predict(Pairings.weekly(history, np.arange(len(history))))
    last = Pairings.weekly(history, np.array([len(history) - 1]))
    known = history.until(np.datetime64(int(last.known[0]), "D"))
    assert Krc(known).predict(last)[0] == pytest.approx(
        together[-1], abs=1e-3 if solver == "sparse" else 1e-9
    )


def test_on_neutral_ground_it_does_not_matter_who_is_listed_first():
    rows = simulated_rows()
    swapped = [(date, away, home, y, x) for date, home, away, x, y in rows]
    one, other = (history_of(each, "basketball", neutral=True) for each in (rows, swapped))
    day = one.day[-1:]
    assert everyone(one, day).values[0] == pytest.approx(everyone(other, day).values[0])


def test_a_team_that_is_always_at_home_gets_no_credit_for_home_advantage():
    # Every home side wins three matches in four, so all three teams are equal.
    pairs = ["AB", "BA", "HA", "HB"]
    rows = [("2020-01-01", *pair, None, None) for pair in pairs for _ in range(400)]
    history = history_of(rows, outcome=[1, 1, 1, 0] * 400)
    (values,) = everyone(history, history.day[-1:]).values
    assert np.ptp(values) < 0.1
