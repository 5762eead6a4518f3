"""bayes: play the matches that most reduce the doubt about who makes the cut. No guarantee."""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.policies import engine
from sportsrank.tournament.policies.base import (
    DONE,
    Records,
    StartingField,
    copy_into,
    enqueue_either_way,
    inner,
    sort_by,
    with_compiled_methods,
)
from sportsrank.tournament.policies.posterior import Posterior
from sportsrank.tournament.rules import TournamentRules

# Everyone's minimum is due by this share of the budget, which leaves room for absences.
_MINIMUM_DUE = 0.8
# After their first match, a pair may meet this many times as often as the average pair does.
_REMATCH_ALLOWANCE = 3
_SURE_DRAWS = (1000, 20_000)
# How sharply the attention paid to an entrant falls with its distance from the cut.
_FOCUS = 1.3


@with_compiled_methods
class Bayes(NamedTuple):
    top: int
    epsilon: float
    delta: float
    budget: int
    """0 to stop once the posterior is 1 - δ sure that there is no mistake."""
    minimum: int
    posterior: Posterior
    played: Floats
    last_opponent: Ints
    lot: Floats
    order: Ints
    gains: Floats
    """Below the diagonal, how much each match would tell."""
    noise: Floats
    """Fixed standard normal draws, so that whether to stop depends on the results alone."""
    waiting: Bools
    scratch: Floats
    """A square, and two rows more."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        budget = rules.most_matches(field.count) or 0
        draws = 0 if budget else int(np.clip(50 / rules.delta, *_SURE_DRAWS))
        return cls(
            rules.top,
            rules.epsilon,
            rules.delta,
            budget,
            rules.minimum(field.count),
            Posterior.start(field),
            np.zeros(len(field)),
            np.full(len(field), -1),
            field.lot,
            np.argsort(field.lot),
            np.zeros((len(field), len(field))),
            np.random.default_rng(0).standard_normal((draws, len(field))),
            np.zeros(len(field), np.bool_),
            np.zeros((len(field) + 2, len(field))),
        )

    def observe(self, match: Records) -> None:
        self.posterior.observe(match)
        self.last_opponent[match.home], self.last_opponent[match.away] = match.away, match.home
        for side in (match.home, match.away):
            self.played[side] += 1
            # Until the next fit, turn to those who have not just played.
            for other in range(len(self.played)):
                self.gains[max(side, other), min(side, other)] /= 2

    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        count, posterior = len(self.played), self.posterior
        # In a large field, a few more results change too little to be worth a new fit.
        if posterior.learned[0].unfitted * 20 >= count:
            posterior.fit()
        is_fresh = posterior.learned[0].unfitted == 0
        if is_fresh:
            self.weigh_matches()
        matches, owed, anyone_owed = 0.0, self.scratch[count + 1], False
        for entrant in range(count):
            matches += self.played[entrant] / 2
        share = min((matches + 1) / (_MINIMUM_DUE * self.budget), 1.0)
        for entrant in range(count):
            owed[entrant] = max(math.ceil(self.minimum * share) - self.played[entrant], 0.0)
            anyone_owed |= owed[entrant] > 0 and posterior.entered[entrant]
        if self.budget == 0 and size == 0 and is_fresh and not anyone_owed and self.is_sure():
            return DONE

        pairs = posterior.opponents * (posterior.opponents + 1) / 2
        rematches = max(int(_REMATCH_ALLOWANCE * (self.budget or max(matches, pairs)) / pairs), 1)
        gains, waiting = self.gains, copy_into(self.waiting, free)
        for _ in range(courts):
            best, one, other = (False, -1.0, 0.0), 0, 0
            for a in range(count):
                for b in range(a if waiting[a] else 0):
                    if waiting[b]:
                        again = self.last_opponent[a] == b or self.last_opponent[b] == a
                        allowed = posterior.pairs[a, b].met <= rematches and not again
                        allowed |= share == 1 and owed[a] > 0 and owed[b] > 0
                        merit = (allowed, owed[a] + owed[b], gains[a, b])
                        if merit > best:
                            best, one, other = merit, a, b
            if one != other:
                waiting[one] = waiting[other] = False
                size = enqueue_either_way(queue, size, one, other, 1, rng)
        return size

    def standing(self) -> Ints:
        engine.fit(self.posterior)
        return np.lexsort((self.lot, -self.posterior.score.round(9)))

    def weigh_matches(self) -> None:
        """How far each match would cut the scores' variances, weighted near the cut."""
        posterior, count = self.posterior, len(self.played)
        score, by_rating = (posterior.score, posterior.score_by_rating)
        weight, overlap = self.scratch[count], self.scratch[:count]
        for k in range(count):
            weight[k] = -score[k]
            for b in range(count):
                overlap[k, b] = 0.0
        sort_by(weight, self.order)
        last_in, first_out = self.order[self.top - 1], self.order[self.top]
        cut = (score[last_in] + score[first_out]) / 2
        for k in range(count):
            weight[k] = 0.0
            if posterior.entered[k]:
                variance = posterior.score_covariance[k, k]
                closeness = math.exp(-_FOCUS * (score[k] - cut) ** 2 / variance / 2) + 1e-9
                weight[k] = closeness / math.sqrt(variance)
                for a in range(count):
                    scaled = weight[k] * by_rating[k, a]
                    for b in range(a + 1):
                        overlap[a, b] += scaled * by_rating[k, b]

        for a in range(count):
            for b in range(a):
                pair = posterior.pairs[a, b]
                # A result moves every score through the ratings, and two through the pair's term.
                own = pair.own_variance / posterior.opponents
                moves_a = pair.slope * (by_rating[a, a] - by_rating[a, b])
                moves_b = pair.slope * (by_rating[b, b] - by_rating[b, a])
                gain = pair.slope**2 * (overlap[a, a] + overlap[b, b] - 2 * overlap[a, b])
                gain += own * (weight[a] * (2 * moves_a + own) + weight[b] * (2 * moves_b + own))
                gain /= pair.chance * (1 - pair.chance)
                self.gains[a, b] = gain * (1 + 1e-6 * (self.lot[a] + self.lot[b]))

    def is_sure(self) -> bool:
        """Whether the leaders include a mistake in at most δ of the posterior's draws."""
        count, draws = len(self.played), len(self.noise)
        root, drawn, mistakes = self.scratch[:count], self.scratch[count], 0
        _cholesky(self.posterior.score_covariance, root)
        for draw in range(draws):
            for a in range(count):
                drawn[a] = self.posterior.score[a]
            for b in range(count):
                noise = self.noise[draw, b]
                for a in range(count):
                    drawn[a] += root[b, a] * noise
            worst, better = np.inf, 0
            for place in range(self.top):
                worst = min(worst, drawn[self.order[place]])
            for a in range(count):
                better += drawn[a] > worst + self.epsilon and self.posterior.entered[a]
            mistakes += better >= self.top
            tolerated = self.delta * (draw + 1)
            if mistakes > tolerated + 3 * math.sqrt(tolerated) + 1:
                return False
        return mistakes <= self.delta * draws


@inner
def _cholesky(covariance: Floats, root: Floats) -> None:
    """The upper factor. Scores have a fixed sum, so a direction with no variance is left empty."""
    count = len(covariance)
    for a in range(count):
        for b in range(count):
            root[a, b] = covariance[a, b] if b >= a else 0.0
        for k in range(a):
            for b in range(a, count):
                root[a, b] -= root[k, a] * root[k, b]
        scale = 1 / math.sqrt(root[a, a]) if root[a, a] > 1e-12 else 0.0
        for b in range(a, count):
            root[a, b] *= scale
