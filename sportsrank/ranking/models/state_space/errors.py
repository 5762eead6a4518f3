"""The joint errors of the strengths: the error recursions of a two-filter smoother.

They are the estimates' response to noise alone. In the comments, H sums a state's levels and
forms into strengths.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import bsr_array, csr_array

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.covariance import Covariance, LowRankCovariance
from sportsrank.ranking.models.state_space.dynamics import Records
from sportsrank.ranking.models.state_space.filter import Questions
from sportsrank.ranking.models.state_space.periods import PooledPeriods
from sportsrank.ranking.models.state_space.smoother import Smoother
from sportsrank.ranking.ratings import Errors, by_day


class _Estimate(NamedTuple):
    """On a day asked about, the strengths' errors are ``earlier`` times the filter's error plus
    ``later`` times the noise in the later matches' gradient."""

    earlier: Floats
    later: Floats
    noise: Floats
    """The covariance that comes from noisy results, and from teams being unknown on arrival."""


class _Recursions:
    """The matrices of the filter and, with hindsight, of the backward information filter."""

    def __init__(self, periods: PooledPeriods, hindsight: bool) -> None:
        self.periods = list(periods)
        self.parts, self.width = periods.parts, periods.width
        self.gains: list[Floats] = []
        """P H' in each period, after its matches."""
        self.carries: list[Floats] = []
        """For each period, latest first, what turns its gradient into that of the period before."""
        self._identity = np.eye(self.parts * self.width)
        filtered = list(self._forward())
        nothing = np.zeros_like(filtered[0][0])
        later = list(self._backward())[::-1] if hindsight else [(nothing, nothing)] * len(filtered)
        self.estimates = [self._combine(*a, *b) for a, b in zip(filtered, later, strict=True)]

    def strengths(self, state: Floats) -> Floats:
        """H times a stack of matrices."""
        return state if self.parts == 1 else state[:, : self.width] + state[:, self.width :]

    def onto_state(self, gradient: Floats) -> Floats:
        """H' times a stack of matrices."""
        return gradient if self.parts == 1 else np.concatenate((gradient, gradient), axis=1)

    def _forward(self) -> Iterator[tuple[Floats, Floats]]:
        covariance = noise = 0 * self._identity
        for left, drift, arrival, information, asked in track(self.periods, "Errors"):
            covariance = left * covariance * left.mT + (drift + arrival) * self._identity
            noise = left * noise * left.mT + arrival * self._identity
            rows = self.strengths(covariance)
            if asked is None:
                gain = np.linalg.solve(
                    np.eye(self.width) + self.strengths(rows.mT) @ information, rows
                ).mT
                weighted = gain @ information
                covariance = covariance - weighted @ rows
                covariance = (covariance + covariance.mT) / 2
                noise = noise - weighted @ self.strengths(noise)
                noise = noise + weighted @ (gain.mT - self.strengths(noise.mT))
                self.gains.append(gain)
            else:
                self.gains.append(rows.mT)
                yield covariance, noise

    def _backward(self) -> Iterator[tuple[Floats, Floats]]:
        information = noise = 0 * self._identity
        for left, drift, arrival, own, asked in track(self.periods[::-1], "Errors, looking back"):
            own = self.onto_state(self.onto_state(own).mT)
            information, noise = information + own, noise + own
            if asked is not None:
                yield information, noise
            blurred = self._identity + information * (drift + arrival).mT
            carry = left * np.linalg.inv(blurred)
            through = carry @ information
            self.carries.append(carry)
            information = through * left.mT
            noise = carry @ noise @ carry.mT + through @ (arrival * through.mT)

    def _combine(
        self, covariance: Floats, noise: Floats, information: Floats, later_noise: Floats
    ) -> _Estimate:
        to_state = self.onto_state(np.eye(self.width)[None])
        earlier = np.linalg.solve(self._identity + information @ covariance, to_state).mT
        later = earlier @ covariance
        noise = earlier @ noise @ earlier.mT + later @ later_noise @ later.mT
        return _Estimate(earlier, later, noise)


