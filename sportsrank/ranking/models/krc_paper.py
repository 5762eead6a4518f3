"""Kernel Rank Centrality as published, for reproducing the literature.

Lu, Shi, Tian and Song, "Tests on Dynamic Ranking", Statistica Sinica, section 2.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError
from sportsrank.names import list_names
from sportsrank.progress import track
from sportsrank.ranking.covariance import as_matrix
from sportsrank.ranking.inference.procedure import Procedure
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.link import Links
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.models.inputs.kernels import KERNELS
from sportsrank.ranking.ratings import Errors, Ratings
from sportsrank.ranking.scope.season_clock import SeasonClock
from sportsrank.results.days import to_date

# Multipliers are drawn for this many matches and draws at a time, to bound memory.
_MULTIPLIER_CELLS = 20_000_000


class PaperWalk:
    """The random walk that moves from each pair's loser to its winner, at one time.

    A row is a pair, and ``won`` is the share of its matches that the ``first`` team won.
    """

    def __init__(self, size: int, first: Ints, second: Ints, won: Floats) -> None:
        self.size, self.first, self.second = size, first, second
        moves = (np.append(second, first), np.append(first, second))
        self._rates = sparse.csr_array((np.append(won, 1 - won), moves), shape=(size, size))
        self._rates.eliminate_zeros()

    def cut_off(self, rated: Ints) -> Ints:
        """The teams, rated or in a pair, that are outside the largest strongly connected group."""
        _, group = connected_components(self._rates, connection="strong")
        teams = np.union1d(self._teams, rated)
        counts = np.bincount(group[teams])
        return teams if counts.max() == 1 else teams[group[teams] != counts.argmax()]

    @cached_property
    def scores(self) -> Floats:
        """The stationary distribution π. A team that is in no pair has 0."""
        teams = self._teams
        rates = self._rates if len(teams) == self.size else self._rates[teams][:, teams]
        balance = (sparse.diags_array(rates.sum(axis=1)) - rates.T).tocsc()
        # One balance equation follows from the rest, so fix the first score at 1 in its place.
        others = spsolve(balance[1:, 1:], -balance[1:, :1].toarray().ravel())
        scores = np.zeros(self.size)
        scores[teams] = np.append(1, others) / (1 + others.sum())
        return scores

    @cached_property
    def chances(self) -> Floats:
        """The chance that each pair's first team wins."""
        first = self.scores[self.first]
        return first / (first + self.scores[self.second])

    @cached_property
    def losses(self) -> Floats:
        """Each team's chances of losing, summed over its opponents."""
        return self.totals(1 - self.chances, self.chances)

    def totals(self, for_first: Floats, for_second: Floats) -> Floats:
        """Sum numbers that are given for both sides of each pair, by team."""
        sides = np.append(self.first, self.second)
        return np.bincount(sides, np.append(for_first, for_second), self.size).astype(float)

    def influence(self, pair: Ints, surprise: Floats) -> sparse.csr_array:
        """How far some changes in pairs' ``won`` move each π, to first order (section 4.1)."""
        first, second = self.first[pair], self.second[pair]
        push = (self.scores[first] + self.scores[second]) * surprise
        moves = np.append(push / self.losses[first], -push / self.losses[second])
        places = (np.append(first, second), np.tile(np.arange(len(pair)), 2))
        return sparse.csr_array((moves, places), shape=(self.size, len(pair)))

    @cached_property
    def _teams(self) -> Ints:
        return np.union1d(self.first, self.second)


