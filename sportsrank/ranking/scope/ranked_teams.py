"""The field: who is ranked on a day."""

from collections.abc import Iterable

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.names import list_names
from sportsrank.results.active import Active, active_teams
from sportsrank.results.history import History

# Up to this many active teams are ranked whole, whatever the preset's min_played.
SMALL_FIELD = 100


class RankedTeams:
    """The active teams, less those outside ``among`` or ``group`` and those who seldom played.

    The preset's ``min_played`` hides nobody in a small field, where one that was given or set does.
    Teams that are named one by one are held only to one that is given.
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
        self._spares_small_fields = min_played is None and not sets_min_played(results)
        if min_played is None:
            min_played = results.configuration.settings().min_played if among is None else 0
        self._results, self._min_played = results, min_played
        self._named = None if among is None else find_teams(results, among)
        self._members = self._named
        self.description = ""
        """Words that follow "rank", where the field is not the whole league."""
        if self._named is not None:
            if len(self._named) < 2:
                raise UsageError("Name at least two teams to rank among.")
            self.description = f" among {list_names(names_of(results, self._named), 5)}"
        if group is not None:
            self._members = find_teams(results, results.find_group(group))
            self.description = f" in {group}"

    def on(self, days: Floats, when: str) -> list[Active]:
        """For each day. ``when`` puts the days in words, for an error."""
        fields = list(active_teams(self._results, days.tolist()))
        if self._members is not None or self._min_played:
            allowed = np.full(len(self._results.teams), self._members is None)
            if self._members is not None:
                allowed[self._members] = True
            kept = (allowed[teams] & (played >= self._needed(teams)) for teams, played in fields)
            fields = [Active(f.teams[k], f.played[k]) for f, k in zip(fields, kept, strict=True)]
        if self._named is not None:
            self.require(self._named, np.concatenate([f.teams for f in fields]), days[-1], when)
        if not any(len(field.teams) for field in fields):
            raise NotEnoughDataError(
                f"No team{self.description} is active with enough matches {when}. "
                "Choose another time, or lower --min-played."
            )
        return fields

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
        return 0 if self._spares_small_fields and len(active) <= SMALL_FIELD else self._min_played


def sets_min_played(results: History) -> bool:
    """Whether the league has its own value, in place of the preset's."""
    return any(override.key == "min_played" for override in results.configuration.overrides)


def find_teams(results: History, names: Iterable[str]) -> Ints:
    """Their numbers, ascending."""
    listed = [names] if isinstance(names, str) else names
    return np.unique(np.array([results.find_team(name) for name in listed], int))


def names_of(results: History, teams: Iterable[int]) -> list[str]:
    return [results.teams[team] for team in teams]
