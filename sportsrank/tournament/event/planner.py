"""Runs a live tournament's policy on its ledger, to choose the next matches."""

import math
from operator import attrgetter

import numpy as np

from sportsrank.arrays import Bools
from sportsrank.tournament.event.ledger import Ledger, LedgerMatch, as_records
from sportsrank.tournament.policies import engine
from sportsrank.tournament.policies.base import DONE, Policy, ReadsInOrder, Records
from sportsrank.tournament.policies.registry import start_policy


class Planner:
    """Gives the same answers however often the tournament was saved and loaded on the way."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cached: Policy | None = None
        self._read = 0
        self._held: list[LedgerMatch] = []

    def forget(self) -> None:
        """Drop the cached policy. Call this after any change but a new pairing or result."""
        self._cached = None

    def policy(self) -> Policy:
        """The policy once it has seen every result that it may."""
        ledger, rules = self._ledger, self._ledger.rules
        # These can take thousands of matches, too many to go through again for each round.
        if self._cached is None or not (rules.gives_guarantee or rules.policy == "round-robin"):
            self._cached = start_policy(rules, ledger.starting_field())
            self._read, self._held = 0, []
        ready = self._held + ledger.results[self._read :]
        if isinstance(self._cached, ReadsInOrder):
            ready = self._release(ready, self._cached)
        self._read = len(ledger.results)
        if ready:
            ready.sort(key=attrgetter("basis", "number" if rules.edition == 1 else "serial"))
            engine.loops(type(self._cached)).replay(self._cached, as_records(ready))
        return self._cached

    def is_done(self) -> bool:
        """Whether the policy wants no more matches."""
        # With nobody free to play, the policy only decides whether to stop.
        nobody = np.zeros(len(self._ledger.entries), np.bool_)
        return self._plan(nobody, nobody, 1)[2] == DONE

    def choose(self, free: Bools, courts: int, due: Bools | None = None) -> list[LedgerMatch]:
        """Take matches for those courts from the queue, once the policy has added to it."""
        ledger = self._ledger
        while True:
            queue, issued, size = self._plan(free, free & False if due is None else due, courts)
            if size == DONE:
                return []
            drawn = queue[issued + len(ledger.queue) : size]
            ledger.enqueue(drawn)
            rows = engine.seat(queue, size, free.copy(), courts) - issued
            # If all that the policy added must wait for someone who is away, ask it again.
            if len(rows) or not len(drawn):
                return [ledger.queue.pop(row) for row in rows[::-1]][::-1]

    def _release(self, results: list[LedgerMatch], policy: ReadsInOrder) -> list[LedgerMatch]:
        """Hold back the results that have overtaken a match, and return the rest.

        A guarantee must read results in the order drawn. If wins came sooner than losses, the
        order of arrival would show too many wins.
        """
        ledger = self._ledger
        reached: dict[int, int] = {}
        for lane, place in map(policy.place_in_line, ledger.open + ledger.queue):
            reached[lane] = min(place, reached.get(lane, place))
        ready: list[LedgerMatch] = []
        self._held = []
        for match in results:
            lane, place = policy.place_in_line(match)
            is_early = match.step > 0 and place >= reached.get(lane, math.inf)
            (self._held if is_early else ready).append(match)
        return ready

    def _plan(self, free: Bools, due: Bools, courts: int) -> tuple[Records, int, int]:
        """The policy's queue, how many at its head are issued already, and its size or DONE."""
        ledger, policy = self._ledger, self.policy()
        waiting = ledger.open + self._held + ledger.queue
        queue = engine.new_queue(len(free), len(waiting))
        queue[: len(waiting)] = as_records(waiting)
        rng = np.random.default_rng([ledger.seed, 1, ledger.last_serial])
        size = engine.loops(type(policy)).plan(policy, queue, len(waiting), free, due, courts, rng)
        return queue, len(waiting) - len(ledger.queue), size
