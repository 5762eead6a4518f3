"""Putting teams in order under a league's rules, in every run at once."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from typing import TypeAlias

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.criteria import DECIMALS, applies, compared, team_figures
from sportsrank.results.level_teams import Ties
from sportsrank.results.tally import NO_GROUP, Tally
from sportsrank.settings.tiebreakers import Tiebreaker, Tiebreakers

_NO_STEP = -1
_POINTS, _LOTS = Tiebreaker("points"), Tiebreaker("lots")
_BY_DIVISION_TABLE = ("division-leader", "division-position")

Block: TypeAlias = Sequence[Tiebreaker]
"""Steps that all judge a set of level teams as it was before the first of them."""


def positions(
    tally: Tally,
    tiebreakers: Tiebreakers,
    members: Ints,
    lot: np.random.Generator | None = None,
    among: Bools | Ints | None = None,
    cuts: Sequence[int] | None = None,
) -> Ints:
    """Members by runs: positions from 1 in a table of those teams alone.

    ``among`` is members by runs, or one column for all runs. Teams that have the same number there
    make a table of their own, and those that have 0 or False are left out and get position 0.

    Teams that no tie-breaker separates share a position, unless there is a ``lot`` to draw.
    Where it matters only who is above some ``cuts``, such as 4 for the top four, ties that span
    none of them go straight to the lots.
    """
    order = partial(_Ordering, tally, tiebreakers, members, lot, among, cuts)
    if among is not None and among.shape[1] > 1:
        return order().positions
    tables = None if among is None else tuple(among[:, 0].tolist())
    key = tiebreakers, tuple(members.tolist()), lot is None, tables, str(cuts)
    return tally.once(key, lambda: order().positions)


def deciding_steps(
    tally: Tally, tiebreakers: Tiebreakers, members: Ints, among: Ints | None = None
) -> list[str | None]:
    """For each member of a real table, the tie-breaker that placed it, if one was needed."""
    placed_by = _Ordering(tally, tiebreakers, members, None, among, None).placed_by[members, 0]
    names = [None if at == _NO_STEP else tiebreakers.steps[at].name for at in placed_by]
    if "division-position" not in names:
        return names
    own, (everyone, divisions) = _in_a_division(tiebreakers), _divisions(tally)
    in_division = deciding_steps(tally, own, everyone, divisions)
    return [
        in_division[team] if name == "division-position" else name
        for team, name in zip(members, names, strict=True)
    ]


def _divisions(tally: Tally) -> tuple[Ints, Ints]:
    """The ``members`` and ``among`` that give each division a table."""
    divisions = tally.meetings.divisions
    return np.arange(len(divisions)), divisions[:, None] - NO_GROUP


def _in_a_division(tiebreakers: Tiebreakers) -> Tiebreakers:
    """In a division's own table, one step may place several teams at once."""
    steps, restart = tiebreakers
    return Tiebreakers(
        tuple(step for step in steps if step.criterion not in _BY_DIVISION_TABLE),
        "afresh" if restart == "one-at-a-time" else restart,
    )


def _in_order(tally: Tally, lot: np.random.Generator | None) -> tuple[Ints, Floats]:
    """Runs by places: all teams by points and then by any lots, and their points."""

    def work_out() -> tuple[Ints, Floats]:
        points = team_figures(_POINTS, tally).T.round(DECIMALS)
        # Complex numbers sort by their real and then their imaginary parts, faster than `lexsort`.
        keys = points if lot is None else points + 1j * tally.lots(lot).T
        order = np.argsort(-keys, axis=1, kind="stable")
        return order, np.take_along_axis(points, order, 1)

    return tally.once(("in order", lot is None), work_out)


def _changes(values: Floats | Ints) -> Bools:
    return np.append(True, values[1:] != values[:-1])[: len(values)]


