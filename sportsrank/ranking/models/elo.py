"""``elo``: after each match the winner takes points from the loser, more for a wide margin."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.pairings import Gaps, Pairings
from sportsrank.ranking.models.running import margin_spread, margins, run_starts
from sportsrank.ranking.models.schedule import Careers
from sportsrank.ranking.models.state_space.model import StateSpace
from sportsrank.ranking.ratings import Ratings

LOG_ODDS_PER_POINT = math.log(10) / 400

_PROVISIONAL_MATCHES = 10
# In standard deviations.
_ORDINARY_MARGIN, _LEAST_MARGIN, _GREATEST_MARGIN = 0.8, 0.15, 4.0
# Favourites win by more, so without this discount their ratings would run away.
_FAVOURITE_DISCOUNT = 0.2
# A team that comes back after missing a season is this far towards a newcomer.
_MISSED_SEASON_DAYS, _COMEBACK = 400, 0.7
_LARGEST_STEP = 1.5
# Home advantage and a newcomer's rating move as if so many matches lay behind them.
_HOME_MATCHES = 2000
_NEWCOMER_MATCHES_AT_FIRST, _MOST_NEWCOMER_MATCHES = 30, 200
# What a match with scores tells the state-space model, in log-odds to the power -2.
_MATCH_INFORMATION = 0.4


class _Matches(NamedTuple):
    """Those with two columns have one for each side."""

    sides: Ints
    stakes: Floats
    """Each side's K, in log-odds."""
    newness: Ints
    """1 if only the home side is provisional, and -1 if only the away side is."""
    kept: Floats
    """The share of each side's last rating that it brings to the match."""
    renewed: Floats
    """The share of a newcomer's rating that is added to that."""
    at_home: Bools
    rest: Floats
    outcome: Floats
    multiplier: Floats
    discount: Floats


class _Path(NamedTuple):
    ratings: Floats
    """Each side's at the end of the match's day."""
    newcomer: Floats
    """What a newcomer would start from, before the first match and after each."""


