"""The covariance of one day's ratings: a matrix, or in a large league something far smaller."""

from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np

from sportsrank.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class LowRankCovariance:
    """``diag(own) + shared @ shared.T``."""

    own: Floats
    """The variance that each error has by itself."""
    shared: Floats
    """A row for each error, and a column for each standard normal that moves several."""

    # This makes NumPy's numbers leave multiplication to this class.
    __array_ufunc__ = None

    @classmethod
    def independent(cls, variance: Floats) -> Self:
        return cls(variance, np.zeros((len(variance), 0), np.float32))

    def diagonal(self) -> Floats:
        variance: Floats = self.own + (self.shared**2).sum(axis=1)
        return variance

    def among(self, rows: Ints) -> Self:
        return type(self)(self.own[rows], self.shared[rows])

    def __rmul__(self, factor: float) -> Self:
        return type(self)(factor * self.own, float(factor) ** 0.5 * self.shared)


Covariance: TypeAlias = Floats | LowRankCovariance


def as_matrix(covariance: Covariance) -> Floats:
    if isinstance(covariance, LowRankCovariance):
        return np.diag(covariance.own) + covariance.shared @ covariance.shared.T
    return covariance


def centred_variance(covariance: Covariance) -> Floats:
    """The diagonal that a covariance has once the mean is subtracted."""
    if isinstance(covariance, LowRankCovariance):
        own, shared = covariance.own, covariance.shared
        row_means = own / len(own) + shared @ shared.mean(axis=0)
    else:
        row_means = covariance.mean(axis=1)
    variance: Floats = covariance.diagonal() - 2 * row_means + row_means.mean()
    return variance


def own_variance(covariance: Covariance) -> Floats:
    """The part of each variance that is known to be shared with no other."""
    if isinstance(covariance, LowRankCovariance):
        return covariance.own
    return np.zeros(len(covariance))


def gap_variances(covariance: Covariance, rows: Ints, columns: Ints) -> Floats:
    """The variance of the difference between each of some errors and each of some others."""
    if isinstance(covariance, LowRankCovariance):
        left, right = covariance.among(rows), covariance.among(columns)
        gaps, first, second = left.shared @ right.shared.T, left.diagonal(), right.diagonal()
    else:
        gaps = covariance[np.ix_(rows, columns)]
        first, second = covariance[rows, rows], covariance[columns, columns]
    gaps *= -2
    gaps += first[:, None].astype(gaps.dtype) + second.astype(gaps.dtype)
    return gaps


def draw_normal(covariance: Covariance, rng: np.random.Generator, count: int) -> Floats:
    """``count`` rows of zero-mean errors. The covariance may be singular, as a centred one is."""
    return correlate(rng.standard_normal((count, len(covariance.diagonal()))), covariance, rng)


def correlate(normals: Floats, covariance: Covariance, rng: np.random.Generator) -> Floats:
    """Give rows of independent standard normals that covariance. A shared part is drawn anew."""
    if isinstance(covariance, LowRankCovariance):
        errors: Floats = normals * np.sqrt(covariance.own, dtype=normals.dtype)
        if sources := covariance.shared.shape[1]:
            errors += rng.standard_normal((len(normals), sources), np.float32) @ covariance.shared.T
        return errors
    variance = covariance.diagonal()
    # The jitter has to outweigh rounding error.
    jitter = 1e-10 * variance.mean() + 1e-30
    return normals @ np.linalg.cholesky(covariance + np.diag(np.full_like(variance, jitter))).T
