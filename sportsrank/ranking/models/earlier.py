"""A model of an earlier day, which takes what it can from one that has already gone further."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.link import Links
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.ratings import DeferredErrors, Posterior, Ratings
from sportsrank.results.history import History


class EarlierModel(Model):
    """It answers as ``own`` would, which knows the results up to ``day``.

    No later result changes a rating without hindsight, a forecast or a link, so those come from
    ``later``, which has the same settings. Errors and hindsight depend on where the results end,
    so ``own`` does its work only if they are asked for.
    """

    def __init__(self, own: Model, day: int, later: Model) -> None:
        super().__init__(own.history)
        self._own, self._day, self._later = own, day, later

    def ratings(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        ratings = self._own.ratings if hindsight else super().ratings
        return ratings(days, teams, hindsight=hindsight)

    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        own = cache(partial(self._own.strengths, days, teams, hindsight=hindsight))
        if hindsight or self._knowing(days) is self._own:
            return own()
        shared = self._later.strengths(days, teams, hindsight=False)
        stand_in = shared.stand_in and (lambda time: own().noisy_values(time))
        return replace(shared, errors=DeferredErrors(lambda: own().errors), stand_in=stand_in)

    def posterior(
        self, days: Floats, teams: Sequence[Ints], *, hindsight: bool
    ) -> Posterior | None:
        return self._own.posterior(days, teams, hindsight=hindsight)

    def gaps(self, pairings: Pairings) -> Gaps:
        return self._knowing(pairings.known).gaps(pairings)

    def predict(self, pairings: Pairings) -> Floats:
        return self._knowing(pairings.known).predict(pairings)

    def expected_totals(self, pairings: Pairings) -> Floats:
        return self._knowing(pairings.known).expected_totals(pairings)

    @cached_property
    def scored(self) -> History:
        scored = self._later.scored
        return scored.select(slice(np.searchsorted(scored.day, self._day, "right")))

    def links(self, known: Ints) -> Links:
        return self._knowing(known).links(known)

    def _knowing(self, days: Floats | Ints) -> Model:
        return self._later if (days <= self._day).all() else self._own
