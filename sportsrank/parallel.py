"""The one way that work is spread over cores. It uses threads, so the work must release the GIL."""

import os
import threading
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

from sportsrank import progress

Item = TypeVar("Item")
Answer = TypeVar("Answer")

_stop: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def usable_cores() -> int:
    """How many cores this process may use, which can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """For work on many small matrices. BLAS's threads gain nothing there, and while another
    program holds a core, their waiting for each other makes it several times slower."""
    import scipy.linalg  # noqa: F401 (loads the BLAS that compiled code calls, so it can be limited)
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1, "blas"):
        yield


def parallel_map(
    work: Callable[[Item], Answer], items: Collection[Item], job: str, threads: int | None = None
) -> Iterator[Answer]:
    """Yield ``work(item)`` for each item in order, reporting each as one step of ``job``.

    There is a thread for each usable core, unless ``threads`` gives their number. After an error
    or Ctrl-C no further item starts, and the error is raised once those under way have ended.
    Work that can take long over one item should call ``raise_if_stopped`` as it goes.
    """
    stop = threading.Event()
    errors: list[BaseException] = []

    def attempt(item: Item) -> Answer:
        _stop.set(stop)
        try:
            raise_if_stopped()
            return work(item)
        except BaseException as error:
            errors.append(error)
            stop.set()
            raise

    pool = ThreadPoolExecutor(threads or usable_cores())
    try:
        answers = pool.map(attempt, items)
        for _ in progress.track(items, job):
            yield next(answers)
    except CancelledError:
        # This item was stopped because a later one failed, and that failure is the one to show.
        raise errors[0] from None
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def raise_if_stopped() -> None:
    """Abandon the current item if its ``parallel_map`` has failed or been interrupted."""
    if (stop := _stop.get()) and stop.is_set():
        raise CancelledError
