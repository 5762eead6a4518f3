"""The kernels that weigh a match by its distance in time. Each is 1 at distance 0."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats


@dataclass(frozen=True)
class Kernel:
    weight: Callable[[Floats], Floats]
    """The weight at a distance in bandwidths, as the literature scales it."""
    distance: Callable[[float], float]
    """The distance at which the weight has fallen to a given value."""
    roughness: float
    """The integral of K², once K is scaled to integrate to 1."""

    @cached_property
    def half_width(self) -> float:
        return self.distance(1 / 2)


KERNELS = {
    "exponential": Kernel(
        weight=lambda u: np.exp(-np.abs(u)),
        distance=lambda weight: -math.log(weight),
        roughness=1 / 4,
    ),
    "gaussian": Kernel(
        weight=lambda u: np.exp(-u * u / 2),
        distance=lambda weight: math.sqrt(-2 * math.log(weight)),
        roughness=1 / math.sqrt(4 * math.pi),
    ),
    "epanechnikov": Kernel(
        weight=lambda u: np.maximum(1 - u * u, 0),
        distance=lambda weight: math.sqrt(1 - weight),
        roughness=3 / 5,
    ),
}