@dataclass(eq=False)
class StateSpaceErrors(Errors):
    smoother: Callable[[], Smoother]
    """It is built only if it is needed."""
    moments: Records
    """The moment of each day asked about."""
    questions: Questions
    """A question for each of each day's ``teams``."""
    teams: Sequence[Ints]
    hindsight: bool
    slope: float
    """What the strengths were multiplied by."""
    dispersion: float
    """How much more the results scatter than the model expects."""

    def covariance(self, time: int) -> Covariance:
        estimate = self._recursions.estimates[time]
        blocks = self.slope**2 * self.dispersion * estimate.noise
        reading, diagonal = self._reading(time), np.arange(len(blocks) + 1)
        if len(blocks) > 1:
            entries = reading @ bsr_array((blocks, diagonal[:-1], diagonal)) @ reading.T
            if entries.count_nonzero() == np.count_nonzero(entries.diagonal()):
                return LowRankCovariance.independent(entries.diagonal())
            covariance = entries.toarray()
        else:
            covariance = reading @ (reading @ blocks[0]).T
        symmetric: Floats = (covariance + covariance.T) / 2
        return symmetric

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        """Both filters meet each period's noise, so it is drawn twice from one seed."""
        model = self._recursions
        seeds = rng.integers(2**63, size=len(model.periods))
        nothing = np.zeros((self._periods.blocks, model.parts * model.width, count))

        def drawn(index: int) -> Floats:
            """The noise in a period's gradient, whose covariance is the period's information."""
            root = np.linalg.cholesky(model.periods[index].information + 1e-9 * np.eye(model.width))
            normals = np.random.default_rng(seeds[index]).standard_normal((*root.shape[:2], count))
            return root @ normals

        from_later: dict[int, Floats] = {}
        gradient: Floats = nothing
        for index, carry in zip(range(len(seeds))[::-1], model.carries, strict=False):
            if (asked := model.periods[index].asked) is not None:
                from_later[asked] = self._pick(asked, model.estimates[asked].later, gradient)
                if asked == 0:
                    break
            else:
                gradient = gradient + model.onto_state(drawn(index))
            gradient = carry @ gradient

        error = np.zeros_like(gradient)
        for index, (left, _, _, information, asked) in enumerate(model.periods):
            error *= left
            if asked is None:
                error += model.gains[index] @ (drawn(index) - information @ model.strengths(error))
            else:
                errors = self._pick(asked, model.estimates[asked].earlier, error)
                errors = (errors + from_later.pop(asked, 0)) * (self.slope * self.dispersion**0.5)
                if self.hindsight:
                    errors += self.slope * self._shrinkage_bias[asked]
                yield errors
                if asked == len(self.teams) - 1:
                    return

    def _pick(self, time: int, reading: Floats, state: Floats) -> Floats:
        """Rows of draws, with a column for each of that day's teams."""
        every = (reading @ state).reshape(-1, state.shape[-1])
        picked: Floats = self._reading(time) @ every
        return picked.T

    def _reading(self, time: int) -> csr_array:
        """The matrix that turns the members' strengths into those of that day's teams."""
        periods, terms = self._periods, self.questions.terms[slice(*self._bounds[time : time + 2])]
        places = periods.position[terms["component"]].ravel()
        starts = terms.shape[1] * np.arange(len(terms) + 1)
        shape = (len(terms), periods.blocks * periods.width)
        return csr_array((terms["coefficient"].ravel(), places, starts), shape)

    @cached_property
    def _bounds(self) -> Ints:
        return np.cumsum([0, *map(len, self.teams)])

    @cached_property
    def _shrinkage_bias(self) -> list[Floats]:
        """How estimates of constant strengths would vary, as the smoother shrinks them unevenly."""
        biases = by_day(self.smoother().bias_if_constant(self.questions), self.teams)
        centred = np.concatenate([each - each.mean() for each in biases])
        team = np.concatenate(self.teams)
        usual = np.bincount(team, centred) / np.maximum(np.bincount(team), 1)
        return by_day(centred - usual[team], self.teams)

    @cached_property
    def _periods(self) -> PooledPeriods:
        asked = np.flatnonzero(np.bincount(self.questions.terms["component"].ravel()))
        return PooledPeriods(self.smoother(), self.moments, asked, self.hindsight)

    @cached_property
    def _recursions(self) -> _Recursions:
        return _Recursions(self._periods, self.hindsight)
