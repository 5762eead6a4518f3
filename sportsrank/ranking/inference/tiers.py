"""Tiers: runs of teams that the results cannot tell apart."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.inference.family import bonferroni


def tiers(values: Floats, lead: Floats, critical: float, level: float) -> Ints:
    """Number the tiers of teams in rank order, given each one's ``lead`` over each other.

    A run is split at its widest natural break for as long as some pair in it differs, much as in
    Scott and Knott (1974). The whole league is held to the joint band's ``critical`` value, so
    equal teams make one tier. A shorter run has fewer pairs to allow for, and a lower threshold.
    """

    def allowance(teams: int) -> float:
        return bonferroni(level, teams * (teams - 1))

    begins = np.zeros(len(values), int)
    begins[0] = 1
    runs = [(0, len(values))]
    while runs:
        start, stop = runs.pop()
        if stop - start < 2:
            continue
        threshold = critical * allowance(stop - start) / allowance(len(values))
        if lead[start:stop, start:stop].max() > threshold:
            cut = start + _widest_break(values[start:stop])
            begins[cut] = 1
            runs += [(start, cut), (cut, stop)]
    return np.cumsum(begins)


def _widest_break(values: Floats) -> int:
    """How many go above the cut that leaves the least variance within the two parts."""
    above = np.arange(1, len(values))
    explained = np.cumsum(values - values.mean())[:-1] ** 2 / (above * above[::-1])
    return int(explained.argmax()) + 1
