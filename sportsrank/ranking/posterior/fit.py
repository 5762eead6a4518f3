"""The league's drift and its teams' strengths, each learned in the light of the other."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.posterior.chains import Chains, Normals
from sportsrank.ranking.posterior.dynamics import Drift, grid, learn_drift
from sportsrank.ranking.posterior.observations import Observations
from sportsrank.results.history import History

# Wins settle slowly, so they start from a wide, changeable league, and stop on the safe side.
_GUESS_FOR_MARGINS, _GUESS_FOR_WINS = Drift(variance=0.7, rate=0.35), Drift(variance=3, rate=0.9)
_MOST_ROUNDS = 6
# The fit has settled when no more than this factor separates a guess from what it leads to.
_SETTLED_MARGINS, _SETTLED_WINS = 1.6, 1.3
# Margins that hardly vary would otherwise be worth log-odds without end.
_MOST_STRETCH = 3.0
# In an open field, newcomers are weaker than those who have lasted. It takes many entrants to learn
# by how much, and this many matches to be half seasoned.
_FEWEST_IN_AN_OPEN_FIELD, _HALF_SEASONED = 100, 40


class LeagueFit:
    """Expectation propagation between the matches and each team's chain.

    A match tells a team its result plus its opponent's strength, as the other matches show that.
    The doubt about the opponent counts as further noise, so the teams can then be taken one by one.
    """

    def __init__(self, matches: History, time: Floats) -> None:
        self.day, self.time = matches.day, time
        seen = Observations.of(matches)
        self.chains = Chains(seen.players, matches.day, time)
        entrants = np.count_nonzero(np.bincount(seen.players.ravel()))
        self._is_open = entrants >= _FEWEST_IN_AN_OPEN_FIELD
        if self._is_open:
            seen = seen.with_seasoning(self._seasoning(seen.players, self.chains.node))
        self.observations = seen.with_advantages_fitted(np.zeros(len(matches)))
        self._means: Floats = np.zeros(len(self.chains))
        self._weights = self.observations.shares**2 * self.observations.weight
        self._stretch = 1.0
        are_wins = self.observations.outcome is not None
        guess, points = _GUESS_FOR_WINS if are_wins else _GUESS_FOR_MARGINS, grid()
        passes, settled = (2, _SETTLED_WINS) if are_wins else (1, _SETTLED_MARGINS)
        for done in range(_MOST_ROUNDS):
            for _ in range(passes):
                self._propagate(guess)
            self._learn(points)
            (drift,) = self.drift.scenarios(1)
            ratios = np.divide(drift, guess) ** [1, 0.5]
            if done and np.abs(np.log(ratios)).max() < np.log(settled):
                break
            guess, points = drift, self.drift.closer_grid()

    def alone(self) -> tuple[Floats, Floats]:
        """For each node, the precision of its observations, and their sum weighted by that."""
        return self.chains.totals(self._weights), self.chains.totals(self._weights * self._values)

    def usual_strength(self, teams: Ints, day: Floats) -> Floats | float:
        """What is expected of entrants with their experience. A chain is the rest of a strength."""
        if not self._is_open:
            return 0.0
        worth: float = self.observations.advantages[2]
        return worth * self._seasoning(teams, self.chains.after(teams, day))

    def _seasoning(self, teams: Ints, nodes: Ints) -> Floats:
        played = self.chains.experience(teams, nodes)
        return played / (played + _HALF_SEASONED)

    def _propagate(self, drift: Drift) -> None:
        chains, seen, shares = self.chains, self.observations, self.observations.shares
        self._means = chains.means(drift, seen, self._means)
        means = self._means[chains.node]
        precision = 1 / chains.variances(drift, chains.totals(self._weights))
        variance = 1 / (precision[chains.node] - self._weights)
        gradient = seen.weight * (seen.gap - (shares * means).sum(axis=0))
        self.without_match = Normals(means - shares * variance * gradient, variance)
        """Each place's strength, as all the other matches show it."""
        parts = shares**2 * variance
        gap, gap_variance = (shares * self.without_match.mean).sum(axis=0), parts.sum(axis=0)
        seen = self.observations = seen.expanded_about(gap, gap_variance).with_advantages_fitted(
            gap
        )
        self._values = self.without_match.mean + (seen.gap - gap) / np.where(shares, shares, 1)
        self._weights = shares**2 / (1 / seen.weight + gap_variance - parts)

    def _learn(self, points: Floats) -> None:
        seen = self.observations
        self.drift = learn_drift(
            points,
            seen.players,
            self.time,
            self._values,
            self._weights,
            noise_is_known=seen.outcome is not None,
        )
        # A margin is worth as many log-odds as makes its noise that of the logistic.
        factor = min(self.drift.dispersion**-0.5, _MOST_STRETCH / self._stretch)
        self._stretch *= factor
        self.observations = seen.rescaled(factor)
        self._means, self._values = factor * self._means, factor * self._values
        self.without_match = self.without_match._replace(mean=factor * self.without_match.mean)
