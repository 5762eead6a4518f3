"""One day's errors in a large league, from a dense system over only the teams that matter."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import Response

LEAST_CORE_SIZE = 600
# Past this size single precision, which halves time and memory, is worth its six digits.
_MOST_IN_DOUBLE_PRECISION = 2000
_ROUNDING = 100


class Core:
    """The teams asked about, and the busiest others up to ``LEAST_CORE_SIZE``.

    Everyone else is eliminated as if their only opponents were in the core, which is a Schur
    complement that ignores the links among those outside it.
    """

    def __init__(
        self,
        evidence: Evidence,
        day: float,
        near: slice,
        scores: Floats,
        prior_matches: Floats,
        teams: Ints,
    ) -> None:
        self._home, self._away = evidence.matches.home[near], evidence.matches.away[near]
        self._weight = evidence.weight(evidence.time[near] - evidence.clock(np.array([day])))
        self._scores, self._prior_matches = scores, prior_matches

        busy: Floats = self._links(self._weight, self._weight).sum(axis=1)
        busy[teams] = 0
        others = np.argsort(-busy)[
            : min(np.count_nonzero(busy), max(LEAST_CORE_SIZE - len(teams), 0))
        ]
        core = np.concatenate((teams, others))
        outside = np.ones(len(scores))
        outside[core] = 0

        inflow = self._links(
            *(self._weight * to[near] for to in (evidence.to_home, evidence.to_away))
        )
        diagonal = inflow.sum(axis=0) + prior_matches / 2
        passed_on = inflow @ sparse.diags_array(outside / diagonal)
        self._into_core = (sparse.eye_array(len(scores)) + passed_on).tocsr()[core]
        balance = self._into_core @ (sparse.diags_array(diagonal) - inflow).tocsc()[:, core]

        self._type = np.float64 if len(core) <= _MOST_IN_DOUBLE_PRECISION else np.float32
        # In units of each team's own score, every entry is of a similar size.
        unit = scores[core] * diagonal[core]
        self._into_core = sparse.diags_array(1 / unit) @ self._into_core
        scaled = sparse.diags_array(1 / unit) @ balance @ sparse.diags_array(scores[core])
        inverse = linalg.inv(scaled.astype(self._type).toarray(), overwrite_a=True)
        self._sensitivity: Floats = inverse[: len(teams)].copy() if len(others) else inverse
        self.size = self._sensitivity.size

    def response(self) -> Response:
        def apply(residuals: Floats) -> Floats:
            errors: Floats = self._sensitivity @ (self._into_core @ residuals).astype(self._type)
            return errors

        return Response(apply, self._scores, self._prior_matches)

    def covariance(self, power: float) -> Floats:
        scores = self._scores
        variance = self._weight**power * scores[self._home] * scores[self._away]
        shared = self._links(variance, variance)
        noise = sparse.diags_array(shared.sum(axis=1) + self._prior_matches * scores) - shared
        in_core = self._into_core @ noise @ self._into_core.T
        core_noise: Floats = in_core.astype(self._type).toarray()
        # Through a triangular root and a symmetric product, this is half the arithmetic.
        np.einsum("ii->i", core_noise)[:] *= 1 + _ROUNDING * np.finfo(self._type).eps
        root = linalg.cholesky(core_noise.T, lower=True, overwrite_a=True, check_finite=False)
        times_triangle = linalg.get_blas_funcs("trmm", (root,))
        half = times_triangle(1.0, root, self._sensitivity.T, lower=True, trans_a=True)
        del root, core_noise
        covariance: Floats = half.T @ half
        return covariance

    def _links(self, to_home: Floats, to_away: Floats) -> Any:
        """Entry (i, j) sums the values from j to i."""
        places = np.concatenate((self._home, self._away)), np.concatenate((self._away, self._home))
        values = np.concatenate((to_home, to_away), dtype=np.float64)
        return sparse.csr_array((values, places), shape=(len(self._scores),) * 2)
