import numpy as np
import pytest
from scipy.stats import chi2

from sportsrank.ranking.inference.quadratic import sum_of_squares_tail


@pytest.mark.parametrize("terms", [1, 3, 50])
@pytest.mark.parametrize("p", [0.999, 0.5, 0.05, 1e-4, 1e-9])
def test_independent_terms_give_the_chi_square(terms, p):
    exact_draws = np.sqrt(terms) * np.eye(terms)
    assert sum_of_squares_tail(chi2.isf(p, terms), exact_draws) == pytest.approx(p, rel=0.12)


def test_correlated_terms_give_what_counting_gives():
    walks = np.random.default_rng(0).normal(size=(20, 100_000)).cumsum(axis=0)
    totals = (walks**2).sum(axis=0)
    for total in (totals.mean(), *np.quantile(totals, [0.3, 0.95, 0.995])):
        assert sum_of_squares_tail(total, walks) == pytest.approx(np.mean(totals >= total), rel=0.1)


def test_the_extremes_are_numbers():
    assert sum_of_squares_tail(0, np.eye(3)) == 1
    assert sum_of_squares_tail(1e12, np.eye(3)) == 0
