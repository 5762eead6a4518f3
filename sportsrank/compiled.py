"""The one way that loops are compiled. Importing this imports numba, so import it late."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    """Compile on first use and cache on disk, releasing the GIL so that threads use all cores."""
    compile_it = numba.njit(cache=True, nogil=True, error_model="numpy", forceinline=True)
    return cast("Function", compile_it(function))