class Elo(Model):
    """Elo has no errors of its own, cannot look back, and cannot count all matches alike. For
    those it turns to the random walk for which its K is the Kalman gain."""

    tunable: ClassVar[Mapping[str, tuple[float, float]]] = {
        "elo.k": (4, 80),
        "elo.provisional": (5, 300),
        "elo.margin": (0.05, 1.3),
        "elo.turnover": (0.005, 0.6),
    }

    def ratings(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        walk = self._random_walk.ratings(days, teams, hindsight=hindsight)
        if hindsight or self.static or not self.history.is_dated:
            return walk
        own = super().ratings(days, teams, hindsight=False)
        # Elo is not the best estimate of its walk, and its distance from that adds to its error.
        distance = sum(np.sum((own.centred(t) - walk.centred(t)) ** 2) for t in range(len(days)))
        variance = sum(np.sum(each**2) for each in walk.standard_errors())
        scale = walk.scale * math.sqrt(1 + distance / variance) if variance else walk.scale
        return replace(walk, values=[each * own.scale / scale for each in own.values], scale=scale)

    def strengths(self, days: Floats, teams: Sequence[Ints], *, hindsight: bool) -> Ratings:
        counts = [len(each) for each in teams]
        day = np.repeat(np.floor(days).astype(np.int64), counts)
        values, _ = self._look_up(np.concatenate(teams), day, day)
        walk = self._random_walk.strengths(days, teams, hindsight=hindsight)
        return replace(walk, values=np.split(values, np.cumsum(counts)[:-1]))

    def gaps(self, pairings: Pairings) -> Gaps:
        home, home_stake = self._look_up(pairings.home, pairings.known, pairings.day)
        away, away_stake = self._look_up(pairings.away, pairings.known, pairings.day)
        # In a Kalman filter on wins and losses, the gain is the rating's variance.
        return Gaps(home - away, home_stake + away_stake)

    def _look_up(self, teams: Ints, known: Ints, day: Ints) -> tuple[Floats, Floats]:
        """Ratings and stakes on ``day``, from the results up to ``known``."""
        careers, days = self._careers, self.matches.day
        seen = np.searchsorted(days, known, "right")
        place = np.searchsorted(self._appearances, 2 * (teams.astype(np.int64) * len(days) + seen))
        has_played, last = place > careers.bounds[teams], careers.order[place - 1]
        kept, renewed = self._carry(np.where(has_played, days[last // 2], -np.inf), day)
        rating = kept * self._path.ratings.flat[last] + renewed * self._path.newcomer[seen]
        return rating, self._stake(np.where(renewed, 0, self._experience.flat[last] + 1))

    def _carry(self, last_day: Floats, day: Ints) -> tuple[Floats, Floats]:
        """The shares of its own last rating and of a newcomer's that a team has by ``day``."""
        renewed = np.where(np.isinf(last_day), 1, _COMEBACK * (day - last_day > self._absence))
        if self.settings.calendar != "seasons":
            return 1 - renewed, renewed
        starts = self.history.season_spans[0]
        seasons = np.searchsorted(starts, day, "right") - np.searchsorted(starts, last_day, "right")
        return (1 - renewed) * (1 - self.settings.elo.turnover) ** np.maximum(seasons, 0), renewed

    def _stake(self, experience: Ints) -> Floats:
        own = self.settings.elo
        return LOG_ODDS_PER_POINT * (
            own.k + own.provisional / (1 + experience / _PROVISIONAL_MATCHES)
        )

    @property
    def _absence(self) -> float:
        return _MISSED_SEASON_DAYS if self.settings.calendar == "seasons" else np.finfo(float).max

    @cached_property
    def _careers(self) -> Careers:
        return Careers(self.matches)

    @cached_property
    def _experience(self) -> Ints:
        return self._careers.experience(self._absence)

    @cached_property
    def _appearances(self) -> Ints:
        """One ascending key for each appearance: by team, and then by row."""
        teams = np.repeat(np.arange(len(self.history.teams)), np.diff(self._careers.bounds))
        return 2 * teams * len(self.matches) + self._careers.order

    @cached_property
    def _path(self) -> _Path:
        matches, power = self.matches, self.settings.elo.margin
        margin = margins(matches)
        size = np.abs(margin) / margin_spread(margin, matches.day)
        counts = ~np.isnan(size) & (matches.outcome != 0.5)
        size = np.clip(size, _LEAST_MARGIN, _GREATEST_MARGIN) / _ORDINARY_MARGIN
        day = matches.day[:, None]
        table = _Matches(
            np.column_stack((matches.home, matches.away)),
            self._stake(self._experience),
            (self._experience < _PROVISIONAL_MATCHES) @ np.array([1, -1]),
            *self._carry(day - self._careers.since_previous(matches.day), day),
            ~matches.neutral,
            self.settings.link.rest * Pairings.weekly(matches, np.arange(len(matches))).rest,
            matches.outcome,
            np.where(counts, size**power, 1.0),
            counts * power * _FAVOURITE_DISCOUNT,
        )
        bounds = np.append(run_starts(matches.day), len(matches))
        return _Path(*_play(table, bounds, len(matches.teams), self.settings.link.home))

    @cached_property
    def _random_walk(self) -> StateSpace:
        gain = LOG_ODDS_PER_POINT * self.settings.elo.k / 4
        weekly_drift = gain**2 / (_MATCH_INFORMATION * (1 - gain))
        spread = self.settings.state_space.spread
        settings = {
            "half_life": 14 * math.log(2) * spread**2 / weekly_drift,
            "turnover": self.settings.elo.turnover,
            "pace": "matches",
            "form": 0,
            "filters": 1,
        }
        history = self.history.with_settings({f"state_space.{k}": v for k, v in settings.items()})
        return StateSpace(history, static=self.static)


@compiled
def _play(matches: _Matches, bounds: Ints, size: int, home: float) -> tuple[Floats, Floats]:
    """Play the days in turn. A day's matches count at once, so their order cannot matter."""
    rating, at_stake, newcomer = np.zeros(size), np.zeros(size), 0.0
    ratings, newcomers = np.empty(matches.stakes.shape), np.zeros(len(matches.sides) + 1)
    surprise, new_matches = np.empty(len(matches.sides)), _NEWCOMER_MATCHES_AT_FIRST
    for day in range(len(bounds) - 1):
        rows, most_at_stake = range(bounds[day], bounds[day + 1]), 0.0
        new_matches = min(new_matches, _MOST_NEWCOMER_MATCHES)
        for k in rows:
            new_matches += abs(matches.newness[k])
            for side in range(2):
                team = matches.sides[k, side]
                rating[team] *= matches.kept[k, side]
                rating[team] += matches.renewed[k, side] * newcomer
                at_stake[team] += matches.stakes[k, side] * matches.multiplier[k]
                most_at_stake = max(most_at_stake, at_stake[team])

        # Where a team plays many times in a day, small steps keep it from overshooting.
        steps = 1 + int(most_at_stake / _LARGEST_STEP)
        for _ in range(steps):
            for k in rows:
                edge = rating[matches.sides[k, 0]] - rating[matches.sides[k, 1]]
                edge += home * matches.at_home[k] + matches.rest[k]
                surprise[k] = (matches.outcome[k] - 1 / (1 + math.exp(-edge))) / steps
                winners_edge = edge * (2 * matches.outcome[k] - 1)
                surprise[k] *= matches.multiplier[k] / max(
                    1 + matches.discount[k] * winners_edge, 0.5
                )
            home_surprise = new_surprise = 0.0
            for k in rows:
                rating[matches.sides[k, 0]] += matches.stakes[k, 0] * surprise[k]
                rating[matches.sides[k, 1]] -= matches.stakes[k, 1] * surprise[k]
                home_surprise += matches.at_home[k] * surprise[k]
                new_surprise += matches.newness[k] * surprise[k]
            home += 4 * home_surprise / (_HOME_MATCHES + len(rows))
            newcomer += 4 * new_surprise / new_matches

        for k in rows:
            newcomers[k + 1] = newcomer
            for side in range(2):
                team = matches.sides[k, side]
                ratings[k, side], at_stake[team] = rating[team], 0.0
    return ratings, newcomers
