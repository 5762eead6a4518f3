"""What the policies have in common: their interface, and the queue of matches that they fill."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypeAlias, TypeVar, runtime_checkable

import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.rules import TournamentRules

Function = TypeVar("Function", bound=Callable[..., Any])
Records: TypeAlias = Any
"""A structured array, or one of its rows. Compiled code reads the fields as attributes."""
Criteria: TypeAlias = dict[str, NDArray[Any]]
"""What orders the entrants, the weightiest first: a figure for each entrant, and more is better."""

_MATCH_FIELDS = [
    ("home", np.int32),
    ("away", np.int32),
    # The policy's step in which the match was drawn, from 1. It is 0 if nobody scheduled it.
    ("step", np.int64),
    # For laps: how many steps are settled before this one, a checksum of the chances used, and
    # whether it was drawn ahead, while the laps just before it were still being played.
    ("basis", np.int64),
    ("checksum", np.float64),
    ("ahead", np.bool_),
    # For LUCB: which side the result counts for.
    ("away_pulled", np.bool_),
    # Whether a game of this match began and never gave a result.
    ("interrupted", np.bool_),
    # Whether it has been handed out, and so needs no court.
    ("issued", np.bool_),
    # The home side's share: 1, 1/2 or 0, and NaN until it is played.
    ("outcome", np.float64),
]
MATCH = np.dtype((np.record, np.dtype(_MATCH_FIELDS, align=True)))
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
    bye: Bools
    """Who has had a bye that scored."""

    @classmethod
    def unknown(cls, lot: Floats) -> Self:
        nothing = np.full(len(lot), np.nan)
        return cls(np.ones(len(lot), np.bool_), nothing, nothing, lot, np.zeros(len(lot), np.bool_))

    def __len__(self) -> int:
        return len(self.entered)

    @property
    def count(self) -> int:
        return int(np.count_nonzero(self.entered))

    @property
    def seeds(self) -> Ints:
        """From the best seed to the worst: by rating where there is one, and else by lot."""
        return np.lexsort((self.lot, -self.rating))


class Policy(Protocol):
    """A NamedTuple of numbers and arrays, whose state follows from the matches that it observes.

    ``observe`` and ``plan`` run only through ``engine.loops``, compiled if they are ``@inner``.
    Compiled code cannot call a tuple's methods, so their helpers are plain functions.
    """

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        """The policy before any match."""

    def observe(self, match: Records) -> None:
        """Take a result."""

    def plan(
        self,
        queue: Records,
        size: int,
        free: Bools,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
    ) -> int:
        """Add any matches wanted to the ``size`` whose results it has not seen.

        Returns the new size, or ``DONE``. Only the ``free`` can play now, on ``courts`` courts.
        A match that cannot be played yet stays in the queue. The ``due`` have sat out
        long enough.
        """

    def criteria(self) -> Criteria:
        """What its standing goes by."""

    def standing(self) -> Ints:
        """The entrants from best to worst."""


@runtime_checkable
class ReadsInOrder(Protocol):
    """A policy whose guarantee needs its results in the order in which they were drawn."""

    def place_in_line(self, match: Records) -> tuple[int, int]:
        """The match's line, and its place there. It is read only after all the earlier places."""


def in_order(criteria: Criteria) -> Ints:
    """The entrants from best to worst."""
    return np.lexsort([-figures for figures in reversed(criteria.values())])


INNER: set[Callable[..., Any]] = set()
"""The functions that can be compiled."""


def inner(function: Function) -> Function:
    """Compile a function as part of the loops that call it."""
    register_jitable(error_model="numpy", forceinline=True)(function)
    INNER.add(function)
    return function


@inner
def enqueue(queue: Records, size: int, home: int, away: int, step: int) -> int:
    """Add a match, and return the new size."""
    match = queue[size]
    match.home, match.away, match.step = home, away, step
    match.basis, match.checksum, match.outcome = 0, 0.0, np.nan
    match.ahead = match.away_pulled = match.interrupted = match.issued = False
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
        count += is_playable(queue[size], free)
    return count


@inner
def is_playable(match: Records, free: Bools) -> bool:
    return bool(free[match.home] and free[match.away] and not match.issued)


@inner
def proven_shares(match: Records) -> tuple[float, float]:
    """The least that the home side and the away side took of the match's first game.

    A game may be cut off because of how it is going, so its replay is no fair sample. A guarantee
    therefore assumes the worst of it for each side.
    """
    return (0.0, 0.0) if match.interrupted else (match.outcome, 1 - match.outcome)
