"""Short names for the array types that the numerics pass around."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Dates: TypeAlias = NDArray[np.datetime64]

Seed: TypeAlias = int | np.random.Generator
# Fixed, so that the same results always give the same report.
DEFAULT_SEED = 0
