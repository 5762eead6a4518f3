import numpy as np
import pytest

from sportsrank.ranking.covariance import (
    LowRankCovariance,
    as_matrix,
    centred_variance,
    draw_normal,
)


@pytest.mark.parametrize("sources", [0, 2])
def test_a_low_rank_covariance_acts_as_its_matrix(sources):
    rng = np.random.default_rng(0)
    own, shared = rng.uniform(0.1, 1, 5), rng.normal(0, 0.5, (5, sources))
    low_rank = np.float64(2) * LowRankCovariance(own, shared)
    matrix, centring = 2 * (np.diag(own) + shared @ shared.T), np.eye(5) - 1 / 5
    assert as_matrix(low_rank) == pytest.approx(matrix)
    for each in (low_rank, matrix):
        assert centred_variance(each) == pytest.approx((centring @ matrix @ centring).diagonal())
        assert np.cov(draw_normal(each, rng, 50_000).T) == pytest.approx(matrix, abs=0.06)
