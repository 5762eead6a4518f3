"""Ledger: all that is kept of a live tournament. Everything else is computed from it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from sportsrank.names import find_name
from sportsrank.tournament.policies.base import MATCH, Records, StartingField
from sportsrank.tournament.rules import TournamentRules


@dataclass(frozen=True)
class Pairing:
    match: int
    round: int | None
    """None for a match that nobody scheduled."""
    home: str
    away: str

    def __str__(self) -> str:
        return f"match {self.match} ({self.home} v {self.away})"


@dataclass
class Entry:
    """An entrant, with its log-strength in the league before the tournament, if it had one."""

    name: str
    withdrawn: bool = False
    rating: float | None = None
    rating_se: float | None = None


@dataclass(eq=False, slots=True)
class LedgerMatch:
    """A match. It is drawn, then issued with a number and a round, and then has an outcome."""

    serial: int
    home: int
    away: int
    step: int = 0
    basis: int = 0
    checksum: float = 0.0
    number: int | None = None
    round: int | None = None
    """None for a match that nobody scheduled."""
    outcome: float | None = None
    """The home side's share."""
    recorded: int | None = None
    """Results with a higher value were recorded later."""

    def involves(self, entrants: set[int]) -> bool:
        return self.home in entrants or self.away in entrants


@dataclass
class Ledger:
    rules: TournamentRules
    entries: list[Entry]
    seed: int
    queue: list[LedgerMatch] = field(default_factory=list)
    """Drawn but not issued, in the order drawn. A guarantee needs all of them to be played."""
    open: list[LedgerMatch] = field(default_factory=list)
    results: list[LedgerMatch] = field(default_factory=list)
    last_serial: int = 0
    last_number: int = 0
    last_round: int = 0
    ended: bool = False
    """Whether the organiser has finished it early."""
    lapse: str | None = None
    """What ended its guarantee, if it had one."""

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    @property
    def count(self) -> int:
        """How many are still entered."""
        return sum(not entry.withdrawn for entry in self.entries)

    def find(self, entrant: str) -> int:
        return find_name(str(entrant), self.names, "entrant")

    def pairing(self, line: LedgerMatch) -> Pairing:
        home, away = self.entries[line.home].name, self.entries[line.away].name
        return Pairing(line.number or 0, line.round, home, away)

    def field(self) -> StartingField:
        return StartingField(
            np.array([not entry.withdrawn for entry in self.entries]),
            np.array([entry.rating for entry in self.entries], float),
            np.array([entry.rating_se for entry in self.entries], float),
            np.random.default_rng([self.seed, 0]).random(len(self.entries)),
        )

    def new_line(
        self, home: int, away: int, step: int = 0, basis: int = 0, checksum: float = 0.0
    ) -> LedgerMatch:
        self.last_serial += 1
        return LedgerMatch(self.last_serial, home, away, step, basis, checksum)

    def issue(self, line: LedgerMatch, round_: int | None) -> None:
        self.last_number += 1
        self.last_round = round_ or self.last_round
        line.number, line.round = self.last_number, round_
        self.open.append(line)

    def close(self, line: LedgerMatch, outcome: float) -> None:
        self.open.remove(line)
        line.outcome = outcome
        line.recorded = (self.results[-1].recorded or 0) + 1 if self.results else 1
        self.results.append(line)

    def reopen(self, line: LedgerMatch) -> None:
        """Take a result away. A match that nobody scheduled goes with it."""
        self.results.remove(line)
        line.outcome = line.recorded = None
        if line.round is not None:
            self.open = sorted([*self.open, line], key=lambda each: each.number or 0)

    def take_back(self, lines: Sequence[LedgerMatch]) -> None:
        """Call off open matches. Their numbers are never used again."""
        if not lines:
            return
        self.open = [line for line in self.open if line not in lines]
        self.last_round = max((line.round or 0 for line in self.open + self.results), default=0)
        if self.rules.gives_guarantee:
            for line in lines:
                line.number = line.round = None
            self.queue = sorted([*self.queue, *lines], key=lambda line: line.serial)


def as_records(lines: Sequence[LedgerMatch]) -> Records:
    """As compiled code reads them."""
    return np.array(
        [
            (
                m.home,
                m.away,
                m.step,
                m.basis,
                m.checksum,
                math.nan if m.outcome is None else m.outcome,
            )
            for m in lines
        ],
        MATCH,
    )
