"""Which matches make a whole season, and whether that is known for sure."""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import NotEnoughDataError
from sportsrank.results.active import active_teams, appearances
from sportsrank.results.advice import Advice
from sportsrank.results.codes import Stage, Status
from sportsrank.results.history import History
from sportsrank.results.round_robin import pair_counts, round_robin_count
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table_matches import table_matches
from sportsrank.settings.rules import Format

MOST_TEAMS = 1000
_LISTED = Format("listed")


class SeasonPlan(NamedTuple):
    format: Format
    """Never ``auto``."""
    inferred: bool = False
    notes: tuple[str, ...] = ()


def times_hosted(matches: History, teams: Ints) -> Ints:
    """How often each of ``teams`` is listed as the host of each other."""
    among = np.isin(matches.home, teams) & np.isin(matches.away, teams)
    home, away = np.searchsorted(teams, [matches.home[among], matches.away[among]])
    size = len(teams)
    return np.bincount(home * size + away, minlength=size * size).reshape(size, size)


def season_plan(season: SeasonSoFar, day: int, has_fixtures: bool) -> SeasonPlan:
    """Decide the season's format, or raise an error that says what to load or set."""
    if len(season.teams) > MOST_TEAMS:
        raise NotEnoughDataError(
            f"Season {season.label} has {len(season.teams):,} teams, "
            f"and odds take at most {MOST_TEAMS:,}."
        )
    history, format = season.editions, season.rules.format
    if format.kind == "auto" and not season.rules.structure:
        _check_is_a_league(season)
    if format == _LISTED or (history.season[history.has_result] > season.index).any():
        return SeasonPlan(_LISTED)
    if history.has_doubles:
        raise NotEnoughDataError(
            "In doubles, no format can tell who will partner whom. Load every fixture, and use "
            "`config set format listed`."
        )
    plan = SeasonPlan(format) if format.kind != "auto" else _inferred(season, has_fixtures)
    if plan.format != _LISTED:
        _check_line_up(season, day)
    return plan


def _check_is_a_league(season: SeasonSoFar) -> None:
    """Where play goes on all year, a year's matches make a table only if they are a round robin."""
    year_round = season.history.configuration.settings().calendar != "seasons"
    previous = table_matches(season.editions, season.index - 1)
    if year_round and not (round_robin_count(season.matches) or round_robin_count(previous)):
        raise NotEnoughDataError(
            f"The matches of {season.title(None)} are not a league's season, so a table of them "
            "would settle nothing. For a tournament, name its --competition and use "
            "`config set structure`, or give a knockout's --draw. If they do make a table, use "
            "`config set format`."
        )


def _inferred(season: SeasonSoFar, has_fixtures: bool) -> SeasonPlan:
    """The format of a league that has none set, from last season and from the stored matches."""
    previous = table_matches(season.editions, season.index - 1)
    uncancelled = season.matches.select(season.matches.status != Status.CANCELLED)
    times = round_robin_count(previous)
    if times and pair_counts(uncancelled).max() <= times:
        return SeasonPlan(Format("round-robin", times), inferred=True)
    if _something_follows(season):
        return SeasonPlan(_LISTED)

    listed = appearances(season.matches)[season.teams]
    counts = appearances(previous)
    usual = int(np.median(counts[counts > 0])) if len(previous) else 0
    in_seasons = season.history.configuration.settings().calendar == "seasons"
    if in_seasons and (listed == usual).all():
        return SeasonPlan(_LISTED)
    # One round robin of results could be the first half of two, and any series between two teams
    # looks like a round robin.
    times = round_robin_count(season.matches)
    looks_over = times % 2 == 0 and listed[0] >= usual and len(season.teams) > 2
    if times and (has_fixtures or looks_over):
        often = {1: "once", 2: "twice"}.get(times, f"{times} times")
        guess = Advice(
            f"Season {season.label} is taken to be the {Format('round-robin', times)} that is "
            "stored. If it is longer, load its fixtures or use `config set format`.",
            f"The season is taken to end once each pair has met {often}.",
        )
        return SeasonPlan(_LISTED, notes=(guess,) if times % 2 or not has_fixtures else ())

    if (structure := season.rules.structure) and structure.matches:
        return SeasonPlan(Format("matches", structure.matches))
    short = in_seasons and np.median(listed) <= usual and listed.min() < usual
    stored = f"{listed[0]}" if listed.min() == listed.max() else f"{listed.min()} to {listed.max()}"
    fixtures = (
        "the stored fixtures may not be all"
        if uncancelled.is_fixture.any()
        else "no fixtures are stored"
    )
    raise NotEnoughDataError(
        f"Cannot tell which matches season {season.label} has left: {fixtures}, and teams have "
        f"{stored} matches{f' where last season they had {usual}' if short else ''}. "
        f"{_advice(season, usual if short else 0)}"
    )


def _advice(season: SeasonSoFar, usual: int) -> str:
    """What to load or set. ``usual`` is last season's matches for each team, or 0 if unknown."""
    size = len(season.teams)
    examples = [f"{usual}-matches` (for each team)" if usual else "N-matches` (N for each team)"]
    counts = pair_counts(season.matches)
    if counts.max() <= 2 and usual in (0, 2 * size - 2):
        # Once some pairs have met twice and others never, it is seldom a round robin.
        is_uneven = counts.max() == 2 and len(counts) < size * (size - 1) // 2
        examples.insert(int(is_uneven), "double-round-robin`")
    return (
        "Load the remaining fixtures, or set the format, as in `config set format "
        f"{' or `'.join(examples)}. If every match is stored, set it to `listed`."
        + " For groups that lead to a knockout, use `config set structure`."
        * bool(season.groups)
    )


def _something_follows(season: SeasonSoFar) -> bool:
    """Whether playoffs or another season are listed after the last of the season's matches."""
    history = season.editions
    playoff = (history.season == season.index) & (history.stage == Stage.PLAYOFF)
    after = history.day > season.matches.day[-1]
    return bool((after & (playoff | (history.season > season.index))).any())


def _check_line_up(season: SeasonSoFar, day: int) -> None:
    """Refuse to supply matches while some of the season's teams may not have appeared yet."""
    history = season.editions
    if history.configuration.settings().calendar != "seasons":
        return
    first, last = (days[season.index] for days in history.season_spans)
    regular = history.select((history.stage == Stage.REGULAR) & (history.season <= season.index))
    active = next(active_teams(regular, [np.clip(day, first, last)]))
    if len(active.teams) > len(season.teams):
        raise NotEnoughDataError(
            f"The line-up of season {season.label} is not known yet: only {len(season.teams)} "
            "teams have a match, fewer than last season. "
            "Load its fixtures, or wait for more results."
        )