class _Ordering:
    """Starts with everyone level, and parts them step by step."""

    def __init__(
        self,
        tally: Tally,
        tiebreakers: Tiebreakers,
        members: Ints,
        lot: np.random.Generator | None,
        among: Bools | Ints | None,
        cuts: Sequence[int] | None,
    ) -> None:
        self._tally, self._tiebreakers, self._lot = tally, tiebreakers, lot
        self._steps = [*tiebreakers.steps, *([] if lot is None else [_LOTS])]
        tables = np.zeros((len(tally.meetings.divisions), tally.runs), np.int16)
        tables[members] = 1 if among is None else among
        self.placed_by = np.full(tables.shape, _NO_STEP, np.int16)
        """Teams by runs: the place in the list of the last step that parted each from another."""

        self._ahead = np.full(tables.shape, -1)
        level = self._by_points(tables, cuts)
        if tiebreakers.restart == "one-at-a-time":
            self._one_at_a_time(level)
        elif tiebreakers.restart == "afresh":
            self._afresh([[step] for step in self._steps], level)
        else:
            self._in_turn(level)
        self.positions: Ints = self._ahead[members] + 1

    def _by_points(self, tables: Ints, cuts: Sequence[int] | None) -> Ties:
        """Place everyone by points and then by any lots, but leave level the ties that matter."""
        order, points = _in_order(self._tally, self._lot)
        table = np.take_along_axis(tables.T, order, 1)
        by_table = np.argsort(table, axis=1, kind="stable")
        by_table += np.arange(0, table.size, table.shape[1])[:, None]
        cells = by_table[table.take(by_table) > 0]
        team, points, table = order.take(cells), points.take(cells), table.take(cells)
        run = cells // len(tables)
        opens_table = _changes(table) | _changes(run)
        starts = np.flatnonzero(opens_table | _changes(points))
        entry, sizes = np.arange(len(team)), np.diff(starts, append=len(team))
        ahead = entry - np.maximum.accumulate(entry * opens_table)

        matters = sizes > 1
        if cuts is not None:
            cuts_before = np.searchsorted(sorted(cuts), np.arange(len(tables) + 1) + 1)
            matters &= cuts_before[ahead[starts]] < cuts_before[ahead[starts] + sizes - 1]
        is_level = matters.repeat(sizes)
        shares = is_level | (self._lot is None)
        self._ahead[team, run] = np.where(shares, ahead[starts].repeat(sizes), ahead)
        return Ties(team[is_level], run[is_level], sizes[matters])

    def _in_turn(self, level: Ties) -> None:
        for mutual, steps in groupby(self._steps, lambda step: step.scope == "head-to-head"):
            for block in [list(steps)] if mutual else [[step] for step in steps]:
                if mutual and self._tiebreakers.restart != "once":
                    level = self._afresh([block], level)
                else:
                    level, _ = self._apply(block, level)

    def _afresh(self, blocks: Sequence[Block], ties: Ties) -> Ties:
        """Send any smaller set back to the first block, and return those that none can part."""
        inseparable = []
        while len(ties):
            again = []
            for block in blocks:
                ties, smaller = self._apply(block, ties)
                again.append(ties.take(smaller))
                if not len(ties := ties.take(~smaller)):
                    break
            inseparable.append(ties)
            ties = Ties.joined(again)
        return Ties.joined([ties, *inseparable])

    def _one_at_a_time(self, ties: Ties) -> None:
        while len(ties):
            is_out = np.zeros(self._ahead.shape, bool)
            contenders = ties
            while len(contenders):
                contenders = self._eliminate(contenders, is_out)
            others = is_out[ties.team, ties.run]
            left = ties.count(others)
            self._ahead[ties.team, ties.run] += others * (ties.sizes - left)[ties.set]
            ties = ties.take(others & (left > 1)[ties.set])

    def _eliminate(self, ties: Ties, is_out: Bools) -> Ties:
        """Mark all but the best under the first step that parts a set. Returns those to restart."""
        again = []
        for number, step in enumerate(self._steps):
            key = -self._key(step, ties)
            out = key > ties.least(key)[ties.set]
            if out.any():
                is_out[ties.team[out], ties.run[out]] = True
                left = (ties.sizes - ties.count(out))[ties.set]
                parted = left < ties.size
                self.placed_by[ties.team[parted], ties.run[parted]] = number
                again.append(ties.take(parted & ~out & (left > 1)))
                ties = ties.take(~parted)
            if not len(ties):
                break
        return Ties.joined([ties.take(np.zeros(len(ties), bool)), *again])

    def _apply(self, block: Block, ties: Ties) -> tuple[Ties, Bools]:
        """The teams that are still level after a block, and which of them are in a smaller set."""
        keys, before = [self._key(step, ties) for step in block], ties.size
        for step in block:
            key, size = keys.pop(0), ties.size
            if not key.any():
                continue
            ties, order, passed_by = ties.split(key)
            keys = [each[order] for each in keys]
            self._ahead[ties.team, ties.run] += passed_by
            parted = ties.size < size
            self.placed_by[ties.team[parted], ties.run[parted]] = self._steps.index(step)
        level = ties.size > 1
        return ties.take(level), (ties.size < before)[level]

    def _key(self, step: Tiebreaker, ties: Ties) -> Floats:
        key = np.zeros(len(ties))
        if len(ties) and (judged := applies(step, self._tally, ties)[ties.set]).any():
            key[judged] = self._figures(step, ties if judged.all() else ties.take(judged))
        return key.round(DECIMALS)

    def _figures(self, step: Tiebreaker, ties: Ties) -> Floats | Bools:
        if self._lot is not None and step == _LOTS:
            return self._tally.lots(self._lot)[ties.team, ties.run]
        if step.criterion not in _BY_DIVISION_TABLE:
            return compared(step, self._tally, ties)
        own, (everyone, tables) = _in_a_division(self._tiebreakers), _divisions(self._tally)
        cuts = [1] if step.criterion == "division-leader" else None
        position = positions(self._tally, own, everyone, self._lot, tables, cuts)
        position = position[ties.team, ties.run]
        if cuts:
            return np.asarray(position == 1)
        # Only the highest of each division's level teams stays in the contest.
        divisions = self._tally.meetings.divisions
        rivals = ties.set * (divisions.max() + 1) + divisions[ties.team]
        highest = np.full(rivals.max() + 1, len(divisions))
        np.minimum.at(highest, rivals, position)
        return np.asarray(position == highest[rivals])
