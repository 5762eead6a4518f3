"""Runs a live tournament's policy on its ledger, to choose the next matches."""

import numpy as np

from sportsrank.arrays import Bools
from sportsrank.tournament.event.ledger import Ledger, LedgerMatch, as_records
from sportsrank.tournament.policies import engine
from sportsrank.tournament.policies.base import DONE, Policy, Records
from sportsrank.tournament.policies.registry import start_policy


class Planner:
    """Gives the same answers however often the tournament was saved and loaded on the way."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._cached: Policy | None = None
        self._observed = 0

    def forget(self) -> None:
        """Drop the cached policy. Call this after any change but a new pairing or result."""
        self._cached = None

    def policy(self) -> Policy:
        """The policy once it has seen the results, in the order that the matches were issued."""
        ledger = self._ledger
        # A guarantee takes thousands of matches, too many to go through again for each round.
        can_cache = ledger.rules.gives_guarantee and not ledger.open
        if can_cache and self._cached is not None:
            policy, unseen = self._cached, ledger.results[self._observed :]
        else:
            policy, unseen = start_policy(ledger.rules, ledger.starting_field()), ledger.results
        # Laps are settled in order, so none is read past one that is missing a result.
        waiting = min((match.basis for match in ledger.open), default=np.inf)
        matches = sorted(
            (match for match in unseen if match.basis <= waiting), key=lambda m: m.number or 0
        )
        if matches:
            engine.loops(type(policy)).replay(policy, as_records(matches))
        if can_cache:
            self._cached, self._observed = policy, len(ledger.results)
        return policy

    def is_done(self) -> bool:
        """Whether the policy wants no more matches."""
        # With nobody free to play, the policy only decides whether to stop.
        return self._plan(np.zeros(len(self._ledger.entries), np.bool_), 1)[1] == DONE

    def choose(self, free: Bools, courts: int) -> list[LedgerMatch]:
        """Take matches for those courts from the queue, once the policy has added to it."""
        ledger = self._ledger
        while True:
            queue, size = self._plan(free, courts)
            if size == DONE:
                return []
            drawn = queue[len(ledger.open) + len(ledger.queue) : size].tolist()
            ledger.queue += [ledger.new_match(*match[:-1]) for match in drawn]
            rows = engine.seat(queue, size, free.copy(), courts) - len(ledger.open)
            # If all that the policy added must wait for someone who is away, ask it again.
            if len(rows) or not drawn:
                return [ledger.queue.pop(row) for row in rows[::-1]][::-1]

    def _plan(self, free: Bools, courts: int) -> tuple[Records, int]:
        ledger = self._ledger
        waiting = ledger.open + ledger.queue
        queue = engine.new_queue(len(free), len(waiting))
        queue[: len(waiting)] = as_records(waiting)
        rng = np.random.default_rng([ledger.seed, 1, ledger.last_serial])
        policy = self.policy()
        return queue, engine.loops(type(policy)).plan(
            policy, queue, len(waiting), free, courts, rng
        )
