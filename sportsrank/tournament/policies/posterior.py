"""What the results say about everyone's score: Bradley-Terry, with a random term for each pair.

A pair's true chance is Beta-distributed about what their ratings say. The spread of the ratings
and the size of that term are both learned, so results that go round in circles flatten the ratings
and leave the scores to the pairs' own results. The posterior is a Gaussian, fitted variationally.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats
from sportsrank.compiled import compiled
from sportsrank.tournament.policies.base import Records, StartingField, inner
from sportsrank.tournament.policies.win_chance import win_chance

# The prior mean of each learned quantity, and the prior's weight in observations.
_SPREAD, _SPREAD_WEIGHT = 0.8, 6.0
_PAIR_SHARE, _PAIR_SHARE_WEIGHT = 0.18, 2.0
_TOLERANCE = 0.03
_MOST_PASSES = 60

# From the row's side: the points, the matches and the sum of squared points.
_PAIR = np.dtype([(name, np.float64) for name in ("points", "met", "squares")])
_LEARNED = np.dtype([("spread", np.float64), ("pair_share", np.float64), ("unfitted", np.int64)])


class Posterior(NamedTuple):
    """The results so far, and the distribution of the ratings at the last fit."""

    entered: Bools
    opponents: int
    prior_rating: Floats
    prior_variance: Floats
    """NaN for those of whom nothing was known, who take the spread that is learned."""
    pairs: Records
    rating: Floats
    covariance: Floats
    learned: Records
    """One row: the ratings' spread, the share of a result's variance that is the pair's own, and
    how many results have come since the last fit."""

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
            np.array([(_SPREAD, _PAIR_SHARE, count)], _LEARNED),
        )


class BordaScores(NamedTuple):
    """Each entrant's chance of beating a random other, linearised about the fitted ratings."""

    mean: Floats
    covariance: Floats
    by_rating: Floats
    """The covariance of each score with each rating."""
    chance: Floats
    """The chance that the row beats the column."""
    slope: Floats
    """The derivative of that chance with respect to their gap in rating."""
    pair_variance: Floats
    """The variance of that chance, given the gap."""


@inner
def add_result(posterior: Posterior, match: Records) -> None:
    for pair, points in (
        (posterior.pairs[match.home, match.away], match.outcome),
        (posterior.pairs[match.away, match.home], 1 - match.outcome),
    ):
        pair.points += points
        pair.met += 1
        pair.squares += points**2
    posterior.learned[0].unfitted += 1


@compiled
def add_results(posterior: Posterior, matches: Records) -> None:
    for row in range(len(matches)):
        add_result(posterior, matches[row])


@compiled
def fit(posterior: Posterior) -> BordaScores:
    """Refit the ratings if there are new results, and return the scores that they imply."""
    if posterior.learned[0].unfitted:
        posterior.learned[0].unfitted = 0
        for _ in range(_MOST_PASSES):
            if _newton_step(posterior) < _TOLERANCE:
                break
    return _scores(posterior)


@inner
def _rated_chance(rating: Floats, covariance: Floats, a: int, b: int) -> tuple[float, float]:
    """The chance that the ratings give a against b, and its derivative by their gap."""
    variance = covariance[a, a] + covariance[b, b] - 2 * covariance[a, b]
    chance, shrinkage = win_chance(rating[a] - rating[b], variance)
    return chance, shrinkage * chance * (1 - chance)


@inner
def _newton_step(posterior: Posterior) -> float:
    """Update the ratings and the two learned quantities. Returns the largest change of rating."""
    rating, covariance, learned = posterior.rating, posterior.covariance, posterior.learned[0]
    count = len(rating)
    precision, gradient = np.zeros((count, count)), np.zeros(count)
    # The pair's share is estimated as the correlation between the residuals of rematches.
    products, variances = _PAIR_SHARE * _PAIR_SHARE_WEIGHT, _PAIR_SHARE_WEIGHT
    for a in range(count):
        variance = posterior.prior_variance[a]
        precision[a, a] = 1 / (learned.spread**2 if math.isnan(variance) else variance)
        gradient[a] = precision[a, a] * (posterior.prior_rating[a] - rating[a])
        for b in range(a):
            pair = posterior.pairs[a, b]
            if pair.met == 0:
                continue
            chance, slope = _rated_chance(rating, covariance, a, b)
            residual = pair.points - pair.met * chance
            # A rematch shares the pair's own term, so it says less about the ratings.
            weight = 1 / (1 + (pair.met - 1) * learned.pair_share)
            gradient[a] += weight * residual
            gradient[b] -= weight * residual
            information = weight * pair.met * slope
            precision[a, a] += information
            precision[b, b] += information
            precision[a, b] = precision[b, a] = -information
            squares = pair.squares - 2 * chance * pair.points + pair.met * chance**2
            products += weight**2 * (residual**2 - squares) / 2
            variances += weight**2 * pair.met * (pair.met - 1) * chance * (1 - chance) / 2
    # This copies in place. `covariance[:] = ...` takes numba several seconds longer to compile.
    np.positive(np.linalg.inv(precision), covariance)
    step = covariance @ gradient

    sum_of_squares, degrees_of_freedom = _SPREAD**2 * _SPREAD_WEIGHT, _SPREAD_WEIGHT
    for a in range(count):
        rating[a] += min(max(step[a], -1.0), 1.0)
        if math.isnan(posterior.prior_variance[a]):
            sum_of_squares += rating[a] ** 2
            degrees_of_freedom += 1 - covariance[a, a] / learned.spread**2
    learned.spread = math.sqrt(sum_of_squares / degrees_of_freedom)
    learned.pair_share = min(max(products / variances, _PAIR_SHARE / 4), 0.6)
    return float(np.abs(step).max())


@inner
def _scores(posterior: Posterior) -> BordaScores:
    """Blend each pair's rated chance with its own results, and average over the opponents."""
    rating, covariance, opponents = posterior.rating, posterior.covariance, posterior.opponents
    count, rated_weight = len(rating), 1 / posterior.learned[0].pair_share - 1
    mean = np.zeros(count)
    chance, slope, pair_variance = np.zeros((3, count, count))
    # The scores' derivatives by the ratings, and the scores' covariance given the ratings.
    jacobian, from_pairs = np.zeros((count, count)), np.zeros((count, count))
    for a in range(count):
        for b in range(a):
            if not (posterior.entered[a] and posterior.entered[b]):
                continue
            pair = posterior.pairs[a, b]
            rated, rated_slope = _rated_chance(rating, covariance, a, b)
            weight = rated_weight + pair.met
            blended = (rated_weight * rated + pair.points) / weight
            for side, other, share in ((a, b, blended), (b, a, 1 - blended)):
                chance[side, other] = share
                slope[side, other] = rated_weight * rated_slope / weight
                pair_variance[side, other] = blended * (1 - blended) / (weight + 1)
                mean[side] += share / opponents
                jacobian[side, other] = -slope[side, other] / opponents
                jacobian[side, side] -= jacobian[side, other]
                from_pairs[side, other] = -pair_variance[side, other] / opponents**2
                from_pairs[side, side] -= from_pairs[side, other]
    # The Jacobian is symmetric, so it needs no transposing.
    by_rating = jacobian @ covariance
    return BordaScores(
        mean, by_rating @ jacobian + from_pairs, by_rating, chance, slope, pair_variance
    )
