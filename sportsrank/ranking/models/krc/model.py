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
from sportsrank.ranking.models.krc.errors import KrcErrors, dispersion
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import Walk
from sportsrank.ranking.ratings import Ratings

# Up to this many matrix entries over all days, solving densely is quicker than importing numba.
_MOST_DENSE_ENTRIES = 6_000_000
_MOST_DENSE_TEAMS = 400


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
        walk = self._walk(days, hindsight=hindsight)
        values = [np.log(solution.scores) for solution in walk.solve(teams)]
        return Ratings(days, teams, values, KrcErrors(walk, teams, lambda: self._dispersion))

    def gaps(self, pairings: Pairings) -> Gaps:
        starts = run_starts(pairings.known)
        sides = np.column_stack((pairings.home, pairings.away)).ravel()
        walk = self._walk(pairings.known[starts], hindsight=False)
        solutions = walk.solve(np.split(sides, 2 * starts[1:]))
        scores, weight = (
            np.concatenate(part).reshape(-1, 2) for part in zip(*solutions, strict=True)
        )
        variance = 4 * self._evidence.shares.dispersion * (1 / weight).sum(axis=1)
        return Gaps(np.log(scores[:, 0] / scores[:, 1]), variance)

    @cached_property
    def _evidence(self) -> Evidence:
        return Evidence(self.matches, static=self.static)

    @cached_property
    def _dispersion(self) -> float:
        walk = self._walk(self.matches.day[-1:], hindsight=False)
        return dispersion(self._evidence, *walk.solve([np.arange(walk.size)])[0])

    def _walk(self, days: Floats | Ints, *, hindsight: bool) -> Walk:
        when, size = days.astype(float), len(self.history.teams)
        if size <= _MOST_DENSE_TEAMS and len(days) * size**2 <= _MOST_DENSE_ENTRIES:
            return DenseWalk(self._evidence, when, hindsight=hindsight)
        from sportsrank.ranking.models.krc.sparse import SparseWalk

        return SparseWalk(self._evidence, when, hindsight=hindsight)
