"""One season as it stood on a day: its teams, rules, results, deductions and zones."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, SportsrankError
from sportsrank.names import find_name
from sportsrank.results.active import appearances
from sportsrank.results.codes import Stage, Status
from sportsrank.results.days import DateLike, to_day
from sportsrank.results.history import History
from sportsrank.results.tally import MatchSet, Meetings, Tally
from sportsrank.settings.rules import Rules, Zone


class Places(NamedTuple):
    """Positions in the table of some teams, which are numbered within the season."""

    members: tuple[int, ...]
    best: int
    worst: int


@dataclass(frozen=True, eq=False)
class SeasonSoFar:
    history: History
    """The whole league, as it was known on the day."""
    index: int
    teams: Ints
    """Ascending positions in ``history.teams``. Tables number the teams by their place in this."""

    @classmethod
    def of(cls, history: History, season: str | None, as_of: DateLike | None) -> Self:
        """Without ``as_of``, even a deduction made since the last result counts."""
        if not len(history):
            raise NotEnoughDataError("There are no matches yet. Load some first.")
        if season is not None:
            index = history.find_season(season)
        elif as_of is not None:
            index = history.season_at(to_day(as_of))
        else:
            index = history.season_at(history.last_result_day) if history.has_result.any() else 0
        matches = table_matches(history, index)
        teams = np.flatnonzero(appearances(matches.select(matches.status != Status.CANCELLED)))
        if not len(teams):
            raise NotEnoughDataError(
                f"Season {history.seasons[index]} has no table: playoff and cancelled matches "
                "do not count, and it has no others."
            )
        return cls(history if as_of is None else history.until(as_of), index, teams)

    @property
    def label(self) -> str:
        return self.history.seasons[self.index]

    @cached_property
    def names(self) -> list[str]:
        return [self.history.teams[team] for team in self.teams]

    @cached_property
    def rules(self) -> Rules:
        return self.history.configuration.settings(self.label)

    @cached_property
    def matches(self) -> History:
        return table_matches(self.history, self.index)

    @cached_property
    def results(self) -> History:
        return self.matches.select(self.matches.has_result)

    @cached_property
    def tally(self) -> Tally:
        """Of the results so far."""
        return self.meetings().tally()

    def meetings(self, *simulated: MatchSet) -> Meetings:
        """Of the results so far and some matches to come."""
        real = MatchSet.real(self.results, self.teams)
        return Meetings(self.rules.points, self.adjustments, real, *simulated)

    @cached_property
    def adjustments(self) -> Floats:
        """Points given to each team."""
        given = dict.fromkeys(self.names, 0.0)
        for each in self.history.adjustments:
            if each.season == self.label and each.team in given:
                given[each.team] += each.points
        return np.array(list(given.values()))

    def title(self, group: str | None) -> str:
        """The league, the season and any group, each as it is stored."""
        groups = list(self.history.groups)
        named = None if group is None else groups[find_name(group, groups, "group")]
        return " ".join(filter(None, [self.history.league, self.label, named]))

    def members(self, group: str | None) -> Ints:
        """The season's teams in that group, or all of them."""
        if group is None:
            return np.arange(len(self.teams))
        if not (members := self._members(group)):
            raise SportsrankError(f"No team of group {group!r} plays in season {self.label}.")
        return np.array(members)

    def zones(self) -> tuple[dict[str, list[Places]], list[str]]:
        """Where each zone lies in each table that has it, and a note on any that lies nowhere."""
        zones, problems = {}, []
        for zone in self.rules.zones:
            try:
                zones[zone.name] = self.places(zone)
            except SportsrankError as error:
                problems.append(f"Zone {zone.name!r} is left out. {error}")
        return zones, problems

    def places(self, zone: Zone) -> list[Places]:
        """Where a zone lies in each table that has it."""
        if zone.groups is None:
            tables = [tuple(range(len(self.teams)))]
        else:
            tables = [self._members(group) for group in zone.groups or self.history.groups]
        teams = [team for members in tables for team in members]
        if not teams:
            raise SportsrankError("It counts within groups: make them with `team group`.")
        if len(set(teams)) < len(teams):
            raise SportsrankError(
                f"{self.names[np.bincount(teams).argmax()]} is in two of its groups. "
                f"Name the groups that it counts in, like {zone.name}=1-8 in East+West."
            )
        spans = (Places(members, *zone.span(len(members))) for members in tables)
        return [places for places in spans if places.best <= places.worst]

    def _members(self, group: str) -> tuple[int, ...]:
        wanted = set(self.history.find_group(group))
        return tuple(team for team, name in enumerate(self.names) if name in wanted)


def table_matches(history: History, season: int) -> History:
    """The season's matches, without the playoffs."""
    return history.select((history.season == season) & (history.stage == Stage.REGULAR))
