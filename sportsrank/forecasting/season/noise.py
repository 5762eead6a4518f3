"""Rows of random noise, for the cost of copying them.

Each row is a stretch of one shuffled ring of quantiles, from a random start of its own. So the
values in a column are exactly independent, and those along a row as good as independent.
"""

from functools import cache
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sportsrank.arrays import Floats

STEPS = 256
"""To one unit of log-odds."""
LONGEST_ROW = 4096
_RING = 2**16


def logistic(rng: np.random.Generator, rows: int, length: int) -> NDArray[np.int16]:
    """In whole steps, rounded down."""
    return _stretches(_logistic_ring(), rng, rows, length)


def normal(rng: np.random.Generator, rows: int, length: int) -> NDArray[np.float32]:
    return _stretches(_normal_ring(), rng, rows, length)


def _stretches(
    ring: NDArray[Any], rng: np.random.Generator, rows: int, length: int
) -> NDArray[Any]:
    return np.asarray(ring[rng.integers(_RING, size=rows), :length])


@cache
def _logistic_ring() -> NDArray[np.int16]:
    level = _levels(_RING)
    return _ring(np.floor(np.log(level / (1 - level)) * STEPS).astype(np.int16))


@cache
def _normal_ring() -> NDArray[np.float32]:
    """Box and Muller's transform of a square grid."""
    level = _levels(2**8)
    values = np.outer(np.sqrt(-2 * np.log(level)), np.cos(np.pi * level)).ravel()
    return _ring((values / values.std()).astype(np.float32))


def _levels(count: int) -> Floats:
    return (np.arange(count) + 0.5) / count


def _ring(values: NDArray[Any]) -> NDArray[Any]:
    """A view with a row for each start."""
    shuffled = np.random.default_rng(0).permutation(values)
    return sliding_window_view(np.append(shuffled, shuffled[: LONGEST_ROW - 1]), LONGEST_ROW)
