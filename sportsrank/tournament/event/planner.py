"""Planner: a ledger's policy, kept in step with its results."""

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
        self._kept: Policy | None = None
        self._observed = 0

    def forget(self) -> None:
        """Call after any change but a new pairing or result."""
        self._kept = None

    def policy(self) -> Policy:
        """The policy once it has seen the results, in the order that the matches were issued."""
        ledger = self._ledger
        # A guarantee takes thousands of matches, too many to go through again for each round.
        can_keep = ledger.rules.gives_guarantee and not ledger.open
        if can_keep and self._kept is not None:
            policy, unseen = self._kept, ledger.results[self._observed :]
        else:
            policy, unseen = start_policy(ledger.rules, ledger.field()), ledger.results
        # Laps are settled in order, so none is read past one that is missing a result.
        waiting = min((line.basis for line in ledger.open), default=np.inf)
        lines = sorted((line for line in unseen if line.basis <= waiting), key=_issue_order)
        if lines:
            engine.replay(policy, as_records(lines))
        if can_keep:
            self._kept, self._observed = policy, len(ledger.results)
        return policy

    def is_done(self) -> bool:
        """Whether the policy wants no more matches."""
        # With nobody free to play, all that is left for the policy to say is whether to stop.
        return self._plan(np.zeros(len(self._ledger.entries), np.bool_), 1)[1] == DONE

    def choose(self, free: Bools, courts: int) -> list[LedgerMatch]:
        """Take matches for those courts from the queue, once the policy has added to it."""
        ledger, rows, count, has_grown = self._ledger, np.empty(courts, np.int64), 0, True
        # All that the policy adds may have to wait for someone who is away. If so, ask again.
        while has_grown and not count:
            queue, size = self._plan(free, courts)
            if size == DONE:
                return []
            drawn = queue[len(ledger.open) + len(ledger.queue) : size].tolist()
            ledger.queue += [ledger.new_line(*match[:-1]) for match in drawn]
            count, has_grown = engine.seat(queue, size, free.copy(), courts, rows), bool(drawn)
        return [ledger.queue.pop(row - len(ledger.open)) for row in rows[:count][::-1]][::-1]

    def _plan(self, free: Bools, courts: int) -> tuple[Records, int]:
        ledger = self._ledger
        waiting = ledger.open + ledger.queue
        queue = engine.new_queue(len(free), len(waiting))
        queue[: len(waiting)] = as_records(waiting)
        rng = np.random.default_rng([ledger.seed, 1, ledger.last_serial])
        return queue, engine.plan(self.policy(), queue, len(waiting), free, courts, rng)


def _issue_order(line: LedgerMatch) -> int:
    return line.number or 0
