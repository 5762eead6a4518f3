"""Tests that a team's rank has some property at every time: top K, between two ranks, and so on.

The null hypothesis is that the property fails at some time, so a small p-value proves it.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Protocol

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.inference.comparisons import Comparisons, ranks_of
from sportsrank.ranking.inference.family import normal_tail
from sportsrank.ranking.inference.procedure import Procedure, Side
from sportsrank.ranking.ratings import Ratings


class RankProperty(Protocol):
    @property
    def side(self) -> Side:
        """Which end of the band has to show the property."""

    def margin(self, lead: Floats, values: Floats, teams: Ints, position: int) -> float:
        """The largest critical value at which the band still shows the property, on one day.

        The team is at ``position`` among the day's ``teams``, and has a ``lead`` over each.
        """


@dataclass(frozen=True)
class AtWorst:
    """The rank is this or better."""

    rank: int
    side: Side = "worst"

    def margin(self, lead: Floats, values: Floats, teams: Ints, position: int) -> float:
        return _nth_largest(np.delete(lead, position), len(lead) - self.rank)


@dataclass(frozen=True)
class AtBest:
    """The rank is this or worse."""

    rank: int
    side: Side = "best"

    def margin(self, lead: Floats, values: Floats, teams: Ints, position: int) -> float:
        return _nth_largest(-np.delete(lead, position), self.rank - 1)


@dataclass(frozen=True)
class CustomProperty:
    """Any property of one team's place: ``holds`` is given the day's teams and their ranks.

    As in the paper's section 4.2, the team moves and the others keep their estimated order. It
    changes places with its rivals one by one, from the least certain, upwards and then downwards.
    """

    holds: Callable[[Ints, Ints], bool]
    side: Side = "both"

    def margin(self, lead: Floats, values: Floats, teams: Ints, position: int) -> float:
        margin = np.inf
        rivals = np.delete(np.arange(len(lead)), position)
        for sign in (1, -1):
            # Rivals go above or below the team, and stay in order among themselves.
            side = np.where(lead == 0, -sign, -np.sign(lead))
            side[position] = 0
            spread = 2 * np.ptp(values) + 1
            passed = rivals[sign * lead[rivals] >= 0]
            if not self.holds(teams, ranks_of(values + spread * side)):
                return 0.0
            for rival in passed[np.argsort(sign * lead[passed])]:
                side[rival] = sign
                if not self.holds(teams, ranks_of(values + spread * side)):
                    margin = min(margin, abs(lead[rival]))
                    break
        return float(margin)


def p_values(
    ratings: Ratings,
    subjects: Ints,
    properties: Iterable[RankProperty],
    procedure: Procedure,
    rng: np.random.Generator,
    islands: Ints | None = None,
) -> Floats:
    """Test whether each subject has all the properties on every day. It must be rated on each.

    A claim that several things are all true is proved by proving each at the same level, with no
    correction (Berger, 1982). The step-down uses that between days too. Without it, one band holds
    over all the days, as published.

    As in the band of a ranking, the bootstrap allows for noise and the number of comparisons, and
    the comparisons that are needed must also each be significant once drift is allowed for.
    """
    p, tested = np.zeros(len(subjects)), list(properties)
    days = (ratings.one_day(time) for time in track(range(len(ratings.days)), "Testing"))
    for part in days if procedure.step_down else [ratings]:
        with_drift, noise_only = (
            Comparisons(part, procedure, rng, lag=lag, subjects=subjects, islands=islands)
            for lag in (True, False)
        )
        for (index, team), each in product(enumerate(subjects.tolist()), tested):
            if p[index] < 1 and procedure.studentise:
                p[index] = max(p[index], _p_value_alone(with_drift, team, each))
            if p[index] < 1:
                p[index] = max(p[index], _p_value(noise_only, team, each))
    return p


def holm(p: Floats) -> Floats:
    """Holm's adjusted p-values, which bound the chance of any false rejection among them."""
    order = np.argsort(p)
    adjusted = np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return np.minimum(adjusted, 1)


def _p_value(comparisons: Comparisons, team: int, tested: RankProperty) -> float:
    margin = _margin(comparisons, team, tested)
    if margin == np.inf:
        return 0.0
    return comparisons.family_of(team, tested.side).p_value(margin)


def _p_value_alone(comparisons: Comparisons, team: int, tested: RankProperty) -> float:
    """The p-value of the weakest comparison that the property needs, taken by itself."""
    margin = _margin(comparisons, team, tested)
    return normal_tail(margin) * (2 if tested.side == "both" else 1) if margin > 0 else 1.0


def _margin(comparisons: Comparisons, team: int, tested: RankProperty) -> float:
    ratings, margin = comparisons.ratings, np.inf
    for time, (teams, rows) in enumerate(zip(ratings.teams, comparisons.subjects, strict=True)):
        row = int(np.flatnonzero(teams[rows] == team)[0])
        lead = comparisons.leads(time).lead[row]
        margin = min(margin, tested.margin(lead, ratings.centred(time), teams, int(rows[row])))
    return margin


def _nth_largest(leads: Floats, count: int) -> float:
    """The largest critical value at which ``count`` of these leads are still proved."""
    if count <= 0:
        return np.inf
    return float(np.sort(leads)[-count]) if count <= len(leads) else 0.0
