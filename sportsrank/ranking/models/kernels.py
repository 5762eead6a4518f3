"""The kernels that weigh a match by its distance in time. Each is 1 at distance 0."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from sportsrank.arrays import Floats


@dataclass(frozen=True)
class Kernel:
    weight: Callable[[Floats], Floats]
    """Of a distance in bandwidths, as the literature scales it."""
    half_width: float
    """The distance at which the weight has halved."""
    roughness: float
    """The integral of K², once K is scaled to integrate to 1."""


KERNELS = {
    "exponential": Kernel(lambda u: np.exp(-np.abs(u)), np.log(2), 1 / 4),
    "gaussian": Kernel(lambda u: np.exp(-u * u / 2), np.sqrt(np.log(4)), 1 / np.sqrt(4 * np.pi)),
    "epanechnikov": Kernel(lambda u: np.maximum(1 - u * u, 0), np.sqrt(1 / 2), 3 / 5),
}
