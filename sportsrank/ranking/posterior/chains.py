"""Each team's strength in the weeks in which it played, as one tridiagonal system for all teams."""

from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dpttrf, dpttrs
from scipy.sparse.linalg import LinearOperator, cg

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.inputs.running_estimates import search_by_team, stable_order
from sportsrank.ranking.posterior.dynamics import Drift
from sportsrank.ranking.posterior.observations import Observations
from sportsrank.results.days import sunday_before

_TOLERANCE, _MOST_ITERATIONS = 5e-3, 60


class Normals(NamedTuple):
    mean: Floats
    variance: Floats


class Chains:
    """A node is a team in a week. Nodes are in order of team, and then of week."""

    def __init__(self, players: Ints, day: Ints, time: Floats) -> None:
        begins = np.diff(sunday_before(day), prepend=day[0] - 8) > 0
        week = np.cumsum(begins) - 1
        self._week_times = np.bincount(week, time) / np.bincount(week)
        self._week_ends = day[np.append(begins[1:], True)]
        order = stable_order(players.T.ravel())
        keys = (players.astype(np.int64) * len(self._week_times) + week).T.ravel()[order]
        is_new = np.append(True, keys[1:] != keys[:-1])
        node = np.empty(len(keys), np.intp)
        node[order] = np.cumsum(is_new) - 1
        self.node: Ints = np.ascontiguousarray(node.reshape(-1, len(players)).T)
        """For each of ``players``, its node."""
        self._keys = keys[is_new]
        self._team, week = np.divmod(self._keys, len(self._week_times))
        self._time = self._week_times[week]
        same_team = self._team[1:] == self._team[:-1]
        self._waits = np.append(np.inf, np.where(same_team, np.diff(self._time), np.inf))

    def __len__(self) -> int:
        return len(self._keys)

    def totals(self, values: Floats) -> Floats:
        """Sum by node some values, of which each place in each match has one."""
        return np.bincount(self.node.ravel(), values.ravel()).astype(float, copy=False)

    def experience(self, teams: Ints, nodes: Ints) -> Ints:
        """How many matches those teams had played before those nodes."""
        before = np.append(0, np.cumsum(np.bincount(self.node.ravel())))
        first = np.searchsorted(self._team, np.arange(teams.max(initial=0) + 1))
        played: Ints = before[nodes] - before[first][teams]
        return played

    def after(self, teams: Ints, day: Floats) -> Ints:
        """The node that follows each team's nodes in the weeks that were over by those days."""
        return self._following(teams, np.searchsorted(self._week_ends, day, "right"))

    def means(self, drift: Drift, observations: Observations, start: Floats) -> Floats:
        """The posterior mean of all teams together, by conjugate gradients from ``start``."""
        shares, weighted = observations.shares, observations.shares * observations.weight
        diagonal, beside, _ = self._prior(drift)
        pivots, multipliers, _ = dpttrf(diagonal + self.totals(shares * weighted), beside)

        def times_precision(strengths: Floats) -> Floats:
            product = diagonal * strengths
            product[1:] += beside * strengths[:-1]
            product[:-1] += beside * strengths[1:]
            return product + self.totals(weighted * (shares * strengths[self.node]).sum(axis=0))

        shape = (len(self), len(self))
        means: Floats = cg(
            LinearOperator(shape, times_precision, dtype=float),
            self.totals(weighted * observations.gap),
            start,
            rtol=_TOLERANCE,
            maxiter=_MOST_ITERATIONS,
            M=LinearOperator(shape, lambda each: dpttrs(pivots, multipliers, each)[0], dtype=float),
        )[0]
        return means

    def variances(self, drift: Drift, precision: Floats) -> Floats:
        """Each node's variance, where each is observed by itself with that ``precision``."""
        diagonal, beside, _ = self._prior(drift)
        return _inverse_diagonal(diagonal + precision, beside)

    def at(
        self,
        drift: Drift,
        precision: Floats,
        total: Floats,
        teams: Ints,
        day: Floats,
        time: Floats,
        *,
        hindsight: bool,
    ) -> Normals:
        """Each of the teams at its own time, where each node has been observed by itself.

        ``total`` is the sum of a node's observations times their precisions.
        """
        diagonal, beside, from_next = self._prior(drift)
        diagonal += precision
        pivots, multipliers, _ = dpttrf(diagonal, beside)
        means = dpttrs(pivots, multipliers, total)[0]
        # The forward sweep of the factorisation is the Kalman filter, in information form.
        filtered = pivots - from_next
        filtered_total = pivots * means + np.append(beside * means[1:], 0)

        if hindsight:
            following = self._following(teams, np.searchsorted(self._week_times, time, "right"))
        else:
            following = self.after(teams, day)

        def carried(node: Ints, precision: Floats, total: Floats) -> Normals:
            own = (node >= 0) & (node < len(self)) & (self._team.take(node, mode="clip") == teams)
            node = node * own
            kept = own * np.exp(-drift.rate * np.abs(time - self._time[node]))
            variance = 1 / precision[node]
            return Normals(
                kept * variance * total[node],
                drift.variance + kept**2 * (variance - drift.variance),
            )

        earlier = carried(following - 1, filtered, filtered_total)
        if not hindsight:
            return earlier
        smoothed = 1 / _inverse_diagonal(diagonal, beside)
        backward = smoothed - filtered + precision + 1 / drift.variance
        later = carried(following, backward, smoothed * means - filtered_total + total)
        variance = 1 / (1 / earlier.variance + 1 / later.variance - 1 / drift.variance)
        mean = variance * (earlier.mean / earlier.variance + later.mean / later.variance)
        return Normals(mean, variance)

    def _following(self, teams: Ints, weeks: Ints) -> Ints:
        """The node that follows each team's nodes in that many first weeks."""
        return search_by_team(self._keys, teams, len(self._week_times), weeks)

    def _prior(self, drift: Drift) -> tuple[Floats, Floats, Floats]:
        """The prior precision's two diagonals, and the next node's part in the main one."""
        kept, added = drift.step(self._waits)
        beside = -(kept / added)[1:]
        from_next = np.append(-kept[1:] * beside, 0)
        return 1 / added + from_next, beside, from_next


def _inverse_diagonal(diagonal: Floats, beside: Floats) -> Floats:
    forward, backward = (dpttrf(diagonal[::way], beside[::way])[0][::way] for way in (1, -1))
    inverse: Floats = 1 / (forward + backward - diagonal)
    return inverse
