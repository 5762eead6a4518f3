"""Family: claims that one team is above another, tested so that none is likely to be false."""

import math
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.ranking.inference.procedure import Procedure

# The step-down drops claims in blocks of this share, which is one at a time in small families.
_BLOCK_SHARE = 0.05
# Draws are compared in chunks of this many numbers, since a whole family may not fit in memory.
_CHUNK_CELLS = 64_000
# A lead of this many standard errors is settled at any level that can be asked for.
CERTAIN = 8.0
# With fewer draws than this beyond a lead, Bonferroni's bound may refine its p-value.
_FEWEST_COUNTED = 5


class Claims(NamedTuple):
    """Each says that ``team`` is above ``rival``. Both are rows of the stacked errors."""

    team: Ints
    rival: Ints
    lead: Floats
    """The estimated difference, times ``weight``."""
    weight: Floats
    """The paper's γ."""

    def pick(self, rows: Bools | Ints | slice) -> "Claims":
        return Claims(self.team[rows], self.rival[rows], self.lead[rows], self.weight[rows])

    def reversed(self) -> "Claims":
        return Claims(self.rival, self.team, -self.lead, self.weight)

    @classmethod
    def joined(cls, parts: "list[Claims]") -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Family:
    """A claim is accepted when its lead exceeds a quantile of the largest error in the family.

    The step-down (Romano and Wolf, 2005) takes that maximum only over the claims that are still
    open, and repeats. ``errors`` has a row of draws for each rating. Without it, Bonferroni's bound
    stands in for the quantile. With ``two_sided``, each claim's reverse is in the family too.
    """

    def __init__(
        self, claims: Claims, errors: Floats | None, procedure: Procedure, *, two_sided: bool
    ) -> None:
        signed = procedure.method == "dris"
        # Where a claim and its reverse always stay or leave together, one row serves both.
        self._absolute = two_sided and signed == procedure.step_down
        if two_sided and not self._absolute:
            claims = Claims.joined([claims, claims.reversed()])
        if signed and not procedure.step_down:
            claims = claims.pick(claims.lead > 0)
        if procedure.step_down:
            settled_below = np.abs(claims.lead) if signed else claims.lead
        else:
            settled_below = np.full(len(claims.lead), -np.inf)
        order = np.argsort(settled_below)
        self._claims, self._settled_below = claims.pick(order), settled_below[order]
        self._errors, self._studentised = errors, procedure.studentise
        self._tails = 2 if self._absolute else 1

    def critical_value(self, level: float) -> float:
        """The lead beyond which claims are accepted, with probability ``level`` of no error."""
        count = self._tails * len(self._settled_below)
        value = bonferroni(level, count) if self._studentised else np.inf
        if self._errors is None or self._errors.shape[1] * (1 - level) < 1:
            return value
        ends = self._block_ends(bonferroni(level, 1) if self._studentised else 0, value)
        largest = self._largest_errors(self._errors, ends)
        position = math.ceil(level * (largest.shape[1] + 1)) - 1
        while still_open := self._open_at(value):
            block = largest[np.searchsorted(ends, still_open)]
            quantile = max(float(np.partition(block, position)[position]), 0)
            if quantile >= value:
                break
            value = quantile
        return value

    def p_value(self, lead: float) -> float:
        """The smallest error rate at which a claim with that lead is accepted."""
        if lead <= 0:
            return 1.0
        ends = self._block_ends(lead, max(lead, CERTAIN) if self._studentised else np.inf)
        # To get down to this lead, the step-down has to get past the start of every later block.
        hurdles = np.append(lead, self._settled_below[ends[:-1]])
        bound = self._tails * ends * np.array([normal_tail(hurdle) for hurdle in hurdles])
        if self._errors is None:
            return min(float(bound.max()), 1.0)
        largest = self._largest_errors(self._errors, ends)
        beyond = (largest >= hurdles[:, None]).sum(axis=1)
        chances = (beyond + 1) / (largest.shape[1] + 1)
        if self._studentised:
            # The bound is exact for one claim, and resolves what is too rare for the draws.
            chances = np.where(beyond < _FEWEST_COUNTED, np.minimum(chances, bound), chances)
            chances = np.where(ends == 1, bound, chances)
        return float(chances.max())

    def _open_at(self, value: float) -> int:
        return int(np.searchsorted(self._settled_below, value, "right"))

    def _block_ends(self, lowest: float, highest: float) -> Ints:
        """How many claims are open at each step between the ``lowest`` and ``highest`` values."""
        ends, last = [self._open_at(lowest)], self._open_at(highest)
        while ends[-1] < last:
            ends.append(min(ends[-1] + 1 + int(_BLOCK_SHARE * ends[-1]), last))
        return np.array(ends)

    def _largest_errors(self, errors: Floats, ends: Ints) -> Floats:
        """For each end, each draw's largest weighted error among the claims before it."""
        team, rival = self._claims.team, self._claims.rival
        weight = self._claims.weight.astype(errors.dtype)[:, None]
        step = max(_CHUNK_CELLS // errors.shape[1], 1)
        largest = np.full((len(ends), errors.shape[1]), -np.inf, errors.dtype)
        begin, so_far = 0, largest[0]
        for row, end in zip(largest, ends.tolist(), strict=True):
            row[:] = so_far
            for start in range(begin, end, step):
                chunk = slice(start, min(start + step, end))
                gaps = errors.take(team[chunk], axis=0)
                gaps -= errors.take(rival[chunk], axis=0)
                gaps *= weight[chunk]
                if self._absolute:
                    np.abs(gaps, out=gaps)
                np.maximum(row, gaps.max(axis=0), out=row)
            begin, so_far = end, row
        return largest


def normal_tail(z: float) -> float:
    """The chance that a standard normal exceeds z."""
    return math.erfc(z / math.sqrt(2)) / 2


def bonferroni(level: float, claims: int) -> float:
    """A critical value that holds for that many claims, however their errors are correlated."""
    return -NormalDist().inv_cdf((1 - level) / max(claims, 1))
