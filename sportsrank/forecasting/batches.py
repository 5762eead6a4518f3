"""Playing many runs in batches, so that memory does not grow with their number."""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

from sportsrank.errors import UsageError
from sportsrank.parallel import parallel_map, usable_cores

DEFAULT_RUNS = 10_000
MOST_RUNS = 10_000_000
# A batch holds about this many numbers.
_BATCH_CELLS = 1_400_000
_SMALLEST_BATCH = 32
_MOST_THREADS = 4

Summary = TypeVar("Summary")


def check_runs(runs: int) -> None:
    if not 1 <= runs <= MOST_RUNS:
        raise UsageError(f"Runs must be from 1 to {MOST_RUNS:,}, not {runs:,}.")


def in_batches(
    play: Callable[[int, np.random.Generator], Summary],
    runs: int,
    cells: int,
    rng: np.random.Generator,
) -> Iterator[Summary]:
    """Call ``play`` with each batch's number of runs, of which each holds so many ``cells``.

    Each batch has its own generator, so the number of cores never changes the answer.
    """
    size, seed = max(_BATCH_CELLS // cells, _SMALLEST_BATCH), int(rng.integers(2**63))

    def batch(first: int) -> Summary:
        return play(min(size, runs - first), np.random.default_rng([seed, first]))

    threads = min(usable_cores(), _MOST_THREADS)
    return parallel_map(batch, range(0, runs, size), "Playing out the matches", threads)
