"""Comparisons: how far some teams lead each of their rivals, and draws of the errors in that."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.covariance import Covariance, gap_variances, own_variance
from sportsrank.ranking.inference.family import CERTAIN, Claims, Family, normal_tail
from sportsrank.ranking.inference.procedure import DEFAULT_DRAWS, MOST_STORED_DRAWS, Procedure, Side
from sportsrank.ranking.ratings import Ratings

# Past this, or where the draws do not fit in memory, critical values are Bonferroni's.
_MOST_COMPARISONS = 1_200_000
# Fewer subjects at a time have fewer rivals in reach, but take more steps.
_AT_A_TIME = 80
ROUNDING_ERROR = 1e-7
"""Ratings that differ by no more than this are equal."""


class Leads(NamedTuple):
    """One day's comparisons: a row for each subject, and a column for each team."""

    lead: Floats
    weight: Floats
    """What each difference was multiplied by. It is zero where there is nothing to compare."""


class Comparisons:
    """Compares the ``subjects`` (by default, everyone) with all the teams rated on the same day.

    Teams with different numbers in ``islands`` are linked by no chain of matches, so neither ever
    leads the other. With ``lag`` a lead is the posterior's, and it counts as zero where the ratings
    disagree with it. A ``least_lead`` is for one day: a lead counts as zero unless the posterior's
    is over it.
    """

    def __init__(
        self,
        ratings: Ratings,
        procedure: Procedure,
        rng: np.random.Generator,
        *,
        lag: bool,
        subjects: Ints | None = None,
        islands: Ints | None = None,
        least_lead: float = 0,
    ) -> None:
        self.ratings = ratings
        self.subjects = [
            np.arange(len(teams)) if subjects is None else np.flatnonzero(np.isin(teams, subjects))
            for teams in ratings.teams
        ]
        """For each day, the subjects' positions among its teams."""
        self.sizes = np.array([len(teams) for teams in ratings.teams])
        self.simulated = bool(
            self.sizes.sum() * DEFAULT_DRAWS <= MOST_STORED_DRAWS
            and self.sizes @ [len(rows) for rows in self.subjects] <= _MOST_COMPARISONS
        )
        self._procedure = procedure if self.simulated else replace(procedure, studentise=True)
        self._rng, self._lag, self._islands = rng, lag, islands
        self._least_lead = least_lead
        self._kept: dict[int, Leads] = {}

    def leads(self, time: int) -> Leads:
        if time not in self._kept:
            if not self.simulated:
                self._kept.clear()
            self._kept[time] = self._leads(time)
        return self._kept[time]

    def leads_over(self, time: int, needed: Floats) -> Iterator[tuple[Ints, Floats]]:
        """Some of the day's subjects at a time, with every lead of theirs that may be, in either
        direction, over what is ``needed`` of each. In a large league few are."""
        rows = self.subjects[time]
        if self.simulated or self._least_lead:
            yield np.arange(len(rows)), self.leads(time).lead
            return
        day = self._day(time, lag=self._lag)
        # A gap's standard error is at least the sum of its two teams' reaches.
        values, reach = day.values, np.sqrt(own_variance(day.covariance) / 2)
        low, high = values[rows] - needed * reach[rows], values[rows] + needed * reach[rows]
        rival_low, rival_high = values - needed.min() * reach, values + needed.min() * reach
        for part in np.array_split(np.argsort(values[rows]), len(rows) // _AT_A_TIME + 1):
            is_far = (rival_high < low[part].max()) | (rival_low > high[part].min())
            yield part, day.leads(rows[part], np.flatnonzero(is_far)).lead

    def for_all_at_once(self, critical: float, level: float) -> Self:
        """With ``least_lead`` raised until the leads over ``critical`` are all right
        with posterior probability ``level``, by Bonferroni's inequality."""
        if not self._least_lead:
            return self
        lead, weight = self.leads(0)
        proved = self._leads_with_drift[lead > critical]
        strongest_first = -np.sort(-proved[proved < CERTAIN])
        risk = np.cumsum([normal_tail(lead) for lead in strongest_first.tolist()])
        if not len(doubtful := strongest_first[risk > 1 - level]):
            return self
        stricter = copy(self)
        stricter._kept = {0: Leads(lead * (np.abs(self._leads_with_drift) > doubtful[0]), weight)}
        return stricter

    @cached_property
    def claims(self) -> Claims:
        """The claims that each subject is above each rival on each day, in order of subject."""
        parts = []
        starts = np.cumsum(self.sizes) - self.sizes
        for time, start in enumerate(track(starts.tolist(), "Comparing teams")):
            lead, weight = self.leads(time)
            row, rival = np.nonzero(weight)
            team = self.subjects[time][row]
            parts.append(Claims(start + team, start + rival, lead[row, rival], weight[row, rival]))
        claims = Claims.joined(parts)
        return claims.pick(np.argsort(self._row_teams[claims.team], kind="stable"))

    def family(self, claims: Claims, side: Side) -> Family:
        """The family that bounds that side of the ranks of the teams who make these claims."""
        claims = claims.reversed() if side == "best" else claims
        return Family(claims, self._errors, self._procedure, two_sided=side == "both")

    def family_of(self, team: int, side: Side) -> Family:
        rows = slice(*np.searchsorted(self._claimants, (team, team + 1)))
        return self.family(self.claims.pick(rows), side)

    @cached_property
    def _row_teams(self) -> Ints:
        return np.concatenate(self.ratings.teams).astype(np.int64)

    @cached_property
    def _claimants(self) -> Ints:
        return self._row_teams[self.claims.team]

    @cached_property
    def _errors(self) -> Floats | None:
        if not self.simulated:
            return None
        return stacked_errors(self.ratings, self._rng, self._procedure, lag=self._lag)

    @cached_property
    def _leads_with_drift(self) -> Floats:
        return self._day(0, lag=True).leads(self.subjects[0], np.arange(self.sizes[0])).lead

    def _leads(self, time: int) -> Leads:
        day = self._day(time, lag=self._lag)
        leads = day.leads(self.subjects[time], np.arange(self.sizes[time]))
        if self._least_lead:
            leads.lead[np.abs(self._leads_with_drift) <= self._least_lead] = 0
        return leads

    def _day(self, time: int, *, lag: bool) -> "_Day":
        values, teams = self.ratings.centred(time), self.ratings.teams[time]
        ranks, islands = ranks_of(values), None if self._islands is None else self._islands[teams]
        if self._procedure.studentise:
            return _Day(*self.ratings.estimate(time, lag=lag), ranks, islands)
        # With these errors every gap has a variance of 1, and so stays in its own units.
        return _Day(values, np.eye(len(values)) / 2, ranks, islands)


class _Day(NamedTuple):
    """The teams of one day. A lead counts only where their ``ranks`` agree with it."""

    values: Floats
    covariance: Covariance
    ranks: Ints
    islands: Ints | None

    def leads(self, rows: Ints, rivals: Ints) -> Leads:
        """There may be millions, so they are worked out in place."""
        weight = gap_variances(self.covariance, rows, rivals)
        np.sqrt(np.maximum(weight, ROUNDING_ERROR**2, out=weight), out=weight)
        np.reciprocal(weight, out=weight)
        weight *= rows[:, None] != rivals
        if self.islands is not None and np.ptp(self.islands):
            weight *= self.islands[rows, None] == self.islands[rivals]
        values, ranks = self.values.astype(weight.dtype), self.ranks.astype(weight.dtype)
        lead = (values[rows, None] - values[rivals]) * weight
        lead *= lead * (ranks[rivals] - ranks[rows, None]) > 0
        return Leads(lead, weight)


def stacked_errors(
    ratings: Ratings, rng: np.random.Generator, procedure: Procedure, *, lag: bool
) -> Floats:
    """A row of draws for each rating, one day after another, centred on each day's teams."""
    count = sum(map(len, ratings.teams))
    draws = procedure.draws_for(count)
    # Single precision is ample for a quantile, and halves the largest array that a test holds.
    stacked = np.empty((count, draws), np.float32)
    start = 0
    days = track(ratings.teams, "Drawing errors")
    for teams, errors in zip(days, ratings.draw(rng, draws, lag=lag), strict=True):
        stacked[start : start + len(teams)] = errors.T - errors.mean(axis=1)
        start += len(teams)
    return stacked


def ranks_of(values: Floats) -> Ints:
    """1 for the highest. Values that are equal up to rounding error share the better rank."""
    order = np.argsort(-values)
    ranks = np.empty(len(values), np.int64)
    ranks[order] = first_of_ties(values[order]) + 1
    return ranks


def first_of_ties(ordered: Floats, begins: Ints | int = 0) -> Ints:
    """For each value, where its run of equal ones starts. No run reaches back past ``begins``."""
    starts_run = np.abs(np.diff(ordered, prepend=np.inf)) > ROUNDING_ERROR
    starts_run[begins] = True
    return np.maximum.accumulate(np.where(starts_run, np.arange(len(ordered)), 0))
