"""The errors of KRC's log-scores, from the first-order effect of each match's residual."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.ranking.models.krc.walk import Walk
from sportsrank.ranking.ratings import Errors

# A match's noise enters with its weight squared. A lower power also allows for the drift since it
# was played: 1 would be right if the bandwidth were set by drift alone.
_NOISE_POWER = 2.0
_LAG_POWER = 1.12

_DISPERSION_PRIOR_MATCHES = 30
# Lighter matches hold about a thousandth of the variance.
_LEAST_VARIANCE_DRAWN = 1e-3


class KrcErrors(Errors):
    def __init__(self, walk: Walk, teams: Sequence[Ints], dispersion: Callable[[], float]) -> None:
        self._walk = walk
        self._teams = teams
        self._dispersion = dispersion

    def covariance(self, time: int, *, lag: bool) -> Floats:
        return self._dispersion() * self._walk.covariance(time, self._teams[time], _power(lag))

    def centred_variances(self, times: int, *, lag: bool) -> Iterator[Floats]:
        variances = self._walk.centred_variances(self._teams, _power(lag))
        dispersion = self._dispersion()
        return (dispersion * variance for variance in variances)

    def draw(self, rng: np.random.Generator, count: int, *, lag: bool) -> Iterator[Floats]:
        """All days share one multiplier for each match, and with ``lag`` one for each prior."""
        from scipy.sparse import csc_array

        walk, evidence, power = self._walk, self._walk.evidence, _power(lag)
        spread = np.sqrt(self._dispersion())
        least_weight = _LEAST_VARIANCE_DRAWN ** (1 / power)
        windows = evidence.windows(walk.days, least_weight, hindsight=walk.hindsight)
        for_priors = rng.standard_normal((walk.size, count), np.float32) if lag else 0
        multipliers = _Multipliers(rng, count)
        for time, (near, now) in enumerate(zip(windows, evidence.clock(walk.days), strict=True)):
            apply, scores, prior_matches = walk.response(time, self._teams[time])
            sides = evidence.careers.sides[near]
            weight = evidence.weight(evidence.time[near] - now)
            size = np.sqrt(weight**power * scores[sides].prod(axis=1)).astype(np.float32)
            # Each match's column adds its residual to the home side, and takes it from the away.
            entries = (np.column_stack((size, -size)).ravel(), sides.ravel())
            effects = csc_array((*entries, 2 * np.arange(len(size) + 1)), (walk.size, len(size)))
            residuals = effects @ multipliers.of(near)
            residuals += np.sqrt(prior_matches * scores).astype(np.float32)[:, None] * for_priors
            yield spread * apply(residuals).T


class _Multipliers:
    """A row of standard normals for each match in a window that only ever moves forward.

    The rows for all of a large league's matches would not fit in memory, so old ones are dropped.
    """

    def __init__(self, rng: np.random.Generator, count: int) -> None:
        self._rng = rng
        self._rows = np.empty((0, count), np.float32)
        self._first = self._end = 0

    def of(self, window: slice) -> Floats:
        if window.stop - self._first > len(self._rows):
            kept = self._rows[window.start - self._first : self._end - self._first]
            room = (window.stop - window.start) * 3 // 2
            self._rows = np.empty((room, self._rows.shape[1]), np.float32)
            self._rows[: len(kept)] = kept
            self._first, self._end = window.start, window.start + len(kept)
        fresh = self._rows[max(self._end, window.start) - self._first : window.stop - self._first]
        self._rng.standard_normal(dtype=np.float32, out=fresh)
        self._end = window.stop
        return self._rows[window.start - self._first : window.stop - self._first]


def dispersion(evidence: Evidence, scores: Floats, team_weight: Floats) -> float:
    """The variance of the residuals, relative to that of bare wins and losses, on the last day."""
    matches = evidence.matches
    (near,) = evidence.windows(matches.day[-1:] + 0.0, _LEAST_VARIANCE_DRAWN, hindsight=False)
    home, away = matches.home[near], matches.away[near]
    weight = evidence.weight(evidence.time[near] - evidence.time[-1])
    residual = scores[away] * evidence.to_home[near] - scores[home] * evidence.to_away[near]
    # Both sums are on the scale of shares, so that the strongest teams do not decide the answer.
    to_share = 4 * weight / (scores[home] + scores[away]) ** 2
    # A match moves both ratings towards its own result, which makes its residual too small.
    leverage = np.minimum(weight / team_weight[home] + weight / team_weight[away], 1)
    observed = to_share @ residual**2 + _DISPERSION_PRIOR_MATCHES * evidence.shares.dispersion
    expected = to_share @ (scores[home] * scores[away] * (1 - leverage))
    return float(observed / (expected + _DISPERSION_PRIOR_MATCHES))


def _power(lag: bool) -> float:
    return _LAG_POWER if lag else _NOISE_POWER
