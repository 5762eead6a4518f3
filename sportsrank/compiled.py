"""The one way that loops are compiled. Importing this imports numba, so import it late.

numba builds callees and constants into a function's machine code, but checks only the function's
own file when it reads its cache. So each function is cached under a name that ends in a fingerprint
of all the source that it could read: the files in its folder, and whatever they import from this
package, directly or not.
"""

import contextlib
import hashlib
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"nogil": True, "error_model": "numpy", "forceinline": True}
_PACKAGE = Path(__file__).parent
# The package always imports its own modules as `from sportsrank... import ...`. A test checks that.
_IMPORT = re.compile(r"^ *from sportsrank([\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def compiled(function: Function) -> Function:
    """Compile on first use, releasing the GIL so that threads use all cores.

    The machine code is cached on disk. If no cache folder is writable, each process compiles anew.
    """
    fingerprint = _fingerprint(Path(function.__code__.co_filename).parent)
    function.__qualname__ += f"_{fingerprint}"
    try:
        dispatcher = numba.njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # numba found nowhere to write.
        dispatcher = numba.njit(**_OPTIONS)(function)
    else:
        _remove_outdated(Path(dispatcher.stats.cache_path), fingerprint)
    return cast("Function", dispatcher)


@cache
def _fingerprint(folder: Path) -> str:
    """A hash of the modules in a folder, and of all that they import from this package."""
    sources: dict[Path, str] = {}
    waiting = list(folder.glob("*.py"))
    while waiting:
        path = waiting.pop()
        if path not in sources and path.is_file():
            sources[path] = path.read_text(encoding="utf-8")
            waiting.extend(_imported_files(sources[path]))
    text = "".join(sources[path] for path in sorted(sources))
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _imported_files(source: str) -> Iterator[Path]:
    """The files that a module's imports might refer to. Not all of them exist."""
    for module, names in _IMPORT.findall(source):
        path = _PACKAGE.joinpath(*module.split("."))
        if path.is_dir():
            yield from (path / f"{name}.py" for name in re.findall(r"\w+", names))
        else:
            yield path.with_suffix(".py")


@cache
def _remove_outdated(cache_folder: Path, fingerprint: str) -> None:
    """Delete code compiled from other source. numba has one cache folder for each source folder."""
    for path in cache_folder.glob("*.nb[ic]"):
        if fingerprint not in path.name:
            with contextlib.suppress(OSError):
                path.unlink()
