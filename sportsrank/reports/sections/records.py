"""The results that make up each team's record and form."""

from itertools import pairwise

import numpy as np

from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.matches import LETTERS, shares
from sportsrank.reports.words import duration
from sportsrank.results.codes import DecidedBy, Stage
from sportsrank.results.history import History


def result_letters(scope: ReportScope) -> dict[str, str]:
    """Each team's results in order, such as "WWDL". O is an overtime defeat outside the playoffs.

    Within a day wins come first, as they must where a whole knockout is filed under one date.
    """
    results = _counted_results(scope)
    teams, side = results.players(np.concatenate((results.home, results.away)))
    outcomes = np.concatenate(shares(results))[side]
    order = np.lexsort((-outcomes, np.tile(results.day, 2)[side], teams))
    is_late = np.isin(results.decided_by, (DecidedBy.OVERTIME, DecidedBy.SHOOTOUT))
    is_late = np.tile(is_late & (results.stage == Stage.REGULAR), 2)[side] & (outcomes == 0)
    letters = "".join(np.where(is_late, "O", LETTERS[(2 * outcomes).astype(int)])[order].tolist())
    played, starts = np.unique(teams[order], return_index=True)
    spans = pairwise([*starts.tolist(), len(letters)])
    return {
        results.teams[team]: letters[start:stop]
        for team, (start, stop) in zip(played.tolist(), spans, strict=True)
    }


def record_note(scope: ReportScope) -> str:
    """Which matches the records count, unless they are simply those of the season's table."""
    league, days = scope.ranker.results, scope.settings.active_days
    if scope.competition is None and scope.is_year_round and scope.date:
        is_cut = league.day[0] <= scope.day - days
        return f"Records cover the last {duration(days)}." * bool(is_cut)
    if scope.mixes_competitions:
        return "Records cover all competitions."
    if (scope.season_results.stage == Stage.PLAYOFF).any():
        return "Records include the knockout rounds."
    return "Records cover only this competition." * (
        len(league.competitions) > 1 and bool(scope.competition)
    )


def _counted_results(scope: ReportScope) -> History:
    """The results in a record: the season's, or the recent ones of a whole year-round league."""
    if not scope.is_year_round or scope.competition is not None:
        return scope.season_results
    return scope.results_since(scope.day - scope.settings.active_days + 1)
