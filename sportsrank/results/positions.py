"""Putting teams in order under a league's rules, in every run at once."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import groupby
from typing import cast

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.scorelines import Statistic
from sportsrank.results.tally import Tally
from sportsrank.settings.rules import Criterion, Points, Tiebreaker

# Sums of fractions that differ only by rounding error are level.
DECIMALS = 9
# The criteria that add up opponents' points, and what each weighs them by.
BY_OPPONENTS: dict[Criterion, Statistic] = {"buchholz": "played", "sonneborn-berger": "share"}


def positions(
    tally: Tally,
    tiebreakers: Sequence[Tiebreaker],
    members: Ints,
    lot: np.random.Generator | None = None,
) -> Ints:
    """Members by runs: positions from 1 in a table of those teams alone.

    Teams that no tie-breaker separates share a position, unless there is a ``lot`` to draw.
    """
    # How many teams are above each. Those with the same number are level.
    ahead: Ints = np.zeros((len(members), tally.runs), np.intp)
    steps = (Tiebreaker("points"), *tiebreakers)
    for head_to_head, alike in groupby(steps, lambda each: each.head_to_head):
        criteria = [each.criterion for each in alike]
        if head_to_head:
            _split_head_to_head(ahead, tally, members, criteria)
            continue
        for criterion in criteria:
            if len(runs := _level_runs(ahead)):
                key = _overall(criterion, tally)[members]
                ahead[:, runs] = _split(ahead[:, runs], key[:, runs])
    if lot is not None and len(runs := _level_runs(ahead)):
        ahead[:, runs] = _split(ahead[:, runs], lot.random((len(members), len(runs))))
    return ahead + 1


def merit(criterion: Criterion, total: Callable[[Statistic], Floats], points: Points) -> Floats:
    """What a criterion compares, from some totals. More is better."""
    if criterion == "points" and points.per_match:
        return _share(total("points"), total("played"))
    if criterion == "ratio":
        return _share(total("scored"), total("scored") + total("conceded"))
    if criterion == "conceded":
        return -total("conceded")
    return total(cast("Statistic", criterion))


def _share(part: Floats, whole: Floats) -> Floats:
    """``part / whole`` less a half, so that a team with no record gets 0, as an even one does."""
    return np.asarray((part - whole / 2) / (whole + (whole == 0)))


def _overall(criterion: Criterion, tally: Tally) -> Floats:
    if criterion in BY_OPPONENTS:
        return tally.opponents_points(BY_OPPONENTS[criterion]).round(DECIMALS)
    return merit(criterion, tally.total, tally.meetings.points).round(DECIMALS)


def _split_head_to_head(
    ahead: Ints, tally: Tally, members: Ints, criteria: Sequence[Criterion]
) -> None:
    """Apply the criteria to the matches among level teams, then afresh to any smaller set left."""
    meetings = tally.meetings
    # Teams outside this table get negative numbers, so that they are level with nobody.
    outsiders = -1 - np.arange(len(meetings.adjustments))
    now, sizes, runs = ahead, _set_sizes(ahead), np.arange(tally.runs)
    while len(runs):
        sets = outsiders[:, None].repeat(len(runs), axis=1)
        sets[members] = now
        among = partial(_among, tally, sets[meetings.team] == sets[meetings.opponent], runs)
        for criterion in criteria:
            now = _split(now, merit(criterion, among, meetings.points)[members].round(DECIMALS))
        ahead[:, runs] = now
        before, sizes = sizes, _set_sizes(now)
        again = np.flatnonzero(((sizes > 1) & (sizes < before)).any(axis=0))
        now, sizes, runs = now.take(again, 1), sizes.take(again, 1), runs[again]


def _among(tally: Tally, level: Bools, runs: Ints, statistic: Statistic) -> Floats:
    """Teams by those runs: totals over the pairs that are level."""
    by_pair = tally.by_pair(statistic)
    if by_pair.shape[1] > len(runs):
        by_pair = by_pair.take(runs, 1)
    return tally.meetings.by_team(by_pair * level)


def _split(ahead: Ints, key: Floats) -> Ints:
    """Put each set of level teams in order of ``key``, highest first."""
    order = np.lexsort((-key, ahead), axis=0)
    ahead, key = np.take_along_axis(ahead, order, 0), np.take_along_axis(key, order, 0)
    # In that order, a team that is still level with the one before it takes that one's place.
    place = np.indices(ahead.shape)[0]
    place[1:][(ahead[1:] == ahead[:-1]) & (key[1:] == key[:-1])] = 0
    split = np.empty_like(ahead)
    np.put_along_axis(split, order, np.maximum.accumulate(place), 0)
    return split


def _set_sizes(ahead: Ints) -> Ints:
    """How many teams each is level with, counting itself."""
    cells = ahead + len(ahead) * np.arange(ahead.shape[1])
    return np.asarray(np.bincount(cells.ravel())[cells])


def _level_runs(ahead: Ints) -> Ints:
    """The runs in which some teams are level.

    With none level, the numbers ahead are 0, 1, 2 and so on. A tie lowers their sum.
    """
    return np.flatnonzero(ahead.sum(axis=0) < len(ahead) * (len(ahead) - 1) // 2)
