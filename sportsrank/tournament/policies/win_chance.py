"""The chance of a win, given a normally distributed gap in log-strength."""

import math

from sportsrank.tournament.policies.base import inner


@inner
def win_chance(gap: float, variance: float) -> tuple[float, float]:
    """The chance, and the factor by which the variance shrinks the gap (MacKay, 1992)."""
    shrinkage = 1 / math.sqrt(1 + math.pi / 8 * variance)
    return 1 / (1 + math.exp(-shrinkage * gap)), shrinkage
