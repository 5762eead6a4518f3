"""Procedure: the choices that decide how a band or a test of rank is worked out."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal, Self, TypeAlias, get_args

from sportsrank.errors import UsageError

Method: TypeAlias = Literal["dris", "dri"]
PValues: TypeAlias = Literal["bootstrap", "normal"]
Side: TypeAlias = Literal["both", "best", "worst"]
"""Which ends of a rank are bounded."""

DEFAULT_DRAWS = 1000
DEFAULT_LEVEL = 0.95
MOST_STORED_DRAWS = 50_000_000
_FEWEST_DRAWS, _MOST_DRAWS = 100, 100_000
_HIGHEST_LEVEL = 0.9999
_DRAWS_IN_THE_TAIL = 10


@dataclass(frozen=True)
class Procedure:
    """Without ``step_down`` and ``studentise`` it follows Lu, Shi, Tian and Song (2024)."""

    method: Method = "dris"
    """``dri`` guards against errors in both directions for every pair. ``dris`` uses signs: without
    a step-down it takes every estimated sign as given, and with one only those that are proved."""
    step_down: bool = True
    """Drop settled comparisons from the family, which lowers the critical value for the rest."""
    studentise: bool = True
    """Measure each difference in its own standard errors. Only then can each comparison also be
    checked by itself against drift."""
    draws: int = DEFAULT_DRAWS

    def __post_init__(self) -> None:
        check_choice("method", self.method, Method)
        if not isinstance(self.draws, Integral) or not _FEWEST_DRAWS <= self.draws <= _MOST_DRAWS:
            raise UsageError(
                f"draws must be from {_FEWEST_DRAWS} to {_MOST_DRAWS:,}, not {self.draws}."
            )

    def for_band(self, level: float, side: Side) -> Self:
        """Check a band's options, and raise ``draws`` if that level's quantile needs more."""
        check_choice("side", side, Side)
        if not 0.5 <= level <= _HIGHEST_LEVEL:
            raise UsageError(f"level must be from 0.5 to {_HIGHEST_LEVEL}, like 0.95, not {level}.")
        return replace(self, draws=max(self.draws, round(_DRAWS_IN_THE_TAIL / (1 - level))))

    def draws_for(self, ratings: int) -> int:
        """The draws, or as many as fit in memory for that many ratings."""
        return min(self.draws, max(MOST_STORED_DRAWS // ratings, _FEWEST_DRAWS))


def check_choice(option: str, value: str, choices: object) -> None:
    """Refuse a value that is not in the ``Literal`` type ``choices``."""
    if value not in get_args(choices):
        raise UsageError(f"{option} must be {' or '.join(get_args(choices))}, not {value!r}.")
