"""The formats that organisers use today: round robin, Swiss and knockout."""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.policies.base import (
    DONE,
    Records,
    StartingField,
    enqueue,
    enqueue_either_way,
    inner,
)
from sportsrank.tournament.rules import TournamentRules


class Crosstable(NamedTuple):
    """Results between those who are still entered."""

    entered: Bools
    lot: Floats
    met: Floats
    net_against: Floats
    """The row's wins less its losses against the column."""
    played: Floats
    net: Floats
    """Wins less losses, which orders like points and stays fair while some have played more."""

    @classmethod
    def start(cls, field: StartingField) -> Self:
        count = len(field)
        (met, net_against), (played, net) = np.zeros((2, count, count)), np.zeros((2, count))
        return cls(field.entered, field.lot, met, net_against, played, net)


@inner
def _add_result(table: Crosstable, match: Records) -> None:
    if table.entered[match.home] and table.entered[match.away]:
        net = 2 * match.outcome - 1
        for side, other, won in ((match.home, match.away, net), (match.away, match.home, -net)):
            table.met[side, other] += 1
            table.net_against[side, other] += won
            table.played[side] += 1
            table.net[side] += won


class RoundRobin(NamedTuple):
    """Everyone meets everyone once, or as often as it takes to fill the budget."""

    table: Crosstable
    fixtures: Ints
    cycles: int
    cursor: Ints
    """How far down the fixtures, repeated for each cycle, every match has been played."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        by_lot = np.argsort(field.lot)
        fixtures = by_lot[field.entered[by_lot]][_circle(field.count)]
        cycles = math.ceil((rules.most_matches(field.count) or 1) / len(fixtures))
        return cls(Crosstable.start(field), fixtures, cycles, np.zeros(1, np.int64))

    @inner
    def observe(self, match: Records) -> None:
        _add_result(self.table, match)

    @inner
    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        length, waiting, first = len(self.fixtures), free.copy(), size
        position, end, spare = self.cursor[0], self.cycles * length, free.sum()
        while position < end and size - first < courts:
            cycle, row = divmod(position, length)
            home, away = self.fixtures[row, cycle % 2], self.fixtures[row, 1 - cycle % 2]
            if self.table.met[home, away] > cycle:
                self.cursor[0] += position == self.cursor[0]
            elif waiting[home] and waiting[away]:
                waiting[home] = waiting[away] = False
                size, spare = enqueue(queue, size, home, away, 1), spare - 2
            elif spare < 2 or (size > first and position > self.cursor[0] + 2 * length):
                break
            position += 1
        return DONE if self.cursor[0] == end else size

    def standing(self) -> Ints:
        """By points, then the results between those who are level, then lot."""
        table = self.table
        head_to_head = (table.net_against * (table.net[:, None] == table.net)).sum(axis=1)
        return np.lexsort((table.lot, -head_to_head, -table.net))


class Swiss(NamedTuple):
    """Pairs those on like points who have not met. It lasts log2(n) rounds, or fills the budget."""

    table: Crosstable
    rounds: int

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        rounds = rules.most_matches(field.count) or math.ceil(math.log2(field.count))
        return cls(Crosstable.start(field), rounds)

    @inner
    def observe(self, match: Records) -> None:
        _add_result(self.table, match)

    @inner
    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        table, first = self.table, size
        is_due = table.entered & (table.played < self.rounds)
        if is_due.sum() < 2:
            return DONE
        # Those who have played least are paired first, and among them the highest placed.
        turn = table.played - (table.net + table.lot) / (2 * table.played + 3)
        order, waiting = np.argsort(turn), free & is_due
        for one in order:
            if not waiting[one] or size - first == courts:
                continue
            waiting[one], best, opponent = False, (np.inf, 0.0, 0.0), one
            for other in order:
                gap = abs(table.net[one] - table.net[other])
                cost = (table.met[one, other], table.played[other], gap)
                if waiting[other] and cost < best:
                    best, opponent = cost, other
            if opponent != one:
                waiting[opponent] = False
                size = enqueue_either_way(queue, size, one, opponent, 1, rng)
        return size

    def standing(self) -> Ints:
        """By points, then the opponents' points (Buchholz), then lot."""
        table = self.table
        return np.lexsort((table.lot, -table.met @ table.net, -table.net))


class Knockout(NamedTuple):
    """One loss and out, until ``top`` are left. A drawn match is played again."""

    top: int
    alive: Bools
    stage: Ints
    seeds: Ints
    """From the best seed to the worst: by rating where there is one, and else by lot."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        seeds = np.lexsort((field.lot, -field.rating))
        return cls(rules.top, field.entered.copy(), np.zeros(len(field), np.int64), seeds)

    @inner
    def observe(self, match: Records) -> None:
        if match.step > 0 and match.outcome != 0.5:
            stage = max(self.stage[match.home], self.stage[match.away])
            self.stage[match.home] = stage + int(match.outcome)
            self.stage[match.away] = stage + 1 - int(match.outcome)
            self.alive[match.away if match.outcome else match.home] = False

    @inner
    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        surplus = self.alive.sum() - self.top
        if surplus <= 0:
            return DONE
        # The earliest stage is played out first. One left over has a bye into the next.
        stage, playing = 0, self.seeds[:0]
        while len(playing) < 2:
            playing = self.seeds[(self.alive & (self.stage <= stage))[self.seeds]]
            stage += 1
        # Any byes go to the best seeds, and the best of the rest meets the worst.
        matches, first = min(len(playing) // 2, surplus), size
        for match in range(matches):
            home, away = playing[match - 2 * matches], playing[-1 - match]
            if free[home] and free[away] and size - first < courts:
                size = enqueue(queue, size, home, away, 1)
        return size

    def standing(self) -> Ints:
        """Those still in, then by how far they got, then by seed."""
        return np.lexsort((np.argsort(self.seeds), -self.stage, ~self.alive))


def _circle(count: int) -> Ints:
    """Every pair once, round by round, by the circle method."""
    turning = count - 1 + count % 2
    round_, apart = np.divmod(np.arange(turning * (turning + 1) // 2), (turning + 1) // 2)
    one = (round_ + apart) % turning
    other = np.where(apart == 0, turning, (round_ - apart) % turning)
    flip = np.where(apart == 0, round_, apart) % 2 == 1
    pairs = np.column_stack((np.where(flip, other, one), np.where(flip, one, other)))
    return pairs[other < count]
