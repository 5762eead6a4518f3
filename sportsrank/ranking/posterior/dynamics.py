"""How far apart a league's teams are and how fast they change, weighed over a grid."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints

_USUAL_SPREAD, _SPREAD_LOG_DEVIATION = 1.4, 0.8
# A rate is minus the logarithm of the correlation that strengths keep over a season, and these are
# its prior densities on a log scale. To assume too little change makes ranges too narrow, so a
# league is taken to change fast until its results show otherwise.
_LOG_RATES, _LOG_RATE_DENSITY = np.log(
    [[0.003, 0.04, 0.1, 0.22, 0.45, 1.0, 2.5], [0.008, 0.025, 0.06, 0.16, 0.3, 0.8, 0.03]]
)
# Each pair is for the logarithms of the spread and the rate.
_LOWEST, _HIGHEST = np.log([[0.1, 0.003], [5.0, 2.5]])
_LEAST_HALF_WIDTH = np.array([0.4, 0.9])
_POINTS_ON_A_SIDE = 8
# A win is a normal observation only near the strengths that it was expanded about. Its likelihood
# is flatter than that says, and is raised to this power.
_TEMPERING_OF_WINS = 0.6
_PERIODS_IN_A_SEASON = 8
_MOST_PERIODS = 48
_NOISE_PRIOR_OBSERVATIONS = 12


class Drift(NamedTuple):
    """Each strength is an Ornstein-Uhlenbeck process, on a clock that counts seasons."""

    variance: float
    """The variance of strengths among teams, in log-odds."""
    rate: float

    def step(self, seasons: Floats) -> tuple[Floats, Floats]:
        """The share of a strength that is kept over that time, and the variance that is added."""
        kept = np.exp(-self.rate * seasons)
        # The floor keeps the precision of a step finite when no time passes.
        return kept, self.variance * (1 + 1e-8 - kept**2)


class LearnedDrift(NamedTuple):
    """The posterior over the grid."""

    points: Floats
    """The logarithms of each point's spread, and of its rate."""
    chances: Floats
    dispersion: float
    """The variance of the observations' noise, relative to what their weights say."""

    def scenarios(self, count: int) -> list[Drift]:
        """That many equally likely parts of the posterior, from the least change to the most."""
        spread, rate = np.exp(self.points)
        variance, change = spread**2, spread**2 * rate
        order = np.argsort(change)
        reached = np.append(0, np.cumsum(self.chances[order]))
        shares = np.diff(np.clip(count * reached - np.arange(count)[:, None], 0, 1))
        means = zip(shares @ variance[order], shares @ change[order], strict=True)
        return [Drift(variance, change / variance) for variance, change in means]

    def closer_grid(self) -> Floats:
        """A grid over the part of this one that is plausible."""
        centre = self.points @ self.chances
        deviation = np.sqrt((self.points - centre[:, None]) ** 2 @ self.chances)
        half_width = np.maximum(3 * deviation, _LEAST_HALF_WIDTH)
        return grid(
            np.maximum(centre - half_width, _LOWEST), np.minimum(centre + half_width, _HIGHEST)
        )


def grid(lowest: Floats = _LOWEST, highest: Floats = _HIGHEST) -> Floats:
    """Evenly spaced :attr:`LearnedDrift.points`, by default over all that a league might show."""
    return np.reshape(np.meshgrid(*np.linspace(lowest, highest, _POINTS_ON_A_SIDE).T), (2, -1))


def learn_drift(
    points: Floats, team: Ints, time: Floats, value: Floats, weight: Floats, *, noise_is_known: bool
) -> LearnedDrift:
    """Weigh each point of the grid by a Kalman filter's likelihood of each team's observations.

    The arrays have a row for each place in a match, and ``time`` is that of the matches. An
    observation is a ``value`` of the team's own strength, with precision ``weight``.
    """
    ago = ((time[-1] - time) * _PERIODS_IN_A_SEASON).astype(int)
    recent = slice(np.count_nonzero(ago >= _MOST_PERIODS), None)
    team, value, weight = team[:, recent], value[:, recent], weight[:, recent]
    period = np.cumsum(np.diff(ago[recent], prepend=ago[recent][0]) != 0)
    times = np.bincount(period, time[recent]) / np.bincount(period)
    place = np.cumsum(np.bincount(team.ravel()) > 0) - 1
    size = place[-1] + 1
    cells = (place[team] * len(times) + period).ravel()
    precisions, totals = (
        np.bincount(cells, each.ravel(), size * len(times)).astype(float).reshape(size, -1)
        for each in (weight, weight * value)
    )
    means = totals / np.maximum(precisions, 1e-300)

    spreads, rates = np.exp(points)
    # Results show strengths only against their mean, which takes 1/n of their variance.
    prior = spreads**2 * (1 - 1 / size)
    mean, explained = np.zeros((2, size, len(prior)))
    squares = np.full(len(prior), (weight * value**2).sum() - (totals * means).sum())
    log_determinant = np.zeros(len(prior))
    for wait, precision, seen in _turns(times, precisions, means):
        kept = np.exp(-rates * wait)
        mean, explained = kept * mean[: len(wait)], kept**2 * explained[: len(wait)]
        variance, surprise = prior - explained, seen - mean
        widening = 1 + variance * precision
        gain = precision / widening
        squares += np.einsum("tg,tg->g", gain * surprise, surprise)
        log_determinant += np.log(widening).sum(axis=0)
        gain *= variance
        mean += gain * surprise
        explained += gain * variance

    count = np.count_nonzero(weight) + _NOISE_PRIOR_OBSERVATIONS
    dispersion = (squares + _NOISE_PRIOR_OBSERVATIONS) / count
    misfit = squares if noise_is_known else count * np.log(dispersion)
    log_chances = -(misfit + log_determinant) / 2 * (_TEMPERING_OF_WINS if noise_is_known else 1)
    log_chances -= ((points[0] - np.log(_USUAL_SPREAD)) / _SPREAD_LOG_DEVIATION) ** 2 / 2
    log_chances += np.interp(points[1], _LOG_RATES, _LOG_RATE_DENSITY)
    chances = np.exp(log_chances - log_chances.max())
    chances /= chances.sum()
    return LearnedDrift(points, chances, 1.0 if noise_is_known else float(chances @ dispersion))


def _turns(times: Floats, precisions: Floats, means: Floats) -> Iterator[Floats]:
    """Each team's first period of play, then its second, and so on, so that idle ones cost nothing.

    A turn has columns of the time since the team's last, its precision and its mean. Teams are in
    order of how many turns they have, so each turn's are the first of the turn before.
    """
    turns = np.count_nonzero(precisions, axis=1)
    busiest_first = np.argsort(-turns, stable=True)
    row, period = np.nonzero(precisions[busiest_first])
    cells = busiest_first[row], period
    turn = np.arange(len(row)) - np.searchsorted(row, row)
    table = np.empty((turns.max(), 3, len(turns), 1))
    wait = np.diff(times[period], prepend=0) * (turn > 0)
    table[turn, :, row, 0] = np.column_stack((wait, precisions[cells], means[cells]))
    return (each[:, :count] for each, count in zip(table, np.bincount(turn).tolist(), strict=True))
