"""Which season a report previews, if any, and what is known of it before it begins."""

from typing import NamedTuple

import numpy as np

from sportsrank.forecasting.season.line_up import listed_seasons, with_stand_ins
from sportsrank.forecasting.season.schedule import remaining_matches
from sportsrank.names import find_season
from sportsrank.reports.scope import WEEK, if_known
from sportsrank.results.competitions import in_competition
from sportsrank.results.days import DateLike, to_day
from sportsrank.results.history import History
from sportsrank.results.season import SeasonSoFar


class ComingSeason(NamedTuple):
    label: str
    league: History
    """With the season's fixtures or stand-ins for them."""
    opening: int
    has_fixtures: bool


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
    listed = listed_seasons(results, competition) if len(played) else []
    labels, coming = [*results.seasons, *listed], [*drawn_up, *listed]
    label = next(iter(coming), "") if season is None else labels[find_season(season, labels)]
    if label not in coming:
        return None
    league = with_stand_ins(results, label, competition) if label in listed else results
    own = in_competition(league, competition)
    opening = int(own.day[own.season == league.seasons.index(label)][0])
    if season is None:
        if not _is_next(matches, played, competition, day, opening):
            return None
        # With no fixtures to say so, only a complete table shows that the last season is over.
        if label in listed and not if_known(lambda: _is_complete(results, last, competition)):
            return None
    return ComingSeason(label, league, opening, label in drawn_up)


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
