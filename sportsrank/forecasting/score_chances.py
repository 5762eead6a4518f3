"""The chance of each scoreline, in agreement with a model's chances of each result.

It starts from how the league's matches usually end, and tilts that exponentially: in the total,
until that is as the model expects, and in the margin, towards the two sides' odds in the model.
Such a tilt moves the means of Poisson goals or of normal points and keeps their shape. Last, the
wins, draws and defeats are each scaled to the model's chance of them.
"""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.forecasting.usual_scores import UsualScores
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.pairings import Pairings

_BISECTIONS = 24
# The steepest tilt, in log-odds for each standard deviation.
_STEEPEST = 8.0
# Scores are tilted no further past this many deviations, so that nothing overflows.
_FARTHEST = 12.0
# Leaders ease off, so real favourites win by less than the whole tilt would have them win by.
_EASING = 0.8


class ScoreChances(NamedTuple):
    home_score: Floats
    away_score: Floats
    p: Floats


class ScoreForecast:
    """The scores of some pairings, given the rows of ``chances`` that the model has for them."""

    def __init__(
        self, usual: UsualScores, model: Model, pairings: Pairings, chances: Floats
    ) -> None:
        self._usual = usual
        self._totals, self._total_of = np.unique(usual.home + usual.away, return_inverse=True)
        self._margins, self._margin_of = np.unique(usual.home - usual.away, return_inverse=True)
        self._table = np.zeros((len(self._totals), len(self._margins)))
        self._table[self._total_of, self._margin_of] = usual.weight

        self._by_total: Floats = np.ones((len(pairings), len(self._totals)))
        if usual.is_open_ended:
            wanted = model.expected_totals(pairings)[:, None]
            self._by_total = _tilt(self._totals, self._table.sum(axis=1), self._totals - wanted)

        even = self._by_total @ self._table
        result = 1 - np.sign(self._margins).astype(int)
        # This has a mean of 0 where wins and defeats are in the ratio of their chances.
        imbalance = (chances[:, ::-1] * [1, 0, -1])[:, result]
        tilt = _tilt(self._margins, even, imbalance) ** _EASING
        reached = (even * tilt) @ np.eye(3)[result]
        self._by_margin = tilt * (chances / np.maximum(reached, 1e-300))[:, result]

    def expected(self) -> Floats:
        """Rows of the home side's and the visitors' mean scores."""
        total = ((self._by_total * self._totals) @ self._table * self._by_margin).sum(axis=1)
        margin = (self._by_total @ self._table * self._by_margin) @ self._margins
        return np.column_stack(((total + margin) / 2, (total - margin) / 2))

    def scorelines(self, row: int) -> ScoreChances:
        """Every scoreline that one pairing can have, likeliest first."""
        usual = self._usual
        p = self._by_total[row, self._total_of] * self._by_margin[row, self._margin_of]
        p *= usual.weight
        order: Ints = np.argsort(-p, kind="stable")[: np.count_nonzero(p)]
        return ScoreChances(usual.home[order], usual.away[order], p[order])


def _tilt(values: Floats, weights: Floats, excess: Floats) -> Floats:
    """For each row, the factors exp(t * values) under which the weighted ``excess`` sums to 0."""
    pooled = weights.reshape(-1, len(values)).sum(axis=0)
    centred = values - np.average(values, weights=pooled)
    standard = centred / (np.sqrt(np.average(centred**2, weights=pooled)) or 1)
    standard = np.clip(standard, -_FARTHEST, _FARTHEST)
    terms, steepness = weights * excess, np.zeros((len(excess), 1))
    for halvings in range(1, _BISECTIONS + 1):
        too_steep = (terms * np.exp(steepness * standard)).sum(axis=1, keepdims=True)
        steepness -= np.sign(too_steep) * _STEEPEST / 2**halvings
    factors: Floats = np.exp(steepness * standard)
    return factors
