"""A coming season of which only a list of teams is known."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.names import name_key
from sportsrank.results.competitions import in_competition
from sportsrank.results.history import LINE_UP, History, Membership
from sportsrank.results.reshaping import with_season

STAND_IN = -1
"""The id of a match that was made up to enter its teams."""
_YEAR = 52 * 7


def listed_seasons(results: History, competition: str | None) -> list[str]:
    """The later seasons that have a list of teams and no match, earliest first."""
    if not (results.is_dated and results.has_result.any()):
        return []
    labels = {each.season or "" for each in results.memberships}
    later = sorted(label for label in labels if label > max(results.seasons))
    return [label for label in later if _pairings(results, label, competition)]


def with_stand_ins(results: History, season: str, competition: str | None) -> History:
    """With a match for each team of a listed season, whose format then supplies the others.

    They begin a year after the last season did, and are spread over as long as that took.
    """
    matches = in_competition(results, competition)
    last = matches.select(matches.season == matches.season.max())
    usual = last.competitions[np.bincount(last.competition).argmax()]
    rows = [(name or usual, *pair) for name, *pair in _pairings(results, season, competition)]
    names, numbers = np.unique([row[0] for row in rows], return_inverse=True)
    teams, sides = np.unique([row[1:] for row in rows], return_inverse=True)
    opening = max(int(last.day[0]) + _YEAR, int(results.day[-1]) + 1)
    days = opening + np.linspace(0, np.ptp(last.day), len(rows)).astype(int)
    home, away = sides.reshape(-1, 2).T
    columns: dict[str, ArrayLike] = {
        "id": STAND_IN,
        "competition": numbers,
        "home": home,
        "away": away,
    }
    columns |= {"date": days.astype("datetime64[D]"), "neutral": last.neutral.all()}
    labels = {"competition": names.tolist()}
    return with_season(results, History.from_columns(teams.tolist(), [season], columns, labels))


def _pairings(results: History, season: str, competition: str | None) -> list[tuple[str, str, str]]:
    """The competition, if one is named, and the sides of each stand-in."""
    scopes: defaultdict[str, list[Membership]] = defaultdict(list)
    for each in results.memberships:
        is_own = not (competition and each.competition) or (
            name_key(each.competition) == name_key(competition)
        )
        if each.season == season and is_own:
            scopes[each.competition or ""].append(each)
    found = []
    # Groups that were copied from the season before may have teams that have left.
    is_listed = any(each.group == LINE_UP for own in scopes.values() for each in own)
    for name, members in scopes.items():
        groups = {m.team: list[str]() for m in members if m.group == LINE_UP or not is_listed}
        for each in sorted(members, key=lambda each: each.group):
            groups.get(each.team, []).append(each.group)
        found += [(name, *pair) for pair in _neighbours(groups)]
    return found


def _neighbours(groups: Mapping[str, Sequence[str]]) -> Iterator[tuple[str, str]]:
    """Pairs within each group. The odd one out meets the team before it."""
    teams, start = sorted(groups, key=lambda team: (groups[team], team)), 0
    for _, members in groupby(teams if len(teams) > 1 else (), groups.get):
        stop = start + len(list(members))
        for at in range(start, stop, 2):
            yield teams[at], teams[at + 1 if at + 1 < stop else at - 1]
        start = stop
