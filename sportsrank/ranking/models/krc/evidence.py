"""What the walk is made of: each match's two rates and its weight, and each team's prior."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.inputs.divisions import Divisions
from sportsrank.ranking.models.inputs.kernels import KERNELS
from sportsrank.ranking.models.inputs.running_estimates import (
    running_odds,
    running_total,
    stable_order,
)
from sportsrank.ranking.models.inputs.schedule import Careers, Clock
from sportsrank.ranking.models.inputs.surfaces import SurfaceEdges
from sportsrank.ranking.models.krc.division_levels import DivisionLevels
from sportsrank.ranking.models.krc.shares import Shares
from sportsrank.results.extras import surfaces
from sportsrank.results.history import History

# An automatic bandwidth is kept within these days, before statistics shorten it.
_AUTO_DAYS = (60, 1500)

_HOME_PRIOR_MATCHES = 100
_NEWCOMER_PRIOR_MATCHES = 20
_MOST_FOUNDER_MATCHES = 5
# A team is new, and then settled, at this many matches since its debut or a long absence.
_NEW_UNTIL = 15
_SETTLED = 25
_ABSENCE_THAT_MAKES_A_NEWCOMER = 400
_NOISE_HALF_LIFE = 365
_EVERYONE = slice(None)


class Prior(NamedTuple):
    """Each team's imagined draws, and the summed scores of its opponents in them."""

    matches: Floats
    scores: Floats


class Appearances(NamedTuple):
    """Each side of each match, team by team in order of day.

    Teams are renumbered by debut, so that those who play in one era lie together in memory.
    """

    teams: Ints
    """For each of those numbers, the team."""
    sides: Ints
    """For each match, the numbers of its home and away sides."""
    starts: Ints
    """Where each team's appearances begin in the arrays below."""
    match_day: Ints
    """The position of the match's day among the days with matches."""
    opponent: Ints
    inflow: Floats
    outflow: Floats


