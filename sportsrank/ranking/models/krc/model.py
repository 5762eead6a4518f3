"""``krc``: the league form of Kernel Rank Centrality (Tian, Shi, Shen and Song, 2024)."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import ClassVar

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.models.inputs.running_estimates import run_starts
from sportsrank.ranking.models.krc.dense import DenseWalk
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import LEAST_VARIANCE, Walk
from sportsrank.ranking.ratings import DeferredErrors, Ratings

# Up to this many matrix entries over all days, solving densely is quicker than importing numba.
_MOST_DENSE_ENTRIES = 6_000_000
_MOST_DENSE_TEAMS = 400
_DISPERSION_PRIOR_MATCHES = 30


class Krc(Model):
    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {
        "krc.bandwidth": (10, 4000),
        "krc.prior_matches": (0.1, 30),
        "krc.softness": (0.1, 3),
        "krc.longest_break": (20, 400),
    }
    kernel_section = "krc"

    @property
    def expected_scale(self) -> float:
        return self._evidence.shares.scale

    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        walk = self._walk(days, teams, hindsight=hindsight)
        errors = DeferredErrors(lambda: walk, lambda: self._dispersion)
        return Ratings(days, teams, [np.log(scores) for scores in walk.scores], errors)

    def gaps(self, pairings: Pairings) -> Gaps:
        starts = run_starts(pairings.known)
        sides = np.column_stack((pairings.home, pairings.away)).ravel()
        walk = self._walk(pairings.known[starts], np.split(sides, 2 * starts[1:]), hindsight=False)
        scores, weight = (
            np.concatenate(each).reshape(-1, 2) for each in (walk.scores, walk.weights)
        )
        variance = 4 * self._evidence.shares.dispersion * (1 / weight).sum(axis=1)
        gap = np.log(scores[:, 0] / scores[:, 1])
        if surface_edges := self._evidence.surfaces:
            gap += surface_edges(sides.reshape(-1, 2), pairings.surface, pairings.known)
        return Gaps(gap, variance)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.history, static=self.static)

    @cached_property
    def _dispersion(self) -> float:
        """The variance of the residuals, relative to that of wins and losses, on the last day."""
        evidence, matches = self._evidence, self.matches
        walk = self._walk(matches.day[-1:], [np.arange(len(matches.teams))], hindsight=False)
        (scores,), (total,) = walk.scores, walk.weights
        (near,) = evidence.windows(walk.days, LEAST_VARIANCE, hindsight=False)
        home, away = matches.home[near], matches.away[near]
        weight = evidence.weight(evidence.time[near] - evidence.time[-1])
        residual = scores[away] * evidence.to_home[near] - scores[home] * evidence.to_away[near]
        # Both sums are on the scale of shares, so that the strongest teams do not dominate them.
        to_share = 4 * weight / (scores[home] + scores[away]) ** 2
        # A match moves both ratings towards its own result, which makes its residual too small.
        leverage = np.minimum(weight / total[home] + weight / total[away], 1)
        observed = to_share @ residual**2 + _DISPERSION_PRIOR_MATCHES * evidence.shares.dispersion
        expected = to_share @ (scores[home] * scores[away] * (1 - leverage))
        return float(observed / (expected + _DISPERSION_PRIOR_MATCHES))

    def _walk(self, days: Floats | Ints, teams: Sequence[Ints], *, hindsight: bool) -> Walk:
        when, size = days.astype(float), len(self.history.teams)
        if size <= _MOST_DENSE_TEAMS and len(days) * size**2 <= _MOST_DENSE_ENTRIES:
            return DenseWalk(self._evidence, when, teams, hindsight=hindsight)
        from sportsrank.ranking.models.krc.sparse import SparseWalk

        return SparseWalk(self._evidence, when, teams, hindsight=hindsight)
