"""What every policy is: a tuple of arrays, with methods that compiled loops can call."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from types import FunctionType
from typing import Any, Protocol, Self, TypeAlias, TypeVar

import numba
import numpy as np
from numba.extending import overload_method, register_jitable

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.rules import TournamentRules

Class = TypeVar("Class", bound=type)
Function = TypeVar("Function", bound=Callable[..., Any])
Records: TypeAlias = Any
"""A structured array, or one of its rows. Compiled code reads the fields as attributes."""

MATCH = np.dtype(
    [
        ("home", np.int32),
        ("away", np.int32),
        # The policy's count of the times that it had drawn matches. 0: it did not ask for this one.
        ("step", np.int64),
        # For laps: how many steps' results shaped the draw, and a checksum of the chances used.
        ("basis", np.int64),
        ("checksum", np.float64),
        # The home side's share: 1, 1/2 or 0.
        ("outcome", np.float64),
    ],
    align=True,
)
DONE = -1
"""What :meth:`Policy.plan` returns once it needs no more matches."""
# Counting references would take longer than a whole step of LUCB. Without it, compiled steps
# cannot make arrays, so a policy brings its own scratch space.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "forceinline": True, "_nrt": False}
_offered: set[str] = set()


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
    """Its state follows from the matches that it has observed, and from nothing else."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        """Before any match."""

    def observe(self, match: Records) -> None:
        """Take a result. Compiled."""

    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        """Add any matches wanted to the ``size`` that still have no result. Compiled.

        Returns the new size, or ``DONE``. Only the ``free`` can play now, on ``courts`` courts.
        A match that cannot be played yet stays in the queue.
        """

    def standing(self) -> Ints:
        """The entrants from best to worst."""


def with_compiled_methods(cls: Class) -> Class:
    """Let compiled code call the methods of a NamedTuple.

    The call is resolved by the tuple's type. So one loop serves every policy, is compiled only
    for those in use, and is cached on disk, which it would not be if it were passed a function.
    """
    for name, member in vars(cls).items():
        is_own = isinstance(member, FunctionType) and member.__module__ == cls.__module__
        if is_own and name not in _offered:
            _offered.add(name)
            _offer_method(name, member)
    return cls


def _offer_method(name: str, example: FunctionType) -> None:
    @functools.wraps(example)
    def find(self: Any, *_: Any) -> Callable[..., Any] | None:
        return getattr(self.instance_class, name, None)

    overload_method(numba.types.BaseNamedTuple, name, jit_options=_OPTIONS)(find)


def inner(function: Function) -> Function:
    """Compile a function as part of the loops that call it."""
    register_jitable(**_OPTIONS)(function)
    return function


@inner
def enqueue(queue: Records, size: int, home: int, away: int, step: int) -> int:
    """Add a match, and return the new size."""
    match = queue[size]
    match.home, match.away, match.step, match.basis, match.checksum = home, away, step, 0, 0.0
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


@inner
def copy_into(target: Bools, source: Bools) -> Bools:
    for index in range(len(source)):
        target[index] = source[index]
    return target


@inner
def sort_by(keys: Floats, order: Ints) -> None:
    """Put ``order`` in ascending order of key. It is quick where little has changed."""
    for end in range(1, len(order)):
        moving, place = order[end], end
        while place > 0 and keys[order[place - 1]] > keys[moving]:
            order[place] = order[place - 1]
            place -= 1
        order[place] = moving
