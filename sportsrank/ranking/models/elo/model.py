"""``elo``: after each match the winner takes points from the loser, more for a wide margin."""

import math
from collections.abc import Mapping, Sequence
from functools import cache, cached_property, partial
from typing import ClassVar, NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.models.elo.updates import EloMatches, Trajectory, play
from sportsrank.ranking.models.inputs.margins import margin_spread, margins, outcomes_of_play
from sportsrank.ranking.models.inputs.running_estimates import run_starts, search_by_team
from sportsrank.ranking.models.inputs.schedule import Careers
from sportsrank.ranking.models.state_space.dynamics import fresh_starts
from sportsrank.ranking.models.state_space.model import StateSpace
from sportsrank.ranking.ratings import DeferredErrors, Ratings, by_day

LOG_ODDS_PER_POINT = math.log(10) / 400

_PROVISIONAL_MATCHES = 10
# These margins are in standard deviations.
_ORDINARY_MARGIN, _LEAST_MARGIN, _GREATEST_MARGIN = 0.8, 0.15, 4.0
# Favourites win by more, so without this discount their ratings would run away.
_FAVOURITE_DISCOUNT = 0.2
# A team that comes back after missing a season is this far towards a newcomer.
_COMEBACK = 0.7
# The Fisher information that a match with scores gives the state-space model, in log-odds.
_MATCH_INFORMATION = 0.4


class _TeamState(NamedTuple):
    rating: Floats
    stake: Floats


class Elo(Model):
    """Elo itself gives no hindsight, static ratings or errors.

    Those come from the state-space model of a random walk whose Kalman gain equals Elo's K.
    """

    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {
        "elo.k": (4, 80),
        "elo.provisional": (5, 300),
        "elo.margin": (0.05, 1.5),
        "elo.turnover": (0.005, 0.6),
    }

    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        walk = cache(partial(self._random_walk.ratings, days, teams, hindsight=hindsight))

        @cache
        def factor() -> float:
            return walk().scale / self.link(int(self.matches.day[-1])).scale

        def walked(time: int) -> Floats:
            return factor() * walk().values[time]

        errors = DeferredErrors(lambda: walk().errors, lambda: factor() ** 2)
        if hindsight or self.static or not self.history.is_dated:
            return Ratings(days, teams, list(map(walked, range(len(days)))), errors)
        day = np.repeat(np.floor(days).astype(np.int64), [len(each) for each in teams])
        values = by_day(self._look_up(np.concatenate(teams), day, day).rating, teams)
        return Ratings(days, teams, values, errors, stand_in=walked)

    def gaps(self, pairings: Pairings) -> Gaps:
        if self.static or not self.history.is_dated:
            return self._random_walk.gaps(pairings)
        home = self._look_up(pairings.home, pairings.known, pairings.day)
        away = self._look_up(pairings.away, pairings.known, pairings.day)
        # In a Kalman filter on wins and losses, the gain is the rating's variance.
        return Gaps(home.rating - away.rating, home.stake + away.stake)

    def _look_up(self, teams: Ints, known: Ints, day: Ints) -> _TeamState:
        """The state of those teams on ``day``, from the results up to ``known``."""
        careers, days, trajectory = self._careers, self.matches.day, self._trajectory
        seen = np.searchsorted(days, known, "right")
        place = search_by_team(self._appearances, teams, 2 * len(days), 2 * seen)
        played, last = place - careers.bounds[teams], careers.order[place - 1]
        kept, renewed = self._carry(np.where(played, days[last // 2], -np.inf), day)
        rating = kept * trajectory.ratings.flat[last] + renewed * trajectory.newcomer[seen]
        return _TeamState(rating, self._stake(played))

    def _carry(self, last_day: Floats, day: Ints) -> tuple[Floats, Floats]:
        """The shares of its own last rating and of a newcomer's that a team has by ``day``."""
        starts = fresh_starts(self.history)
        seasons = np.searchsorted(starts, day, "right") - np.searchsorted(starts, last_day, "right")
        renewed = np.where(np.isinf(last_day), 1, _COMEBACK * (seasons > 1))
        return (1 - renewed) * (1 - self.settings.elo.turnover) ** np.maximum(seasons, 0), renewed

    def _stake(self, experience: Ints) -> Floats:
        own = self.settings.elo
        points = own.k + own.provisional / (1 + experience / _PROVISIONAL_MATCHES)
        return LOG_ODDS_PER_POINT * points

    @cached_property
    def _careers(self) -> Careers:
        return Careers(self.matches)

    @cached_property
    def _appearances(self) -> Ints:
        """One ascending key for each appearance: by team, and then by row."""
        teams = np.repeat(np.arange(len(self.history.teams)), np.diff(self._careers.bounds))
        return 2 * teams * len(self.matches) + self._careers.order

    @cached_property
    def _trajectory(self) -> Trajectory:
        matches, power = self.matches, self.settings.elo.margin
        margin, day = margins(matches), matches.day[:, None]
        size = np.abs(margin) / np.nan_to_num(margin_spread(margin, matches), nan=1)
        outcome = outcomes_of_play(matches)
        counts = ~np.isnan(size) & (outcome != 0.5)
        size = np.clip(size, _LEAST_MARGIN, _GREATEST_MARGIN) / _ORDINARY_MARGIN
        experience = self._careers.experience(longest_absence=np.finfo(float).max)
        table = EloMatches(
            self._careers.sides,
            self._stake(experience),
            *self._carry(day - self._careers.since_previous(matches.day), day),
            (experience < _PROVISIONAL_MATCHES) @ np.array([1, -1]),
            ~matches.neutral,
            self.settings.link.rest * Pairings.weekly(matches, np.arange(len(matches))).rest,
            outcome,
            np.where(counts, size**power, 1.0),
            counts * power * _FAVOURITE_DISCOUNT,
        )
        bounds = np.append(run_starts(matches.day), len(matches))
        return play(table, bounds, len(matches.teams), self.settings.link.home)

    @cached_property
    def _random_walk(self) -> StateSpace:
        gain = LOG_ODDS_PER_POINT * self.settings.elo.k / 4
        drift_in_a_match = gain**2 / (_MATCH_INFORMATION * (1 - gain))
        # At this pace a match is 7 days, and a level's variance grows by 2 ln 2 / half_life a day.
        half_life = 14 * math.log(2) * self.settings.state_space.spread**2 / drift_in_a_match
        turnover = self.settings.elo.turnover
        own = {
            "half_life": half_life,
            "turnover": turnover,
            "pace": "matches",
            "form": 0,
            "filters": 1,
        }
        history = self.history.with_settings({f"state_space.{key}": own[key] for key in own})
        return StateSpace(history, static=self.static)