@dataclass(frozen=True)
class MultiplierErrors(Errors):
    """Each match has one Gaussian multiplier, for both teams and all times."""

    influence: Callable[[int], sparse.csr_array]
    """For a day, what each match in view adds to the error of each rating."""
    times: int
    matches: int

    def covariance(self, time: int) -> Floats:
        influence = self.influence(time)
        covariance: Floats = (influence @ influence.T).toarray()
        return covariance

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        # Single precision is ample for draws, and nearly halves the time of a test.
        step = max(_MULTIPLIER_CELLS // self.matches, 1)
        batches = []
        for start in range(0, count, step):
            multipliers = rng.standard_normal((self.matches, min(step, count - start)), np.float32)
            influences = (self.influence(t).astype(np.float32) for t in range(self.times))
            batches.append([each @ multipliers[: each.shape[1]] for each in influences])
        return (np.hstack(day).T for day in zip(*batches, strict=True))


@dataclass(frozen=True)
class _ScoreErrors(Errors):
    """The errors of π from those of log π, by the delta method."""

    of_logs: Errors
    scores: Sequence[Floats]

    def covariance(self, time: int) -> Floats:
        scores = self.scores[time]
        return np.outer(scores, scores) * as_matrix(self.of_logs.covariance(time))

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        return map(np.multiply, self.scores, self.of_logs.draw(rng, count))


class KrcPaper(Model):
    """Wins and losses only, each pair weighted alike, on the season clock."""

    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {"krc_paper.bandwidth": (0.005, 2.0)}
    kernel_section = "krc_paper"
    procedure = Procedure(step_down=False, studentise=False)
    serves_earlier_days = False

    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        values = [
            np.log(self._fit(day, rated, hindsight=hindsight)[0].scores[rated])
            for day, rated in zip(track(days.tolist(), "Rating"), teams, strict=True)
        ]

        def influence(time: int) -> sparse.csr_array:
            walk, pair, share = self._fit(days[time], teams[time], hindsight=hindsight)
            surprise = share * (self._first_won[: len(pair)] - walk.chances[pair])
            to_log = sparse.diags_array(np.exp(-values[time]))
            return sparse.csr_array(to_log @ walk.influence(pair, surprise)[teams[time]])

        errors = MultiplierErrors(influence, len(days), len(self.matches))
        return Ratings(days, teams, values, errors)

    def posterior(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> None:
        """The paper allows for noise alone."""

    def compared(self, ratings: Ratings) -> Ratings:
        """The paper compares differences of π itself, where other models compare its logarithm."""
        scores = [np.exp(values) for values in ratings.values]
        return replace(ratings, values=scores, errors=_ScoreErrors(ratings.errors, scores))

    def asymptotic_curves(self, days: Floats, teams: Sequence[Ints]) -> tuple[Floats, Floats]:
        """π, and the paper's α: one over the standard error that its section 3.1 gives each π."""
        scores, scalings = zip(*map(self._scores_and_scalings, days, teams), strict=True)
        return np.concatenate(scores), np.concatenate(scalings)

    def _scores_and_scalings(self, day: float, teams: Ints) -> tuple[Floats, Floats]:
        walk, pair, _ = self._fit(day, teams, hindsight=True)
        meetings, scores = np.bincount(pair[pair >= 0]), walk.scores
        opponents = walk.totals(scores[walk.second] / meetings, scores[walk.first] / meetings)
        settings = self.settings.krc_paper
        share_used = 1 if self.static else settings.bandwidth / KERNELS[settings.kernel].roughness
        scalings = walk.losses[teams] * np.sqrt(share_used / (scores * opponents)[teams])
        return scores[teams], scalings

    def gaps(self, pairings: Pairings) -> Gaps:
        mean = np.zeros(len(pairings))
        for day in track(np.unique(pairings.known).tolist(), "Rating"):
            rows = pairings.known == day
            home, away = pairings.home[rows], pairings.away[rows]
            if day >= self.matches.day[0]:
                scores = self._fit(day, np.append(home, away), hindsight=False)[0].scores
                mean[rows] = np.log(scores[home] / scores[away])
        return Gaps(mean, np.zeros(len(pairings)))

    def links(self, known: Ints) -> Links:
        """Log π is in log-odds already, and has no home advantage. Only draws are left to learn."""
        seen = np.searchsorted(self.matches.day, known, "right")
        draws = np.append(0, np.cumsum(self.matches.outcome == 0.5))[seen]
        plain = np.tile([1.0, 0, 0, 0], (len(known), 1))
        return Links(plain, 2 * np.arctanh(draws / (seen + 1)), np.zeros(len(known)))

    @cached_property
    def _pairs(self) -> tuple[Ints, Ints, Ints]:
        """The two teams of each pair that has met, and each match's pair."""
        size, home, away = len(self.history.teams), self.matches.home, self.matches.away
        keys = np.minimum(home, away).astype(np.int64) * size + np.maximum(home, away)
        keys, pair = np.unique(keys, return_inverse=True)
        return keys // size, keys % size, pair

    @cached_property
    def _first_won(self) -> Floats:
        matches = self.matches
        return np.where(matches.home < matches.away, matches.outcome, 1 - matches.outcome)

    def _weights(self, day: float, hindsight: bool) -> Floats:
        """The weight of each match that the day may use. Those are always the earliest ones."""
        matches = self.matches
        if not hindsight:
            matches = matches.select(slice(np.searchsorted(matches.day, day, "right")))
        if self.static or not len(matches):
            return np.ones(len(matches))
        clock, settings = SeasonClock(matches), self.settings.krc_paper
        distance = clock.match_times(matches) - clock.times(np.array([day]))
        return KERNELS[settings.kernel].weight(distance / settings.bandwidth)

    def _fit(self, day: float, rated: Ints, *, hindsight: bool) -> tuple[PaperWalk, Ints, Floats]:
        """The walk, each match's row in it (-1 for none), and its share of that pair's weight."""
        weight = self._weights(day, hindsight)
        first, second, pair = self._pairs
        pair = pair[: len(weight)]
        total = np.bincount(pair, weight, len(first))
        met = total > 0
        share = weight / np.where(met, total, 1)[pair]
        won = np.bincount(pair, weight * self._first_won[: len(pair)], len(first))
        walk = PaperWalk(len(self.history.teams), first[met], second[met], won[met] / total[met])
        if len(cut_off := walk.cut_off(rated)):
            when = f" on {to_date(day)}" if self.history.is_dated else ""
            names = list_names([self.history.teams[team] for team in cut_off])
            raise NotEnoughDataError(
                f"krc-paper has no answer{when}: it needs a chain of wins from every team to every "
                f"other, and none leads both to and from {names}. Use --model krc instead."
            )
        return walk, np.where(met, np.cumsum(met) - 1, -1)[pair], share
