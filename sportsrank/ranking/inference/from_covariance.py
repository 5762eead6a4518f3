"""Ratings made from plain numbers: estimates from any source, with their covariance."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.arrays import Floats
from sportsrank.errors import UsageError
from sportsrank.ranking.ratings import Errors, Ratings, draw_normal

_ROUNDING = 1e-8


class CovarianceErrors(Errors):
    """Errors given by the covariance of all the ratings of ``times`` days, laid end to end."""

    def __init__(self, covariance: Floats, times: int = 1) -> None:
        self._covariance, self._times = covariance, times

    def covariance(self, time: int, *, lag: bool) -> Floats:
        size = len(self._covariance) // self._times
        day = slice(time * size, (time + 1) * size)
        return self._covariance[day, day]

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        return iter(np.hsplit(draw_normal(self._covariance, rng, count), self._times))


def ratings_from_covariance(values: ArrayLike, covariance: ArrayLike) -> Ratings:
    """Check a user's ratings, a vector or a row for each time, and the covariance of them all.

    Independent ratings may have a variance each, in place of the matrix.
    """
    try:
        rows, matrix = np.atleast_2d(np.asarray(values, float)), np.asarray(covariance, float)
    except (TypeError, ValueError) as error:
        raise UsageError(f"Ratings and their covariance must be numbers: {error}.") from None
    if rows.ndim != 2 or rows.shape[1] < 2:
        raise UsageError(
            "Give the ratings of at least two teams: a vector, or a row for each time."
        )
    if matrix.size == rows.size:
        matrix = np.diag(matrix.ravel())
    if matrix.shape != (rows.size, rows.size):
        raise UsageError(
            f"{rows.size} ratings need a {rows.size} by {rows.size} covariance, or a variance "
            f"each. This one has the shape {matrix.shape}."
        )
    if not (np.isfinite(rows).all() and np.isfinite(matrix).all()):
        raise UsageError("A rating or a covariance is missing or infinite. Leave that team out.")
    tolerance = _ROUNDING * np.abs(matrix).max()
    lowest = np.linalg.eigvalsh(matrix)[0]
    if np.abs(matrix - matrix.T).max() > tolerance or lowest < -tolerance:
        raise UsageError("A covariance has to be symmetric, with no negative eigenvalue.")
    # Ratings may be in any units, so work in those of a typical error.
    unit = np.sqrt(matrix.diagonal().mean())
    if not unit:
        raise UsageError("Every variance is zero, so the ranks have no uncertainty to measure.")
    matrix = (matrix - min(lowest, 0) * np.eye(rows.size)) / unit**2
    times, teams = rows.shape
    errors = CovarianceErrors(matrix, times)
    return Ratings(np.arange(float(times)), [np.arange(teams)] * times, list(rows / unit), errors)
