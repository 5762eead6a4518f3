"""Comparisons: how far some teams lead each of their rivals, and draws of the errors in that."""

from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.inference.family import Claims, Family
from sportsrank.ranking.inference.procedure import DEFAULT_DRAWS, MOST_STORED_DRAWS, Procedure
from sportsrank.ranking.ratings import Ratings

# Past this, or where the draws do not fit in memory, critical values are Bonferroni's.
_MOST_COMPARISONS = 1_200_000
# Differences that are only rounding error count as ties.
_DECIMALS = 9
_BLOCK_ROWS = 128


class Leads(NamedTuple):
    """One day's comparisons: a row for each subject, and a column for each team."""

    lead: Floats
    weight: Floats
    """Zero where there is nothing to compare."""


class Comparisons:
    """Of the ``subjects`` (by default, everyone) with all the teams rated on the same day.

    Teams with different numbers in ``islands`` are linked by no chain of matches, so neither ever
    leads the other. Nor does one whose lead, allowing for drift, is under ``drift_bar`` standard
    errors.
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
        drift_bar: float = 0,
    ) -> None:
        self.ratings = ratings
        self.subjects = [
            np.arange(len(teams)) if subjects is None else np.flatnonzero(np.isin(teams, subjects))
            for teams in ratings.teams
        ]
        """For each day, positions among its teams."""
        self.sizes = np.array([len(teams) for teams in ratings.teams])
        self.simulated = bool(
            self.sizes.sum() * DEFAULT_DRAWS <= MOST_STORED_DRAWS
            and self.sizes @ [len(rows) for rows in self.subjects] <= _MOST_COMPARISONS
        )
        self._procedure = procedure if self.simulated else replace(procedure, studentise=True)
        self._rng, self._lag, self._islands = rng, lag, islands
        self._drift_bar = drift_bar
        self._kept: dict[int, Leads] = {}

    def leads(self, time: int) -> Leads:
        if time not in self._kept:
            if not self.simulated:
                self._kept.clear()
            self._kept[time] = self._leads(time)
        return self._kept[time]

    @cached_property
    def claims(self) -> Claims:
        """That each subject is above each rival on each day, in order of subject."""
        parts = []
        starts = np.cumsum(self.sizes) - self.sizes
        for time, start in enumerate(track(starts.tolist(), "Comparing teams")):
            lead, weight = self.leads(time)
            row, rival = np.nonzero(weight)
            team = self.subjects[time][row]
            parts.append(Claims(start + team, start + rival, lead[row, rival], weight[row, rival]))
        claims = Claims.joined(parts)
        return claims.pick(np.argsort(self._row_teams[claims.team], kind="stable"))

    def claims_of(self, team: int) -> Claims:
        return self.claims.pick(slice(*np.searchsorted(self._claimants, (team, team + 1))))

    def family(self, claims: Claims, *, two_sided: bool) -> Family:
        return Family(claims, self._errors, self._procedure, two_sided=two_sided)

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

    def _leads(self, time: int) -> Leads:
        rows, values = self.subjects[time], tidy(self.ratings.centred(time))
        lead = np.empty((len(rows), len(values)), np.float32)
        np.subtract.outer(values[rows], values, out=lead)
        if self._drift_bar:
            lead *= self._clears_drift(time, lead)
        weight = self._weights(time, lag=self._lag)
        lead *= weight
        return Leads(lead, weight)

    def _clears_drift(self, time: int, gaps: Floats) -> Bools:
        lead = self._weights(time, lag=True)
        lead *= gaps
        return (lead > self._drift_bar) | (lead < -self._drift_bar)

    def _weights(self, time: int, *, lag: bool) -> Floats:
        rows, teams = self.subjects[time], self.ratings.teams[time]
        if self._procedure.studentise:
            weight = _reciprocal_errors(self.ratings.errors.covariance(time, lag=lag), rows)
            weight /= self.ratings.scale
        else:
            weight = np.ones((len(rows), len(teams)), np.float32)
        weight[np.arange(len(rows)), rows] = 0
        if self._islands is not None:
            weight *= self._islands[teams[rows], None] == self._islands[teams]
        return weight


def stacked_errors(
    ratings: Ratings, rng: np.random.Generator, procedure: Procedure, *, lag: bool
) -> Floats:
    """A row of draws for each rating, one day after another, centred on each day's teams."""
    count = sum(map(len, ratings.teams))
    draws = procedure.draws_for(count)
    stacked = np.empty((count, draws), np.float32)
    start = 0
    days = track(ratings.teams, "Drawing errors")
    for teams, errors in zip(days, ratings.draw(rng, draws, lag=lag), strict=True):
        rows = stacked[start : start + len(teams)]
        np.subtract(errors.T, errors.mean(axis=1), out=rows, casting="same_kind")
        start += len(teams)
    return stacked


def tidy(values: Floats) -> Floats:
    """Without the rounding error that would put one of two identical records above the other."""
    return np.round(values, _DECIMALS)


def ranks_of(values: Floats) -> Ints:
    """1 for the highest. Equal values share the better rank."""
    descending = -tidy(values)
    return np.searchsorted(np.sort(descending), descending) + 1


def _reciprocal_errors(covariance: Floats, rows: Ints) -> Floats:
    """One over the standard error of each difference, a block at a time to spare memory."""
    variance = covariance.diagonal()
    weight = np.empty((len(rows), len(variance)), np.float32)
    for start in range(0, len(rows), _BLOCK_ROWS):
        block = rows[start : start + _BLOCK_ROWS]
        spread = variance[block, None] + variance - 2 * covariance[block]
        weight[start : start + _BLOCK_ROWS] = 1 / np.sqrt(np.maximum(spread, 100.0**-_DECIMALS))
    return weight
