"""The posterior of the strengths that a question is about, whichever model has rated them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.covariance import Covariance, LowRankCovariance, centred_variance, correlate
from sportsrank.ranking.models.inputs.schedule import Clock
from sportsrank.ranking.posterior.dynamics import Drift
from sportsrank.ranking.posterior.fit import LeagueFit
from sportsrank.ranking.posterior.joint import joint_moments
from sportsrank.ranking.ratings import Posterior
from sportsrank.results.history import History

_SEASON_DAYS = (90, 365)
_LONGEST_BREAK = 120
# Matches that are more seasons than this from every day asked about are left out.
_REACH = 12
# Doubt about the drift is carried by several scenarios. Many matches leave little, and need one.
_SCENARIOS, _MOST_MATCHES_IN_DOUBT = 4, 5000
# Teams are taken together while the days times the cube of their number is within this.
_JOINT_WORK = 2e9
_MOST_JOINT_OPPONENTS = 400
# Past this many days, standard errors come from each team's own chain, which is far quicker.
_MOST_JOINT_DAYS = 60


class LeagueDrift:
    """Fits the played ``matches`` when it is first asked, and keeps the fit for later questions."""

    def __init__(self, history: History, *, static: bool) -> None:
        self.history, self._static = history, static
        self._fits: dict[tuple[int, int], LeagueFit] = {}

    @cached_property
    def clock(self) -> Clock:
        """It counts in seasons of play."""
        first, last = self.history.played.season_spans
        season = np.clip((last - np.minimum(first, last)).max(), *_SEASON_DAYS)
        return Clock.of(self.history.played, _LONGEST_BREAK, 0.0 if self._static else 1 / season)

    def fit(self, times: Floats) -> LeagueFit:
        """The fit of the matches within reach of those ascending times."""
        matches = self.history.played
        first, last = np.searchsorted(self.clock.times, (times[0] - _REACH, times[-1] + _REACH))
        start, stop = np.searchsorted(matches.day, self.clock.days[[first, last - 1]] + [0, 1])
        if (start, stop) not in self._fits:
            near = matches.select(slice(start, stop))
            counts = np.diff(
                np.searchsorted(near.day, self.clock.days[first:last]), append=len(near)
            )
            self._fits = {
                (start, stop): LeagueFit(near, self.clock.times[first:last].repeat(counts))
            }
        return self._fits[start, stop]


class LearnedPosterior(Posterior):
    """A mixture over the league's plausible spreads and drifts, as a normal distribution."""

    def __init__(
        self, league: LeagueDrift, days: Floats, teams: Sequence[Ints], *, hindsight: bool
    ) -> None:
        self._league, self._days, self._teams, self._hindsight = league, days, teams, hindsight
        self._joint_moments: dict[int, tuple[Floats, Floats]] = {}

    def moments(self, time: int) -> tuple[Floats, Covariance]:
        if not self._is_joint:
            mean, variance = (each[self._rows(time)] for each in self._separately)
            return mean, LowRankCovariance.independent(variance)
        if time not in self._joint_moments:
            self._joint_moments[time] = self._together(time)
        return self._joint_moments[time]

    def marginals(self) -> tuple[Floats, Floats]:
        few_days = len(self._days) <= _MOST_JOINT_DAYS
        if self._is_joint and (few_days or self._league.history.has_doubles):
            times = track(range(len(self._days)), "Standard errors")
            means, covariances = zip(*map(self.moments, times), strict=True)
            return np.concatenate(means), np.concatenate(list(map(centred_variance, covariances)))
        mean, variance = self._separately
        # Centring removes 1/n of a variance.
        return mean, variance * np.repeat(1 - 1 / np.maximum(self._sizes, 1), self._sizes)

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        """Each day has its own covariance. From day to day, a team's error is renewed at the rate
        at which drift adds to its variance."""
        (drift,) = self._fit.drift.scenarios(1)
        renewal = drift.variance * drift.rate * (1 if self._hindsight else 2)
        everyone = np.unique(np.concatenate(self._teams))
        normals = np.zeros((len(everyone), count), np.float32)
        last_drawn = np.full(len(everyone), -np.inf)
        for time, (now, teams) in enumerate(zip(self._times, self._teams, strict=True)):
            rows = np.searchsorted(everyone, teams)
            elapsed, last_drawn[rows] = now - last_drawn[rows], now
            kept = np.exp(-renewal * elapsed / self._separately[1][self._rows(time)])[:, None]
            fresh = rng.standard_normal((len(rows), count), np.float32)
            normals[rows] = kept * normals[rows] + np.sqrt(1 - kept**2) * fresh
            yield correlate(normals[rows].T, self.moments(time)[1], rng)

    def _together(self, time: int) -> tuple[Floats, Floats]:
        fit, now, size = self._fit, self._times[time], self._sizes[time]
        if not size:
            return np.zeros(0), np.zeros((0, 0))
        earlier = int(np.searchsorted(fit.day, self._days[time], "right"))
        seen = len(fit.day) if self._hindsight else earlier
        teams = self._with_opponents(time)
        mean, covariance = joint_moments(fit, self._scenarios, teams, now, earlier, seen)
        usual = fit.usual_strength(teams[:size], self._days[time])
        return usual + mean[:size], covariance[:size, :size].copy()

    def _with_opponents(self, time: int) -> Ints:
        """That day's teams, and then the busiest others within a season of it."""
        fit, now, teams = self._fit, self._times[time], self._teams[time]
        near = slice(*np.searchsorted(fit.time, (now - 1, now + 1)))
        players = fit.observations.players[:, near].ravel()
        played = np.bincount(players, minlength=len(self._league.history.teams))
        played[teams] = 0
        most = min(_MOST_JOINT_OPPONENTS, int((_JOINT_WORK / len(self._days)) ** (1 / 3)))
        room = np.clip(most - len(teams), 0, np.count_nonzero(played))
        return np.append(teams, np.argsort(-played, stable=True)[:room])

    @cached_property
    def _separately(self) -> tuple[Floats, Floats]:
        """The mean and variance of each day's teams in turn, from each one's own chain."""
        days, times = np.repeat((self._days, self._times), self._sizes, axis=1)
        teams = np.concatenate(self._teams)
        asked = (*self._fit.alone(), teams, days, times)
        chains, hindsight = self._fit.chains, self._hindsight
        each = [chains.at(drift, *asked, hindsight=hindsight) for drift in self._scenarios]
        means, variances = np.swapaxes(each, 0, 1)
        usual = self._fit.usual_strength(teams, days)
        return usual + means.mean(axis=0), variances.mean(axis=0) + means.var(axis=0)

    def _rows(self, time: int) -> slice:
        start = self._sizes[:time].sum()
        return slice(start, start + self._sizes[time])

    @cached_property
    def _sizes(self) -> Ints:
        return np.array([len(teams) for teams in self._teams])

    @cached_property
    def _is_joint(self) -> bool:
        return bool((self._sizes.astype(float) ** 3).sum() <= _JOINT_WORK)

    @cached_property
    def _times(self) -> Floats:
        return self._league.clock(self._days)

    @cached_property
    def _fit(self) -> LeagueFit:
        return self._league.fit(self._times)

    @cached_property
    def _scenarios(self) -> list[Drift]:
        in_doubt = len(self._fit.day) <= _MOST_MATCHES_IN_DOUBT
        return self._fit.drift.scenarios(_SCENARIOS if in_doubt else 1)
