"""How good some forecasts were. Chances are rows of home win, draw and away win."""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints

# A result that was called impossible is scored as if it had this chance, so its loss is finite.
_LEAST_CHANCE = 1e-6
_LEVEL = 0.95


class Difference(NamedTuple):
    difference: float
    low: float
    high: float


class Reliability(NamedTuple):
    """For each tenth of the scale that was used: the mean chance, and how often it happened."""

    forecast: Floats
    observed: Floats
    number: Ints

    @property
    def error(self) -> float:
        """The mean gap between the two."""
        return float(np.average(np.abs(self.forecast - self.observed), weights=self.number))


def happened(outcome: Floats) -> Floats:
    """Outcomes as the rows that a perfect forecast would have given."""
    return np.asarray(outcome[:, None] == [1, 0.5, 0], float)


def log_loss(chances: Floats, actual: Floats) -> Floats:
    """The log loss of each match, in natural logarithms."""
    loss: Floats = -np.log(np.maximum((chances * actual).sum(axis=1), _LEAST_CHANCE))
    return loss


def rps(chances: Floats, actual: Floats) -> Floats:
    """The ranked probability score of each match. Without draws it is the Brier score."""
    score: Floats = (np.cumsum(chances - actual, axis=1)[:, :2] ** 2).mean(axis=1)
    return score


def accuracy(chances: Floats, actual: Floats) -> Floats:
    """Whether the likeliest result happened. Equal favourites share the credit."""
    favourite = np.isclose(chances, chances.max(axis=1, keepdims=True), rtol=0, atol=1e-12)
    credit: Floats = (favourite * actual).sum(axis=1) / favourite.sum(axis=1)
    return credit


def reliability(chances: Floats, actual: Floats) -> Reliability:
    """Pool any chances with what happened (1 or 0), and sort them into tenths."""
    tenth = np.minimum(chances.ravel() * 10, 9).astype(int)
    number = np.bincount(tenth)
    used = number > 0
    forecast, observed = (np.bincount(tenth, each.ravel())[used] for each in (chances, actual))
    return Reliability(forecast / number[used], observed / number[used], number[used])


def mean_difference(differences: Floats, week: Ints) -> Difference:
    """The mean and its 95% interval, clustered by week, since one fit forecasts a whole week."""
    from scipy.special import stdtrit

    mean = float(differences.mean())
    sums = np.bincount(np.unique(week, return_inverse=True)[1], differences - mean)
    weeks = len(sums)
    if weeks < 2:
        return Difference(mean, np.nan, np.nan)
    error = np.sqrt(sums @ sums * weeks / (weeks - 1)) / len(differences)
    half_width = float(stdtrit(weeks - 1, (1 + _LEVEL) / 2) * error)
    return Difference(mean, mean - half_width, mean + half_width)
