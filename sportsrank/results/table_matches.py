"""Which teams are in a season's table, and which matches count in it."""

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.names import name_key
from sportsrank.results.active import appearances
from sportsrank.results.codes import Stage, Status
from sportsrank.results.competitions import groups_of, is_in
from sportsrank.results.history import History


def table_teams(history: History, season: int, competition: str) -> Ints:
    """Ascending positions in ``history.teams``. In doubles they are the players."""
    regular = _regular(history, season, competition)
    listed = history.select(regular & (history.status != Status.CANCELLED))
    entered = appearances(listed) > 0
    structure = history.configuration.settings(history.seasons[season], competition).structure
    if structure and structure.has_groups:
        grouped = {team for members in groups_of(listed).values() for team in members}
        entered |= [team in grouped for team in history.teams]
    return np.setdiff1d(np.flatnonzero(entered), withdrawn(history, season, competition))


def table_matches(history: History, season: int, competition: str | None = None) -> History:
    """The matches that :func:`in_table` marks."""
    return history.select(in_table(history, season, competition))


def in_table(history: History, season: int, competition: str | None = None) -> Bools:
    """Which matches count in the season's table of that competition, or in any of its tables.

    Those of the playoffs do not, nor do those of a team that has withdrawn.
    """
    counts = _regular(history, season, competition)
    for number in np.unique(history.competition[counts]):
        if len(left := withdrawn(history, season, history.competitions[number])):
            counts &= ~involving(history, left) | (history.competition != number)
    return counts


def is_void(history: History, season: int) -> Bools:
    """Which of the season's matches will not be played, since a side has withdrawn."""
    return _regular(history, season, None) & ~in_table(history, season) & ~history.has_result


def without_absentees(history: History, season: int, competition: str, teams: Ints) -> History:
    """Without the table's cancelled matches of anyone who is not among its ``teams``.

    Seen from an earlier day, those would be fixtures of a team that has no row.
    """
    cancelled = _regular(history, season, competition) & (history.status == Status.CANCELLED)
    if not cancelled.any():
        return history
    absent = np.setdiff1d(np.arange(len(history.teams)), teams)
    return history.select(~(cancelled & involving(history, absent)))


def involving(history: History, teams: Ints) -> Bools:
    """Which matches have any of those teams, or in doubles any of those players."""
    has_one = np.asarray(np.isin(history.members, teams).any(axis=1))
    return np.asarray(has_one[history.home] | has_one[history.away])


def _regular(history: History, season: int, competition: str | None) -> Bools:
    regular: Bools = (history.season == season) & (history.stage == Stage.REGULAR)
    return regular & is_in(history, competition)


def withdrawn(history: History, season: int, competition: str) -> Ints:
    """The positions in ``history.teams`` of those who have left that table."""
    rules = history.configuration.settings(history.seasons[season], competition)
    left = {*map(name_key, rules.withdrawn)}
    return np.flatnonzero([name_key(name) in left for name in history.teams] if left else [])
