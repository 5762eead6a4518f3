"""Which of a season's competitions have a table that means something."""

import re
from functools import partial

import numpy as np

from sportsrank.ranking.scope.islands import Islands
from sportsrank.reports.scope import ReportScope, if_known
from sportsrank.results.active import appearances
from sportsrank.results.codes import Stage, Status
from sportsrank.results.competitions import competitions_of, default_competition, in_competition
from sportsrank.results.history import History
from sportsrank.results.round_robin import pair_counts, round_robin_count
from sportsrank.results.season import SeasonSoFar

_CUP = re.compile(r"cup\b|pokal|\b(copa|coppa|coupe|beker)\b", re.IGNORECASE)
_KNOCKOUT_ROUND = re.compile(r"(R|Round of )(16|32|64|128)|[QS]?F", re.IGNORECASE)
_SMALLEST_CUP = 4
# It is no league if a quarter of the teams have this many times the matches of another quarter.
_UNEQUAL = 3
# Divisions whose mean ratings are nearer than about this, in log-odds, go by their names.
_CLEAR_GAP = 0.3


def leagues(scope: ReportScope) -> list[SeasonSoFar]:
    """The one that was asked for, or else the default and then the strongest, without any cups.

    Of those that the same teams play one after another, the one that was last played leads.
    """
    chosen, tables = _tables(scope)
    found = [table for table in tables if not _why_no_league(table)]
    model = if_known(partial(scope.ranker.model, scope.as_of)) if len(found) > 1 else None
    levels = dict.fromkeys(found, 0)
    if model:
        teams = np.unique(np.concatenate([table.teams for table in found]))
        ratings = model.ratings(np.array([float(scope.day)]), [teams], hindsight=False).centred(0)
        for table in found:
            levels[table] = round(ratings[np.isin(teams, table.teams)].mean() / _CLEAR_GAP)
    # A top division is the one that needs no number.
    return sorted(
        found,
        key=lambda at: (
            at.competition != chosen,
            _is_idle(at, found),
            -levels[at],
            re.findall(r"\d", at.competition),
        ),
    )


def left_out(scope: ReportScope) -> list[str]:
    """For whoever runs the league, a note on each table that would mean nothing."""
    return [
        f"There is no table for {table.title(None)}, since {why}. For a table of each group, give "
        "the file a group column or use `team group`. For one of everyone, use `config set format`."
        for table in _tables(scope)[1]
        if (why := _why_no_league(table))
    ]


def _tables(scope: ReportScope) -> tuple[str | None, list[SeasonSoFar]]:
    """The competition that comes first, if any does, and the table of each that is no cup."""
    results = scope.ranker.results
    season = results.select(results.season == results.find_season(scope.season))
    names, chosen = competitions_of(season), scope.competition
    if chosen is None:
        setting = results.configuration.settings().competition
        chosen = if_known(partial(default_competition, names, setting))
    tables = (
        if_known(partial(SeasonSoFar.of, results, scope.season, scope.as_of, name))
        for name in names
        if scope.competition in (None, name)
        and _is_league(scope, season, name, is_chosen=name == chosen)
    )
    return chosen, [table for table in tables if table and not scope.is_crowd(len(table.teams))]


def _why_no_league(table: SeasonSoFar) -> str:
    """Empty unless its teams plainly do not play one league, and no setting says that they do."""
    matches, rules = table.matches, table.rules
    is_grouped = {team for teams in table.groups.values() for team in teams} >= {*table.names}
    if rules.structure or rules.format.kind != "auto" or is_grouped or matches.has_doubles:
        return ""
    sets = np.unique(Islands(matches).label[table.teams])
    if len(sets) > 1 and not could_be_knockout(matches):
        return f"its teams play in {len(sets)} sets that never meet"
    counts = appearances(matches)[table.teams]
    few, many = np.quantile(counts, [0.25, 0.75])
    if many >= _UNEQUAL * max(few, 2) and not rules.points.per_match:
        return f"its teams have from {counts.min()} to {counts.max()} matches"
    return ""


def _is_idle(table: SeasonSoFar, others: list[SeasonSoFar]) -> bool:
    """Whether most of its teams have moved on to another table, or have yet to come from one."""
    return any(
        len(other.results)
        and 2 * np.isin(table.teams, other.teams).sum() > len(table.teams)
        and (not len(table.results) or table.results.day[-1] < other.results.day[0])
        for other in others
    )


def _is_league(scope: ReportScope, season: History, name: str, *, is_chosen: bool) -> bool:
    """One with a structure or a format of its own is. A tour's events and a cup are not."""
    rules = partial(season.configuration.settings, scope.season)
    own, usual = rules(name), rules(None)
    if len(competitions_of(season)) == 1:
        has_rules = own.structure or own.format.kind != "auto"
        return bool(has_rules) or not _is_plainly_a_cup(season, f"{season.league} {name}")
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
    if not could_be_knockout(now) or (len(last) and not could_be_knockout(last)):
        return True
    # A league's first rounds look like a cup's, but its teams are not in another league too.
    others = (_counted(in_competition(season, other)) for other in competitions_of(season))
    is_shared = any(
        (appearances(now) * appearances(other)).any() and not could_be_knockout(other)
        for other in others
    )
    return name == usual.competition or not (len(last) or is_shared or _CUP.search(name))


def _is_plainly_a_cup(matches: History, title: str) -> bool:
    """A league's first rounds have as few pairings, but its losers play on."""
    if matches.has_doubles or _entrants(matches) < _SMALLEST_CUP or not could_be_knockout(matches):
        return False
    rounds = (matches.rounds[each] for each in np.unique(matches.round))
    if (matches.stage == Stage.PLAYOFF).any() or any(map(_KNOCKOUT_ROUND.fullmatch, rounds)):
        return True
    played = appearances(matches)
    losers = np.append(matches.away[matches.outcome == 1], matches.home[matches.outcome == 0])
    # The beaten semi-finalists may meet for third place.
    lost_again = len(losers) - len(np.unique(losers))
    is_decisive = not (matches.outcome == 0.5).any() and lost_again <= (len(losers) > _SMALLEST_CUP)
    are_all_out = len(np.unique(losers)) == _entrants(matches) - 1
    is_well_on = np.count_nonzero(played > 2) >= 2 and 3 * np.sum(played == 1) >= _entrants(matches)
    is_named = bool(_CUP.search(title)) and not any(matches.group_labels)
    return bool(is_decisive and (are_all_out or is_well_on or is_named))


def _counted(matches: History) -> History:
    return matches.select((matches.stage == Stage.REGULAR) & (matches.status != Status.CANCELLED))


def _entrants(matches: History) -> int:
    return int(np.count_nonzero(appearances(matches)))


def could_be_knockout(matches: History) -> bool:
    """Each tie puts a side out, and one more may be for third place."""
    return len(pair_counts(matches)) <= _entrants(matches)
