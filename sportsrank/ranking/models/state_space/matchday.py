"""One day's matches, taken together so that their order cannot matter.

Where a team plays more than once, expectation propagation weighs each of its matches in the light
of the others. The outcome is a *site* for each match: a normal observation of the gap in strength
that says about as much as the result did.
"""

import math

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import Record, Records, strength_variance
from sportsrank.ranking.models.state_space.evidence import (
    damp_outlier,
    goal_slope,
    likelihood_terms,
)

SITE = np.dtype(
    [
        ("gap", "f8"),
        ("weight", "f8"),
        ("scatter", "f8"),  # the squared surprise, scaled so that the model expects ``weight``
    ]
)

_MOST_PASSES = 30
_TOLERANCE = 0.02
# Two teams that only play each other would otherwise overshoot for ever.
_DAMPING = 0.7


@compiled
def fit_sites(
    matches: Records,
    teams: Records,
    league: Record,
    margin_weight: float,
    overlap: Floats,
    busiest: int,
    sites: Records,
) -> None:
    """Fill in the ``sites``, sum each team's ``precision`` and ``gradient``, and update the league.

    ``overlap`` is twice the covariance of each match's sides, as a share of their summed variances.
    ``busiest`` is the most matches that one team has.
    """
    # A match's row holds the precision and gradient that it sends home, and then those sent away.
    messages, sent = np.zeros((len(matches), 4)), np.zeros((len(matches), 4))
    home_before, scoring_before = league.home, league.scoring
    home_information = scoring_information = 0.0
    slope = goal_slope(league.goals)
    for done in range(_MOST_PASSES if busiest > 1 else 1):
        home_gradient = home_information = scoring_gradient = scoring_information = 0.0
        for k in range(len(matches)):
            match = matches[k]
            home, away = teams[match.home], teams[match.away]
            home_shift, home_variance = _cavity(home, messages[k, 0], messages[k, 1])
            away_shift, away_variance = _cavity(away, messages[k, 2], messages[k, 3])
            gap = home.level + home.form + home_shift - away.level - away.form - away_shift
            variance = (home_variance + away_variance) * (1 - overlap[k])
            edge = gap + match.at_home * (league.home + home.venue + away.venue) + match.rest
            even = even_goals(league, home.openness + away.openness)
            gradient, weight, goals = likelihood_terms(
                match, margin_weight, edge, variance, slope, even
            )

            share = 1 / (1 + weight * variance)
            sites[k].gap, sites[k].weight = gap + gradient / weight, weight
            # Half of a steady filter's variance is drift, which a test of constancy cannot assume.
            sites[k].scatter = gradient**2 / (1 + weight * variance / 2)
            to_home, to_away = 1 / (1 + weight * away_variance), 1 / (1 + weight * home_variance)
            sent[k, 0], sent[k, 1] = to_home * weight, to_home * (weight * home_shift + gradient)
            sent[k, 2], sent[k, 3] = to_away * weight, to_away * (weight * away_shift - gradient)
            home_gradient += match.at_home * share * gradient
            home_information += match.at_home * share * weight
            if goals:
                scoring_gradient += damp_outlier(match.goals - goals, goals)
                scoring_information += goals

        damping = _DAMPING if done else 1.0
        moved = _deliver(matches, teams, messages, sent, damping)
        home_gradient -= (league.home - home_before) / league.home_variance
        league.home += damping * home_gradient / (1 / league.home_variance + home_information)
        scoring_gradient -= (league.scoring - scoring_before) / league.scoring_variance
        scoring_precision = 1 / league.scoring_variance + scoring_information
        league.scoring += damping * scoring_gradient / scoring_precision
        if moved * busiest < _TOLERANCE:
            break
    league.home_variance /= 1 + league.home_variance * home_information
    league.scoring_variance /= 1 + league.scoring_variance * scoring_information


@compiled
def even_goals(league: Record, openness: float) -> float:
    """The goals expected in a match between equally strong sides. 0 unless scores are goals."""
    goals: float = league.goals * math.exp(league.scoring + openness) if league.goals else 0.0
    return goals


@compiled
def _cavity(team: Record, precision: float, gradient: float) -> tuple[float, float]:
    """The shift in a team's mean, and its variance, given all but one of its matches of the day."""
    variance = 1 / (1 / strength_variance(team) + team.precision - precision)
    return variance * (team.gradient - gradient), variance


@compiled
def _deliver(
    matches: Records, teams: Records, messages: Floats, sent: Floats, damping: float
) -> float:
    """Move the messages towards those sent, and return the largest change in a gradient."""
    moved = 0.0
    for k in range(len(matches)):
        for side in range(2):
            team = teams[matches[k].away if side else matches[k].home]
            precision = damping * (sent[k, 2 * side] - messages[k, 2 * side])
            gradient = damping * (sent[k, 2 * side + 1] - messages[k, 2 * side + 1])
            messages[k, 2 * side] += precision
            messages[k, 2 * side + 1] += gradient
            team.precision += precision
            team.gradient += gradient
            moved = max(moved, abs(gradient))
    return moved
