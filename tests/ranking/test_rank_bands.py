"""Bands for ratings whose errors are exactly Gaussian, where the theory can be checked exactly."""

import numpy as np
import pandas as pd
import pytest

from sportsrank.errors import UsageError
from sportsrank.ranking.covariance import LowRankCovariance
from sportsrank.ranking.inference import comparisons
from sportsrank.ranking.inference.bands import bands
from sportsrank.ranking.inference.procedure import Procedure
from sportsrank.ranking.questions.rank_bands import rank_bands
from sportsrank.ranking.ratings import CovarianceErrors, Ratings


def error_rates(truth, variances, repeats=400, **options):
    """The share of bands that exclude a rank that the team could hold, and of tables with one."""
    rng, truth = np.random.default_rng(0), np.asarray(truth, float)
    best, worst = 1 + (truth > truth[:, None]).sum(axis=1), (truth >= truth[:, None]).sum(axis=1)
    wrong = []
    for _ in range(repeats):
        estimates = rng.normal(truth, np.sqrt(variances))
        table = rank_bands(estimates, variances, seed=rng, draws=400, **options)
        team = table["team"]
        wrong.append((table["band_best"] > best[team]) | (table["band_worst"] < worst[team]))
    return np.mean(wrong), np.mean(np.any(wrong, axis=1))


@pytest.mark.parametrize("side", ["both", "worst"])
@pytest.mark.parametrize("truth", [[0] * 8, [0] * 4 + [50] * 4])
def test_tied_teams_are_split_as_often_as_the_level_allows(truth, side):
    variances = np.linspace(0.2, 3, 8)
    assert 0.035 < error_rates(truth, variances, side=side)[0] < 0.065


def test_the_joint_band_errs_in_one_table_in_twenty():
    assert 0.025 < error_rates([0] * 8, np.ones(8), joint=True)[1] < 0.075


def test_taking_every_sign_as_given_errs_too_often_among_equals():
    assert error_rates([0] * 8, np.ones(8), step_down=False)[0] > 0.075


def test_two_teams_are_split_at_1_96_standard_errors():
    def is_split(gap):
        return rank_bands([gap, 0], [0.5, 0.5], draws=50_000)["band_worst"] == [1, 2]

    assert is_split(1.97)
    assert not is_split(1.93)


def test_correlation_and_units_are_respected():
    assert rank_bands([1, 0], [[1, 0.99], [0.99, 1]])["band_worst"] == [1, 2]
    assert rank_bands([1, 0], np.eye(2))["band_worst"] == [2, 2]
    assert rank_bands([1e-12, 0], [1e-26, 1e-26])["band_worst"] == [1, 2]


def test_labels_line_up_the_covariance():
    ratings = pd.Series({"A": 3.0, "B": 0.0, "C": -3.0})
    variances = pd.Series({"C": 100, "B": 0.1, "A": 0.1})
    matrix = pd.DataFrame(np.diag(variances), variances.index, variances.index)
    for covariance in (variances, dict(variances), matrix):
        table = rank_bands(ratings, covariance)
        assert (table["team"], table["band_worst"]) == (["A", "B", "C"], [2, 3, 3])


def test_bands_over_time_pay_only_for_independent_times():
    ratings = [[2.2, 0]] * 12
    same_errors = np.kron(np.ones((12, 12)), np.eye(2) / 2)
    assert rank_bands(ratings, same_errors, names="AB")["band_worst"] == [1, 2] * 12
    assert rank_bands(ratings, np.eye(24) / 2, names="AB")["band_worst"] == [2, 2] * 12


@pytest.mark.parametrize("joint", [False, True])
def test_past_the_limit_of_draws_bands_are_a_little_wider(monkeypatch, joint):
    def width():
        table = rank_bands(np.linspace(0, 20, 60), np.ones(60), joint=joint)
        return np.subtract(table["band_worst"], table["band_best"])

    simulated = width()
    monkeypatch.setattr(comparisons, "_MOST_COMPARISONS", 0)
    assert (simulated <= width()).all()
    assert 1 < width().sum() / simulated.sum() < 1.2


@pytest.mark.parametrize("sources", [0, 3])
def test_a_large_leagues_bands_skip_only_rivals_that_are_too_close_to_part(monkeypatch, sources):
    monkeypatch.setattr(comparisons, "_MOST_COMPARISONS", 0)
    rng, size = np.random.default_rng(0), 400
    values, own = rng.normal(size=size), rng.uniform(0.1, 0.5, size) ** 2
    shared = rng.normal(0, 0.1, (size, sources))
    errors = CovarianceErrors(lambda: LowRankCovariance(own, shared))
    ratings = Ratings(np.zeros(1), [np.arange(size)], [values], errors)
    critical = rng.uniform(3, 5, size)
    band = bands(comparisons.Comparisons(ratings, Procedure(), rng, lag=False), critical, "both")
    variance = own[:, None] + own + ((shared[:, None] - shared) ** 2).sum(axis=2)
    lead = (values[:, None] - values) / np.sqrt(variance) / critical[:, None]
    assert list(band.best) == list(1 + (lead < -1).sum(axis=1))
    assert list(band.worst) == list(size - (lead > 1).sum(axis=1))


@pytest.mark.parametrize(
    ("ratings", "covariance", "message"),
    [
        ([1], [1], "at least two"),
        ([1, 2, 3], np.eye(2), "3 by 3"),
        ([1, np.nan], [1, 1], "missing"),
        (["good", "bad"], [1, 1], "must be numbers"),
        ([1, 2], [[1, 2], [2, 1]], "negative eigenvalue"),
        ([1, 2], [[1, 0], [0.5, 1]], "symmetric"),
        ([1, 2], [0, 0], "variance is zero"),
    ],
)
def test_bad_input_says_what_is_wrong(ratings, covariance, message):
    with pytest.raises(UsageError, match=message):
        rank_bands(ratings, covariance)
