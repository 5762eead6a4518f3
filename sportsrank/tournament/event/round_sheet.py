"""What a player asks of the round in play: on which court, who sits out, and how many are left."""

import math
from typing import NamedTuple

from sportsrank.tournament.event.ledger import Ledger, LedgerMatch
from sportsrank.tournament.policies.base import Policy
from sportsrank.tournament.policies.classic_formats import Knockout, RoundRobin
from sportsrank.tournament.policies.swiss import Swiss


class RoundSheet(NamedTuple):
    round: int
    """The latest with an open match, or else the last that was played."""
    title: str
    """Such as "Round 3 of 5"."""
    played: list[LedgerMatch]
    """Its matches that have a result."""
    resting: dict[str, list[str]]
    """Those who are still in and have no match in it, by the reason."""


def round_sheet(ledger: Ledger, policy: Policy) -> RoundSheet:
    round_ = _round_in_play(ledger)
    played = [match for match in ledger.results if match.round == round_]
    busy = {side for match in played + ledger.open for side in (match.home, match.away)}
    is_in = policy.alive if isinstance(policy, Knockout) else ledger.starting_field().entered
    resting: dict[str, list[str]] = {}
    for at, entry in enumerate(ledger.entries if ledger.open else ()):
        if is_in[at] and at not in busy:
            reason = "Still in, with no match" if isinstance(policy, Knockout) else "Sitting out"
            if entry.bye_in == round_:
                reason = "A bye, which scores as a win"
            elif entry.absent_in == round_:
                reason = "Away"
            resting.setdefault(reason, []).append(entry.name)
    return RoundSheet(round_, f"Round {round_:,}{_of_how_many(ledger, policy)}", played, resting)


def courts(ledger: Ledger) -> list[int | None]:
    """The court of each open match, or None for one that is left over from an earlier round.

    Courts follow the matches' numbers, so that nobody has to move when another match ends or is
    called off. A replacement takes a court that is free.
    """
    round_, every = _round_in_play(ledger), ledger.results + ledger.open
    numbers = sorted(match.number or 0 for match in every if match.round == round_)
    if not numbers:
        return []
    start = 1 + max((m.number for m in every if m.number and m.number < numbers[0]), default=0)
    count = max(ledger.rules.usable_courts(len(ledger.entries)), len(numbers))
    free, taken = set(range(1, count + 1)), {}
    for number in numbers:
        wanted = (number - start) % count + 1
        taken[number] = wanted if wanted in free else min(free)
        free.remove(taken[number])
    return [taken.get(number) for number in ledger.open_numbers]


def _round_in_play(ledger: Ledger) -> int:
    return max((match.round or 0 for match in ledger.open), default=ledger.last_round)


def _of_how_many(ledger: Ledger, policy: Policy) -> str:
    """The rounds in all, if nobody stays away and no knockout match is drawn."""
    rules, seats = ledger.rules, ledger.rules.usable_courts(ledger.count)
    so_far, issued = ledger.last_round, len(ledger.results) + len(ledger.open)
    limits = [rules.rounds] if rules.rounds else []
    if rules.budget:
        limits.append(so_far + math.ceil(max(rules.budget - issued, 0) / seats))
    how = ""
    if rules.stops_when_sure:
        # A guarantee cannot fill every court, so its budget says little about its rounds.
        how, limits = "at most ", limits[: bool(rules.rounds)]
    elif isinstance(policy, Knockout):
        left = int(policy.alive.sum()) - len(ledger.open)
        # A stage that leaves courts empty saves its budget for further rounds.
        limits, matches = limits[: bool(rules.rounds)], (rules.budget or math.inf) - issued
        while left > rules.top and matches > 0:
            places = rules.top << ((left - 1) // rules.top).bit_length() - 1
            round_ = min(left - places, seats)
            left, matches, so_far = left - round_, matches - round_, so_far + 1
        limits.append(so_far)
    elif not limits and isinstance(policy, RoundRobin | Swiss):
        matches = policy.matches_left() - len(ledger.open)
        limits.append(so_far + math.ceil(max(matches, 0) / seats))
        is_regular = seats == ledger.count // 2 and issued == so_far * seats
        is_regular &= not any(entry.absent_in or entry.withdrawn for entry in ledger.entries)
        how = "" if is_regular else "about "
    return f" of {how}{min(limits):,}" if limits else ""
