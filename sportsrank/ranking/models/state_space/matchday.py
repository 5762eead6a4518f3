"""One day's matches, taken together so that their order cannot matter.

Where a team plays more than once, expectation propagation weighs each of its matches in the light
of the others. The outcome is a *site* for each match: a normal observation of the gap in strength
that says about as much as the result did.
"""

import math
from typing import NamedTuple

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
# This damps the steps in the league's own figures, which every match of the day shares.
_DAMPING = 0.7


class Expectation(NamedTuple):
    gap: float
    venue: float
    """What the two sides add to home advantage."""
    openness: float


@compiled
def expectation(terms: Records, components: Records) -> Expectation:
    """What the present beliefs expect of a match with that row of terms."""
    gap = venue = openness = 0.0
    for t in range(len(terms)):
        component, coefficient = components[terms[t].component], terms[t].coefficient
        gap += coefficient * (component.level + component.form)
        venue += abs(coefficient) * component.venue
        openness += abs(coefficient) * component.openness
    return Expectation(gap, venue, openness)


@compiled
def fit_sites(
    matches: Records,
    terms: Records,
    components: Records,
    league: Record,
    overlap: Floats,
    busiest: int,
    sites: Records,
) -> None:
    """Fill in the ``sites``, sum each component's ``precision`` and ``gradient``, and update the
    league.

    ``overlap`` is the share of each gap's variance that the covariance of its terms takes away.
    ``busiest`` is the most matches that one component has.
    """
    width = terms.shape[1]
    # These hold the precision and the gradient that each match sends to each of its components.
    messages, sent = np.zeros((len(matches), width, 2)), np.empty((len(matches), width, 2))
    cavity = np.empty((width, 2))
    home_before, scoring_before = league.home, league.scoring
    home_information = scoring_information = 0.0
    slope = goal_slope(league.goals)
    for done in range(_MOST_PASSES if busiest > 1 else 1):
        home_gradient = home_information = scoring_gradient = scoring_information = 0.0
        for k in range(len(matches)):
            match = matches[k]
            gap, venue, openness = expectation(terms[k], components)
            apart = echo = used = 0.0
            for t in range(width):
                component, coefficient = components[terms[k, t].component], terms[k, t].coefficient
                # The shift in its mean, and its variance, given the day's other matches.
                prior = strength_variance(component)
                own = prior / (1 + prior * (component.precision - messages[k, t, 0]))
                cavity[t, 0], cavity[t, 1] = own * (component.gradient - messages[k, t, 1]), own
                gap += coefficient * cavity[t, 0]
                apart += coefficient**2 * own
                echo += (coefficient != 0) * (1 - own / prior)
                used += coefficient != 0
            variance = apart * (1 - overlap[k])
            edge = gap + match.at_home * (league.home + venue) + match.rest
            even = even_goals(league, openness)
            gradient, weight, goals = likelihood_terms(match, edge, variance, slope, even)

            share = 1 / (1 + weight * variance)
            sites[k].gap, sites[k].weight = gap + gradient / weight, weight
            # Half of a steady filter's variance is drift, which a test of constancy cannot assume.
            sites[k].scatter = gradient**2 / (1 + weight * variance / 2)
            # Those who meet often in a day each explain the same surprise, and would overshoot.
            damping = 1 / (1 + echo * (1 - 1 / max(used, 1)) / 2)
            for t in range(width):
                coefficient, shift, own = terms[k, t].coefficient, cavity[t, 0], cavity[t, 1]
                heard = coefficient / (1 + weight * (apart - coefficient**2 * own))
                precision = heard * coefficient * weight
                sent[k, t, 0] = damping * (precision - messages[k, t, 0])
                sent[k, t, 1] = damping * (precision * shift + heard * gradient - messages[k, t, 1])
            home_gradient += match.at_home * share * gradient
            home_information += match.at_home * share * weight
            if goals:
                scoring_gradient += damp_outlier(match.goals - goals, goals)
                scoring_information += goals

        moved = _deliver(terms, components, messages, sent)
        damping = _DAMPING if done else 1.0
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
def _deliver(terms: Records, components: Records, messages: Floats, changes: Floats) -> float:
    """Change the messages and their sums, and return the largest change in a gradient."""
    moved = 0.0
    for k in range(len(terms)):
        for t in range(terms.shape[1]):
            component = components[terms[k, t].component]
            messages[k, t, 0] += changes[k, t, 0]
            messages[k, t, 1] += changes[k, t, 1]
            component.precision += changes[k, t, 0]
            component.gradient += changes[k, t, 1]
            moved = max(moved, abs(changes[k, t, 1]))
    return moved
