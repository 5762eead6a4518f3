"""The round robin and the knockout."""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.round_robin import circle
from sportsrank.tournament.policies.base import (
    DONE,
    Criteria,
    Records,
    StartingField,
    enqueue,
    in_order,
    inner,
)
from sportsrank.tournament.policies.rota import seats_owed
from sportsrank.tournament.rules import TournamentRules

_ATTEMPTS = 30


class RoundRobin(NamedTuple):
    """Everyone meets everyone once, or as often as it takes to fill the budget."""

    entered: Bools
    lot: Floats
    met: Floats
    net: Floats
    """The row's wins less its losses against the column, which is fair while some are behind."""
    fixtures: Ints
    cycles: int
    cursor: Ints
    """How far down the fixtures, repeated for each cycle, every match has been played."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        by_lot = np.argsort(field.lot)
        fixtures = by_lot[field.entered[by_lot]][circle(field.count).reshape(-1, 2)]
        cycles = math.ceil((rules.most_matches(field.count) or 1) / len(fixtures))
        met, net = np.zeros((2, len(field), len(field)))
        return cls(field.entered, field.lot, met, net, fixtures, cycles, np.zeros(1, np.int64))

    @inner
    def observe(self, match: Records) -> None:
        if self.entered[match.home] and self.entered[match.away]:
            net = 2 * match.outcome - 1
            for side, other, won in ((match.home, match.away, net), (match.away, match.home, -net)):
                self.met[side, other] += 1
                self.net[side, other] += won

    @inner
    def plan(
        self,
        queue: Records,
        size: int,
        free: Bools,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
    ) -> int:
        # If the fixtures' own order leaves out a court or someone who is due, try skipping some.
        wanted, most = min(courts, free.sum() // 2), (-1, -1)
        best: Ints = np.empty((0, 2), np.int64)
        for attempt in range(_ATTEMPTS):
            pairs = _next_fixtures(self, queue[:size], free, due, wanted, attempt, rng)
            seated = (int(due[pairs.ravel()].sum()), len(pairs))
            if seated > most:
                best, most = pairs, seated
            if most == (due.sum(), wanted) or len(pairs) == 0 == attempt:
                break
        for home, away in best:
            size = enqueue(queue, size, home, away, 1)
        return DONE if self.cursor[0] == self.cycles * len(self.fixtures) else size

    def matches_left(self) -> int:
        return int(np.maximum(self.cycles - self.met[tuple(self.fixtures.T)], 0).sum())

    def criteria(self) -> Criteria:
        net = self.net.sum(axis=1)
        head_to_head = (self.net * (net[:, None] == net)).sum(axis=1)
        return {"net": net, "head-to-head": head_to_head, "lot": -self.lot}

    def standing(self) -> Ints:
        return in_order(self.criteria())


@inner
def _next_fixtures(
    state: RoundRobin,
    under_way: Records,
    free: Bools,
    due: Bools,
    courts: int,
    attempt: int,
    rng: np.random.Generator,
) -> Ints:
    """The earliest fixtures that can be played at once.

    After the first attempt some are passed by, and every other attempt begins by pairing those who
    are due with each other, as it must on the last court.
    """
    length, waiting = len(state.fixtures), free.copy()
    pairs, count = np.empty((courts, 2), np.int64), 0
    room = 1 if attempt % 2 else courts
    # Those who are due go first, and ask for less on each pass in case they cannot have it.
    for most_owed in range(2 * due.any(), -1, -1):
        position, owed = state.cursor[0], seats_owed(due, waiting, min(room, courts - count))
        while position < state.cycles * length and (owed > 0 or most_owed == 0):
            cycle, row = divmod(position, length)
            home, away = state.fixtures[row, cycle % 2], state.fixtures[row, 1 - cycle % 2]
            if state.met[home, away] > cycle:
                state.cursor[0] += position == state.cursor[0]
            elif count == courts or (count > 0 and position > state.cursor[0] + 2 * length):
                break
            elif (
                waiting[home]
                and waiting[away]
                and int(due[home]) + int(due[away]) >= min(owed, most_owed)
                and state.met[home, away] + _count_meetings(under_way, home, away) == cycle
                and not (attempt > 0 and rng.random() < 0.3)
            ):
                waiting[home] = waiting[away] = False
                pairs[count, 0], pairs[count, 1], count = home, away, count + 1
                owed = seats_owed(due, waiting, min(room, courts - count))
            position += 1
    return pairs[:count]


@inner
def _count_meetings(matches: Records, one: int, other: int) -> int:
    count = 0
    for row in range(len(matches)):
        home, away = matches[row].home, matches[row].away
        count += (home == one and away == other) or (home == other and away == one)
    return count


class Knockout(NamedTuple):
    """One loss and out, until ``top`` are left. A drawn match is played again.

    The first stage leaves ``top`` times a power of two, so that no later stage has a bye.
    """

    top: int
    alive: Bools
    stage: Ints
    """The stage that each has reached, from 1. A match's step is its stage."""
    seeds: Ints

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        return cls(rules.top, field.entered.copy(), np.ones(len(field), np.int64), field.seeds)

    @inner
    def observe(self, match: Records) -> None:
        if match.step > 0 and match.outcome != 0.5:
            stage = max(match.step, self.stage[match.home], self.stage[match.away])
            self.stage[match.home] = stage + int(match.outcome)
            self.stage[match.away] = stage + 1 - int(match.outcome)
            self.alive[match.away if match.outcome else match.home] = False

    @inner
    def plan(
        self,
        queue: Records,
        size: int,
        free: Bools,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
    ) -> int:
        left = self.alive.sum()
        if left <= self.top:
            return DONE
        places, stage, bracket = self.top, 1, 2 * self.top
        while bracket < len(self.alive):
            if bracket < left:
                places = bracket
            else:
                stage += 1
            bracket *= 2
        # Those at the earliest stage play, and of them the worst seeds, so the best get any byes.
        matches, first = left - places, size
        playing, chosen, level = np.zeros(len(self.alive), np.bool_), 0, 0
        while chosen < 2 * matches:
            level += 1
            for entrant in self.seeds[::-1]:
                if self.alive[entrant] and self.stage[entrant] == level and chosen < 2 * matches:
                    playing[entrant], chosen = True, chosen + 1
        draw = self.seeds[playing[self.seeds]]
        for match in range(matches):
            home, away = draw[match], draw[-1 - match]
            if free[home] and free[away] and size - first < courts:
                size = enqueue(queue, size, home, away, stage)
        return size

    def criteria(self) -> Criteria:
        return {"alive": 1 * self.alive, "stage": self.stage, "seed": -np.argsort(self.seeds)}

    def standing(self) -> Ints:
        return in_order(self.criteria())
