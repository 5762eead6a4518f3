"""The order of a tournament's entrants, what decided it, and each one's verdict."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.tournament.policies.base import Criteria, StartingField, in_order

SURE, UNLIKELY = 0.9, 0.05
"""The chances of being among the best at which an entrant is likely in, and likely out."""


class Verdict(StrEnum):
    SELECTED = "Selected"
    SELECTED_WITHOUT_A_WIN = "Selected without a win"
    SELECTED_ON_SEEDING = "Selected on seeding"
    SELECTED_BY_LOT = "Selected by lot"
    SELECTED_BY_ENTRY = "Selected by order of entry"
    PROVED = "Place proved"
    LIKELY_IN = "Likely in"
    INSIDE = "In a place"
    LEVEL = "Level for a place"
    STILL_IN = "Still in"
    IN_DOUBT = "In doubt"
    YET_TO_PLAY = "Yet to play"
    MISSED_ON_SEEDING = "Missed out on seeding"
    MISSED_BY_LOT = "Missed out by lot"
    MISSED_BY_ENTRY = "Missed out by order of entry"
    OUTSIDE = "Outside the places"
    LIKELY_OUT = "Likely out"
    NOT_SELECTED = "Not selected"
    KNOCKED_OUT = "Knocked out"
    WITHDRAWN = "Withdrawn"

    @property
    def short(self) -> str:
        """As the status's column has it: in, in doubt, out or withdrawn."""
        if self is Verdict.WITHDRAWN:
            return "withdrawn"
        if self in (Verdict.LEVEL, Verdict.STILL_IN, Verdict.IN_DOUBT, Verdict.YET_TO_PLAY):
            return "in doubt"
        is_in = self in (Verdict.PROVED, Verdict.LIKELY_IN, Verdict.INSIDE)
        return "in" if is_in or self.startswith(Verdict.SELECTED) else "out"


UNEARNED = {
    "seeding": (Verdict.SELECTED_ON_SEEDING, Verdict.MISSED_ON_SEEDING),
    "lot": (Verdict.SELECTED_BY_LOT, Verdict.MISSED_BY_LOT),
    "entry": (Verdict.SELECTED_BY_ENTRY, Verdict.MISSED_BY_ENTRY),
}
"""The criteria that owe nothing to the results, and the verdicts on either side of each."""


@dataclass(frozen=True, eq=False)
class Placings:
    criteria: Criteria
    field: StartingField
    top: int

    @classmethod
    def of(cls, criteria: Criteria, field: StartingField, top: int) -> Self:
        """A seed is spelt out, since among those with no rating it is only a lot."""
        if criteria.pop("seed", None) is not None:
            if not np.isnan(field.rating).all():
                criteria["seeding"] = np.nan_to_num(field.rating, nan=-np.inf)
            criteria["lot"] = -field.lot
        return cls(criteria, field, top)

    @cached_property
    def order(self) -> Ints:
        """Those who are still entered, from best to worst."""
        order = in_order(self.criteria)
        return order[self.field.entered[order]]

    def between(self, one: int, other: int) -> str:
        """The criterion that separates two entrants."""
        return next(name for name, of in self.criteria.items() if of[one] != of[other])

    def across_the_cut(self, place: int) -> str:
        """What separates the entrant in that place, from 0, from the nearest on the other side."""
        return self.between(self.order[place], self.order[self.top - (place >= self.top)])

    def final_verdict(self, place: int) -> Verdict:
        entrant, is_selected = self.order[place], place < self.top
        if pair := UNEARNED.get(self.across_the_cut(place)):
            return pair[not is_selected]
        if "alive" not in self.criteria:
            return Verdict.SELECTED if is_selected else Verdict.NOT_SELECTED
        is_alive = self.criteria["alive"][entrant]
        if not is_selected:
            return Verdict.NOT_SELECTED if is_alive else Verdict.KNOCKED_OUT
        has_won = self.criteria["stage"][entrant] > 1
        return Verdict.SELECTED if has_won else Verdict.SELECTED_WITHOUT_A_WIN

    def verdict_so_far(self, place: int, p_top: Floats | None) -> Verdict:
        """Without ``p_top`` it is a fact about the table, as befits an event that goes by one."""
        entrant, is_selected = self.order[place], place < self.top
        if "alive" in self.criteria:
            return Verdict.STILL_IN if self.criteria["alive"][entrant] else Verdict.KNOCKED_OUT
        if self.across_the_cut(place) in UNEARNED:
            return Verdict.LEVEL if p_top is None else Verdict.IN_DOUBT
        if p_top is None:
            return Verdict.INSIDE if is_selected else Verdict.OUTSIDE
        if not is_selected:
            return Verdict.LIKELY_OUT if p_top[entrant] <= UNLIKELY else Verdict.IN_DOUBT
        if "proof" in self.criteria and self.criteria["proof"][entrant]:
            return Verdict.PROVED
        return Verdict.LIKELY_IN if p_top[entrant] >= SURE else Verdict.IN_DOUBT
