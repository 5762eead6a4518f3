"""The walk of a large league: day by day, each solved from the last, over recent matches only."""

from collections.abc import Iterator

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import SportsrankError
from sportsrank.parallel import one_blas_thread, parallel_map
from sportsrank.ranking.covariance import Covariance
from sportsrank.ranking.models.krc.sparse_errors import DayErrors
from sportsrank.ranking.models.krc.sparse_solver import gather, solve
from sportsrank.ranking.models.krc.walk import TOO_THINLY_LINKED, Residuals, Walk

# Lighter matches are left out, which moves a rating by far less than its standard error.
_LEAST_WEIGHT = 2**-8
# Only the fine tolerance keeps ties. It is used while the days times the matches are within this.
_FINE_TOLERANCE, _COARSE_TOLERANCE, _MOST_FINE_WORK = 1e-10, 1e-4, 2e7
# This is fixed, so that the answer does not depend on the number of cores.
_DAYS_IN_A_BATCH = 64


class SparseWalk(Walk):
    def _solve(self) -> Iterator[tuple[Floats, Floats]]:
        self._appearances = self.evidence.appearances
        self._latest: dict[int, DayErrors] = {}

        def batch(first: int) -> list[tuple[Floats, Floats]]:
            rows = slice(first, first + _DAYS_IN_A_BATCH)
            days = zip(self._solve_days(self.days[rows]), self.teams[rows], strict=True)
            return [(scores[rated], weight[rated]) for (scores, weight, _), rated in days]

        firsts = range(0, len(self.days), _DAYS_IN_A_BATCH)
        with one_blas_thread():
            batches = list(parallel_map(batch, firsts, "Rating"))
        for days in batches:
            yield from days

    def linked(self, time: int) -> tuple[Ints, Floats]:
        return self._errors(time).linked, self._errors(time).scores

    def response(self, time: int, residuals: Residuals) -> Floats:
        return self._errors(time).response(residuals)

    def covariance(self, time: int) -> Covariance:
        return self._errors(time).covariance()

    def _errors(self, time: int) -> DayErrors:
        if time not in self._latest:
            day, teams = self.days[time : time + 1], self.teams[time]
            (near,) = self.evidence.windows(day, _LEAST_WEIGHT, hindsight=self.hindsight)
            ((scores, _, imagined),) = self._solve_days(day)
            self._latest = {time: DayErrors(self.evidence, day[0], near, scores, imagined, teams)}
        return self._latest[time]

    def _solve_days(self, days: Floats) -> Iterator[tuple[Floats, Floats, Floats]]:
        """For each day, every team's score, its total weight and its number of imagined draws."""
        evidence, clock = self.evidence, self.evidence.clock
        is_quick = len(days) == 1 or len(self.days) * len(evidence.time) <= _MOST_FINE_WORK
        tolerance = _FINE_TOLERANCE if is_quick else _COARSE_TOLERANCE
        day_weights, scores = np.zeros(len(clock.days)), np.ones(self.size)
        visible = evidence.visible(days, hindsight=self.hindsight)
        windows = evidence.windows(days, _LEAST_WEIGHT, hindsight=self.hindsight)
        # Each team's appearances in the window run from `first` to `last`. Both only move forward.
        first, last = np.tile(self._appearances.starts, (2, 1))
        previous = slice(0, 0)
        for now, near, known in zip(clock(days), windows, visible, strict=True):
            np.add.at(first, self._appearances.sides[previous.start : near.start], np.uint64(1))
            np.add.at(last, self._appearances.sides[previous.stop : near.stop], np.uint64(1))
            previous = near
            if len(played := evidence.matches.day[near]):
                start, end = np.searchsorted(clock.days, played[[0, -1]])
                day_weights[start : end + 1] = evidence.weight(clock.times[start : end + 1] - now)
            flows = gather(self._appearances, first, last, day_weights)
            prior, idle = evidence.prior(flows.weight, known, flows.teams), evidence.prior(0, known)
            diagonal = flows.outflow + prior.matches / 2
            solved = solve(flows, diagonal, prior.scores / 2, scores[flows.teams], tolerance)
            if solved is None:
                raise SportsrankError(TOO_THINLY_LINKED)
            scores = np.full(self.size, idle.scores / idle.matches)
            weight, prior_matches = np.full((2, self.size), idle.matches)
            scores[flows.teams] = solved
            weight[flows.teams] = flows.weight + prior.matches
            prior_matches[flows.teams] = prior.matches
            yield scores, weight, prior_matches
