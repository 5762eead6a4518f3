"""One season of a competition as it stood on a day: its teams, rules, results and zones."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, SportsrankError
from sportsrank.names import find_competition, list_names
from sportsrank.results.active import appearances
from sportsrank.results.advice import Advice
from sportsrank.results.bracket.marking import table_length, with_knockouts_marked
from sportsrank.results.codes import Status
from sportsrank.results.competitions import (
    competitions_of,
    default_competition,
    find_group,
    groups_of,
    in_competition,
)
from sportsrank.results.days import DateLike
from sportsrank.results.extras import statistic
from sportsrank.results.history import NO_PLAYER, Adjustment, History
from sportsrank.results.table_matches import (
    involving,
    table_matches,
    table_teams,
    without_absentees,
)
from sportsrank.results.tally import NO_GROUP, MatchSet, Meetings, Tally
from sportsrank.settings.rules import Rules, Zone

_SOON = 60


class Places(NamedTuple):
    """Positions in the table of some teams, which are numbered within the season."""

    members: tuple[int, ...]
    best: int
    worst: int


def stretched(name: str, zone: list[Places]) -> tuple[str, list[Places]]:
    """A zone in the middle of a table, with all the places between it and the nearer end.

    The chance of the zone alone rises when a team falls into it, as well as when it climbs.
    """
    members, best, worst = zone[0] if zone else ((), 1, 1)
    if best == 1 or worst == len(members):
        return name, zone
    if 2 * best <= len(members):
        return f"{name} or better", [each._replace(best=1) for each in zone]
    return f"{name} or worse", [each._replace(worst=len(each.members)) for each in zone]


@dataclass(frozen=True, eq=False)
class SeasonSoFar:
    history: History
    """The whole league, as it was known on the day."""
    index: int
    competition: str
    teams: Ints
    """Ascending positions in ``history.teams``. Tables number the teams by their place in this."""

    @classmethod
    def of(
        cls,
        history: History,
        season: str | None,
        as_of: DateLike | None,
        competition: str | None = None,
    ) -> Self:
        """Without ``as_of``, even a deduction made since the last result counts."""
        if not len(history):
            raise NotEnoughDataError("There are no matches yet. Load some first.")
        setting = history.configuration.settings().competition
        name = None if competition is None else find_competition(competition, history.competitions)
        if season is None:
            usual = setting if setting and setting in history.competitions else None
            index = _season_on(history, usual if name is None else name, as_of)
        else:
            index = history.find_season(season)
        if name is None:
            name = default_competition(
                competitions_of(history.select(history.season == index)), setting
            )
        history = with_knockouts_marked(history, index, name)
        teams = table_teams(history, index, name)
        if not len(teams):
            raise NotEnoughDataError(
                f"{name or 'Season'} {history.seasons[index]} has no table: playoff and cancelled "
                "matches do not count, nor do a withdrawn team's, and it has no others."
            )
        if as_of is not None:
            history = without_absentees(history, index, name, teams).until(as_of)
        return cls(history, index, name, teams)

    @property
    def label(self) -> str:
        return self.history.seasons[self.index]

    @cached_property
    def names(self) -> list[str]:
        return [self.history.teams[team] for team in self.teams]

    @cached_property
    def sides(self) -> Ints:
        """Ascending positions in ``history.teams`` of those who play its matches.

        They are the ``teams`` themselves, except in doubles, where those are the sides' players.
        """
        listed = self.matches.select(self.matches.status != Status.CANCELLED)
        return np.union1d(listed.home, listed.away) if listed.has_doubles else self.teams

    @property
    def side_names(self) -> list[str]:
        return [self.history.teams[side] for side in self.sides]

    @cached_property
    def rules(self) -> Rules:
        return self.history.configuration.settings(self.label, self.competition)

    @cached_property
    def editions(self) -> History:
        """Every season of the competition. In a season that lacks it, the unnamed one stands in."""
        history = self.history
        names = np.array(history.competitions, object)[history.competition]
        own = names == self.competition
        return history.select(own | ((names == "") & ~np.isin(history.season, history.season[own])))

    @cached_property
    def matches(self) -> History:
        return table_matches(self.history, self.index, self.competition)

    @cached_property
    def results(self) -> History:
        return self.matches.select(self.matches.has_result)

    @cached_property
    def surplus(self) -> list[Advice]:
        """A note on any teams that have more matches in the table than a season gives them."""
        history, matches, format = self.history, self.matches, self.rules.format
        # Win percentage allows for unequal numbers of matches.
        is_followed = self.index + 1 < len(history.seasons) and not self.rules.points.per_match
        is_followed &= history.configuration.settings().calendar == "seasons"
        most = table_length(matches, self.rules, is_whole=is_followed and format.kind == "auto")
        counts = appearances(matches.select(matches.status != Status.CANCELLED))
        over = [f"{history.teams[at]} ({counts[at]})" for at in np.flatnonzero(counts > most)]
        if not (most and over):
            return []
        usual = f"The format, {format}, gives a team" if format.number else "A team usually has"
        return [
            Advice(
                f"{usual} {most} matches, but more are stored for {list_names(over, 4)}. All are "
                "counted, so the table names no champion. Mark any playoffs in the file, correct "
                "the fixtures, or use `config set format`.",
                f"More than the usual {most} matches are counted for {list_names(over, 4)}.",
            )
        ]

    @cached_property
    def cut_short_by(self) -> int:
        """How many matches were cancelled, if that is what ended the table."""
        matches = self.matches
        cancelled = matches.status == Status.CANCELLED
        if matches.is_fixture.any() or not len(self.results):
            return 0
        # One match that is called off at the end does not cut a season short.
        later = np.count_nonzero(matches.day[cancelled] > self.results.day[-1])
        return int(cancelled.sum()) if later > 1 else 0

    @cached_property
    def tally(self) -> Tally:
        """Of the results so far."""
        return self.meetings().tally()

    def meetings(self, *simulated: MatchSet) -> Meetings:
        """Of the results so far and some matches to come."""
        players = self.history.members[self.sides]
        listed = statistic(self.history, "bonus_points")
        return Meetings(
            self.rules.points,
            self.adjustments,
            MatchSet.real(self.results, self.sides),
            *simulated,
            divisions=self.divisions,
            conferences=self.conferences,
            lineups=np.where(players == NO_PLAYER, NO_PLAYER, np.searchsorted(self.teams, players)),
            listed_bonuses=np.unique(listed[~np.isnan(listed)]).tolist(),
        )

    @property
    def has_draws(self) -> bool:
        return bool(self.tally.total("draws").any())

    @property
    def has_bonuses(self) -> bool:
        """Whether its rules have bonus points, or its results have brought some."""
        return self.rules.points.bonuses.can_be_earned or bool(self.tally.total("bonus").any())

    @cached_property
    def groups(self) -> dict[str, tuple[str, ...]]:
        return groups_of(self.matches)

    @cached_property
    def divisions(self) -> Ints:
        """For each team, the place of its smallest group in ``groups``, or ``NO_GROUP``."""
        return self._group_numbers(smallest=True)

    @cached_property
    def conferences(self) -> Ints:
        """For each team, the place of its largest group in ``groups``, or ``NO_GROUP``."""
        return self._group_numbers(smallest=False)

    def _group_numbers(self, *, smallest: bool) -> Ints:
        groups = sorted(enumerate(self.groups.values()), key=lambda g: len(g[1]), reverse=smallest)
        numbers = {team: number for number, teams in groups for team in teams}
        return np.array([numbers.get(team, NO_GROUP) for team in self.names])

    @cached_property
    def points_given(self) -> list[Adjustment]:
        """Deductions, bonuses and the points for byes."""
        given = [each for each in self.history.adjustments if self._counts_here(each)]
        points = self.rules.points
        if self.history.byes and not points.per_match:
            byes = table_matches(self.history.byes, self.index, self.competition)
            worth = np.array([points.loss, points.draw, points.win])[(2 * byes.outcome).astype(int)]
            given += [
                Adjustment(byes.teams[team], self.label, earned, date, "a bye")
                for team, earned, date in zip(
                    byes.home, worth.tolist(), byes.date.tolist(), strict=True
                )
                if earned and byes.teams[team] in self.names
            ]
        return given

    @cached_property
    def adjustments(self) -> Floats:
        """The sum of the points given to each team."""
        given = dict.fromkeys(self.names, 0.0)
        for each in self.points_given:
            given[each.team] += each.points
        return np.array(list(given.values()))

    def _counts_here(self, adjustment: Adjustment) -> bool:
        """If its competition has since been renamed, it counts where its team plays most."""
        if adjustment.season != self.label or adjustment.team not in self.names:
            return False
        history, team = self.history, self.history.find_team(adjustment.team)
        plays = (history.season == self.index) & involving(history, np.array([team]))
        if adjustment.competition in competitions_of(history.select(plays)):
            return adjustment.competition == self.competition
        return (
            history.competitions[np.bincount(history.competition[plays]).argmax()]
            == self.competition
        )

    def title(self, group: str | None) -> str:
        """The league, the competition, the season and any group, each as it is stored."""
        named = None if group is None else find_group(self.groups, group)
        competition = self.competition if len(self.history.competitions) > 1 else None
        return " ".join(filter(None, [self.history.league, competition, self.label, named]))

    def members(self, group: str | None) -> Ints:
        """The season's teams in that group, or all of them."""
        if group is None:
            return np.arange(len(self.teams))
        if not (members := self._members(group)):
            raise SportsrankError(f"No team of group {group!r} plays in season {self.label}.")
        return np.array(members)

    def zones(self) -> tuple[dict[str, list[Places]], list[str]]:
        """Where each zone lies in each table that has it, and a note on any that lies nowhere."""
        zones, problems = {}, list[str]()
        for zone in self.rules.zones:
            try:
                zones[zone.name] = self.places(zone)
            except SportsrankError as error:
                problems.append(Advice(f"Zone {zone.name!r} is left out. {error}"))
        return zones, problems

    def places(self, zone: Zone) -> list[Places]:
        """Where a zone lies in each table that has it."""
        if zone.groups is None:
            tables = [tuple(range(len(self.teams)))]
        else:
            tables = [self._members(group) for group in zone.groups or self.groups]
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
        wanted = set(self.groups[find_group(self.groups, group)])
        return tuple(team for team, name in enumerate(self.names) if name in wanted)


def _season_on(history: History, competition: str | None, as_of: DateLike | None) -> int:
    """With a structure, an edition that is soon to begin is the one meant."""
    matches = in_competition(history, competition)
    if as_of is None and not history.has_result.any():
        return int(matches.season[0])
    day = history.as_of_day(as_of)
    if (coming := int(np.searchsorted(matches.day, day, "right"))) < len(matches):
        season, name = int(matches.season[coming]), matches.competition[coming]
        wait, since = matches.day[coming] - day, day - matches.day[max(coming - 1, 0)]
        is_soon = wait < min(since, _SOON) or season == history.season_at(day)
        rules = history.configuration.settings(history.seasons[season], history.competitions[name])
        if is_soon and rules.structure:
            return season
    if as_of is None and matches.has_result.any():
        day = matches.last_result_day
    return matches.season_at(max(day, matches.day[0]))
