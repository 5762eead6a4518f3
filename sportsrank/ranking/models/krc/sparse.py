"""The walk of a large league: day by day, each solved from the last, over recent matches only."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import SportsrankError
from sportsrank.progress import track
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.relaxation import Window, gather, relax
from sportsrank.ranking.models.krc.walk import Response, Solution, Walk
from sportsrank.ranking.ratings import centred_variance

if TYPE_CHECKING:
    from sportsrank.ranking.models.krc.core import Core

# Lighter matches are left out, which moves a rating by far less than its standard error.
_LEAST_WEIGHT = 2**-8
_TOLERANCE_OF_ONE_DAY = 1e-10
_TOLERANCE_OF_A_SERIES = 1e-4
# Fixed, so that the answer does not depend on the number of cores.
_DAYS_IN_A_BATCH = 64
# How many days' standard errors are exact: as many as this many operations allow, within limits.
_EXACT_WORK = 1e10
_LEAST_EXACT_DAYS = 3
_MOST_ENTRIES_KEPT = 15_000_000


class DaySolution(NamedTuple):
    """One day's solution, for every team."""

    scores: Floats
    matches: Floats
    prior_matches: Floats


class SparseWalk(Walk):
    def __init__(self, evidence: Evidence, days: Floats, *, hindsight: bool) -> None:
        super().__init__(evidence, days, hindsight=hindsight)
        self._sides = evidence.appearances
        self._behind: list[Floats] = []
        self._cores: dict[tuple[int, bytes], Core] = {}

    def solve(self, teams: Sequence[Ints]) -> list[Solution]:
        def batch(first: int) -> list[Solution]:
            rows = slice(first, first + _DAYS_IN_A_BATCH)
            states = zip(self._states(self.days[rows]), teams[rows], strict=True)
            return [Solution(state.scores[rated], state.matches[rated]) for state, rated in states]

        pool = ThreadPoolExecutor(os.cpu_count())
        try:
            jobs = [pool.submit(batch, first) for first in range(0, len(teams), _DAYS_IN_A_BATCH)]
            solutions = [solution for job in track(jobs, "Rating") for solution in job.result()]
        finally:
            pool.shutdown(cancel_futures=True)
        self._behind = [solution.matches for solution in solutions]
        return solutions

    def response(self, time: int, teams: Ints) -> Response:
        return self._core(time, teams).response()

    def covariance(self, time: int, teams: Ints, power: float) -> Floats:
        return self._core(time, teams).covariance(power)

    def centred_variances(self, teams: Sequence[Ints], power: float) -> Iterator[Floats]:
        """Exact on evenly spaced days. Between them, a team's variance is taken to fall in
        proportion as the weight of its matches rises, which is mostly right to a tenth."""
        from sportsrank.ranking.models.krc.core import LEAST_CORE_SIZE

        size = min(self.size, max(LEAST_CORE_SIZE, *map(len, teams)))
        count = min(len(teams), max(_LEAST_EXACT_DAYS, int(_EXACT_WORK / size**3)))
        exact = np.unique(np.linspace(len(teams) - 1, 0, count).round().astype(int))
        stops = [*((exact[1:] + exact[:-1]) // 2 + 1), len(teams)]
        start = 0
        for time, stop in track(list(zip(exact, stops, strict=True)), "Standard errors"):
            product = np.ones(self.size)
            if len(rated := teams[time]):
                known = centred_variance(self.covariance(time, rated, power)) * self._behind[time]
                product[:], product[rated] = np.median(known), known
            yield from (product[teams[near]] / self._behind[near] for near in range(start, stop))
            start = stop

    def _core(self, time: int, teams: Ints) -> "Core":
        from sportsrank.ranking.models.krc.core import Core

        key = (time, teams.tobytes())
        if key not in self._cores:
            # Bands go through the days several times, so the earliest are kept, and the latest.
            if sum(core.size for core in self._cores.values()) > _MOST_ENTRIES_KEPT:
                self._cores.popitem()
            day = self.days[time : time + 1]
            (near,) = self.evidence.windows(day, _LEAST_WEIGHT, hindsight=self.hindsight)
            (state,) = self._states(day)
            self._cores[key] = Core(
                self.evidence, day[0], near, state.scores, state.prior_matches, teams
            )
        return self._cores[key]

    def _states(self, days: Floats) -> Iterator[DaySolution]:
        evidence, clock = self.evidence, self.evidence.clock
        tolerance = _TOLERANCE_OF_ONE_DAY if len(days) == 1 else _TOLERANCE_OF_A_SERIES
        day_weights = np.zeros(len(clock.days))
        scores = np.ones(self.size)
        visible = evidence.visible(days, hindsight=self.hindsight)
        windows = evidence.windows(days, _LEAST_WEIGHT, hindsight=self.hindsight)
        window = Window.empty(self._sides, max(near.stop - near.start for near in windows))
        for now, near, known in zip(clock(days), windows, visible, strict=True):
            start, stop = near.start, near.stop
            if stop > start:
                first, last = np.searchsorted(clock.days, evidence.matches.day[[start, stop - 1]])
                day_weights[first : last + 1] = evidence.weight(clock.times[first : last + 1] - now)
            flows = gather(self._sides, window, start, stop, day_weights)
            prior, idle = (evidence.prior(w, known) for w in (flows.weight, np.zeros(1)))
            solved = scores[flows.teams]
            if not relax(
                flows, flows.outflow + prior.matches / 2, prior.scores / 2, solved, tolerance
            ):
                raise SportsrankError(
                    "The ratings do not settle, because the teams are too thinly linked. "
                    "Raise krc.prior_matches."
                )
            scores = np.full(self.size, idle.scores / idle.matches)
            matches, prior_matches = np.full((2, self.size), idle.matches)
            scores[flows.teams] = solved
            matches[flows.teams] = flows.weight + prior.matches
            prior_matches[flows.teams] = prior.matches
            yield DaySolution(scores, matches, prior_matches)
