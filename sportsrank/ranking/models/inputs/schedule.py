"""What the schedule says to a model: how much time has passed, and who is new."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.inputs.running_estimates import (
    run_starts,
    running_total,
    search_by_team,
    stable_order,
)
from sportsrank.results.history import NO_PLAYER, History

# When nobody plays for this long the league is on a break, which says nothing about its pace.
_SHORTEST_BREAK = 45
_YEAR = 365


@dataclass(frozen=True, eq=False)
class Clock:
    """The league's own time, in which a break between seasons counts as a capped number of days."""

    days: Ints
    """The days on which there were matches."""
    times: Floats
    rates: Floats
    """How fast the clock runs after each of those days."""
    longest_break: float

    @classmethod
    def of(cls, matches: History, longest_break: float, rate: float | Floats = 1.0) -> Self:
        """``rate`` is the clock's units in a day: one number, or one for each match."""
        starts = run_starts(matches.day)
        days, rates = matches.day[starts], np.broadcast_to(rate, len(matches))[starts]
        steps = np.minimum(np.diff(days), longest_break) * rates[:-1]
        return cls(days, np.concatenate(([0.0], np.cumsum(steps))), rates, longest_break)

    def __call__(self, day: Floats | Ints) -> Floats:
        last = np.maximum(np.searchsorted(self.days, day, "right") - 1, 0)
        since = np.clip(day - self.days[last], -self.longest_break, self.longest_break)
        time: Floats = self.times[last] + since * self.rates[last]
        return time


class Careers:
    """Every appearance, team by team in order of day. Answers have a home and an away column."""

    def __init__(self, matches: History, *, of_players: bool = False) -> None:
        """With ``of_players``, there is a column for each member of each side."""
        self.sides: Ints = np.column_stack((matches.home, matches.away))
        if of_players:
            self.sides = np.hstack((matches.members[matches.home], matches.members[matches.away]))
        self.order: Ints = stable_order(self.sides.ravel())
        """The appearances, as positions in the flattened ``sides``."""
        self.bounds: Ints = np.cumsum(
            np.bincount(self.sides.ravel() - NO_PLAYER, minlength=len(matches.teams) + 1)
        )
        """Where each team's appearances begin in ``order``, and where the last team's end."""
        self._matches = matches

    def since_previous(self, time: Floats | Ints) -> Floats:
        """The time since each side's previous match, given each match's. Infinite on a debut."""
        return self._by_match(self._waits(time))

    def days_away(self, teams: Ints, day: Ints) -> Floats:
        """How long those teams had been without a match at the end of those days, or infinity."""
        days, sides = self._matches.day, self.sides.ravel().astype(np.int64)
        keys = sides[self.order] * self.sides.size + self.order
        seen = np.searchsorted(days, day, "right") * self.sides.shape[1]
        last = self.order[search_by_team(keys, teams, self.sides.size, seen) - 1]
        has_played = (sides[last] == teams) & (last < seen)
        return np.where(has_played, day - days[last // self.sides.shape[1]], np.inf)

    def experience(self, longest_absence: float) -> Ints:
        """Each side's matches on earlier days, since its debut or its return from an absence."""
        wait = self._waits(self._matches.day)
        position = np.arange(len(wait))
        arrival = np.maximum.accumulate(np.where(wait > longest_absence, position, 0))
        first_that_day = np.maximum.accumulate(np.where(wait > 0, position, 0))
        return self._by_match(first_that_day - arrival).astype(np.int64)

    def pace(self) -> Floats:
        """For each match, the mean days between a team's matches so far, leaving out breaks."""
        day = self._matches.day
        steps = np.diff(day, prepend=day[0])
        waits = self.since_previous(np.cumsum(np.where(steps > _SHORTEST_BREAK, 0, steps)))
        counted = (waits < _YEAR) & (self.sides != NO_PLAYER)
        total = running_total(np.where(counted, waits, 0).sum(axis=1), day, 10 * _YEAR)
        # One imagined wait of a week gives the first day a pace.
        pace: Floats = (total + 7) / (running_total(counted.sum(axis=1), day, 10 * _YEAR) + 1)
        return pace

    def _waits(self, time: Floats | Ints) -> Floats:
        wait: Floats = np.diff(time[self.order // self.sides.shape[1]].astype(float), prepend=0.0)
        wait[self.bounds[:-1][np.diff(self.bounds) > 0]] = np.inf
        return wait

    def _by_match(self, values: Floats | Ints) -> Floats:
        grid = np.empty(len(values))
        grid[self.order] = values
        return grid.reshape(self.sides.shape)
