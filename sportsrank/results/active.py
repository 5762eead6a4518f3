"""Which teams are ranked on a day, and how many matches each has played."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.arrays import Ints
from sportsrank.results.codes import Status
from sportsrank.results.history import History

# A team that is still missing when the others have this many matches or fixtures has left.
_MATCHES_THAT_SETTLE_A_LINE_UP = 3


class Active(NamedTuple):
    """The active teams in ascending order, and their results in the season or window so far."""

    teams: Ints
    played: Ints


def active_teams(history: History, days: ArrayLike) -> Iterator[Active]:
    """The active teams on each of some ascending days."""
    settings = history.configuration.settings()
    whole_days = np.floor(days).astype(np.int64)
    if settings.calendar == "year-round":
        return _recently_playing(history, whole_days, settings.active_days)
    return _in_season(history, whole_days) if len(whole_days) else iter(())


def appearances(matches: History) -> Ints:
    """How many of these matches each team is in."""
    return np.bincount(np.concatenate((matches.home, matches.away)), minlength=len(matches.teams))


def _recently_playing(history: History, days: Ints, window: int) -> Iterator[Active]:
    rows = history.has_result
    sides = np.column_stack((history.home, history.away))[rows].astype(np.intp)
    for start, stop in np.searchsorted(history.day[rows], (days - window, days), "right").T:
        played = np.bincount(sides[start:stop].ravel())
        teams = np.flatnonzero(played > 0)
        yield Active(teams, played[teams])


def _in_season(history: History, days: Ints) -> Iterator[Active]:
    sides = np.column_stack((history.home, history.away))
    listed, has_result = history.status != Status.CANCELLED, history.has_result

    @cache
    def entries(season: int) -> Ints:
        rows = listed & (history.season == season)
        return np.bincount(sides[rows].ravel(), minlength=len(history.teams))

    seasons = history.seasons_at(days)
    for run in np.split(np.arange(len(days)), np.flatnonzero(np.diff(seasons)) + 1):
        season = int(seasons[run[0]])
        teams = _line_up(entries(season), entries(season - 1))
        rows = has_result & (history.season == season)
        first_counted = np.searchsorted(days[run], history.day[rows])
        cells = first_counted[:, None] * len(history.teams) + sides[rows]
        added = np.bincount(cells.ravel(), minlength=(len(run) + 1) * len(history.teams))
        played = added.reshape(len(run) + 1, -1)[:-1, teams].cumsum(axis=0)
        yield from (Active(teams, row) for row in played)


def _line_up(current: Ints, previous: Ints) -> Ints:
    """From how many matches and fixtures each team has in this season and the last."""
    count = int(np.count_nonzero(current))
    settled = current.sum() >= _MATCHES_THAT_SETTLE_A_LINE_UP * max(count, 1)
    known = settled or count >= np.count_nonzero(previous)
    return np.flatnonzero(current if known else current + previous)
