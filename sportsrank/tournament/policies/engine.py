"""The compiled loops that drive any policy: for a live tournament, and for a simulated one."""

import zlib
from pathlib import Path

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.tournament.policies.base import DONE, MATCH, Function, Policy, Records, inner
from sportsrank.tournament.policies.posterior import Posterior

PROGRESS = np.dtype([(name, np.int64) for name in ("matches", "rounds", "queued")])

_SOURCE = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def _entry_point(function: Function) -> Function:
    # numba's cache notices changes to this file only. It goes by name, so name the policies too.
    function.__qualname__ += f"_{_SOURCE:x}"
    return compiled(function)


def new_queue(entrants: int, waiting: int = 0) -> Records:
    """With room for all that a policy may add in one step."""
    return np.empty(waiting + entrants * (entrants + 2), MATCH)


@_entry_point
def replay(policy: Policy | Posterior, matches: Records) -> None:
    for row in range(len(matches)):
        policy.observe(matches[row])


@_entry_point
def fit(posterior: Posterior) -> None:
    posterior.fit()


@_entry_point
def plan(
    policy: Policy, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
) -> int:
    return policy.plan(queue, size, free, courts, rng)


@_entry_point
def seat(queue: Records, size: int, free: Bools, courts: int, rows: Ints) -> int:
    return _seat(queue, size, free, courts, rows)


@inner
def _seat(queue: Records, size: int, free: Bools, courts: int, rows: Ints) -> int:
    """Put the rows of a round's matches in ``rows``, longest waiting first, and count them."""
    row = count = 0
    while row < size and count < courts:
        match = queue[row]
        if free[match.home] and free[match.away]:
            free[match.home] = free[match.away] = False
            rows[count] = row
            count += 1
        row += 1
    return count


@_entry_point
def play(
    policy: Policy,
    wins: Floats,
    draws: Floats,
    queue: Records,
    progress: Records,
    courts: int,
    until: tuple[int, int],
    rng: np.random.Generator,
) -> bool:
    """Play on, up to that many matches and rounds in all. Returns whether the policy is done."""
    so_far, (last_match, last_round) = progress[0], until
    free, rows = np.ones(len(wins), np.bool_), np.empty(courts, np.int64)
    while so_far.matches < last_match and so_far.rounds < last_round:
        open_courts = min(courts, last_match - so_far.matches)
        size = policy.plan(queue, so_far.queued, free, open_courts, rng)
        if size == DONE:
            return True
        count = _seat(queue, size, free, open_courts, rows)
        for court in range(count):
            match, luck = queue[rows[court]], rng.random()
            win, draw = wins[match.home, match.away], draws[match.home, match.away]
            match.outcome = 1.0 if luck < win else 0.5 if luck < win + draw else 0.0
            policy.observe(match)
            free[match.home] = free[match.away] = True
            match.step = 0
        kept = rows[0]
        for row in range(kept, size):
            if queue[row].step:
                queue[kept] = queue[row]
                kept += 1
        so_far.queued = kept
        so_far.matches += count
        so_far.rounds += 1
    return False
