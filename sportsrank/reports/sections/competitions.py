"""Which of a season's competitions have a table that means something."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from sportsrank.reports.scope import ReportScope, if_known
from sportsrank.results.active import appearances
from sportsrank.results.codes import Stage, Status
from sportsrank.results.competitions import competitions_of, default_competition, in_competition
from sportsrank.results.history import History
from sportsrank.results.round_robin import pair_counts, round_robin_count
from sportsrank.results.season import SeasonSoFar


def leagues(scope: ReportScope) -> Iterator[SeasonSoFar]:
    """The one that was asked for, or else the default and then the others, without any cups."""
    results = scope.ranker.results
    season = results.select(results.season == results.find_season(scope.season))
    names, chosen = competitions_of(season), scope.competition
    if chosen is None:
        setting = results.configuration.settings().competition
        chosen = if_known(partial(default_competition, names, setting))
    others = sorted(set(names) - {chosen}) if scope.competition is None else []
    for name in [*([chosen] if chosen in names else []), *others]:
        if len(names) == 1 or _is_league(scope, season, name, is_chosen=name == chosen):
            found = if_known(partial(SeasonSoFar.of, results, scope.season, scope.as_of, name))
            if found and not scope.is_crowd(len(found.teams)):
                yield found


def _is_league(scope: ReportScope, season: History, name: str, *, is_chosen: bool) -> bool:
    """One with a structure or a format of its own is. A tour's events and a cup are not."""
    rules = partial(season.configuration.settings, scope.season)
    own, usual = rules(name), rules(None)
    if (own.structure, own.format) != (usual.structure, usual.format) or not name:
        return True
    if scope.is_year_round and not is_chosen:
        return False
    editions = _counted(in_competition(scope.ranker.results, name))
    now, last = (editions.select(editions.season == season.season[0] - ago) for ago in (0, 1))
    if scope.is_year_round:
        is_round_robin = any(
            round_robin_count(each) and _entrants(each) > 2 for each in (now, last)
        )
        return is_round_robin or name == usual.competition
    if not _could_be_knockout(now) or (len(last) and not _could_be_knockout(last)):
        return True
    # A league's first rounds look like a cup's, but its teams are not in another league too.
    others = (_counted(in_competition(season, other)) for other in competitions_of(season))
    is_shared = any(
        (appearances(now) * appearances(other)).any() and not _could_be_knockout(other)
        for other in others
    )
    return name == usual.competition or not (len(last) or is_shared or "cup" in name.lower())


def _counted(matches: History) -> History:
    return matches.select((matches.stage == Stage.REGULAR) & (matches.status != Status.CANCELLED))


def _entrants(matches: History) -> int:
    return int(np.count_nonzero(appearances(matches)))


def _could_be_knockout(matches: History) -> bool:
    """Each tie puts a side out, and one more may be for third place."""
    return len(pair_counts(matches)) <= _entrants(matches)
