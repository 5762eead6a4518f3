"""Tests on whole rating curves: is one constant, and are two the same? (The paper's section 3.)"""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.inference.comparisons import stacked_errors
from sportsrank.ranking.inference.family import normal_tail
from sportsrank.ranking.inference.procedure import PValues
from sportsrank.ranking.inference.quadratic import sum_of_squares_tail
from sportsrank.ranking.ratings import Ratings


class Outcome(NamedTuple):
    statistic: float
    p_value: float


def normal_outcome(terms: Floats) -> Outcome:
    """The paper's statistic, and its p-value if the m terms were independent standard normals."""
    statistic = float((terms @ terms - len(terms)) / np.sqrt(2 * len(terms)))
    return Outcome(statistic, normal_tail(statistic))


class Curves:
    """Ratings through time against each day's mean, with draws of how noise alone moves them."""

    def __init__(self, ratings: Ratings, rng: np.random.Generator, draws: int) -> None:
        self.teams = np.concatenate(ratings.teams)
        """The team in each row."""
        self.values = np.concatenate([ratings.centred(time) for time in range(len(ratings.days))])
        self._errors = stacked_errors(ratings, rng, draws, lag=False)

    def rows(self, team: int) -> Ints:
        return np.flatnonzero(self.teams == team)

    def variation(self, teams: Ints, p_values: PValues) -> list[Outcome]:
        """For each team, the test that its rating is constant."""
        outcomes = []
        for team in track(teams.tolist(), "Testing"):
            rows = self.rows(team)
            values, errors = self.values[rows], self._errors[rows].astype(float)
            spread = _spread(errors)
            outcomes.append(
                _outcome(values - values.mean(), errors - errors.mean(axis=0), spread, p_values)
            )
        return outcomes

    def equality(self, first: int, second: int, p_values: PValues) -> Outcome:
        """The test that two teams, which are rated on every day, always have the same rating."""
        one, other = self.rows(first), self.rows(second)
        errors = (self._errors[one] - self._errors[other]).astype(float)
        return _outcome(self.values[one] - self.values[other], errors, _spread(errors), p_values)


def _spread(errors: Floats) -> Floats:
    spread: Floats = np.maximum(np.sqrt((errors**2).mean(axis=1)), 1e-9)
    return spread


def _outcome(values: Floats, errors: Floats, spread: Floats, p_values: PValues) -> Outcome:
    terms = values / spread
    outcome = normal_outcome(terms)
    if p_values == "normal":
        return outcome
    return outcome._replace(p_value=sum_of_squares_tail(terms @ terms, errors / spread[:, None]))
