"""Which teams are ranked on a day, and how many matches each has played."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.results.codes import Status
from sportsrank.results.history import History

# A team that is still missing when the others have this many matches or fixtures has left.
_MATCHES_THAT_SETTLE_A_LINE_UP = 3


class Active(NamedTuple):
    """The active teams in ascending order, and their results in the season or window so far."""

    teams: Ints
    played: Ints


def active_teams(history: History, days: Iterable[float]) -> Iterator[Active]:
    """The active teams on each day."""
    settings = history.configuration.settings()
    if settings.calendar == "year-round":
        return _recently_playing(history, days, settings.active_days)
    return _in_season(history, days)


def appearances(matches: History) -> Ints:
    """How many of these matches each team is in."""
    return np.bincount(np.concatenate((matches.home, matches.away)), minlength=len(matches.teams))


def _recently_playing(history: History, days: Iterable[float], window: int) -> Iterator[Active]:
    results = history.select(history.has_result)
    sides = np.column_stack((results.home, results.away))
    for day in days:
        start, stop = np.searchsorted(results.day, (int(day // 1) - window, int(day // 1)), "right")
        played = np.bincount(sides[start:stop].ravel())
        teams = np.flatnonzero(played)
        yield Active(teams, played[teams])


def _in_season(history: History, days: Iterable[float]) -> Iterator[Active]:
    listed = history.status != Status.CANCELLED

    @cache
    def entries(season: int) -> Ints:
        return appearances(history.select(listed & (history.season == season)))

    @cache
    def line_up(season: int) -> Ints:
        current, previous = entries(season), entries(season - 1)
        count = np.count_nonzero(current)
        settled = current.sum() >= _MATCHES_THAT_SETTLE_A_LINE_UP * max(count, 1)
        known = settled or count >= np.count_nonzero(previous)
        return np.flatnonzero(current if known else current + previous)

    @cache
    def results(season: int) -> tuple[Ints, Ints]:
        rows = history.has_result & (history.season == season)
        return history.day[rows], np.column_stack((history.home[rows], history.away[rows]))

    for day in days:
        season = history.season_at(day)
        result_days, sides = results(season)
        so_far = sides[: np.searchsorted(result_days, int(day // 1), "right")]
        played = np.bincount(so_far.ravel(), minlength=len(history.teams))
        yield Active(line_up(season), played[line_up(season)])
