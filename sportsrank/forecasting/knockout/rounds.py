"""A bracket that is ready to be played many times."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.errors import SportsrankError
from sportsrank.forecasting.knockout.reach import (
    bracket_chances,
    count_places,
    level_range,
    possible_after_trial,
)
from sportsrank.forecasting.knockout.referee import KnockoutMatches
from sportsrank.forecasting.simulator import MatchSimulator
from sportsrank.names import list_names
from sportsrank.results.advice import Advice
from sportsrank.results.bracket.engine import Bracket, FilledPlaces
from sportsrank.results.bracket.layout import Layout
from sportsrank.results.bracket.seeding import misfits
from sportsrank.results.bracket.ties import Assumption, where_meeting

# Each team gets a turn to win everything, and enough of them for lots to go its way in one.
_TRIAL_RUNS, _LEAST_TURNS = 2048, 2


class NextMatch(NamedTuple):
    """A knockout match whose sides are known."""

    round: int
    """Its place among the bracket's rounds."""
    home: int
    away: int
    standing: tuple[float, float]
    """The tie so far, for the home side and the visitors: matches won, or over legs the score."""
    neutral: bool


def trial_runs(layout: Layout) -> int:
    return max(_TRIAL_RUNS, _LEAST_TURNS * len(layout.names))


@dataclass(frozen=True, eq=False)
class Knockouts:
    bracket: Bracket
    possible: Bools
    """Places by teams."""
    trial: FilledPlaces | None = None
    """Its trial runs, once the table is complete."""

    @classmethod
    def after_trial(cls, bracket: Bracket, trial: FilledPlaces) -> Self:
        return cls(bracket, possible_after_trial(bracket.layout, trial.places), trial)

    @property
    def layout(self) -> Layout:
        return self.bracket.layout

    @property
    def is_over(self) -> bool:
        """Whether every team's last round is known."""
        if self.trial is None:
            return False
        ends = self.layout.ends
        lowest, highest = level_range(self.layout.levels[ends], self.possible[ends])
        return bool((lowest == highest).all())

    def settled_chances(self) -> dict[str, Floats]:
        """Once it is over, when only lots in the table can leave any doubt."""
        runs = self.trial.places if self.trial else np.zeros((self.layout.size, 0), np.intp)
        counts = count_places(runs, len(self.layout.names))
        return bracket_chances(self.layout, counts, self.possible)

    @property
    def ties_left(self) -> int:
        """Once the table is complete."""
        rounds = self.trial.rounds if self.trial else ()
        return sum(int(np.isfinite(each.next_outcome).sum(axis=0).max()) for each in rounds)

    def matches(
        self, simulator: MatchSimulator, hosts: Bools, day: int, conditions: Mapping[str, Any]
    ) -> KnockoutMatches:
        rounds = [step.outputs.ravel() for step in self.layout.knockout_steps]
        alive = self.possible[np.concatenate(rounds)].any(axis=0)
        return KnockoutMatches(simulator, self.layout, alive, hosts, day, conditions)

    def next_matches(self) -> list[NextMatch]:
        found = []
        for at, played in enumerate(self.trial.rounds if self.trial else ()):
            for tie in np.flatnonzero(~np.isnan(played.next_outcome[:, 0])):
                higher, lower = played.sides[:, tie, 0].tolist()
                if where_meeting(played.sides, (higher, lower)).any(axis=0).all():
                    home_first = slice(None, None, -1 if played.next_venue[tie, 0] < 0 else 1)
                    home, away = (higher, lower)[home_first]
                    standing = tuple(played.standing[home_first, tie, 0].tolist())
                    neutral = not played.next_venue[tie, 0]
                    found.append(NextMatch(at, home, away, standing, neutral))
        return found

    def notes(self, assumptions: Sequence[Assumption]) -> tuple[str, ...]:
        """What a reader should know. An assumption that can never apply is an error."""
        notes = [*misfits(self.bracket), *map(self._assumed, assumptions)]
        if self.trial is not None and not self.is_over:
            notes += [*self._under_way(), *self._unknown_winners(self.trial)]
        return tuple(notes)

    def _assumed(self, assumption: Assumption) -> str:
        can_meet, must_meet = self._meeting(np.array(assumption.teams))
        if not can_meet:
            raise SportsrankError(
                f"Cannot assume {assumption.text!r}: those teams have no match left against each "
                "other, and cannot meet in a later round."
            )
        which = "knockout tie" if assumption.whole_tie else "next knockout match"
        when = f"in their {which}" if must_meet else "if they meet in a knockout round"
        return f"Assumed: {assumption.text} ({when})."

    def _meeting(self, teams: Ints) -> tuple[bool, bool]:
        """Whether two teams may still have a tie to decide, and whether they surely do."""
        layout = self.layout
        ends = self.possible[layout.ends][:, teams] & (layout.levels[layout.ends, None] > 0)
        if self.trial is None:
            return bool(ends.any(axis=0).all()), False
        open_ties = [
            (where_meeting(each.sides, tuple(teams)) != 0) & each.is_open
            for each in self.trial.rounds
        ]
        met = np.vstack(open_ties).any(axis=0)
        in_it = self.possible[layout.steps[-1].outputs[0, 0], teams].all()
        return bool(met.any() or in_it), bool(met.all())

    def _under_way(self) -> list[str]:
        names = self.layout.names
        ties = [
            f"{names[home]} {standing[0]:g}-{standing[1]:g} {names[away]}"
            for _, home, away, standing, _ in self.next_matches()
            if any(standing)
        ]
        return [Advice(f"Ties under way: {list_names(ties, len(ties))}.")] if ties else []

    def _unknown_winners(self, trial: FilledPlaces) -> list[str]:
        names, champions = self.layout.names, self.possible[self.layout.steps[-1].outputs[0, 0]]
        return [
            Advice.after(
                f"{names[one]} v {names[other]} was level, and who went through is not "
                "stored, so each gets half.",
                "`--assume` can say who did.",
            )
            for each in trial.rounds
            for one, other in each.sides[:, (each.is_open & np.isnan(each.next_outcome))[:, 0], 0].T
            if champions[one] and champions[other]
        ]
