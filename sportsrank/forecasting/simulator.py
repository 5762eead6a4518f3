"""Playing any matches among some teams, in many runs at once.

The chance of each result is the model's own, from ``Model.predict``. The simulator adds only what
ties a run's matches together: the errors of the ratings, which each run draws once and then lets
drift. The home side's performance is the gap between the two sides' errors plus normal noise,
scaled to a variance of 1, and it is cut into a win, a draw and a loss at the quantiles that the
model's chances give. This is a Gaussian copula.
"""

from collections.abc import Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.forecasting.score_pool import ScorePool, ScoreTable
from sportsrank.ranking.covariance import as_matrix, centred_variance
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.ratings import Ratings

# Normal noise with this deviation, in log-odds, has the slope of the logistic in an even match.
_NOISE = np.sqrt(8 / np.pi)
_DRIFT_DAYS = 100
_LEAST_CHANCE = 1e-12
# Extra time is a third of a match, and between equal sides about half of those periods are drawn.
_EXTRA_TIME, _STILL_LEVEL = 1 / 3, NormalDist().inv_cdf(0.75)


class Matchups(NamedTuple):
    """Matches that are ready to play. Arrays are matches by runs, or have one column for all."""

    sides: Ints
    """One such array of home teams, and one of visitors."""
    week: Ints
    """For each match, 1 in the seven days after the last known results, and so on."""
    variance: Floats
    """The variance of the error in the gap between the sides' ratings, before any drift."""
    edge: Floats
    """The home side's mean performance."""
    draw: Floats
    """A performance that is nearer to 0 than this is a draw."""


class AnyMatchup(NamedTuple):
    """For stages in which each run has its own pairings."""

    table: Floats
    """The variance, the edge and the draw, each by neutral ground by home team by visitor."""

    def of(self, sides: Ints, neutral: Bools, week: int) -> Matchups:
        size = self.table.shape[-1]
        cells = (neutral * size + sides[0]) * size + sides[1]
        figures = self.table.reshape(3, -1).take(cells, axis=1)
        return Matchups(sides, np.full(len(cells), week), *figures)


class MatchSimulator:
    """Plays matches among ``teams``, which are positions in ``History.teams``, after day ``known``.

    Sides are numbered by their place in ``teams``.
    """

    def __init__(self, model: Model, teams: Ints, known: int, pool: ScorePool) -> None:
        self._model, self._teams, self._known = model, teams, known
        ratings = model.ratings(np.array([float(known)]), [teams], hindsight=False)
        self._covariance = _errors_within_the_field(ratings)
        variances, axes = np.linalg.eigh(self._covariance)
        self._root = axes * np.sqrt(np.maximum(variances, 0))

        link = model.link(known)
        mean_square_edge = (2 * ratings.centred(0).var() + link.home**2) / _NOISE**2
        self._scores = ScoreTable(pool, link.draw / _NOISE, np.sqrt(1 + mean_square_edge))
        self.scorelines = self._scores.scorelines
        """The ways in which a match can end."""

    def matchups(self, sides: Ints, day: ArrayLike, **conditions: Any) -> Matchups:
        """Ask the model about some matches, between a row of home teams and a row of visitors.

        ``day`` and the ``conditions`` are as ``Pairings.between`` takes them.
        """
        home, away = sides
        pairings = Pairings.between(
            self._model.history, *self._teams[sides], known=self._known, day=day, **conditions
        )
        chances = self._model.predict(pairings) if len(pairings) else np.zeros((0, 3))
        home_win, away_win = _normal_quantiles(chances[:, ::2]).T[..., None]
        covariance = self._covariance
        variance = covariance[home, home] + covariance[away, away] - 2 * covariance[home, away]
        return Matchups(
            sides[..., None],
            self.week(pairings.day),
            variance[:, None],
            (home_win - away_win) / 2,
            -(home_win + away_win) / 2,
        )

    def any_matchup(
        self, teams: Ints, day: int, neutral: Sequence[bool], **conditions: Any
    ) -> "AnyMatchup":
        """Ask the model about every pairing of some teams, on each of those kinds of ground."""
        size = len(self._teams)
        wanted = np.zeros((2, size, size), bool)
        wanted[np.ix_(np.array(neutral, int), teams, teams)] = True
        wanted &= ~np.eye(size, dtype=bool)
        ground, *sides = np.nonzero(wanted)
        asked = self.matchups(np.array(sides), day, neutral=ground == 1, **conditions)
        table = np.zeros((3, *wanted.shape))
        table[:, wanted] = np.array([asked.variance, asked.edge, asked.draw])[..., 0]
        return AnyMatchup(table)

    def week(self, day: Ints) -> Ints:
        """``Matchups.week`` for those days."""
        return (day - self._known + 6) // 7

    def start(self, runs: int, rng: np.random.Generator) -> "Runs":
        """Draw the strengths for that many runs."""
        errors = self._root @ _normal(rng, 1.0, len(self._root), runs)
        return Runs(errors, self._model.settings.link.drift, self._scores, rng)


