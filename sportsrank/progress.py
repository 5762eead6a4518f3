"""How long jobs say how far they are. The library reports; whoever called it may watch."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeAlias, TypeVar

Item = TypeVar("Item")
Watcher: TypeAlias = Callable[[str, float, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call ``watcher(job, done, total)`` as the jobs started in this block advance."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(job: str, done: float, total: float) -> None:
    """Say that ``done`` of ``total`` steps are finished. The job ends when they are equal."""
    if watcher := _watcher.get():
        watcher(job, done, total)


def track(items: Collection[Item], job: str) -> Iterator[Item]:
    """Iterate over ``items``, reporting each as one step of ``job``."""
    for done, item in enumerate(items):
        report(job, done, len(items))
        yield item
    report(job, len(items), len(items))
