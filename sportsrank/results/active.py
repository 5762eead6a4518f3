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
    """How many of these matches each team is in. In doubles they count for the players."""
    return np.bincount(entries(matches)[0], minlength=len(matches.teams))


def entries(matches: History) -> tuple[Ints, Ints]:
    """The teams or players of every match in turn, and the row of each one's match."""
    return matches.players(np.column_stack((matches.home, matches.away)))


def _recently_playing(history: History, days: Ints, window: int) -> Iterator[Active]:
    if len(days):
        bounds = np.searchsorted(history.day, (days[0] - window, days[-1]), "right")
        history = history.select(slice(*bounds))
    team, row = entries(history)
    counted = history.has_result[row]
    team, day = team[counted].astype(np.intp), history.day[row[counted]]
    for start, stop in np.searchsorted(day, (days - window, days), "right").T:
        played = np.bincount(team[start:stop])
        teams = np.flatnonzero(played > 0)
        yield Active(teams, played[teams])


def _in_season(history: History, days: Ints) -> Iterator[Active]:
    team, row = entries(history)
    listed, has_result = history.status[row] != Status.CANCELLED, history.has_result[row]
    season_of = history.season[row]

    @cache
    def matches_in(season: int) -> Ints:
        return np.bincount(team[listed & (season_of == season)], minlength=len(history.teams))

    seasons = history.seasons_at(days)
    for run in np.split(np.arange(len(days)), np.flatnonzero(np.diff(seasons)) + 1):
        season = int(seasons[run[0]])
        teams = _line_up(matches_in(season), matches_in(season - 1))
        counted = has_result & (season_of == season)
        first_counted = np.searchsorted(days[run], history.day[row[counted]])
        cells = first_counted * len(history.teams) + team[counted]
        added = np.bincount(cells, minlength=(len(run) + 1) * len(history.teams))
        played = added.reshape(len(run) + 1, -1)[:-1, teams].cumsum(axis=0)
        yield from (Active(teams, each) for each in played)


def _line_up(current: Ints, previous: Ints) -> Ints:
    """From how many matches and fixtures each team has in this season and the last."""
    count = int(np.count_nonzero(current))
    settled = current.sum() >= _MATCHES_THAT_SETTLE_A_LINE_UP * max(count, 1)
    known = settled or count >= np.count_nonzero(previous)
    return np.flatnonzero(current if known else current + previous)
