"""TournamentScheduler: says who plays next, takes the results, and knows when to stop."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Self, Unpack

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.domain.text import clean_name
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.names import name_key
from sportsrank.results.table import Table, whole_where_possible
from sportsrank.tournament import amendments
from sportsrank.tournament.event import match_lookup, messages, round_sheet, status
from sportsrank.tournament.event.ledger import Entry, Ledger, LedgerMatch, Pairing, Score
from sportsrank.tournament.event.planner import Planner
from sportsrank.tournament.event.rounds import Rounds
from sportsrank.tournament.event.status import Standing
from sportsrank.tournament.policies.base import Policy
from sportsrank.tournament.rules import RuleOptions, TournamentRules, check_count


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
        rules = TournamentRules.choose(len(entries), top, policy, **options)
        self._use(Ledger(rules, entries, int(np.random.default_rng(seed).integers(1 << 62))))
        self.set_ratings(ratings or {})

    @classmethod
    def resume(cls, ledger: Ledger) -> Self:
        scheduler = cls.__new__(cls)
        scheduler._use(ledger)
        return scheduler

    def __repr__(self) -> str:
        return f"<TournamentScheduler: {messages.progress(self.ledger)}>"

    # Its state

    @property
    def rules(self) -> TournamentRules:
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
        at_limit = self._rounds.courts_left(self.ledger.last_round + 1) == 0
        return self.ledger.ended or at_limit or self._planner.is_done()

    @property
    def guaranteed(self) -> bool:
        """Whether the selection has earned the (epsilon, delta) guarantee."""
        return self.ledger.has_guarantee and not self.ledger.open and self._planner.is_done()

    @property
    def selected(self) -> list[str]:
        """The picks, best first. Until it is finished, they are only the present leaders."""
        order = status.placings(self.ledger, self._settled_policy()).order
        return [self.ledger.entries[entrant].name for entrant in order[: self.rules.top]]

    def status(self, seed: Seed = DEFAULT_SEED) -> Table:
        """Everyone's standing, and who is in, out and in doubt."""
        return self.standing(seed).table

    def standing(self, seed: Seed = DEFAULT_SEED) -> Standing:
        """The status, with each entrant's verdict in full and the reasons for the order."""
        finished, guaranteed = self.finished, self.guaranteed
        return status.standing(self.ledger, self._settled_policy(), finished, guaranteed, seed)

    def doubt(self, points: int = 60, seed: Seed = DEFAULT_SEED) -> Table:
        """The expected number of wrong picks as the results came in, at up to that many points."""
        return status.expected_wrong_picks(self.ledger, points, seed)

    def pairings(self) -> Table:
        """The open matches. Unlike :meth:`next_round`, it issues none."""
        return Table(self._columns(self.ledger.open) | {"court": round_sheet.courts(self.ledger)})

    def sheet(self) -> round_sheet.RoundSheet:
        """Which round it is, of how many, and who sits it out."""
        return round_sheet.round_sheet(self.ledger, self._planner.policy())

    def results(self) -> Table:
        """In the order recorded. ``winner`` is None for a draw."""
        results = self.ledger.results
        scores = {
            name: whole_where_possible(np.array([getattr(m, name) for m in results], float))
            for name in ("home_score", "away_score")
        }
        winners = {"winner": list(map(self.ledger.winner, results))}
        columns, notes = self._columns(results) | winners | scores, messages.byes(self.ledger)
        return Table(columns, notes=notes, formats=dict.fromkeys(scores, "g"))

    # Playing

    def next_round(self, absent: Iterable[str] = (), *, redraw: bool = False) -> list[Pairing]:
        """The open matches if there are any, and else a new round. Empty once it is finished.

        The ``absent`` sit this round out. An open match of theirs is replaced. ``redraw`` first
        calls off a round that has no results yet, as after a correction to the one before.
        """
        ledger = self.ledger
        away = set(ledger.find_all(absent))
        if redraw:
            self._rounds.call_off_latest()
        self._rounds.replace_matches_of(away)
        if not ledger.open and not self.finished:
            self._rounds.fill(ledger.last_round + 1, away)
        for entrant in away:
            ledger.entries[entrant].absent_in = ledger.last_round
        return [self.ledger.pairing(match) for match in ledger.open]

    def keep_open(self, count: int) -> list[Pairing]:
        """The open matches, topped up to ``count`` without waiting for a round to end.

        This is for entrants who can play several matches at once. A Swiss and a knockout still go
        round by round. Once the picks are sure, the open matches are called off.
        """
        ledger, rules = self.ledger, self.rules
        if ledger.ended or rules.policy in ("swiss", "knockout"):
            return self.next_round()
        if rules.stops_when_sure and self._planner.is_done():
            ledger.take_back(ledger.open)
            return []
        self._rounds.top_up(count)
        return [ledger.pairing(match) for match in ledger.open]

    def next(self, absent: Iterable[str] = (), *, redraw: bool = False) -> Table:
        """:meth:`next_round` as a table, with notes on what it did."""
        before = self.ledger.open_numbers
        self.next_round(absent, redraw=redraw)
        notes = messages.about_round(self.ledger, self.sheet(), self.finished, before)
        return replace(self.pairings(), title=messages.progress(self.ledger), notes=notes)

    def record(
        self,
        match: Pairing | int | None = None,
        winner: str | None = None,
        *,
        draw: bool = False,
        between: Iterable[str] | None = None,
        score: Score | None = None,
    ) -> Pairing:
        """Take a result. Without ``match``, it is that of the winner's open match.

        ``between`` names the two sides instead, and also takes a match that nobody scheduled.
        That counts like any other, except towards a guarantee or in a knockout.
        A ``score`` is in the order of the match's names or, given only a winner, either way round.
        """
        if (winner is not None and draw) or (winner is None and not draw and score is None):
            raise UsageError("Give a score, or a winner or a draw but not both.")
        if match is not None and between is not None:
            raise UsageError("Give a match or the two who played, not both.")
        ledger = self.ledger
        won = None if winner is None else ledger.find(winner)
        if between is not None:
            sides = ledger.find_all(between)
            played = match_lookup.between(ledger, sides)
            is_turned = sides[0] != played.home
        else:
            played = match_lookup.open_match(ledger, _number(match), won)
            is_turned = bool(score and not match and (score[0] > score[1]) != (won == played.home))
        if score is not None:
            score = (float(score[is_turned]), float(score[not is_turned]))
        outcome = match_lookup.outcome_of(ledger, played, won, draw, score)
        if played.number is None:
            played = ledger.new_match(played.home, played.away)
            ledger.issue(played, None)
        ledger.close(played, outcome, score)
        try:
            if self.on_record:
                self.on_record()
        except Exception:
            ledger.reopen(played)
            raise
        return ledger.pairing(played)

    # Changing course

    def undo(self, match: Pairing | int | None = None, *, force: bool = False) -> Pairing:
        """Take back a result, by default the last one recorded. Its match is open again."""
        undone = amendments.undo(self.ledger, _number(match), force)
        self._planner.forget()
        return self.ledger.pairing(undone)

    def add(self, entrant: str, *, force: bool = False) -> None:
        """Enter a latecomer, or someone who had withdrawn."""
        ledger, name = self.ledger, clean_name(entrant, "player")
        entry = next((e for e in ledger.entries if name_key(e.name) == name_key(name)), None)
        if entry and not entry.withdrawn:
            raise SportsrankError(f"{entry.name} is already entered.")
        self.rules.check(len(ledger.entries) + (entry is None))
        amendments.prepare_for_new_entrants(ledger, f"{name} joined", force)
        self._planner.forget()
        if entry:
            entry.withdrawn = False
        else:
            ledger.entries.append(entry := Entry(name))
        entry.absent_in = ledger.last_round

    def rename(self, entrant: str, name: str) -> None:
        """Give an entrant another name. It keeps its results, and any guarantee holds."""
        entry, name = self.ledger.entries[self.ledger.find(entrant)], clean_name(name, "player")
        if any(e is not entry and name_key(e.name) == name_key(name) for e in self.ledger.entries):
            raise SportsrankError(f"There is already an entrant {name}. Choose another name.")
        self.ledger.renamed.append((entry.name, name))
        entry.name = name

    def withdraw(self, entrant: str, *, force: bool = False) -> None:
        """Take someone out of the running. An open match of theirs is replaced."""
        ledger, position = self.ledger, self.ledger.find(entrant)
        entry = ledger.entries[position]
        if entry.withdrawn:
            raise SportsrankError(f"{entry.name} has already withdrawn.")
        if ledger.count - 1 <= self.rules.top:
            raise SportsrankError(
                f"Without {entry.name}, everyone left has one of the {self.rules.top} places, so "
                "there is nothing to play for. Add an entrant first, or remove the tournament."
            )
        amendments.prepare_for_new_entrants(ledger, f"{entry.name} withdrew", force)
        self._planner.forget()
        if self.rules.gives_guarantee:
            del ledger.entries[position]
        else:
            entry.withdrawn = True
            self._rounds.replace_matches_of({position})

    def extend(self, *, budget: int | None = None, rounds: int | None = None) -> None:
        """Allow that many more matches or rounds. With neither, undo a finish, or add a round."""
        if budget is not None and rounds is not None:
            raise UsageError("Extend it by matches or by rounds, not both.")
        if self.ledger.ended and (budget, rounds) == (None, None):
            self.ledger.ended = False
            return
        more = next(count for count in (budget, rounds, 1) if count is not None)
        check_count("the extension", more, 1, 10**6)
        is_decisive = self.rules.gives_guarantee or self.rules.policy == "knockout"
        if is_decisive and not self.ledger.open and self._planner.is_done():
            raise SportsrankError("It has found its picks, and needs no more matches.")
        amendments.extend(self.ledger, more, budget is None, self.finished)
        self._planner.forget()

    def finish(self, *, force: bool = False) -> None:
        """Stop now, and call off the open matches. :meth:`extend` starts it again."""
        if self.finished:
            return
        if self.ledger.has_guarantee and not force:
            raise amendments.GuaranteeAtStakeError(
                "The guarantee has not been earned yet, so finishing now gives picks without one."
            )
        self.ledger.take_back(self.ledger.open)
        self.ledger.ended = True

    def set_ratings(self, ratings: Mapping[str, tuple[float, float]]) -> None:
        """Say what was known before the first match: log-strengths, with their standard errors."""
        known = {self.ledger.find(name): rating for name, rating in ratings.items()}
        if not all(abs(rating) < 50 and 0 < error < 50 for rating, error in known.values()):
            raise UsageError("A rating is a log-strength near 0, and a standard error above 0.")
        for position, entry in enumerate(self.ledger.entries):
            entry.rating, entry.rating_se = known.get(position, (None, None))

    def _use(self, ledger: Ledger) -> None:
        self.ledger = ledger
        self._planner = Planner(ledger)
        self._rounds = Rounds(ledger, self._planner)
        self.on_record: Callable[[], None] | None = None
        """Called after each result, to save it. If it raises, the result is taken back."""

    def _settled_policy(self) -> Policy:
        """The policy after a planning step, which is when laps settles its last lap."""
        if self.rules.gives_guarantee:
            self._planner.is_done()
        return self._planner.policy()

    def _columns(self, matches: list[LedgerMatch]) -> dict[str, list[object]]:
        pairings = [self.ledger.pairing(match) for match in matches]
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
