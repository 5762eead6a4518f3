"""Which season a report previews, if any, and what is known of it before it begins."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from sportsrank.forecasting.season.schedule import remaining_matches
from sportsrank.names import find_season, name_key
from sportsrank.reports.scope import WEEK, if_known
from sportsrank.results.competitions import in_competition
from sportsrank.results.days import DateLike, to_day
from sportsrank.results.history import History, Membership
from sportsrank.results.reshaping import with_season
from sportsrank.results.season import SeasonSoFar

_YEAR = 52 * WEEK


class ComingSeason(NamedTuple):
    label: str
    league: History
    """With the season's fixtures or stand-ins for them."""
    opening: int
    stand_ins: int = 0
    """How many matches were made up to enter its teams, where it has only a list of them."""


def coming_season(
    results: History, season: str | None, competition: str | None, as_of: DateLike | None
) -> ComingSeason | None:
    """The ``season`` if it has no result, or with none named the next once the last is over."""
    if not len(results):
        return None
    day = np.inf if as_of is None or not results.is_dated else to_day(as_of)
    matches = in_competition(results, competition)
    played = matches.select(matches.has_result & (matches.day <= day))
    last = int(played.season.max(initial=-1))
    drawn_up = [results.seasons[each] for each in np.unique(matches.season) if each > last]
    listed = _line_ups(results, competition) if len(played) and results.is_dated else {}
    labels = [*results.seasons, *listed]
    label = (
        next(iter([*drawn_up, *listed]), "")
        if season is None
        else labels[find_season(season, labels)]
    )
    if label in drawn_up:
        opening = int(matches.day[matches.season == results.seasons.index(label)][0])
    elif label in listed:
        opening = max(int(matches.day[matches.season == last][0]) + _YEAR, int(results.day[-1]) + 1)
    else:
        return None
    if season is None and not _is_next(matches, played, competition, day, opening):
        return None
    if label in drawn_up:
        return ComingSeason(label, results, opening)
    # With no fixtures to say so, only a complete table shows that the last season is over.
    if season is None and not if_known(lambda: _is_complete(results, last, competition)):
        return None
    stand_ins = _stand_ins(listed[label], matches.select(matches.season == last), opening)
    return ComingSeason(label, with_season(results, stand_ins), opening, len(stand_ins))


def _is_next(
    matches: History, played: History, competition: str | None, day: float, opening: int
) -> bool:
    """Whether a reader on that day looks forward to the opening, and no longer back."""
    if not len(played):
        return not matches.has_result.any() or 0 < opening - day <= WEEK
    last_day = int(played.day[-1])
    still_due = (matches.season == played.season[-1]) & (matches.day > last_day)
    if (still_due & (matches.is_fixture | matches.has_result)).any():
        return False
    # Where play goes on all year, New Year begins nothing.
    if competition is None and matches.configuration.settings().calendar != "seasons":
        return False
    return day - last_day >= max(opening - day, WEEK)


def _is_complete(results: History, season: int, competition: str | None) -> bool:
    so_far = SeasonSoFar.of(results, results.seasons[season], None, competition)
    return not len(remaining_matches(so_far, results.last_result_day, has_fixtures=False))


def _line_ups(results: History, competition: str | None) -> dict[str, list[Membership]]:
    """The list of teams of each later season that has nothing else, earliest first."""
    found: dict[str, list[Membership]] = {}
    latest = max(results.seasons)
    for each in results.memberships:
        is_own = not (competition and each.competition) or name_key(each.competition) == name_key(
            competition
        )
        if each.season and each.season > latest and is_own:
            found.setdefault(each.season, []).append(each)
    return {
        label: found[label] for label in sorted(found) if len({m.team for m in found[label]}) > 1
    }


def _stand_ins(line_up: Sequence[Membership], edition: History, opening: int) -> History:
    """A match for each team, spread over as long as the last ``edition`` took.

    They enter the teams in the season, and its format then supplies the other matches.
    """
    usual = edition.competitions[np.bincount(edition.competition).argmax()]
    groups: dict[str, dict[str, list[str]]] = {}
    for each in sorted(line_up, key=lambda each: each.group):
        groups.setdefault(each.competition or usual, {}).setdefault(each.team, []).append(
            each.group
        )
    teams = {team: at for at, team in enumerate(dict.fromkeys(each.team for each in line_up))}
    rows = np.array(
        [
            (competition, teams[home], teams[away])
            for competition, own in enumerate(groups.values())
            for home, away in _pairs(own)
        ],
        int,
    ).reshape(-1, 3)
    days = opening + np.linspace(0, np.ptp(edition.day), len(rows)).astype(int)
    columns = dict(zip(("competition", "home", "away"), rows.T, strict=True))
    return History.from_columns(
        list(teams),
        [line_up[0].season or ""],
        {**columns, "date": days.astype("datetime64[D]"), "neutral": edition.neutral.all()},
        {"competition": list(groups)},
    )


def _pairs(groups: dict[str, list[str]]) -> Iterator[tuple[str, str]]:
    """Neighbours within each group. The odd one out meets the team before it."""
    teams, start = sorted(groups, key=lambda team: (groups[team], team)), 0
    for _, members in groupby(teams if len(teams) > 1 else (), groups.get):
        stop = start + len(list(members))
        for at in range(start, stop, 2):
            yield teams[at], teams[at + 1 if at + 1 < stop else at - 1]
        start = stop
