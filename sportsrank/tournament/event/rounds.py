"""Hands out a live tournament's matches, within its courts and limits, with byes and the rota."""

from itertools import compress

import numpy as np

from sportsrank.arrays import Bools
from sportsrank.errors import SportsrankError
from sportsrank.tournament.event.ledger import Ledger, LedgerMatch
from sportsrank.tournament.event.planner import Planner
from sportsrank.tournament.policies.rota import due_to_play, has_rota


class Rounds:
    def __init__(self, ledger: Ledger, planner: Planner) -> None:
        self._ledger, self._planner = ledger, planner

    def courts_left(self, round_: int, taken: int = 0) -> int:
        """How many more matches the limits allow in that round."""
        ledger, rules = self._ledger, self._ledger.rules
        if rules.rounds and round_ > rules.rounds:
            return 0
        courts = rules.usable_courts(ledger.count) - taken
        if rules.budget:
            courts = min(courts, rules.budget - len(ledger.results) - len(ledger.open))
        return max(courts, 0)

    def fill(self, round_: int, away: set[int]) -> None:
        """Issue matches for the free courts of a round, which may have begun."""
        ledger = self._ledger
        has_begun = round_ <= ledger.last_round
        taken = ledger.open + (
            [m for m in ledger.results if m.round == round_] if has_begun else []
        )
        free = ledger.starting_field().entered
        free[list(away)] = False
        present = int(free.sum())
        free[_sides(taken)] = False
        ledger.cancel_byes(round_)
        if courts := self.courts_left(round_, len(taken)):
            for match in self._planner.choose(free, courts, self._due(round_, present, free)):
                ledger.issue(match, round_)
        free[_sides(ledger.open)] = False
        is_whole = ledger.last_round == round_ and (taken or free.sum() == 1)
        if ledger.rules.scores_byes(ledger.count) and is_whole:
            for entry in compress(ledger.entries, free):
                if not entry.bye_in and entry.absent_in != round_:
                    entry.bye_in = round_

    def replace_matches_of(self, away: set[int]) -> None:
        ledger, round_ = self._ledger, self._ledger.last_round
        # A guarantee still needs the result of an earlier round's match that was undone.
        needed = [m for m in ledger.open if m.round != round_ and ledger.rules.gives_guarantee]
        called_off = [m for m in ledger.open if m.involves(away) and m not in needed]
        ledger.take_back(called_off)
        if called_off and not needed and not ledger.ended:
            self.fill(round_, away)

    def call_off_latest(self) -> None:
        """Call off the latest round, so that it is drawn afresh."""
        ledger = self._ledger
        if ledger.has_results_in(ledger.last_round):
            raise SportsrankError(
                f"Round {ledger.last_round} has results. To draw it again, undo those first."
            )
        ledger.take_back([match for match in ledger.open if match.round == ledger.last_round])

    def top_up(self, count: int) -> None:
        """Issue matches until ``count`` are open, however many each entrant is in already."""
        ledger, rules = self._ledger, self._ledger.rules
        if most := rules.most_matches(ledger.count):
            count = min(count, most - len(ledger.results))
        entered = np.array([not entry.withdrawn for entry in ledger.entries])
        while len(ledger.open) < count and (chosen := self._planner.choose(entered, 1)):
            in_turn = (len(ledger.results) + len(ledger.open)) // rules.usable_courts(ledger.count)
            ledger.issue(chosen[0], max(ledger.last_round, in_turn + 1))

    def _due(self, round_: int, present: int, free: Bools) -> Bools:
        ledger = self._ledger
        courts = ledger.rules.usable_courts(present)
        if not (ledger.rules.takes_turns and has_rota(present, courts)):
            return np.zeros_like(free)
        lot = np.random.default_rng([ledger.seed, 2, round_]).random(len(free))
        return due_to_play(ledger.waits(round_) + lot, free, courts)


def _sides(matches: list[LedgerMatch]) -> list[int]:
    return [side for match in matches for side in (match.home, match.away)]