class Evidence:
    """Every figure for a match comes from its own day and earlier, so none is ever revised."""

    def __init__(self, history: History, *, static: bool) -> None:
        settings = history.configuration.settings()
        self.matches = matches = history.played
        self.settings = settings.krc
        self.kernel = KERNELS[settings.krc.kernel]
        self.careers = Careers(matches)
        self.shares = Shares.of(matches, settings.krc)

        self._noise = self._recent_noise()
        rate = 0.0 if static else 1 / self._bandwidth()
        self.clock = Clock.of(matches, settings.krc.longest_break, rate)
        """It counts time in bandwidths."""
        self.time = self.clock(matches.day)

        share = self.shares.home
        home_odds = running_odds(
            share,
            (~matches.neutral).astype(float),
            matches.day,
            half_life=settings.link.half_life,
            prior=settings.link.home / self.shares.scale,
            prior_matches=_HOME_PRIOR_MATCHES,
        )
        home_factor = np.where(matches.neutral, 1, np.sqrt(home_odds))
        # Near an even match, this is the log-odds of the share.
        lead = 4 * share - 2
        divisions = Divisions.of(history)
        self._levels = divisions and DivisionLevels(history, divisions, lead)
        self.surfaces = SurfaceEdges(matches, lead) if len(surfaces(matches)[0]) > 1 else None
        if self.surfaces:
            home_factor *= np.exp(self.surfaces.past / 2)
        self.to_home: Floats = share / home_factor
        self.to_away: Floats = (1 - share) * home_factor
        self._newcomers = self._learn_newcomers(settings.link.half_life)

    def weight(self, distance: Floats) -> Floats:
        """The weight of a match that is this many bandwidths away."""
        return self.kernel.weight(distance * self.kernel.half_width)

    def visible(self, days: Floats, *, hindsight: bool) -> Ints:
        """How many of the matches each day's ratings may use."""
        return np.searchsorted(self.matches.day, days + (np.inf if hindsight else 0), "right")

    def windows(self, days: Floats, least_weight: float, *, hindsight: bool) -> list[slice]:
        """For each day, the matches that weigh at least that much."""
        reach = self.kernel.distance(least_weight) / self.kernel.half_width
        now = self.clock(days)
        starts, stops = np.searchsorted(self.time, (now - reach, now + reach))
        stops = np.maximum(starts, np.minimum(stops, self.visible(days, hindsight=hindsight)))
        return list(map(slice, starts.tolist(), stops.tolist()))

    def prior(
        self, weights: Floats | float, visible: Ints | int, teams: Ints | slice = _EVERYONE
    ) -> Prior:
        """The prior of teams with these total weights, once ``visible`` matches are known."""
        settings, noise = self.settings, self._noise[visible]
        fading = np.exp(-weights / (settings.settling_matches * noise))
        matches, score = (column[visible] for column in self._newcomers)
        teams = np.arange(len(self.matches.teams))[teams]
        level = np.exp(self._levels(visible, teams)) if self._levels else 1
        return Prior(
            (settings.prior_matches + fading * matches) * noise,
            (settings.prior_matches + fading * matches * score) * noise * level,
        )

    @cached_property
    def appearances(self) -> Appearances:
        careers = self.careers
        by_debut = np.argsort(np.append(careers.order, 0)[careers.bounds[:-1]], kind="stable")
        sides = np.argsort(by_debut).astype(np.uint32)[careers.sides]
        order = stable_order(sides.ravel())
        match, side = np.divmod(order, 2)
        rates = np.column_stack((self.to_home, self.to_away))
        return Appearances(
            by_debut,
            sides,
            np.searchsorted(sides[match, side], np.arange(len(by_debut))).astype(np.uint64),
            np.searchsorted(self.clock.days, self.matches.day).astype(np.uint32)[match],
            sides[match, 1 - side],
            rates[match, side],
            rates[match, 1 - side],
        )

    def _recent_noise(self) -> Floats:
        """The mean :attr:`Shares.variance` of late, before any match and after each.

        Statistics make fewer matches tell as much, so settings that count matches shrink by this.
        """
        variance, day = self.shares.variance, self.matches.day
        if (variance == 1).all():
            return np.ones(len(day) + 1)
        terms = np.column_stack((variance, np.ones(len(day))))
        total, count = running_total(terms, day, _NOISE_HALF_LIFE).T
        return np.append(1, total / count)

    def _bandwidth(self) -> Floats | float:
        if self.settings.bandwidth == "auto":
            days: Floats = np.clip(self.settings.auto_matches * self.careers.pace(), *_AUTO_DAYS)
            return days * self._noise[1:]
        return self.settings.bandwidth

    def _learn_newcomers(self, half_life: float) -> tuple[Floats, Floats]:
        """A newcomer's imagined draws and its opponent's score, before any match and after each.

        Newcomers are alike, as promoted teams are, but a league's founders are not. So the number
        of draws grows only as newcomers are seen against established teams.
        """
        experience = self.careers.experience(_ABSENCE_THAT_MAKES_A_NEWCOMER)
        home, away = experience.T
        informative = (np.minimum(home, away) < _NEW_UNTIL) & (np.maximum(home, away) >= _SETTLED)
        day, total = self.matches.day, self.to_home + self.to_away
        score = running_odds(
            np.where(home < away, self.to_home, self.to_away) / total,
            informative * total,
            day,
            half_life=half_life,
            prior=0,
            prior_matches=_NEWCOMER_PRIOR_MATCHES,
        )
        seen = np.concatenate(([0], running_total(informative, day, half_life)))
        as_founder = min(self.settings.newcomer_matches, _MOST_FOUNDER_MATCHES)
        confidence = seen / (seen + _NEWCOMER_PRIOR_MATCHES)
        matches = as_founder + confidence * (self.settings.newcomer_matches - as_founder)
        return matches, np.concatenate(([1.0], score))
