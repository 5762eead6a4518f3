"""The rest of a season, ready to be played: its table, and any knockout rounds after it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeAlias

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.errors import SportsrankError
from sportsrank.forecasting.batches import Summary, in_batches
from sportsrank.forecasting.knockout.reach import possible_places
from sportsrank.forecasting.knockout.referee import SimulatedReferee
from sportsrank.forecasting.knockout.rounds import Knockouts, trial_runs
from sportsrank.forecasting.presentation import thin_evidence
from sportsrank.forecasting.score_pool import ScorePool
from sportsrank.forecasting.season.assumptions import AssumedMatches
from sportsrank.forecasting.season.certainty import merit_bounds, possible_positions
from sportsrank.forecasting.season.schedule import host_teams, remaining_matches
from sportsrank.forecasting.simulator import MatchSimulator, Runs
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.advice import Advice
from sportsrank.results.bracket.engine import Bracket, FilledPlaces
from sportsrank.results.bracket.layout import Layout, Step
from sportsrank.results.bracket.seeding import (
    Seeds,
    current_seeds,
    final_bracket,
    records_of,
    records_so_far,
    season_layout,
)
from sportsrank.results.bracket.ties import Assumption
from sportsrank.results.codes import Stage
from sportsrank.results.competitions import is_in
from sportsrank.results.days import to_date
from sportsrank.results.positions import positions
from sportsrank.results.season import Places, SeasonSoFar, stretched
from sportsrank.results.table_matches import table_matches
from sportsrank.results.tally import MatchSet, Tally
from sportsrank.settings.tiebreakers import Tiebreakers

Members: TypeAlias = tuple[int, ...]


class PlayedRuns(NamedTuple):
    """Runs are the last axis."""

    outcomes: Floats
    """For the home side of each of ``Playout.open``."""
    points: Floats
    positions: dict[Members, Ints]
    """In each of ``Playout.tables``, unless they are complete."""
    bracket: FilledPlaces | None
    strengths: Runs


class Playout:
    """What is left of ``season`` after ``day``, with the results that are to be assumed."""

    def __init__(
        self,
        ranker: Ranker,
        season: SeasonSoFar,
        day: int,
        assumptions: Sequence[Assumption],
        group: str | None,
        rng: np.random.Generator,
    ) -> None:
        self.season, self.day, self._ranker, self._rng = season, day, ranker, rng
        structure = season.rules.structure
        layout = None if structure is None else season_layout(season, structure)
        self._assumptions, self._group = assumptions, group
        stored = table_matches(ranker.results, season.index, season.competition)
        pairs = [each.teams for each in assumptions if not each.whole_tie]
        self.remaining = remaining_matches(season, day, bool(stored.is_fixture.any()), pairs)
        if assumptions and not len(self.remaining) and layout is None:
            raise SportsrankError(
                f"Season {season.label} has no fixtures left, so none can be assumed."
            )
        if len(self.remaining):
            ranker.model(to_date(day))  # Says so first, if there are no results to go on.
        self._pool = ScorePool(season.history, rng)
        self._assumed = AssumedMatches(assumptions, season, self.remaining, self._pool)
        rows = np.setdiff1d(np.arange(len(self.remaining)), self._assumed.rows)
        self.open = self.remaining.select(rows)
        """The table's matches that are neither played nor assumed."""

        self.shown = [tuple(season.members(group).tolist())]
        """The tables whose teams are listed."""
        if group is None and structure and structure.has_groups:
            self.shown = [tuple(season.members(name).tolist()) for name in season.groups]
        zones, self._problems = season.zones()
        self.zones = {"first": [Places(members, 1, 1) for members in self.shown], **zones}
        self.knockouts = None if layout is None else self._knockouts(layout)
        if layout and (twice := {*zones} & {*layout.columns, *layout.rounds}):
            self._problems.append(Advice(f"The structure's p_{min(twice)} replaces the zone's."))
            self.zones = {name: at for name, at in self.zones.items() if name not in twice}
        self.aims = dict(stretched(*zone) for zone in self.zones.items())
        self.tables = list(dict.fromkeys(each.members for each in chain(*self.zones.values())))

    def assuming(self, more: Assumption) -> "Playout":
        assumptions = [*self._assumptions, more]
        return Playout(self._ranker, self.season, self.day, assumptions, self._group, self._rng)

    @cached_property
    def simulator(self) -> MatchSimulator:
        model = self._ranker.model(to_date(self.day))
        return MatchSimulator(model, self.season.sides, self.day, self._pool)

    @cached_property
    def seeds(self) -> Seeds | None:
        """Once the table is complete."""
        if self.knockouts is None or len(self.remaining):
            return None
        return current_seeds(self.season, self.knockouts.layout)

    @property
    def is_over(self) -> bool:
        return not len(self.remaining) and (self.knockouts is None or self.knockouts.is_over)

    @property
    def notes(self) -> tuple[str, ...]:
        season, history = self.season, self.season.history
        notes = [*self.remaining.notes, *self._assumed.notes]
        playoffs = (history.season == season.index) & (history.stage == Stage.PLAYOFF)
        if self.knockouts:
            notes += self.knockouts.notes(self._assumed.for_knockouts)
            notes += self.seeds.lots if self.seeds else ()
        elif (playoffs & is_in(history, season.competition)).any():
            mend = "`config set structure` adds the playoffs."
            notes.append(Advice.after("These odds end with the table.", mend))
        if self.is_over:
            over = f"Season {season.label} has no fixtures left, so this is its final table."
            notes.append(Advice(over))
            later = season.editions.season[season.editions.season > season.index]
            notes += [Advice(f"--season {history.seasons[at]} gives the next.") for at in later[:1]]
        else:
            notes += thin_evidence(history, season.teams)
        return (*notes, *self._problems)

    def play(
        self, runs: int, summarise: Callable[[PlayedRuns], Summary], *, every_position: bool = False
    ) -> Iterator[Summary]:
        """Play it ``runs`` times, and give a summary of each batch of runs.

        Ties cost most of the time, so without ``every_position`` only those that span the edge of a
        zone are broken by the rules.
        """
        every_position |= not len(self.open)
        cuts: dict[Members, list[int] | None] = {}
        for members, best, worst in chain(*self.zones.values()):
            cuts[members] = (
                None if every_position else [*(cuts.get(members) or ()), best - 1, worst]
            )
        season, knockouts, tiebreakers = self.season, self.knockouts, self.season.rules.tiebreakers
        simulator = self.simulator
        matchups = simulator.matchups(self.open.sides, self.open.day, **self.open.conditions)
        simulated = MatchSet(self.open.sides, simulator.scorelines)
        meetings = season.meetings(simulated, self._assumed.matches)
        last_day = int(self.remaining.day.max(initial=self.day))
        later = knockouts and knockouts.matches(simulator, host_teams(season), last_day, {})

        def batch(count: int, rng: np.random.Generator) -> Summary:
            strengths = simulator.start(count, rng)
            endings = strengths.play(matchups)
            tally = meetings.tally(endings, self._assumed.play(count, rng))
            tally.lots(rng)  # Drawn now, so that the cuts cannot change the later draws.
            found = {
                members: positions(tally, tiebreakers, np.array(members), rng, cuts=cuts[members])
                for members in self.tables
                if len(self.remaining)
            }
            filled = None
            if knockouts and later:
                referee = SimulatedReferee(later, strengths)
                records = records_of(tally, tiebreakers, rng)
                filled = knockouts.bracket.play(records, referee, count, rng)
            outcomes = simulator.scorelines.outcome.take(endings)
            return summarise(PlayedRuns(outcomes, tally.total("points"), found, filled, strengths))

        return in_batches(batch, runs, len(meetings.team) + len(self.remaining), self._rng)

    def possible_positions(self, members: Ints, tiebreakers: Tiebreakers | None = None) -> Bools:
        """Members by positions: False where no results can put that team there."""
        done = self._fixed.meetings.of_players(self.remaining.sides) == 0
        usual = self.season.rules.tiebreakers
        left = self._fixed.meetings.of_players(self.open.sides)
        return possible_positions(
            self._fixed, self._bounds, done, tiebreakers or usual, members, left
        )

    @cached_property
    def _fixed(self) -> Tally:
        return self.season.meetings(self._assumed.matches).tally(self._assumed.any_ending)

    @cached_property
    def _bounds(self) -> Floats:
        return merit_bounds(self._fixed, self.open.sides)

    def _knockouts(self, layout: Layout) -> Knockouts:
        assumed, rng = self._assumed.for_knockouts, self._rng
        if not len(self.remaining):
            bracket, runs = final_bracket(self.season, layout, assumed), trial_runs(layout)
            trial = bracket.try_out(records_so_far(self.season, runs, rng), runs, rng)
            return Knockouts.after_trial(bracket, trial)

        def in_table(step: Step, members: Ints) -> Bools:
            return self.possible_positions(members, getattr(step.stage, "tiebreakers", None))

        least, most = self._bounds
        bounds = np.array([least.min(axis=1), most.max(axis=1)])
        return Knockouts(
            Bracket(layout, assumed=assumed), possible_places(layout, in_table, bounds)
        )
