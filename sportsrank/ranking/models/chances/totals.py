"""How much two sides are expected to score between them, from their recent matches."""

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.inputs.form import Form
from sportsrank.ranking.models.inputs.running_estimates import running_total
from sportsrank.results.history import History

_HALF_LIFE = 365


class UsualTotals:
    """The league's recent total between equals, and what each side's matches have added to it.

    ``scored`` are the ``usual_scorelines``, of which there must be some.
    """

    def __init__(self, scored: History) -> None:
        self._days = scored.day
        total, margin = scored.home_score + scored.away_score, scored.home_score - scored.away_score
        terms = np.column_stack((np.ones(len(total)), total, total**2 - margin**2))
        count, totals, products = running_total(terms, scored.day, _HALF_LIFE).T
        # A mismatch raises one side's mean score by the factor that it lowers the other's. It
        # leaves their product as it was, so that gives the total of an even match.
        even = np.sqrt(np.maximum(products, 0) / count)
        self._even = np.append(np.nan, np.maximum(even, totals / count / 2))
        sides = np.column_stack((scored.home, scored.away))
        self._openness = Form(
            sides, scored.day, total - totals / count, latest=30, prior_matches=40, opposed=False
        )

    def of(self, pairings: Pairings) -> Floats:
        """NaN until a match has had a score."""
        sides = np.column_stack((pairings.home, pairings.away))
        own = self._openness.on(sides, pairings.known[:, None]).sum(axis=1)
        expected: Floats = self._even[np.searchsorted(self._days, pairings.known, "right")] + own
        return expected
