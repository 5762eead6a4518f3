"""What the results say about everyone's score: Bradley-Terry, with a random term for each pair.

A pair's true chance is Beta-distributed about what their ratings say. The spread of the ratings
and the size of that term are both learned, so results that go round in circles flatten the ratings
and leave the scores to the pairs' own results. The posterior is a Gaussian, fitted variationally.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats
from sportsrank.tournament.policies.base import Records, StartingField, inner, with_compiled_methods
from sportsrank.tournament.policies.forecast import forecast

# Each prior guess, and how much evidence it is worth.
_SPREAD, _SPREAD_WORTH = 0.8, 6.0
_PAIR_SHARE, _PAIR_SHARE_WORTH = 0.18, 2.0
_TOLERANCE = 0.03
_MOST_PASSES = 60

_PAIR = np.dtype(
    [
        # From the row's side: the points, the matches and the sum of squared points.
        *((name, np.float64) for name in ("points", "met", "squares")),
        # The chance of a win, its change with the gap in rating, and its variance given that gap.
        *((name, np.float64) for name in ("chance", "slope", "own_variance")),
    ]
)
_LEARNED = np.dtype([("spread", np.float64), ("pair_share", np.float64), ("unfitted", np.int64)])


@with_compiled_methods
class Posterior(NamedTuple):
    entered: Bools
    opponents: int
    prior_rating: Floats
    prior_variance: Floats
    """NaN for those of whom nothing was known, who take the spread that is learned."""
    pairs: Records
    rating: Floats
    covariance: Floats
    score: Floats
    """The chance of beating a random other entrant."""
    score_by_rating: Floats
    """The covariance of each score with each rating."""
    score_covariance: Floats
    learned: Records
    """One row: the ratings' spread, the share of a result's variance that is the pair's own, and
    how many results have come since the last fit."""
    scratch: Floats
    """A square, and two rows more."""

    @classmethod
    def start(cls, field: StartingField) -> Self:
        count = len(field)
        prior, variance = np.nan_to_num(field.rating), field.rating_se**2
        return cls(
            field.entered,
            field.count - 1,
            prior,
            variance,
            np.zeros((count, count), _PAIR),
            prior.copy(),
            np.diag(np.nan_to_num(variance, nan=_SPREAD**2)),
            np.zeros(count),
            np.zeros((count, count)),
            np.zeros((count, count)),
            np.array([(_SPREAD, _PAIR_SHARE, count)], _LEARNED),
            np.zeros((count + 2, count)),
        )

    def observe(self, match: Records) -> None:
        for pair, points in (
            (self.pairs[match.home, match.away], match.outcome),
            (self.pairs[match.away, match.home], 1 - match.outcome),
        ):
            pair.points += points
            pair.met += 1
            pair.squares += points**2
        self.learned[0].unfitted += 1

    def fit(self) -> None:
        if self.learned[0].unfitted == 0:
            return
        self.learned[0].unfitted = 0
        for _ in range(_MOST_PASSES):
            if self.improve() < _TOLERANCE:
                break
        self.update_pairs()
        self.update_scores()

    def rated_chance(self, a: int, b: int) -> tuple[float, float]:
        """The chance that the ratings give a against b, and its change with their gap."""
        doubt = self.covariance[a, a] + self.covariance[b, b] - 2 * self.covariance[a, b]
        chance, flattening = forecast(self.rating[a] - self.rating[b], doubt)
        return chance, flattening * chance * (1 - chance)

    def improve(self) -> float:
        """One step of Newton's method, which returns the largest change of rating."""
        count, learned = len(self.rating), self.learned[0]
        precision, gradient = self.scratch[:count], self.scratch[count]
        alike, alike_worth = _PAIR_SHARE * _PAIR_SHARE_WORTH, _PAIR_SHARE_WORTH
        for a in range(count):
            variance = self.prior_variance[a]
            precision[a, a] = 1 / (learned.spread**2 if math.isnan(variance) else variance)
            gradient[a] = precision[a, a] * (self.prior_rating[a] - self.rating[a])
            for b in range(a):
                pair = self.pairs[a, b]
                if pair.met == 0:
                    precision[a, b] = precision[b, a] = 0.0
                    continue
                chance, slope = self.rated_chance(a, b)
                surprise = pair.points - pair.met * chance
                # A rematch shares the pair's own term, so it says less about the ratings.
                weight = 1 / (1 + (pair.met - 1) * learned.pair_share)
                gradient[a] += weight * surprise
                gradient[b] -= weight * surprise
                information = weight * pair.met * slope
                precision[a, a] += information
                precision[b, b] += information
                precision[a, b] = precision[b, a] = -information
                # How alike the surprises of rematches are shows the size of that term.
                squares = pair.squares - 2 * chance * pair.points + pair.met * chance**2
                alike += weight**2 * (surprise**2 - squares) / 2
                alike_worth += weight**2 * pair.met * (pair.met - 1) * chance * (1 - chance) / 2
        _invert(precision, self.scratch[count + 1])

        largest, spread, spread_worth = 0.0, _SPREAD**2 * _SPREAD_WORTH, _SPREAD_WORTH
        for a in range(count):
            change = 0.0
            for b in range(count):
                self.covariance[a, b] = precision[a, b]
                change += precision[a, b] * gradient[b]
            self.rating[a] += min(max(change, -1.0), 1.0)
            largest = max(largest, abs(change))
            if math.isnan(self.prior_variance[a]):
                spread += self.rating[a] ** 2
                spread_worth += 1 - precision[a, a] / learned.spread**2
        learned.spread = math.sqrt(spread / spread_worth)
        learned.pair_share = min(max(alike / alike_worth, _PAIR_SHARE / 4), 0.6)
        return largest

    def update_pairs(self) -> None:
        rated_worth = 1 / self.learned[0].pair_share - 1
        for a in range(len(self.rating)):
            for b in range(a):
                pair, mirror = self.pairs[a, b], self.pairs[b, a]
                chance, slope = self.rated_chance(a, b)
                worth = rated_worth + pair.met
                pair.chance = (rated_worth * chance + pair.points) / worth
                mirror.chance = 1 - pair.chance
                pair.slope = mirror.slope = rated_worth * slope / worth
                pair.own_variance = mirror.own_variance = pair.chance * mirror.chance / (worth + 1)

    def update_scores(self) -> None:
        count = len(self.rating)
        by_rating, crossed = self.score_by_rating, self.scratch[:count]
        self.apply_slopes(self.covariance, by_rating)
        for a in range(count):
            for b in range(count):
                crossed[a, b] = by_rating[b, a]
        self.apply_slopes(crossed, self.score_covariance)
        for a in range(count):
            self.score[a] = 0.0
            for b in range(count):
                if b != a and self.entered[a] and self.entered[b]:
                    self.score[a] += self.pairs[a, b].chance / self.opponents
                    own = self.pairs[a, b].own_variance / self.opponents**2
                    self.score_covariance[a, a] += own
                    self.score_covariance[a, b] -= own

    def apply_slopes(self, rows: Floats, out: Floats) -> None:
        """From covariances with the ratings, one row for each, to covariances with the scores."""
        count = len(rows)
        for a in range(count):
            for k in range(count):
                out[a, k] = 0.0
            for b in range(count):
                if b != a and self.entered[a] and self.entered[b]:
                    slope = self.pairs[a, b].slope / self.opponents
                    for k in range(count):
                        out[a, k] += slope * (rows[a, k] - rows[b, k])


@inner
def _invert(matrix: Floats, row: Floats) -> None:
    """In place, by Gauss-Jordan elimination, which a positive definite matrix allows unpivoted.

    At these sizes it is quicker than a call to LAPACK, and takes far less time to compile.
    """
    count = len(matrix)
    for pivot in range(count):
        scale, matrix[pivot, pivot] = 1 / matrix[pivot, pivot], 1.0
        for k in range(count):
            row[k] = matrix[pivot, k] = matrix[pivot, k] * scale
        for other in range(count):
            if other != pivot:
                factor, matrix[other, pivot] = matrix[other, pivot], 0.0
                for k in range(count):
                    matrix[other, k] -= factor * row[k]
