"""Which teams are ranked on a day."""

from collections.abc import Iterable

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.names import find_competition, list_names
from sportsrank.results.active import Active, active_teams, appearances, entries
from sportsrank.results.advice import Advice
from sportsrank.results.codes import Status
from sportsrank.results.competitions import find_group, groups_of, in_competition
from sportsrank.results.history import History

# Up to this many active teams are ranked whole, whatever the preset's min_played.
SMALL_LEAGUE = 100
# Comparing everyone with everyone takes memory that grows with the square of their number.
_MOST_INACTIVE = 5000


class RankedTeams:
    """The active teams, less those outside ``among``, ``competition`` or ``group``.

    Competitions and groups have the members of ``season``, or else of each day's own season. In a
    season that lacks the competition, its latest earlier edition stands in.

    Those who seldom played are left out too. In a small league, the preset's ``min_played`` hides
    nobody, though a value that the user gave or stored does. Teams in ``among`` are hidden only by
    a ``min_played`` that is passed here. With ``inactive``, everyone who has played counts as
    active, with all their matches so far.
    """

    def __init__(
        self,
        results: History,
        among: Iterable[str] | None = None,
        group: str | None = None,
        min_played: int | None = None,
        competition: str | None = None,
        season: str | None = None,
        *,
        inactive: bool = False,
    ) -> None:
        if among is not None and group is not None:
            raise UsageError("Give either --among or --group, not both.")
        if min_played is not None and min_played < 0:
            raise UsageError(f"min_played must be 0 or more, not {min_played}.")
        self._spares_small_leagues = min_played is None and not sets_min_played(results)
        if min_played is None:
            min_played = results.configuration.settings().min_played if among is None else 0
        self._results, self._min_played, self._group = results, min_played, group
        self._inactive = inactive
        self._season = None if season is None else results.find_season(season)
        self._named = None if among is None else find_teams(results, among)
        self._competition = competition and find_competition(competition, results.competitions)
        self.description = ""
        """Words that follow "rank", when only some of the league is ranked."""
        if self._named is not None:
            if len(self._named) < 2:
                raise UsageError("Name at least two teams to rank among.")
            self.description = f" among {list_names(names_of(results, self._named), 5)}"
        if within := " ".join(filter(None, (self._competition, group))):
            self.description += f" in {within}"

    def on(self, days: Floats, when: str) -> list[Active]:
        """The teams ranked on each day. ``when`` describes the days, for an error message."""
        ranked = self._candidates(days)
        if self.description or self._competition is not None or self._min_played:
            for time, allowed in enumerate(self._allowed(days)):
                teams, played = ranked[time]
                kept = allowed[teams] & (played >= self._needed(teams))
                ranked[time] = Active(teams[kept], played[kept])
        if self._named is not None:
            self.require(self._named, np.concatenate([r.teams for r in ranked]), days[-1], when)
        if not any(len(each.teams) for each in ranked):
            raise NotEnoughDataError(
                f"No team{self.description} is active with enough matches {when}. "
                "Choose another time, or lower --min-played."
            )
        if self._inactive and (most := max(len(each.teams) for each in ranked)) > _MOST_INACTIVE:
            raise UsageError(
                f"With --inactive there are {most:,} to rank, and the limit is {_MOST_INACTIVE:,}. "
                "Raise --min-played, or name some with --among."
            )
        return ranked

    def teams_on(self, days: Floats, when: str) -> list[Ints]:
        """:meth:`on`, without the counts of matches played."""
        return [each.teams for each in self.on(days, when)]

    def require(self, wanted: Ints, present: Ints, day: float, when: str) -> None:
        """Say why, if one of the ``wanted`` teams is not ``present`` around that day."""
        missing = wanted[~np.isin(wanted, present)]
        if not len(missing):
            return
        team, name = missing[0], self._results.teams[missing[0]]
        if not self._allowed(np.array([day]))[0][team]:
            raise UsageError(f"{name} is not{self.description or ' in that competition'} {when}.")
        ((teams, played),) = self._candidates(np.array([day]))
        if team not in teams:
            raise NotEnoughDataError(
                f"{name} was not playing {when}, so it has no rank then. Choose another time"
                f"{'' if self._inactive else ', or add --inactive'}."
            )
        raise NotEnoughDataError(
            f"{name} had played {played[teams == team][0]} of the {self._min_played} matches "
            f"needed to be ranked {when}. Lower --min-played."
        )

    def left_out(self, day: float, ranked: Ints) -> dict[str, str]:
        """Sentences on those who have played and were asked for, but are not ``ranked`` that day,
        each with the way to list them."""
        results, days = self._results, np.array([day])
        so_far = results.select(slice(np.searchsorted(results.day, day, "right")))
        entrant, row = entries(so_far)
        last_match = np.full(len(results.teams), -1)
        np.maximum.at(last_match, entrant, np.where(so_far.has_result[row], row, -1))
        missing = self._allowed(days)[0] & (last_match >= 0)
        missing[ranked] = False
        latest_first = np.argsort(-last_match, stable=True)
        teams = latest_first[missing[latest_first]]
        is_active = np.isin(teams, self._candidates(days)[0].teams)

        settings = results.configuration.settings()
        lately = f"season {results.seasons[results.season_at(day)]}"
        if is_year_round := settings.calendar == "year-round":
            lately = f"the last {settings.active_days:,} days"
        reasons = (
            (teams[is_active], f"under {self._min_played} matches", "Lower --min-played", True),
            # A fan does not look for a team that is not in the league this season.
            (teams[~is_active], f"no match in {lately}", "Add --inactive", is_year_round),
        )
        told: dict[str, str] = {}
        for who, why, mend, is_missed in reasons:
            if len(who):
                sentence = f"Not ranked, with {why}: {list_names(names_of(results, who))}."
                told[Advice(sentence, sentence * is_missed)] = mend
        return told

    def _candidates(self, days: Floats) -> list[Active]:
        results = self._results
        active = list(active_teams(results, days.tolist()))
        if not self._inactive:
            return active
        entrant, row = entries(results.select(results.has_result))
        entry_days = results.day[results.has_result][row]
        for time, seen in enumerate(np.searchsorted(entry_days, days, "right")):
            played = np.bincount(entrant[:seen], minlength=len(results.teams))
            teams = np.union1d(active[time].teams, np.flatnonzero(played))
            active[time] = Active(teams, played[teams])
        return active

    def _allowed(self, days: Floats) -> list[Bools]:
        """For each day, which of the league's teams may be listed if they are active."""
        results = self._results
        named = np.full(len(results.teams), self._named is None)
        if self._named is not None:
            named[self._named] = True
        if self._competition is None and self._group is None:
            return [named] * len(days)
        seasons = results.seasons_at(days).tolist()
        if self._season is not None:
            seasons = [self._season] * len(days)
        members = self._members(set(seasons))
        return [named & members[season] for season in seasons]

    def _members(self, seasons: set[int]) -> dict[int, Bools]:
        """For each of those seasons, which teams are in the competition and the group."""
        matches = in_competition(self._results, self._competition)
        matches = matches.select(matches.status != Status.CANCELLED)
        editions = {
            season: matches.select(
                matches.season == matches.season[matches.season <= season].max(initial=-1)
            )
            for season in seasons
        }
        if not any(map(len, editions.values())):
            raise NotEnoughDataError(
                f"{self._competition or 'That competition'} has no match in or before season "
                f"{matches.seasons[max(seasons)]}. Choose a later time."
            )
        # A group alone needs no match this season, since a team can be active before it has one.
        members = {
            season: (appearances(edition) > 0) | (self._competition is None)
            for season, edition in editions.items()
        }
        if self._group is not None:
            groups = {season: groups_of(edition) for season, edition in editions.items()}
            in_any = {name: teams for each in groups.values() for name, teams in each.items()}
            name = find_group(in_any, self._group)
            for season in seasons:
                members[season] &= np.isin(matches.teams, groups[season].get(name, ()))
        return members

    def _needed(self, active: Ints) -> int:
        return 0 if self._spares_small_leagues and len(active) <= SMALL_LEAGUE else self._min_played


def sets_min_played(results: History) -> bool:
    """Whether the league has its own value, in place of the preset's."""
    return any(override.key == "min_played" for override in results.configuration.overrides)


def find_entrant(results: History, name: str) -> int:
    """The number of a team or a player. A side of several players has no rank of its own."""
    team = results.find_team(name)
    if players := results.lineups.get(results.teams[team]):
        raise UsageError(
            f"{results.teams[team]} is a side, and it is players who are ranked. "
            f"Name {' or '.join(players)}."
        )
    return team


def find_teams(results: History, names: Iterable[str]) -> Ints:
    """The numbers of the named teams, in ascending order."""
    listed = [names] if isinstance(names, str) else names
    return np.unique(np.array([find_entrant(results, name) for name in listed], int))


def names_of(results: History, teams: Iterable[int]) -> list[str]:
    return [results.teams[team] for team in teams]
