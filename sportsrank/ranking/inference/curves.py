"""Tests on whole rating curves: is one constant, and are two the same? (The paper's section 3.)"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats
from sportsrank.ranking.inference.comparisons import stacked_errors
from sportsrank.ranking.inference.family import normal_tail
from sportsrank.ranking.inference.procedure import Procedure, PValues
from sportsrank.ranking.inference.quadratic import sum_of_squares_tail
from sportsrank.ranking.ratings import Ratings


class CurveTest(NamedTuple):
    statistic: float
    p_value: float


def normal_test(terms: Floats) -> CurveTest:
    """The paper's statistic, and its p-value if the m terms were independent standard normals."""
    statistic = float((terms @ terms - len(terms)) / np.sqrt(2 * len(terms)))
    return CurveTest(statistic, normal_tail(statistic))


def discoveries(p: Floats, rate: float) -> Bools:
    """The findings of which that share at most is expected to be false (Benjamini and Yekutieli).

    SciPy has this, in a module that takes longer to import than most tests take to run.
    """
    counts, ascending = np.arange(1, len(p) + 1), np.sort(p)
    passing = ascending[ascending * len(p) * (1 / counts).sum() <= rate * counts]
    return p <= float(passing.max(initial=-1))


class Curves:
    """Ratings through time against each day's mean, with draws of how noise alone moves them."""

    def __init__(self, ratings: Ratings, rng: np.random.Generator, procedure: Procedure) -> None:
        sizes = [len(teams) for teams in ratings.teams]
        self._time = np.repeat(np.arange(len(sizes)), sizes)
        teams = np.concatenate(ratings.teams)
        by_team = np.argsort(teams, kind="stable")
        numbers, starts = np.unique(teams[by_team], return_index=True)
        self._rows = dict(zip(numbers.tolist(), np.split(by_team, starts[1:]), strict=True))
        self._values = np.concatenate([ratings.centred(time) for time in range(len(sizes))])
        self._errors = stacked_errors(ratings, rng, procedure, lag=False)

    def variation(self, team: int, p_values: PValues) -> CurveTest:
        """The test that a team's rating is constant."""
        values, errors = self._like_for_like(team)
        deviations = (values - values.mean(), errors - errors.mean(axis=0))
        return _test(*deviations, _standard_errors(errors), p_values)

    def change(self, team: int) -> float:
        """The rise, from end to end, of the straight line that best fits a team's ratings."""
        values, _ = self._like_for_like(team)
        time = self._time[self._rows[team]]
        elapsed = (time - time.mean()) / np.ptp(time)
        return float(elapsed @ values / (elapsed @ elapsed))

    def equality(self, first: int, second: int, p_values: PValues) -> CurveTest:
        """The test that two teams, which are rated on every day, always have the same rating."""
        one, other = self._rows[first], self._rows[second]
        errors = (self._errors[one] - self._errors[other]).astype(float)
        gaps = self._values[one] - self._values[other]
        return _test(gaps, errors, _standard_errors(errors), p_values)

    def _like_for_like(self, team: int) -> tuple[Floats, Floats]:
        """A team's ratings and errors, less what is due to other teams coming and going."""
        rows = self._rows[team]
        shift = self._turnover[self._time[rows]]
        return self._values[rows] - shift[:, 0], self._errors[rows] - shift[:, 1:]

    @cached_property
    def _turnover(self) -> Floats:
        """For the ratings and then each draw, how far a change of line-up moves everyone each day.

        When a weak team replaces a strong one, the rest rise against the mean without having
        changed. These are the days' effects in the least-squares fit of team plus day.
        """
        present = np.zeros((self._time[-1] + 1, len(self._rows)))
        means = np.empty((len(self._rows), 1 + self._errors.shape[1]))
        for team, rows in enumerate(self._rows.values()):
            present[self._time[rows], team] = 1
            means[team] = np.append(self._values[rows].mean(), self._errors[rows].mean(axis=0))
        normal = np.diag(present.sum(axis=1)) - present / present.sum(axis=0) @ present.T
        effects: Floats = -np.linalg.pinv(normal, 1e-10, hermitian=True) @ present @ means
        return effects


def _standard_errors(errors: Floats) -> Floats:
    """Each day's standard error. A day that no match informs gets no weight in a statistic."""
    spread = np.sqrt((errors**2).mean(axis=1))
    return np.where(spread > max(1e-3 * spread.max(), 1e-9), spread, np.inf)


def _test(values: Floats, errors: Floats, spread: Floats, p_values: PValues) -> CurveTest:
    terms = values / spread
    test = normal_test(terms)
    if p_values == "normal":
        return test
    p_value = sum_of_squares_tail(float(terms @ terms), errors / spread[:, None])
    return CurveTest(test.statistic, p_value)
