"""Which match a result is for."""

from collections.abc import Iterable

from sportsrank.errors import SportsrankError, UsageError
from sportsrank.tournament.event.ledger import Ledger, LedgerMatch


def open_match(ledger: Ledger, number: int | None, winner: int | None) -> LedgerMatch:
    """The one with that number or, with no number, the winner's."""
    if number is None and winner is None:
        raise UsageError("Say which match was drawn.")
    found = [
        line
        for line in ledger.open
        if (line.number == number if number is not None else winner in (line.home, line.away))
    ]
    if len(found) == 1:
        return found[0]
    if number is None:
        cause = f"{ledger.names[winner or 0]} is in {len(found) or 'no'} open matches."
    elif done := next((line for line in ledger.results if line.number == number), None):
        raise SportsrankError(
            f"There is already a result for {ledger.pairing(done)}. To change it, undo it first."
        )
    else:
        gone = 0 < number <= ledger.last_number
        cause = f"Match {number} was called off." if gone else f"There is no match {number}."
    listed = ", ".join(str(ledger.pairing(line)) for line in ledger.open[:8])
    more = ", and more" * (len(ledger.open) > 8)
    raise SportsrankError(
        f"{cause} {f'Open: {listed}{more}.' if listed else 'No match is open.'} "
        "For a match that was not scheduled, say whom it was between."
    )


def between(ledger: Ledger, names: Iterable[str]) -> LedgerMatch:
    """Their open match, or else one that is not in the ledger yet."""
    sides = [ledger.find(name) for name in names]
    if len(sides) != 2 or sides[0] == sides[1]:
        raise UsageError("A match is between two different entrants.")
    for line in ledger.open:
        if {line.home, line.away} == set(sides):
            return line
    return LedgerMatch(0, sides[0], sides[1])
