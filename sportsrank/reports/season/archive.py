"""A season's weekly pages, each as it stood at the time."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from sportsrank.progress import track
from sportsrank.reports.output.report import INDEX
from sportsrank.reports.scope import WEEK, if_known
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.weekly.page import SharedWork, Week
from sportsrank.results.days import to_date


class _Neighbours(NamedTuple):
    """The weeks that a page links to, and the season's front page."""

    previous: Week | None
    next: Week | None
    home: str = f"../{INDEX}"


def archive(last: Week, links: Mapping[str, str]) -> tuple[list[Week], dict[str, str]]:
    """Each week that had results, and their pages by file name. ``last`` ends the season."""
    weeks: list[Week] = []
    pages = {}
    for week, following in pairwise(chain(_weeks(last), [None])):
        if week is not None:
            site = _Neighbours(weeks[-1] if weeks else None, following)
            pages[f"weeks/{week.file}"], _ = week.page(site=site, links=links, downloads={})
            week.scope.forget_matches()
            weeks.append(week)
    return weeks, pages


def _weeks(last: Week) -> Iterator[Week]:
    scope = last.scope
    if scope.date is None:
        return
    ends = np.unique(scope.ranker.results.week_end(scope.season_results.day))[:-1].tolist()
    scopes = [replace(scope, as_of=to_date(end), week_length=WEEK) for end in ends]
    shared, earlier = SharedWork([*scopes, scope], last.power, last.shared.races), None
    for then in track(scopes, "Writing each week"):
        before = earlier.power if earlier and earlier.scope.day == then.last_week else None
        if power := if_known(partial(PowerRanking.archived, then, before)):
            yield (earlier := Week.sharing(then, power, shared))
    yield last