class Runs:
    """Some runs of a competition, each of which keeps its strengths from one stage to the next."""

    def __init__(
        self, errors: Floats, drift: float, scores: ScoreTable, rng: np.random.Generator
    ) -> None:
        self._errors = errors
        """Teams by runs: how much stronger each team is than its rating, in log-odds."""
        self._first_errors = errors
        self._daily_variance = drift**2 / _DRIFT_DAYS
        self._days_drifted = 0
        self._scores, self._rng = scores, rng

    def play(self, matchups: Matchups) -> Ints:
        """Matches by runs: how each ended, as a row of the simulator's ``scorelines``."""
        return self._scores.endings(self._performances(matchups, 1.0), matchups.draw)

    def settle(self, matchups: Matchups, *, extra_time: bool) -> Bools:
        """Matches by runs: whether the home side wins after a draw. A shoot-out is a coin toss."""
        toss = self._rng.random((len(matchups.week), self._errors.shape[1])) < 0.5
        if not extra_time:
            return toss
        performance = self._performances(matchups, _EXTRA_TIME)
        return np.where(np.abs(performance) < _STILL_LEVEL, toss, performance > 0)

    def chances(self, matchups: Matchups) -> Floats:
        """Matches by a home win, a draw and a loss, by runs: given each run's first strengths."""
        from scipy.special import ndtr  # Only stakes need it, so odds should not wait for it.

        home, away = self._first_errors[matchups.sides[..., 0]]
        days = np.maximum(7 * matchups.week - 3, 0)[:, None]
        unknown = _NOISE**2 + 2 * self._daily_variance * days
        deviation = np.sqrt(matchups.variance + unknown)
        lead, band = matchups.edge * deviation + home - away, matchups.draw * deviation
        win, loss = ndtr(np.array([lead - band, -lead - band]) / np.sqrt(unknown))
        return np.stack((win, 1 - win - loss, loss), axis=1)

    def _performances(self, matchups: Matchups, length: float) -> Floats:
        """Over that share of a match, in which skill counts for the root of that share.

        A match takes the strengths of the middle of its week. Strengths only move forwards, so
        one that is earlier than a stage already played takes the latest.
        """
        runs, skill = self._errors.shape[1], np.sqrt(length)
        performances = np.empty((len(matchups.week), runs))
        for week in np.unique(matchups.week).tolist():
            self._drift_until(7 * week - 3)
            rows = np.flatnonzero(matchups.week == week)
            home, away = self._errors_of(matchups.sides[:, rows])
            surprise = skill * (home - away) + _normal(self._rng, _NOISE, len(rows), runs)
            variance = matchups.variance[rows] + 2 * self._daily_variance * self._days_drifted
            deviation = np.sqrt(length * variance + _NOISE**2)
            performances[rows] = skill * matchups.edge[rows] + surprise / deviation
        return performances

    def _drift_until(self, days: int) -> None:
        if days > self._days_drifted:
            step = np.sqrt(self._daily_variance * (days - self._days_drifted))
            self._errors = self._errors + _normal(self._rng, step, *self._errors.shape)
            self._days_drifted = days

    def _errors_of(self, sides: Ints) -> Floats:
        if sides.shape[-1] == 1:
            return self._errors[sides[..., 0]]
        return self._errors[sides, np.arange(sides.shape[-1])]


def _errors_within_the_field(ratings: Ratings) -> Floats:
    """Their covariance, shrunk for any team that is far less known than the rest, as a newcomer is.

    By its results it could be anywhere in the league, but it has earned a place among these teams.
    """
    mean, spread = ratings.estimate(0, lag=True)
    # Ratings also miss the posterior's mean. Left with each team, that error would be drawn both
    # ways, and make a contender of one that is known to be even weaker than its rating.
    missed = np.mean((ratings.centred(0) - mean) ** 2)
    covariance = as_matrix(spread) + missed * np.eye(len(mean))
    variances = centred_variance(covariance)
    usual = float(np.median(variances))
    most = usual + min(usual, ratings.centred(0).var())
    is_unknown = variances > most
    if not (most > 0 and is_unknown.any()):
        return covariance
    centred = covariance - covariance.mean(axis=0)
    centred -= centred.mean(axis=1, keepdims=True)
    shrinkage = np.sqrt(most / np.where(is_unknown, variances, most))
    return np.asarray(centred * np.outer(shrinkage, shrinkage))


def _normal(rng: np.random.Generator, deviation: float, rows: int, runs: int) -> Floats:
    """Antithetic draws: the second half of the runs has the first half's, with signs reversed."""
    half = rng.normal(0, deviation, (rows, (runs + 1) // 2))
    return np.hstack((half, -half))[:, :runs]


def _normal_quantiles(chances: Floats) -> Floats:
    # The standard library's function spares the command the import of scipy.special.
    quantile = np.vectorize(NormalDist().inv_cdf, otypes=[float])
    return np.asarray(quantile(np.clip(chances, _LEAST_CHANCE, 1 - _LEAST_CHANCE)))
