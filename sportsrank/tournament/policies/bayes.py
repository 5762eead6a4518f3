"""bayes: play the matches that tell most about who makes the cut. It gives no guarantee."""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.policies.base import (
    DONE,
    Criteria,
    Records,
    StartingField,
    enqueue_either_way,
    in_order,
    inner,
)
from sportsrank.tournament.policies.posterior import BordaScores, Posterior, add_result, fit
from sportsrank.tournament.policies.rota import seats_owed
from sportsrank.tournament.rules import TournamentRules

# Everyone's minimum is due by this share of the budget, which leaves room for absences.
_MINIMUM_DUE = 0.8
# After their first match, a pair may meet this many times as often as the average pair does.
_REMATCH_ALLOWANCE = 3
# The fewest and the most draws from the posterior that decide whether to stop.
_STOPPING_DRAWS = (1000, 20_000)
# How sharply an entrant's weight falls with its distance from the cut.
_FOCUS = 1.3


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
    gains: Floats
    """Below the diagonal, how much each match would tell."""
    noise: Floats
    """Fixed standard normal draws, so that whether to stop depends on the results alone."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        budget = rules.most_matches(field.count) or 0
        draws = 0 if budget else int(np.clip(50 / rules.delta, *_STOPPING_DRAWS))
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
            np.zeros((len(field), len(field))),
            np.random.default_rng(0).standard_normal((draws, len(field))),
        )

    @inner
    def observe(self, match: Records) -> None:
        add_result(self.posterior, match)
        self.last_opponent[match.home], self.last_opponent[match.away] = match.away, match.home
        for side in (match.home, match.away):
            self.played[side] += 1
            # Until the next fit, prefer those who have not just played.
            for other in range(len(self.played)):
                self.gains[max(side, other), min(side, other)] /= 2

    @inner
    def plan(
        self,
        queue: Records,
        size: int,
        free: Bools,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
    ) -> int:
        count, posterior, matches = len(self.played), self.posterior, self.played.sum() / 2
        share_due = min((matches + 1) / (_MINIMUM_DUE * self.budget), 1.0)
        owed = np.maximum(math.ceil(self.minimum * share_due) - self.played, 0) * posterior.entered
        # In a large field, a few more results change too little to be worth a new fit.
        if not 0 < 20 * posterior.learned[0].unfitted < count:
            scores = fit(posterior)
            order = np.argsort(-scores.mean, kind="mergesort")
            _set_gains(self, scores, order)
            if self.budget == 0 and not owed.any() and _is_sure(self, scores, order):
                return DONE

        pairs = posterior.opponents * (posterior.opponents + 1) / 2
        rematches = max(int(_REMATCH_ALLOWANCE * (self.budget or max(matches, pairs)) / pairs), 1)
        waiting = _least_busy(queue, size, free) if size else free.copy()
        for court in range(courts):
            best, one, other = (False, False, -1.0, 0.0), 0, 0
            seats = seats_owed(due, waiting, courts - court)
            for a in range(count):
                for b in range(a if waiting[a] else 0):
                    if waiting[b]:
                        again = self.last_opponent[a] == b or self.last_opponent[b] == a
                        allowed = posterior.pairs[a, b].met <= rematches and not again
                        allowed |= share_due == 1 and owed[a] > 0 and owed[b] > 0
                        in_turn = int(due[a]) + int(due[b]) >= seats
                        merit = (in_turn, allowed, owed[a] + owed[b], self.gains[a, b])
                        if merit > best:
                            best, one, other = merit, a, b
            if one != other:
                waiting[one] = waiting[other] = False
                size = enqueue_either_way(queue, size, one, other, 1, rng)
        return size

    def criteria(self) -> Criteria:
        return {"score": fit(self.posterior).mean.round(9), "lot": -self.lot}

    def standing(self) -> Ints:
        return in_order(self.criteria())


@inner
def _least_busy(queue: Records, size: int, free: Bools) -> Bools:
    """Who may take a further match, since one pair would be the best until it had a result."""
    busy, most = np.zeros(len(free)), 0
    for row in range(size):
        busy[queue[row].home] += 1
        busy[queue[row].away] += 1
    while most < size and (free & (busy <= most)).sum() < 2:
        most += 1
    return free & (busy <= most)


@inner
def _set_gains(bayes: Bayes, scores: BordaScores, order: Ints) -> None:
    """Work out how far each match would reduce the scores' variances, weighted near the cut."""
    count, by_rating = len(order), scores.by_rating
    cut = (scores.mean[order[bayes.top - 1]] + scores.mean[order[bayes.top]]) / 2
    weight = np.zeros(count)
    for a in range(count):
        if bayes.posterior.entered[a]:
            variance = scores.covariance[a, a]
            closeness = math.exp(-_FOCUS * (scores.mean[a] - cut) ** 2 / variance / 2) + 1e-9
            weight[a] = closeness / math.sqrt(variance)
    overlap = (by_rating.T * weight) @ by_rating

    for a in range(count):
        for b in range(a):
            # A result moves every score through the ratings, and two through the pair's term.
            slope, own = scores.slope[a, b], scores.pair_variance[a, b] / bayes.posterior.opponents
            moves_a = slope * (by_rating[a, a] - by_rating[a, b])
            moves_b = slope * (by_rating[b, b] - by_rating[b, a])
            gain = slope**2 * (overlap[a, a] + overlap[b, b] - 2 * overlap[a, b])
            gain += own * (weight[a] * (2 * moves_a + own) + weight[b] * (2 * moves_b + own))
            gain /= scores.chance[a, b] * scores.chance[b, a]
            bayes.gains[a, b] = gain * (1 + 1e-6 * (bayes.lot[a] + bayes.lot[b]))


@inner
def _is_sure(bayes: Bayes, scores: BordaScores, order: Ints) -> bool:
    """Whether the leaders include a mistake in at most δ of the posterior's draws."""
    # The scores have a fixed sum, so their covariance is singular until a little is added.
    root = np.linalg.cholesky(scores.covariance + 1e-12 * np.eye(len(order)))
    mistakes = 0
    for draw in range(len(bayes.noise)):
        drawn = scores.mean + root @ bayes.noise[draw]
        worst_pick = drawn[order[: bayes.top]].min()
        clearly_better = (drawn > worst_pick + bayes.epsilon) & bayes.posterior.entered
        mistakes += clearly_better.sum() >= bayes.top
        # Give up as soon as the mistakes are three standard errors above δ.
        tolerated = bayes.delta * (draw + 1)
        if mistakes > tolerated + 3 * math.sqrt(tolerated) + 1:
            return False
    return mistakes <= bayes.delta * len(bayes.noise)
