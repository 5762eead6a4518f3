"""Which teams are ranked on a day."""

from collections.abc import Iterable

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.names import list_names
from sportsrank.results.active import Active, active_teams
from sportsrank.results.competitions import find_group, groups_of
from sportsrank.results.history import History

# Up to this many active teams are ranked whole, whatever the preset's min_played.
SMALL_LEAGUE = 100


class RankedTeams:
    """The active teams, less those outside ``among`` or ``group`` and those who seldom played.

    In a small league, the preset's ``min_played`` hides nobody, though a value that the user gave
    or stored does. Teams in ``among`` are hidden only by a ``min_played`` that is passed here.
    """

    def __init__(
        self,
        results: History,
        among: Iterable[str] | None = None,
        group: str | None = None,
        min_played: int | None = None,
    ) -> None:
        if among is not None and group is not None:
            raise UsageError("Give either --among or --group, not both.")
        if min_played is not None and min_played < 0:
            raise UsageError(f"min_played must be 0 or more, not {min_played}.")
        self._spares_small_leagues = min_played is None and not sets_min_played(results)
        if min_played is None:
            min_played = results.configuration.settings().min_played if among is None else 0
        self._results, self._min_played = results, min_played
        self._named = None if among is None else find_teams(results, among)
        self._members = self._named
        self.description = ""
        """Words that follow "rank", when only some of the league is ranked."""
        if self._named is not None:
            if len(self._named) < 2:
                raise UsageError("Name at least two teams to rank among.")
            self.description = f" among {list_names(names_of(results, self._named), 5)}"
        if group is not None:
            groups = groups_of(
                results.select(results.season == results.season_at(results.last_result_day))
            )
            self._members = find_teams(results, groups[find_group(groups, group)])
            self.description = f" in {group}"

    def on(self, days: Floats, when: str) -> list[Active]:
        """The teams ranked on each day. ``when`` describes the days, for an error message."""
        ranked = list(active_teams(self._results, days.tolist()))
        if self._members is not None or self._min_played:
            allowed = np.full(len(self._results.teams), self._members is None)
            if self._members is not None:
                allowed[self._members] = True
            kept = (allowed[teams] & (played >= self._needed(teams)) for teams, played in ranked)
            ranked = [Active(r.teams[k], r.played[k]) for r, k in zip(ranked, kept, strict=True)]
        if self._named is not None:
            self.require(self._named, np.concatenate([r.teams for r in ranked]), days[-1], when)
        if not any(len(each.teams) for each in ranked):
            raise NotEnoughDataError(
                f"No team{self.description} is active with enough matches {when}. "
                "Choose another time, or lower --min-played."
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
        if self._members is not None and team not in self._members:
            raise UsageError(f"{name} is not{self.description}.")
        teams, played = next(active_teams(self._results, [day]))
        if team not in teams:
            raise NotEnoughDataError(
                f"{name} was not playing {when}, so it has no rank then. Choose another time."
            )
        raise NotEnoughDataError(
            f"{name} had played {played[teams == team][0]} of the {self._min_played} matches "
            f"needed to be ranked {when}. Lower --min-played."
        )

    def _needed(self, active: Ints) -> int:
        return 0 if self._spares_small_leagues and len(active) <= SMALL_LEAGUE else self._min_played


def sets_min_played(results: History) -> bool:
    """Whether the league has its own value, in place of the preset's."""
    return any(override.key == "min_played" for override in results.configuration.overrides)


def find_teams(results: History, names: Iterable[str]) -> Ints:
    """The numbers of the named teams, in ascending order."""
    listed = [names] if isinstance(names, str) else names
    return np.unique(np.array([results.find_team(name) for name in listed], int))


def names_of(results: History, teams: Iterable[int]) -> list[str]:
    return [results.teams[team] for team in teams]
