"""The matches that a season has left: its fixtures, and those that its format implies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from sportsrank.arrays import Bools, Dates, Floats, Ints
from sportsrank.errors import NotEnoughDataError
from sportsrank.forecasting.season.formats import SeasonPlan, season_plan, times_hosted
from sportsrank.forecasting.season.line_up import STAND_IN
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.results.advice import Advice
from sportsrank.results.bracket.seeding import table_is_over
from sportsrank.results.codes import Status
from sportsrank.results.history import History
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table_matches import in_table
from sportsrank.settings.rules import Format

MOST_MATCHES = 50_000
_LONGEST_SEASON = 365
_CONDITIONS = ("neutral", "rest", "surface", "best_of")


@dataclass(frozen=True, eq=False)
class RemainingMatches:
    """One row for each match still to be played, in order of day."""

    sides: Ints
    """A row of home teams and a row of visitors, numbered within the season."""
    day: Ints
    """Estimated, for a match that is overdue or has no date."""
    date: Dates
    neutral: Bools
    rest: Floats
    surface: Ints
    best_of: Ints
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.day)

    @property
    def conditions(self) -> dict[str, Any]:
        """As ``Pairings.between`` takes them."""
        return {name: getattr(self, name) for name in _CONDITIONS}

    def select(self, rows: Ints) -> Self:
        columns = ("sides", "day", "date", *_CONDITIONS)
        return replace(self, **{name: getattr(self, name)[..., rows] for name in columns})


def remaining_matches(
    season: SeasonSoFar, day: int, has_fixtures: bool, expected: Sequence[tuple[int, int]] = ()
) -> RemainingMatches:
    """What is left after ``day``. ``has_fixtures`` says whether any match is really unplayed.

    Where the format leaves opponents open, the ``expected`` pairs are among them.
    """
    is_over = season.rules.structure is not None and table_is_over(season)
    plan = SeasonPlan(Format("listed")) if is_over else season_plan(season, day, has_fixtures)
    history = season.history
    counts = in_table(history, season.index, season.competition)
    rows = np.flatnonzero(counts & history.is_fixture & (not is_over))
    fixtures = Pairings.of(history, rows, day)
    listed = np.searchsorted(season.sides, [fixtures.home, fixtures.away])
    unlisted = [pair for pair in expected if not np.isin(listed, pair).all(axis=0).any()]
    supplied = _from_format(season, plan.format, unlisted)
    count = supplied.shape[1]
    if len(rows) + count > MOST_MATCHES:
        raise _too_many(len(rows) + count)
    if (stand_ins := np.count_nonzero(history.id[rows] == STAND_IN)) and not count:
        raise NotEnoughDataError(
            f"Only the teams of season {season.label} are known. Load its fixtures, or use "
            "`config set format`."
        )

    date = np.append(due_dates(history)[rows], np.full(count, "NaT", history.date.dtype))
    days = np.append(fixtures.day, np.full(count, day))
    unscheduled = np.flatnonzero(np.isnat(date) | (days <= day))
    days[unscheduled] = _estimated_days(season, day, len(unscheduled), len(days))
    remaining = RemainingMatches(
        np.hstack((listed, supplied)),
        days,
        date,
        np.append(fixtures.neutral, np.full(count, season.matches.neutral.all())),
        np.pad(fixtures.rest, (0, count)),
        np.pad(fixtures.surface, (0, count)),
        np.pad(fixtures.best_of, (0, count)),
        (*_notes(plan, count + stand_ins), *season.surplus),
    )
    if (structure := season.rules.structure) and structure.neutral:
        marked = len(rows) if len(set(season.matches.neutral)) > 1 else 0
        remaining = _on_neutral_ground(remaining, host_teams(season), marked)
    return remaining.select(np.argsort(days, kind="stable"))


def due_dates(matches: History) -> Dates:
    """A stand-in has none, nor has a postponed match, whose date is when it was not played."""
    is_unknown = (matches.status == Status.POSTPONED) | (matches.id == STAND_IN)
    return np.where(is_unknown, np.datetime64("NaT", "D"), matches.date)


def host_teams(season: SeasonSoFar) -> Bools:
    """Those that are set, or else those at home in a table that is mostly on neutral ground."""
    matches = season.matches
    if season.rules.hosts:
        return np.isin(season.sides, [*map(season.history.find_team, season.rules.hosts)])
    return np.isin(season.sides, matches.home[~matches.neutral & (matches.neutral.mean() > 0.5)])


def _on_neutral_ground(matches: RemainingMatches, hosts: Bools, marked: int) -> RemainingMatches:
    """With only hosts at home, except in the first matches, whose venues are ``marked``."""
    at_home, unmarked = hosts[matches.sides], np.arange(len(matches)) >= marked
    turned = unmarked & at_home[1] & ~at_home[0]
    return replace(
        matches,
        sides=np.where(turned, matches.sides[::-1], matches.sides),
        neutral=np.where(unmarked, at_home[0] == at_home[1], matches.neutral),
        rest=np.where(turned, -matches.rest, matches.rest),
    )


def _from_format(season: SeasonSoFar, format: Format, expected: Sequence[tuple[int, int]]) -> Ints:
    if format.kind == "listed":
        return np.zeros((2, 0), np.intp)
    hosted = times_hosted(season.matches, season.teams)
    if format.kind == "round-robin":
        if season.rules.structure and season.rules.structure.has_groups:
            # Teams of different groups have, as it were, met often enough already.
            hosted += format.number * (season.divisions[:, None] != season.divisions)
        return _missing_pairings(hosted, format.number)
    return _likely_pairings(hosted, format.number, expected)


def _missing_pairings(hosted: Ints, times: int) -> Ints:
    """Those that complete a round robin, each at the home of the side that has hosted fewer."""
    first, second = np.triu_indices(len(hosted), 1)
    missing = np.maximum(times - hosted[first, second] - hosted[second, first], 0)
    if missing.sum() > MOST_MATCHES:
        raise _too_many(missing.sum())
    fair_share = (times + (first + second) % 2) // 2
    at_first = np.clip(fair_share - hosted[first, second], 0, missing)
    sides = np.hstack(
        [
            np.repeat([first, second], at_first, axis=1),
            np.repeat([second, first], missing - at_first, axis=1),
        ]
    )
    # Days are assigned in this order, which spreads each team's matches over the season.
    return sides[:, np.argsort(sides.sum(axis=0) % len(hosted), kind="stable")]


def _likely_pairings(hosted: Ints, each: int, expected: Sequence[tuple[int, int]]) -> Ints:
    """Bring every team up to ``each`` matches, against the opponents that it has met least."""
    met = hosted + hosted.T
    owed = np.maximum(each - met.sum(axis=1), 0)
    if owed.sum() > 2 * MOST_MATCHES:
        raise _too_many(owed.sum() // 2)
    home_surplus = hosted.sum(axis=1) - hosted.sum(axis=0)
    pairs: list[list[int]] = []

    def add(*teams: int) -> None:
        pair = sorted(teams, key=lambda team: home_surplus[team])
        pairs.append(pair)
        owed[pair] -= 1
        met[pair, pair[::-1]] += 1
        home_surplus[pair] += (1, -1)

    for pair in expected:
        if owed[list(pair)].all():
            add(*pair)
    while np.count_nonzero(owed) > 1:
        team = int(owed.argmax())
        others = np.flatnonzero((owed > 0) & (np.arange(len(owed)) != team))
        # A team that is owed half of the matches left must play now, or it runs out of opponents.
        urgent = 2 * owed[others] > owed.sum() - 2
        add(team, others[np.lexsort((-owed[others], met[team, others], ~urgent))[0]])
    return np.array(pairs, np.intp).reshape(-1, 2).T


def _estimated_days(season: SeasonSoFar, day: int, count: int, left: int) -> Ints:
    """Evenly spaced days up to when the season should end, at the pace that it has kept."""
    if not season.history.is_dated:
        return np.full(count, day)
    first, last = (int(days[season.index]) for days in season.editions.season_spans)
    pace = (day + 7 - first) / max(len(season.results), 1)
    end = max(last, min(day + pace * left, first + _LONGEST_SEASON), day + 1)
    return np.linspace(max(day + 1, first), end, count).astype(np.int64)


def _notes(plan: SeasonPlan, supplied: int) -> tuple[str, ...]:
    if not supplied:
        return plan.notes
    guessed = ", against likely opponents" if plan.format.kind == "matches" else ""
    note = (
        f"{supplied:,} of the matches left are not stored. They come from the format, "
        f"{plan.format}{' as last season' if plan.inferred else ''}{guessed}."
    )
    caveats = {
        "The season is taken to be played as the last one was.": plan.inferred,
        f"Who plays whom is a guess in {supplied:,} of the matches left.": guessed,
    }
    return (Advice(note, " ".join(text for text, holds in caveats.items() if holds)),)


def _too_many(count: int) -> NotEnoughDataError:
    return NotEnoughDataError(
        f"The season has {count:,} matches left, and odds take at most {MOST_MATCHES:,}. "
        "Check the league's format."
    )
