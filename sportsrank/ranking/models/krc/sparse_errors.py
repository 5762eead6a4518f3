"""One day's errors in a large league: by an inverse for a few teams, and by iteration for many."""

from functools import cached_property

import numpy as np
from scipy import linalg, sparse
from scipy.sparse.linalg import LinearOperator, bicgstab

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import SportsrankError
from sportsrank.ranking.covariance import Covariance, LowRankCovariance
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import TOO_THINLY_LINKED, Residuals, match_effects

# An inverse costs the cube of the teams asked about. Past this many, iteration is quicker.
_MOST_INVERTED = 1000
_LEAST_CORE_SIZE = 600
_TOLERANCE, _MOST_ITERATIONS = 1e-3, 1000
# A covariance is drawn in batches, since each holds a number for every match and draw.
_BATCHES, _DRAWS_IN_A_BATCH = 8, 64


class DayErrors:
    """The response of the ``asked`` teams' log-scores to the residuals of all ``linked`` ones."""

    def __init__(
        self,
        evidence: Evidence,
        day: float,
        near: slice,
        scores: Floats,
        prior_matches: Floats,
        asked: Ints,
    ) -> None:
        sides = evidence.careers.sides[near]
        is_linked = np.bincount(np.append(sides, asked)) > 0
        place = np.cumsum(is_linked) - 1
        self.linked = np.flatnonzero(is_linked)
        """The teams that are asked about, or that have a match ``near`` the day."""
        self.scores, self._prior_matches = scores[self.linked], prior_matches[self.linked]
        self._sides, self._asked = place[sides], place[asked]
        self._weight = evidence.weight(evidence.time[near] - evidence.clock(np.array([day])))

        rates = self._weight * np.stack((evidence.to_home[near], evidence.to_away[near]))
        into, out_of = self._sides.T.ravel(), self._sides.T[::-1].ravel()
        inflow = sparse.csr_array((rates.ravel(), (into, out_of)), (len(self.linked),) * 2)
        self._unit = (self.scores * (inflow.sum(axis=0) + self._prior_matches / 2)) ** -0.5
        # In these units the balance equations are I - passed_on, which is nearly symmetric.
        self._passed_on = (
            sparse.diags_array(self._unit) @ inflow @ sparse.diags_array(self._unit * self.scores)
        )

    def response(self, residuals: Residuals) -> Floats:
        if len(self._asked) <= _MOST_INVERTED:
            errors: Floats = self._sensitivity.astype(residuals.dtype) @ residuals
            return errors
        balance, shape = self._balance, residuals.shape
        unit = self._unit.astype(np.float32)[:, None]
        # All the columns are solved as one vector, since they share their matrix.
        stacked = LinearOperator(
            (shape[0] * shape[1],) * 2,
            lambda each: (balance @ each.reshape(shape)).ravel(),
            dtype=np.float32,
        )
        pushes = (unit * np.asarray(residuals)).ravel()
        solved, failed = bicgstab(stacked, pushes, rtol=_TOLERANCE, maxiter=_MOST_ITERATIONS)
        if failed:
            raise SportsrankError(TOO_THINLY_LINKED)
        moved: Floats = (unit * solved.reshape(shape))[self._asked]
        return moved

    def covariance(self) -> Covariance:
        effects = match_effects(self._sides, self._weight, self.scores)
        imagined = self._prior_matches * self.scores
        if len(self._asked) <= _MOST_INVERTED:
            noise = effects @ effects.T + sparse.diags_array(imagined)
            covariance: Floats = self._sensitivity @ (noise @ self._sensitivity.T)
            return covariance
        # Most of an error is the team's own residual, whose variance is known. Only the rest, which
        # reaches it through its opponents and is what teams share, has to be drawn.
        sources = sparse.hstack((effects, sparse.diags_array(np.sqrt(imagined))), "csc", np.float32)
        rng, parts = np.random.default_rng(0), []
        for _ in range(_BATCHES):
            # Random signs have the same covariance as normals, and are far quicker to draw.
            signs = rng.integers(2, size=(sources.shape[1], _DRAWS_IN_A_BATCH), dtype=bool)
            residuals = 2 * (sources @ np.subtract(signs, 0.5, dtype=np.float32))
            direct = self._unit[self._asked, None] ** 2 * residuals[self._asked]
            parts.append((direct, self.response(residuals) - direct))
        direct, passed_on = np.concatenate(parts, axis=2)
        passed_on -= passed_on.mean(axis=0)
        own = (self._unit**4 * sources.power(2).sum(axis=1))[self._asked]
        own += 2 * np.maximum((direct * passed_on).mean(axis=1), -own / 2)
        return LowRankCovariance(own, (passed_on / direct.shape[1] ** 0.5).astype(np.float32))

    @cached_property
    def _balance(self) -> "sparse.csr_array[np.float32]":
        balance: sparse.csr_array[np.float64] = sparse.eye_array(len(self.linked)) - self._passed_on
        return balance.tocsr().astype(np.float32)

    @cached_property
    def _sensitivity(self) -> Floats:
        """From the inverse over a core: the teams asked about, and the busiest others.

        The rest are eliminated as if their only opponents were in the core, which is a Schur
        complement that ignores the links among them.
        """
        size, asked = len(self.linked), self._asked
        activity = np.bincount(self._sides.ravel(), self._weight.repeat(2), size)
        others = np.setdiff1d(np.argsort(-activity), asked, assume_unique=True)
        core = np.append(asked, others[: max(_LEAST_CORE_SIZE - len(asked), 0)])
        outside = np.ones(size)
        outside[core] = 0
        identity = sparse.eye_array(size, format="csr")
        into_core = identity[core] + self._passed_on[core] @ sparse.diags_array(outside)
        balance = into_core @ (identity - self._passed_on)[:, core]
        inverse = linalg.inv(balance.toarray())[: len(asked)]
        sensitivity: Floats = self._unit[asked, None] * (inverse @ into_core) * self._unit
        return sensitivity
