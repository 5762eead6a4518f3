"""The upper tail of a sum of squares of correlated Gaussians."""

import numpy as np
from scipy.optimize import brentq

from sportsrank.arrays import Floats
from sportsrank.ranking.inference.family import normal_tail

# Closer to the mean than this, in standard deviations, the formula is 0/0, and its limit is used.
_NEAR_MEAN = 1e-3


def sum_of_squares_tail(total: float, draws: Floats) -> float:
    """The chance that the squares of a column like those of ``draws`` sum to ``total`` or more.

    Such a sum is one of chi-squares, weighted by the eigenvalues of the covariance. Its tail comes
    from the saddlepoint formula (Kuonen, 1999), which needs no more draws for a p-value of 1e-6
    than for one of 0.05.
    """
    weights = np.maximum(np.linalg.eigvalsh(draws @ draws.T / draws.shape[1]), 0)
    if total <= 1e-9 * weights.sum() or not weights.any():
        return 1.0
    total, weights = total / weights[-1], weights / weights[-1]
    variance = 2 * (weights**2).sum()
    if abs(total - weights.sum()) < _NEAR_MEAN * np.sqrt(variance):
        return normal_tail(8 * (weights**3).sum() / (6 * variance**1.5))

    def excess(tilt: float) -> float:
        return float((weights / (1 - 2 * tilt * weights)).sum() - total)

    tilt = brentq(excess, -len(weights) / total, (1 - 0.5 / total) / 2)
    tilted = 1 - 2 * tilt * weights
    root = np.sign(tilt) * np.sqrt(2 * tilt * total + np.log(tilted).sum())
    standardised = tilt * np.sqrt(2 * ((weights / tilted) ** 2).sum())
    return normal_tail(root + np.log(standardised / root) / root)
