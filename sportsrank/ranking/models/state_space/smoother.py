"""The smoother. Each team's match days form a chain, and matches tie the chains together.

One chain is smoothed in a pass forward and a pass back. That is the preconditioner for conjugate
gradients over all of them, which gives the exact posterior means at a cost proportional to the
number of matches.
"""

from functools import cached_property

import numpy as np
from scipy.sparse import coo_array

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import report
from sportsrank.ranking.models.state_space import smoother_passes
from sportsrank.ranking.models.state_space.dynamics import Dynamics, Records

_MOST_ITERATIONS = 200
# The typical correction that another pass would make, in standard errors.
_TOLERANCE = 3e-4


class Smoother:
    """Solves the linear Gaussian model in which the filter's sites are the observations."""

    def __init__(
        self,
        matches: Records,
        days: Records,
        sites: Records,
        newcomer: Floats,
        size: int,
        dynamics: Dynamics,
    ) -> None:
        self.days, self.size, self.dynamics = days, size, dynamics
        self.weight: Floats = np.ascontiguousarray(sites["weight"])
        self._gap, self._newcomer = sites["gap"], newcomer
        nodes = np.empty(2 * len(matches), smoother_passes.NODE)
        self.sides: Ints = np.empty((len(matches), 2), np.int32)
        """Each match's home and away node."""
        count = smoother_passes.build_chains(
            matches, days, newcomer, size, dynamics, nodes, self.sides
        )
        self.nodes: Records = nodes[:count]
        self._precision = self._by_node(self.weight, self.weight)

    def means(self, questions: Records) -> Floats:
        """The strength of each question's home team, from all the matches."""
        return self._look_up(questions, self._solved[1], hindsight=True)[0]

    def bias_if_constant(self, questions: Records) -> Floats:
        """The bias of :meth:`means` if there were no noise and each team stayed at its average."""
        team = self.nodes["team"]
        total = np.bincount(team, self._precision * self._solved[0], self.size)
        average = total / np.maximum(np.bincount(team, self._precision, self.size), 1e-12)
        _, states = self._solve(average[team[self.sides]] @ [1, -1])
        truth: Floats = average[questions["home"]]
        return self._look_up(questions, states, hindsight=True)[0] - truth

    def variances(self, questions: Records, *, hindsight: bool) -> Floats:
        """The variances of :meth:`means`, if the errors of different teams were independent."""
        return self._look_up(questions, self._independent_states, hindsight=hindsight)[1]

    @cached_property
    def discounted(self) -> Floats:
        """Each match's weight to its home and away side, discounted for the opponent's variance."""
        variance: Floats = self._gains.sum(axis=1)[self.sides[:, ::-1]]
        weight = self.weight[:, None]
        return weight * (1 - weight * variance)

    @cached_property
    def _states(self) -> Records:
        return smoother_passes.variances(self.nodes, self._precision, False)

    @cached_property
    def _gains(self) -> Floats:
        states = self._states[:-1]
        variances = np.column_stack((states["level_variance"], states["form_variance"]))
        gains: Floats = variances + states["covariance"][:, None]
        return gains

    @cached_property
    def _independent_states(self) -> Records:
        return smoother_passes.variances(self.nodes, self._by_node(*self.discounted.T), True)

    @cached_property
    def _solved(self) -> tuple[Floats, Records]:
        return self._solve(self._gap)

    def _solve(self, gap: Floats) -> tuple[Floats, Records]:
        """Each node's strength and state, given each match's observed gap.

        The system is (M - N) x = b, where M holds the chains and N joins opponents. Only M's
        inverse can be applied, so M times the direction is carried along. SciPy's conjugate
        gradients need M itself, and cannot stop on an error that is measured in standard errors.
        """
        nodes = self.nodes
        team, work = nodes["team"].copy(), np.empty((len(nodes), 4))
        terms = np.column_stack(
            (nodes["level_left"], nodes["form_left"], self._gains, self._precision)
        )
        grown = np.append(nodes["growth"], 0)[nodes["previous"]]
        inputs = nodes["arrival"] + nodes["level_left"] * grown
        no_inputs = np.zeros(len(nodes))

        def smooth(gradient: Floats, inputs: Floats = no_inputs) -> Floats:
            return smoother_passes.smooth(team, terms, self.size, inputs, gradient, work)

        ends = (self.sides.ravel(), self.sides[:, ::-1].ravel())
        opponents = coo_array((self.weight.repeat(2), ends), (len(nodes), len(nodes)))
        observed = self._by_node(self.weight * gap, -self.weight * gap)
        strength = smooth(observed, inputs)
        residual = opponents @ strength
        direction, m_direction = smooth(residual), residual.copy()
        error = residual @ direction
        for done in range(_MOST_ITERATIONS):
            if error <= _TOLERANCE**2 * len(nodes):
                break
            report("Looking back", done, _MOST_ITERATIONS)
            image = m_direction - opponents @ direction
            length = error / (direction @ image)
            strength += length * direction
            residual -= length * image
            smoothed = smooth(residual)
            error, last_error = residual @ smoothed, error
            direction = smoothed + error / last_error * direction
            m_direction = residual + error / last_error * m_direction
        report("Looking back", _MOST_ITERATIONS, _MOST_ITERATIONS)

        smooth(observed + opponents @ strength, inputs)
        states = self._states.copy()
        for column, key in enumerate(("level", "form", "level_gradient", "form_gradient")):
            states[key][:-1] = work[:, column]
        states["level"][:-1] += nodes["growth"]
        return strength, states

    def _by_node(self, home: Floats, away: Floats) -> Floats:
        values = np.column_stack((home, away)).ravel()
        return np.bincount(self.sides.ravel(), values, len(self.nodes)).astype(float, copy=False)

    def _look_up(
        self, questions: Records, states: Records, *, hindsight: bool
    ) -> tuple[Floats, Floats]:
        context = (self.nodes, states, self.days, self._newcomer)
        return smoother_passes.look_up(questions, context, self.size, self.dynamics, hindsight)
