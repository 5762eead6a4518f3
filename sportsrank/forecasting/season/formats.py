"""Which matches make a whole season, and whether that is known for sure."""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import NotEnoughDataError
from sportsrank.results.active import active_teams, appearances
from sportsrank.results.codes import Stage, Status
from sportsrank.results.history import History
from sportsrank.results.season import SeasonSoFar, table_matches
from sportsrank.settings.rules import Format

MOST_TEAMS = 1000
_LISTED = Format("listed")


class Plan(NamedTuple):
    format: Format
    """Never ``auto``."""
    inferred: bool = False
    whole: bool = True
    """False if the season may have more matches than the format gives."""
    notes: tuple[str, ...] = ()


def meetings(matches: History, teams: Ints) -> Ints:
    """How often each of ``teams`` is listed as the host of each other."""
    among = np.isin(matches.home, teams) & np.isin(matches.away, teams)
    home, away = np.searchsorted(teams, [matches.home[among], matches.away[among]])
    size = len(teams)
    return np.bincount(home * size + away, minlength=size * size).reshape(size, size)


def plan_of(state: SeasonSoFar, day: int, has_fixtures: bool) -> Plan:
    """Settle the format, or say what to load or set."""
    if len(state.teams) > MOST_TEAMS:
        raise NotEnoughDataError(
            f"Season {state.label} has {len(state.teams):,} teams, "
            f"and odds take at most {MOST_TEAMS:,}."
        )
    history, format = state.history, state.rules.format
    if format == _LISTED or (history.season[history.has_result] > state.index).any():
        return Plan(_LISTED)
    plan = Plan(format) if format.kind != "auto" else _inferred(state, has_fixtures)
    if plan.format != _LISTED:
        _check_line_up(state, day)
    return plan


def _inferred(state: SeasonSoFar, has_fixtures: bool) -> Plan:
    previous = table_matches(state.history, state.index - 1)
    on = state.matches.select(state.matches.status != Status.CANCELLED)
    times = _round_robins(previous)
    if times and _pair_counts(on).max() <= times:
        return Plan(Format("round-robin", times), inferred=True)
    if _something_follows(state):
        return Plan(_LISTED)

    listed = appearances(state.matches)[state.teams]
    counts = appearances(previous)
    usual = int(np.median(counts[counts > 0])) if len(previous) else 0
    in_seasons = state.history.configuration.settings().calendar == "seasons"
    if in_seasons and (listed == usual).all():
        return Plan(_LISTED)
    # One round robin of results could be the first half of two, and any series between two teams
    # looks like a round robin.
    times = _round_robins(state.matches)
    looks_over = times % 2 == 0 and listed[0] >= usual and len(state.teams) > 2
    if times and (has_fixtures or looks_over):
        guess = (
            f"Season {state.label} is taken to be the {Format('round-robin', times)} that is "
            "stored. If it is longer, load its fixtures or use `config set format`."
        )
        return Plan(_LISTED, notes=(guess,) if times % 2 or not has_fixtures else ())

    short = in_seasons and np.median(listed) <= usual and listed.min() < usual
    even = listed.min() == listed.max()
    mend = _mend(state, usual if short else 0)
    if not on.is_fixture.any() or (short and not (has_fixtures and even)):
        stored = f"{listed[0]}" if even else f"{listed.min()} to {listed.max()}"
        raise NotEnoughDataError(
            f"Cannot tell which matches season {state.label} has left: "
            f"{'too few' if on.is_fixture.any() else 'no'} fixtures are stored, and teams have "
            f"{stored} matches{f' where last season they had {usual}' if short else ''}. {mend}"
        )
    note = (
        "These odds are for the table after the last stored match. The season may be longer, so "
        f"nothing is called certain. {mend}"
    )
    return Plan(_LISTED, whole=False, notes=(note,))


def _mend(state: SeasonSoFar, usual: int) -> str:
    size = len(state.teams)
    examples = [f"{usual}-matches` (for each team)" if usual else "N-matches` (N for each team)"]
    if _pair_counts(state.matches).max() <= 2 and usual in (0, 2 * size - 2):
        examples.insert(0, "double-round-robin`")
    return (
        "Load the remaining fixtures, or set the format, as in `config set format "
        f"{' or `'.join(examples)}. If every match is stored, set it to `listed`."
    )


def _something_follows(state: SeasonSoFar) -> bool:
    """Whether playoffs or another season are listed after the last of the season's matches."""
    history = state.history
    playoff = (history.season == state.index) & (history.stage == Stage.PLAYOFF)
    after = history.day > state.matches.day[-1]
    return bool((after & (playoff | (history.season > state.index))).any())


def _pair_counts(matches: History) -> Ints:
    """How often each pair that meets does so."""
    first, second = np.sort([matches.home, matches.away], axis=0).astype(np.int64)
    return np.unique(first * len(matches.teams) + second, return_counts=True)[1]


def _round_robins(matches: History) -> int:
    """How many times everyone meets everyone else, or 0 if that is not what these matches are."""
    # A cancelled match may stand for its pairing, or may have been replayed.
    for each in (matches, matches.select(matches.status != Status.CANCELLED)):
        counts, size = _pair_counts(each), np.count_nonzero(appearances(each))
        if size and len(counts) == size * (size - 1) // 2 and counts.min() == counts.max():
            return int(counts[0])
    return 0


def _check_line_up(state: SeasonSoFar, day: int) -> None:
    history = state.history
    if history.configuration.settings().calendar != "seasons":
        return
    first, last = (days[state.index] for days in history.season_spans)
    regular = history.select((history.stage == Stage.REGULAR) & (history.season <= state.index))
    active = next(active_teams(regular, [np.clip(day, first, last)]))
    if len(active.teams) > len(state.teams):
        raise NotEnoughDataError(
            f"The line-up of season {state.label} is not known yet: only {len(state.teams)} teams "
            "have a match, fewer than last season. Load its fixtures, or wait for more results."
        )
