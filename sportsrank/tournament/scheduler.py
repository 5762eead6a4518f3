"""TournamentScheduler: says who plays next, takes the results, and knows when to stop."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self, Unpack

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.domain.text import clean_name
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.names import find_name, name_key
from sportsrank.results.table import Table
from sportsrank.tournament import status, words
from sportsrank.tournament.ledger import Entry, Ledger, Line
from sportsrank.tournament.planner import Planner
from sportsrank.tournament.policies.base import Policy
from sportsrank.tournament.rules import RuleOptions, Rules, check_count


class GuaranteeAtStakeError(SportsrankError):
    """The change would cost a guarantee. Ask again with ``force=True`` to make it anyway."""


@dataclass(frozen=True)
class Pairing:
    match: int
    round: int | None
    """None for a match that nobody scheduled."""
    home: str
    away: str

    def __str__(self) -> str:
        return f"match {self.match} ({self.home} v {self.away})"


class TournamentScheduler:
    """Finds the ``top`` best of the entrants. A call that raises has changed nothing.

    With a ``budget`` of matches or a number of ``rounds``, the policy defaults to ``bayes``.
    Otherwise it is ``laps``, which plays until the chance of picking anyone more than ``epsilon``
    worse than the true ``top``-th best is at most ``delta``. ``ratings`` gives ``bayes`` the
    log-strength and its standard error of those who have a past.
    """

    def __init__(
        self,
        entrants: Iterable[str],
        top: int,
        *,
        policy: str | None = None,
        ratings: Mapping[str, tuple[float, float]] | None = None,
        seed: Seed = DEFAULT_SEED,
        **options: Unpack[RuleOptions],
    ) -> None:
        entries = _entries(entrants)
        rules = Rules.choose(len(entries), top, policy, **options)
        self._use(Ledger(rules, entries, int(np.random.default_rng(seed).integers(1 << 62))))
        self.set_ratings(ratings or {})

    @classmethod
    def resume(cls, ledger: Ledger) -> Self:
        scheduler = cls.__new__(cls)
        scheduler._use(ledger)
        return scheduler

    def __repr__(self) -> str:
        return f"<TournamentScheduler: {words.progress(self.ledger)}>"

    # What there is to know

    @property
    def rules(self) -> Rules:
        return self.ledger.rules

    @property
    def entrants(self) -> list[str]:
        """Everyone who ever entered."""
        return self.ledger.names

    @property
    def withdrawn(self) -> list[str]:
        return [entry.name for entry in self.ledger.entries if entry.withdrawn]

    @property
    def finished(self) -> bool:
        if self.ledger.open:
            return False
        return self.ledger.ended or self._courts_left() == 0 or self._planner.is_done()

    @property
    def guaranteed(self) -> bool:
        """Whether the selection has earned the (epsilon, delta) guarantee."""
        return self.rules.gives_guarantee and not self.ledger.open and self._planner.is_done()

    @property
    def selected(self) -> list[str]:
        """The picks, best first. Until it is finished, they are only the present leaders."""
        order = status.standing(self.ledger, self._judged())
        return [self.ledger.entries[entrant].name for entrant in order[: self.rules.top]]

    def status(self, seed: Seed = DEFAULT_SEED) -> Table:
        """Everyone's standing, and who is in, out and in doubt."""
        finished, guaranteed = self.finished, self.guaranteed
        return status.table(self.ledger, self._judged(), finished, guaranteed, seed)

    def doubt(self, points: int = 60, seed: Seed = DEFAULT_SEED) -> Table:
        """The expected number of wrong picks as the results came in, at up to that many points."""
        return status.doubt(self.ledger, points, seed)

    def pairings(self) -> Table:
        """The open matches. Unlike :meth:`next_round`, it issues none."""
        return Table(self._columns(self.ledger.open))

    def results(self) -> Table:
        """In the order recorded. ``winner`` is None for a draw."""
        lines, names = self.ledger.results, self.ledger.names
        winners = [
            None if line.outcome == 0.5 else names[line.home if line.outcome else line.away]
            for line in lines
        ]
        return Table(self._columns(lines) | {"winner": winners})

    # Playing

    def next_round(self, absent: Iterable[str] = ()) -> list[Pairing]:
        """The open matches if there are any, and else a new round. Empty once it is finished.

        The ``absent`` sit this round out. An open match of theirs is replaced.
        """
        ledger = self.ledger
        away = {self._find(name) for name in ([absent] if isinstance(absent, str) else absent)}
        self._replace_matches_of(away)
        if not ledger.open and not ledger.ended:
            self._fill(ledger.last_round + 1, away, [])
        return [self._pairing(line) for line in ledger.open]

    def next(self, absent: Iterable[str] = ()) -> Table:
        """:meth:`next_round` as a table, with notes on what it did."""
        before = [line.number or 0 for line in self.ledger.open]
        now = [pairing.match for pairing in self.next_round(absent)]
        called_off = [match for match in before if match not in now]
        notes = words.about_round(self.ledger, self.finished, before == now, called_off)
        return replace(self.pairings(), title=words.progress(self.ledger), notes=tuple(notes))

    def record(
        self,
        match: Pairing | int | None = None,
        winner: str | None = None,
        *,
        draw: bool = False,
        between: Iterable[str] | None = None,
    ) -> Pairing:
        """Take a result. Without ``match``, it is that of the winner's open match.

        ``between`` names the two sides instead, and also takes a match that nobody scheduled.
        That counts like any other, except towards a guarantee or in a knockout.
        """
        if (winner is not None) == draw:
            raise UsageError("Give a winner or a draw: one of the two.")
        if match is not None and between is not None:
            raise UsageError("Give a match or the two who played, not both.")
        won = None if winner is None else self._find(winner)
        line = self._line_between(between) if between is not None else self._open_line(match, won)
        if won not in (None, line.home, line.away):
            home, away = (self.entrants[side] for side in (line.home, line.away))
            raise SportsrankError(f"The winner must be {home} or {away}, not {winner}.")
        if line.number is None:
            line = self.ledger.new_line(line.home, line.away)
            self.ledger.issue(line, None)
        self.ledger.close(line, 0.5 if draw else float(won == line.home))
        return self._pairing(line)

    # Changing course

    def undo(self, match: Pairing | int | None = None, *, force: bool = False) -> Pairing:
        """Take back a result, by default the last one recorded. Its match is open again."""
        ledger, number = self.ledger, _number(match)
        line = next((m for m in reversed(ledger.results) if number in (None, m.number)), None)
        if line is None:
            missing = "There is no result" if number is None else f"Match {number} has no result"
            raise SportsrankError(f"{missing} to undo.")
        if self.rules.policy == "knockout" and line.step:
            self._call_off_sequels(line)
        later = sum(other.basis > line.basis for other in ledger.results) if line.step else 0
        if later and not force:
            raise GuaranteeAtStakeError(
                f"{later:,} later results were drawn in the light of this one. If it changes, the "
                "guarantee still holds, but they no longer count towards it."
            )
        ledger.reopen(line)
        self._planner.forget()
        return self._pairing(line)

    def add(self, entrant: str, *, force: bool = False) -> None:
        """Enter a latecomer, or someone who had withdrawn."""
        ledger, name = self.ledger, clean_name(entrant, "player")
        entry = next((e for e in ledger.entries if name_key(e.name) == name_key(name)), None)
        if entry and not entry.withdrawn:
            raise SportsrankError(f"{entry.name} is already entered.")
        self.rules.check(len(ledger.entries) + (entry is None))
        self._change_field(f"{name} joined", force)
        if entry:
            entry.withdrawn = False
        else:
            ledger.entries.append(Entry(name))

    def withdraw(self, entrant: str, *, force: bool = False) -> None:
        """Take someone out of the running. An open match of theirs is replaced."""
        ledger, position = self.ledger, self._find(entrant)
        entry = ledger.entries[position]
        if entry.withdrawn:
            raise SportsrankError(f"{entry.name} has already withdrawn.")
        if ledger.count - 1 <= self.rules.top:
            raise SportsrankError(
                f"Without {entry.name}, everyone left has one of the {self.rules.top} places, so "
                "there is nothing to play for. Add an entrant first, or remove the tournament."
            )
        self._change_field(f"{entry.name} withdrew", force)
        if self.rules.gives_guarantee:
            del ledger.entries[position]
        else:
            entry.withdrawn = True
            self._replace_matches_of({position})

    def extend(self, *, budget: int | None = None, rounds: int | None = None) -> None:
        """Allow that many more matches or rounds. With neither, undo a finish, or add a round."""
        ledger, rules = self.ledger, self.rules
        if budget is not None and rounds is not None:
            raise UsageError("Extend it by matches or by rounds, not both.")
        if ledger.ended and (budget, rounds) == (None, None):
            ledger.ended = False
            return
        more = next(count for count in (budget, rounds, 1) if count is not None)
        check_count("the extension", more, 1, 10**6)
        self._check_extensible()
        courts = rules.usable_courts(ledger.count)
        more_matches, more_rounds = (more, -(-more // courts)) if budget else (more * courts, more)
        matches_so_far, rounds_so_far = len(ledger.results), ledger.last_round
        if not self.finished:
            matches_so_far = rules.budget or (rules.rounds or 0) * courts
            rounds_so_far = rules.rounds or 0
        ledger.rules = replace(
            rules,
            budget=None
            if rules.rounds and not (rules.budget or budget)
            else matches_so_far + more_matches,
            rounds=rules.rounds and rounds_so_far + more_rounds,
        )
        ledger.ended = False

    def finish(self, *, force: bool = False) -> None:
        """Stop now, and call off the open matches. :meth:`extend` starts it again."""
        if self.finished:
            return
        if self.rules.gives_guarantee and not force:
            raise GuaranteeAtStakeError(
                "The guarantee has not been earned yet, so finishing now gives picks without one."
            )
        self.ledger.take_back(self.ledger.open)
        self.ledger.ended = True

    def set_ratings(self, ratings: Mapping[str, tuple[float, float]]) -> None:
        """Say what was known before the first match: log-strengths, with their standard errors."""
        known = {self._find(name): rating for name, rating in ratings.items()}
        if not all(abs(rating) < 50 and 0 < error < 50 for rating, error in known.values()):
            raise UsageError("A rating is a log-strength near 0, and a standard error above 0.")
        for position, entry in enumerate(self.ledger.entries):
            entry.rating, entry.rating_se = known.get(position, (None, None))

    def _use(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._planner = Planner(ledger)

    def _judged(self) -> Policy:
        """The policy, once it has weighed the last results."""
        if self.rules.gives_guarantee:
            self._planner.is_done()
        return self._planner.policy()

    def _courts_left(self, round_: int | None = None, taken: int = 0) -> int:
        ledger, rules = self.ledger, self.rules
        if rules.rounds and (round_ or ledger.last_round + 1) > rules.rounds:
            return 0
        courts = rules.usable_courts(ledger.count) - taken
        if rules.budget:
            courts = min(courts, rules.budget - len(ledger.results) - len(ledger.open))
        return max(courts, 0)

    def _replace_matches_of(self, away: set[int]) -> None:
        ledger, round_ = self.ledger, self.ledger.last_round
        # A guarantee still needs the result of an earlier round's match that was undone.
        needed = [m for m in ledger.open if m.round != round_ and self.rules.gives_guarantee]
        called_off = [m for m in ledger.open if m.involves(away) and m not in needed]
        ledger.take_back(called_off)
        if called_off and not needed and not ledger.ended:
            self._fill(round_, away, [m for m in ledger.results if m.round == round_])

    def _fill(self, round_: int, away: set[int], played: list[Line]) -> None:
        ledger = self.ledger
        taken, free = ledger.open + played, ledger.field().entered
        free[[*away, *(side for line in taken for side in (line.home, line.away))]] = False
        if courts := self._courts_left(round_, len(taken)):
            for line in self._planner.choose(free, courts):
                ledger.issue(line, round_)

    def _open_line(self, match: Pairing | int | None, winner: int | None) -> Line:
        ledger, number = self.ledger, _number(match)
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
            cause = f"{self.entrants[winner or 0]} is in {len(found) or 'no'} open matches."
        elif done := next((line for line in ledger.results if line.number == number), None):
            raise SportsrankError(
                f"There is already a result for {self._pairing(done)}. To change it, undo it first."
            )
        else:
            gone = 0 < number <= ledger.last_number
            cause = f"Match {number} was called off." if gone else f"There is no match {number}."
        listed = ", ".join(str(self._pairing(line)) for line in ledger.open[:8])
        more = ", and more" * (len(ledger.open) > 8)
        raise SportsrankError(
            f"{cause} {f'Open: {listed}{more}.' if listed else 'No match is open.'} "
            "For a match that was not scheduled, say whom it was between."
        )

    def _line_between(self, names: Iterable[str]) -> Line:
        sides = [self._find(name) for name in names]
        if len(sides) != 2 or sides[0] == sides[1]:
            raise UsageError("A match is between two different entrants.")
        for line in self.ledger.open:
            if {line.home, line.away} == set(sides):
                return line
        return Line(0, sides[0], sides[1])

    def _call_off_sequels(self, line: Line) -> None:
        def follows(other: Line) -> bool:
            return other.step > 0 and other.serial > line.serial and other.involves(sides)

        sides = {line.home, line.away}
        if played := [other for other in self.ledger.results if follows(other)]:
            raise SportsrankError(
                f"That result led to {self._pairing(played[-1])}. Undo that one first."
            )
        self.ledger.take_back([other for other in self.ledger.open if follows(other)])

    def _change_field(self, change: str, force: bool) -> None:
        ledger = self.ledger
        if self.rules.gives_guarantee:
            if not ledger.results:
                ledger.take_back(ledger.open)
            elif force:
                ledger.lapse = f"{change} after match {len(ledger.results):,}"
                ledger.rules = replace(self.rules, policy="bayes")
            else:
                raise GuaranteeAtStakeError(
                    "Changing who is entered changes everyone's score, which ends the guarantee. "
                    "The tournament would go on under bayes, with all of its results so far."
                )
            ledger.queue = []
        self._planner.forget()

    def _check_extensible(self) -> None:
        rules, is_done = self.rules, not self.ledger.open and self._planner.is_done()
        if is_done and (rules.gives_guarantee or rules.policy == "knockout"):
            raise SportsrankError(f"{rules.policy} has found its picks, and needs no more matches.")
        if not rules.is_limited and not self.finished:
            raise SportsrankError("It has no limit to raise, and is not finished. Play on.")

    def _find(self, name: str) -> int:
        return find_name(str(name), self.ledger.names, "entrant")

    def _pairing(self, line: Line) -> Pairing:
        entries = self.ledger.entries
        return Pairing(
            line.number or 0, line.round, entries[line.home].name, entries[line.away].name
        )

    def _columns(self, lines: list[Line]) -> dict[str, list[object]]:
        pairings = [self._pairing(line) for line in lines]
        return {name: [getattr(p, name) for p in pairings] for name in Pairing.__annotations__}


def _number(match: Pairing | int | None) -> int | None:
    return match.match if isinstance(match, Pairing) else match


def _entries(entrants: Iterable[str]) -> list[Entry]:
    if isinstance(entrants, str):
        raise UsageError("Give the entrants as a list of names.")
    entries: dict[str, Entry] = {}
    for entrant in entrants:
        name = clean_name(entrant, "player")
        if name_key(name) in entries:
            raise UsageError(f"{name} is entered twice. Give each entrant a name of their own.")
        entries[name_key(name)] = Entry(name)
    return list(entries.values())
