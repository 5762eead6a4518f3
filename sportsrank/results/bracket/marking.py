"""Telling a season's knockout matches from its table's, where the file does not."""

from dataclasses import replace

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.results.active import appearances
from sportsrank.results.codes import Stage, Status
from sportsrank.results.competitions import groups_of, is_in
from sportsrank.results.days import DateLike, to_day
from sportsrank.results.history import History
from sportsrank.results.round_robin import round_robin_count
from sportsrank.settings.rules import Rules

# In a table, games in hand seldom put a team this many matches ahead of a third of the rest.
_CLEAR_LEAD, _LEFT_BEHIND = 3, 1 / 3
_SMALLEST_BRACKET = 3


def known_on(history: History, when: DateLike) -> History:
    """``History.until``, which then hides the later knockouts that only the rules tell apart."""
    if any(each.key in ("structure", "format") for each in history.configuration.overrides):
        history = marked_around(history, history.has_result & (history.day > to_day(when)))
    return history.until(when)


def marked_around(history: History, rows: Bools) -> History:
    """With the knockouts marked in each season and competition that has any of those rows."""
    for season, number in set(zip(history.season[rows], history.competition[rows], strict=True)):
        history = with_knockouts_marked(history, season, history.competitions[number])
    return history


def with_knockouts_marked(history: History, season: int, competition: str) -> History:
    """Under a structure, a match is a knockout once both sides have had all their table matches.

    So it is where matches name groups, if it names none and follows them all, and where only a few
    teams play on past the table's length. A season that marks any playoff is taken at its word.
    """
    rules = history.configuration.settings(history.seasons[season], competition)
    has_end = bool(rules.format.number) or rules.calendar == "seasons"
    if not (rules.structure or has_end or any(history.group_labels)):
        return history
    own = (history.season == season) & is_in(history, competition)
    own &= history.status != Status.CANCELLED
    if not own.any() or not history.is_dated or (history.stage[own] == Stage.PLAYOFF).any():
        return history
    if rules.structure is None:
        in_group = own & np.array(history.group_labels, object).astype(bool)[history.group]
        if not in_group.any():
            return _with_last_matches_marked(history, season, competition)
        if history.day[own & ~in_group].min(initial=history.day[-1]) <= history.day[in_group][-1]:
            return history
        return replace(history, stage=np.where(own & ~in_group, Stage.PLAYOFF, history.stage))
    matches = history.select(own)
    sides = np.array([matches.home, matches.away])
    earlier, counts = _earlier_matches(sides), np.bincount(sides.ravel())
    beyond = (earlier >= _table_lengths(matches, rules)[sides]).all(axis=0)
    counts = counts[counts > 0]
    has_length = bool(rules.format.number or rules.structure.matches)
    if _ends_sooner(matches, earlier, counts, has_length=has_length):
        beyond = (earlier >= counts.min()).all(axis=0)
    elif len(np.unique(sides[:, beyond])) == len(counts) and rules.format.kind == "auto":
        return history  # Everyone plays on, so the table is longer than the structure expects.
    stage = history.stage.copy()
    stage[np.flatnonzero(own)[beyond]] = Stage.PLAYOFF
    return replace(history, stage=stage)


def table_length(matches: History, rules: Rules, *, is_whole: bool) -> int:
    """How many of a table's ``matches`` each team should have, or 0 if that is not known.

    Where no format says, a season that ``is_whole`` gives it, if a few teams have clearly more.
    """
    held = appearances(matches.select(matches.status != Status.CANCELLED))
    if rules.format.kind == "round-robin":
        return rules.format.number * (int(np.count_nonzero(held)) - 1)
    if rules.format.number or rules.structure or not (is_whole and held.any()):
        return rules.format.number
    usual = int(np.bincount(appearances(matches)[held > 0]).argmax())
    return usual if _SMALLEST_BRACKET < usual < held.max() - 1 and not matches.has_doubles else 0


def _with_last_matches_marked(history: History, season: int, competition: str) -> History:
    """Those past the table's length are playoffs, if they end the season and leave teams out."""
    rules = history.configuration.settings(history.seasons[season], competition)
    editions = is_in(history, competition)
    own = editions & (history.season == season)
    matches = history.select(own)
    length = table_length(matches, rules, is_whole=True)
    if length and rules.format.kind == "auto" and season + 1 == len(history.seasons):
        # The latest season may be half played, unless it has the shape of the one before.
        previous = history.select(editions & (history.season == season - 1))
        length *= length == table_length(previous, rules, is_whole=True)
    if not length or matches.has_doubles:
        return history
    sides, held = np.array([matches.home, matches.away]), matches.status != Status.CANCELLED
    past = (_earlier_matches(sides[:, held]) >= length).any(axis=0)
    if not past.any():
        return history
    last = matches.day >= matches.day[held][past][0]
    # A file may lack a match that was rained off, so a side can be one short. In fewer matches
    # than two semi-finals and a final, that may as well be a match that is stored twice.
    is_bracket = np.count_nonzero(last) >= _SMALLEST_BRACKET
    earlier = _earlier_matches(sides)[:, last]
    if (
        (earlier.max(axis=0) < length).any()
        or earlier.min() < length - is_bracket
        or len(np.unique(sides[:, last])) > (1 - _LEFT_BEHIND) * len(np.unique(sides)) + 0.5
        or not (is_bracket or rules.format.number)
    ):
        return history
    stage = history.stage.copy()
    stage[np.flatnonzero(own)[last]] = Stage.PLAYOFF
    return replace(history, stage=stage)


def _earlier_matches(sides: Ints) -> Ints:
    """For each side of each match, how many it had before."""
    teams = sides.T.ravel()
    order = np.argsort(teams, kind="stable")
    earlier = np.empty_like(order)
    earlier[order] = np.arange(len(order)) - np.searchsorted(teams[order], teams[order])
    return earlier.reshape(-1, 2).T


def _table_lengths(matches: History, rules: Rules) -> Ints:
    """How many table matches each team has."""
    format, structure = rules.format, rules.structure
    usual = structure.matches if structure and format.kind != "listed" else None
    lengths = np.full(len(matches.teams), format.number or usual or len(matches))
    if format.kind == "round-robin":
        lengths[:] = format.number * (len(np.union1d(matches.home, matches.away)) - 1)
        if structure and structure.has_groups:
            lengths[:] = usual or len(matches)
            for members in groups_of(matches).values():
                lengths[np.isin(matches.teams, members)] = format.number * (len(members) - 1)
    return lengths


def _ends_sooner(matches: History, earlier: Ints, counts: Ints, *, has_length: bool) -> bool:
    """Whether the table was plainly over after fewer matches, and only some teams played on."""
    least, lead = counts.min(), np.ptp(counts)
    beyond: Bools = earlier >= least
    if not lead or (beyond[0] != beyond[1]).any():
        return False
    if matches.day[beyond[0]].min() <= matches.day[~beyond[0]].max():
        return False
    if not has_length and (legs := round_robin_count(matches.select(~beyond[0]))):
        # After an odd number of legs, one more match may well begin the next.
        return bool(lead > legs % 2)
    return bool(lead >= _CLEAR_LEAD and np.mean(counts == least) >= _LEFT_BEHIND)
