"""A season's own bracket: its layout, the knockout matches so far, and the seeds as they stand."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Ints
from sportsrank.errors import NotEnoughDataError
from sportsrank.names import list_names
from sportsrank.results.advice import Advice
from sportsrank.results.bracket.engine import Bracket, ByRank, Records, seeds_of
from sportsrank.results.bracket.layout import Layout
from sportsrank.results.bracket.real_ties import real_ties
from sportsrank.results.bracket.ties import Assumption
from sportsrank.results.codes import Stage, Status
from sportsrank.results.competitions import is_in
from sportsrank.results.history import History
from sportsrank.results.positions import positions
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.tally import NO_GROUP, MatchSet, Tally
from sportsrank.settings.structure import RoundStage, Structure
from sportsrank.settings.tiebreakers import Tiebreakers

_TRIAL_RUNS = 48


def season_layout(season: SeasonSoFar, structure: Structure) -> Layout:
    if season.history.has_doubles:
        raise NotEnoughDataError("A structure is for teams, and a table of doubles is of players.")
    if structure.has_groups and NO_GROUP not in season.divisions:
        matches = season.matches.select(season.matches.status != Status.CANCELLED)
        sides = np.searchsorted(season.teams, [matches.home, matches.away])
        if len(across := np.flatnonzero(np.ptp(season.divisions[sides], axis=0))):
            home, away = (season.names[team] for team in sides[:, across[0]])
            raise NotEnoughDataError(
                f"{home} and {away} meet in the table, but are in different groups. "
                "Correct the groups, or mark the match as a playoff."
            )
    divisions, conferences = _renumbered(season.divisions), _renumbered(season.conferences)
    groups = {"group": divisions, "division": divisions, "conference": conferences}
    return Layout.of(structure, season.names, groups)


def _renumbered(groups: Ints) -> Ints:
    return np.where(groups < 0, NO_GROUP, np.searchsorted(np.unique(groups[groups >= 0]), groups))


def knockout_matches(season: SeasonSoFar) -> History:
    """Those that follow their sides' tables."""
    history, table = season.history, season.matches
    known = (history.season == season.index) & (history.stage == Stage.PLAYOFF)
    known &= is_in(history, season.competition) & (history.has_result | history.is_fixture)
    last = np.full(len(history.teams), np.iinfo(np.int32).max)
    last[season.teams] = np.iinfo(np.int32).min
    due = table.status != Status.CANCELLED
    np.maximum.at(last, np.append(table.home[due], table.away[due]), np.tile(table.day[due], 2))
    matches = history.select(known)
    return matches.select(matches.day >= np.maximum(last[matches.home], last[matches.away]))


def table_is_over(season: SeasonSoFar) -> bool:
    """Whether the knockouts have begun, so that any older fixture will never be played."""
    knockouts = knockout_matches(season)
    fixtures = season.matches.day[season.matches.is_fixture]
    return bool(knockouts.has_result.any() and not (fixtures > knockouts.last_result_day).any())


def final_bracket(
    season: SeasonSoFar, layout: Layout, assumed: Sequence[Assumption] = ()
) -> Bracket:
    """The bracket of a season whose table is complete."""
    ties = real_ties(knockout_matches(season), season.teams)
    return Bracket(layout, ties, season.tally.total("points")[:, 0], assumed)


def records_of(tally: Tally, usual: Tiebreakers, lot: np.random.Generator) -> Records:
    everyone = np.arange(len(tally.meetings.adjustments))
    return lambda among, own, cuts: positions(tally, own or usual, everyone, lot, among, cuts)


def records_so_far(season: SeasonSoFar, runs: int, lot: np.random.Generator) -> Records:
    """Runs that differ only in their lots."""
    none = MatchSet.real(season.results.select(slice(0)), season.teams)
    tally = season.meetings(none).tally(np.zeros((0, runs), np.intp))
    return records_of(tally, season.rules.tiebreakers, lot)


def misfits(bracket: Bracket) -> tuple[str, ...]:
    """A note on any real ties that the bracket has no room for, other than for third place."""
    layout, final = bracket.layout, bracket.layout.steps[-1].stage
    if len(bracket.unplaced) <= (isinstance(final, RoundStage) and final.third_place):
        return ()
    pairs = [" v ".join(layout.names[team] for team in tie.teams) for tie in bracket.unplaced]
    return (f"Left out, since they do not fit the bracket: {list_names(pairs, 4)}.",)


class Seeds(NamedTuple):
    numbers: list[int | None]
    """For each team. It is None for those who miss out."""
    lots: tuple[str, ...]
    """A note, if lots were drawn."""
    misfits: tuple[str, ...]


def current_seeds(season: SeasonSoFar, layout: Layout) -> Seeds:
    """As they are if the table ends now. An unplayed play-in goes to the higher side."""
    rng = np.random.default_rng(DEFAULT_SEED)
    is_over = table_is_over(season) or not season.matches.is_fixture.any()
    bracket = final_bracket(season, layout) if is_over else Bracket(layout)
    records = records_so_far(season, _TRIAL_RUNS, rng)
    if bracket.unplaced:
        bracket.try_out(records, _TRIAL_RUNS, rng)
    seeds = seeds_of(layout, bracket.play(records, ByRank(), _TRIAL_RUNS, rng).places)
    level = [season.names[team] for team in np.flatnonzero(np.ptp(seeds, axis=1))]
    by_lot = Advice(
        f"Lots were drawn for seeds, since no tie-breaker parts {list_names(level, 6)}.",
        f"No tie-breaker parts {list_names(level, 6)}, so their seeds here are a guess.",
    )
    numbers = [seed or None for seed in seeds[:, 0].tolist()]
    return Seeds(numbers, (by_lot,) if level else (), misfits(bracket))
