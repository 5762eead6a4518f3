"""What the policies have in common: their interface, and the queue of matches that they fill."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias, TypeVar

import numpy as np
from numba.extending import register_jitable

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.rules import TournamentRules

Function = TypeVar("Function", bound=Callable[..., Any])
Records: TypeAlias = Any
"""A structured array, or one of its rows. Compiled code reads the fields as attributes."""

MATCH = np.dtype(
    [
        ("home", np.int32),
        ("away", np.int32),
        # The policy's step in which the match was drawn, from 1. It is 0 if nobody scheduled it.
        ("step", np.int64),
        # For laps: how many steps' results shaped the draw, and a checksum of the chances used.
        ("basis", np.int64),
        ("checksum", np.float64),
        # The home side's share: 1, 1/2 or 0, and NaN until it is played.
        ("outcome", np.float64),
    ],
    align=True,
)
DONE = -1
"""What :meth:`Policy.plan` returns once it needs no more matches."""


@dataclass(frozen=True, eq=False)
class StartingField:
    """The entrants, and what was known of them before the first match."""

    entered: Bools
    """False for those who have withdrawn."""
    rating: Floats
    """Log-strength, or NaN where nothing is known."""
    rating_se: Floats
    lot: Floats
    """Random numbers that break ties."""

    @classmethod
    def unknown(cls, lot: Floats) -> Self:
        nothing = np.full(len(lot), np.nan)
        return cls(np.ones(len(lot), np.bool_), nothing, nothing, lot)

    def __len__(self) -> int:
        return len(self.entered)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.entered))


class Policy(Protocol):
    """A NamedTuple of numbers and arrays, whose state follows from the matches that it observes.

    ``observe`` and ``plan`` are marked ``@inner``, and run only through ``engine.loops``. Compiled
    code cannot call a tuple's methods, so their helpers are plain functions.
    """

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        """The policy before any match."""

    def observe(self, match: Records) -> None:
        """Take a result."""

    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        """Add any matches wanted to the ``size`` that still have no result.

        Returns the new size, or ``DONE``. Only the ``free`` can play now, on ``courts`` courts.
        A match that cannot be played yet stays in the queue.
        """

    def standing(self) -> Ints:
        """The entrants from best to worst."""


def inner(function: Function) -> Function:
    """Compile a function as part of the loops that call it."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    return function


@inner
def enqueue(queue: Records, size: int, home: int, away: int, step: int) -> int:
    """Add a match, and return the new size."""
    match = queue[size]
    match.home, match.away, match.step = home, away, step
    match.basis, match.checksum, match.outcome = 0, 0.0, np.nan
    return size + 1


@inner
def enqueue_either_way(
    queue: Records, size: int, one: int, other: int, step: int, rng: np.random.Generator
) -> int:
    """Add a match, with a toss of a coin for who is at home."""
    if rng.random() < 0.5:
        one, other = other, one
    return enqueue(queue, size, one, other, step)


@inner
def count_playable(queue: Records, size: int, free: Bools, enough: int) -> int:
    """How many queued matches have both sides free, counting no further than ``enough``."""
    count = 0
    while size > 0 and count < enough:
        size -= 1
        count += free[queue[size].home] and free[queue[size].away]
    return count
