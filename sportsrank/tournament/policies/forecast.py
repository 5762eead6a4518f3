"""The chance of a win, from a gap in log-strength that is itself in doubt."""

import math

from sportsrank.tournament.policies.base import inner


@inner
def forecast(gap: float, variance: float) -> tuple[float, float]:
    """The chance, and the factor by which doubt has flattened the gap (MacKay, 1992)."""
    flattening = 1 / math.sqrt(1 + math.pi / 8 * variance)
    return 1 / (1 + math.exp(-flattening * gap)), flattening
