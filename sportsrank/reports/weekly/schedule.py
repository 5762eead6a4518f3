"""The matches that a weekly page lists without a result: those to come, and those not played."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.forecasting.presentation import thin_evidence
from sportsrank.names import list_names
from sportsrank.reports.scope import WEEK, ReportScope, if_known
from sportsrank.reports.sections.fixtures import Fixture, forecasts, foreseen
from sportsrank.reports.words import counted, weekday_date
from sportsrank.results.codes import Status
from sportsrank.results.competitions import is_in
from sportsrank.results.days import to_date
from sportsrank.results.table_matches import is_void

_MOST_NAMED = 32


@dataclass(frozen=True)
class Schedule:
    fixtures: list[Fixture]
    """The next seven days' or, if there are none, those of the week after the break."""
    is_next_week: bool
    incomplete: str
    """A notice, if matches of the report's own week are still to come."""
    caveats: tuple[str, ...]
    """On the forecasts."""
    remarks: list[str]
    """On the week's matches that were called off, or whose day passed with no result."""

    @classmethod
    def of(cls, scope: ReportScope) -> Self:
        league = scope.ranker.results
        # Nothing tells today's date, so in the latest week it is taken to be the last result's.
        today = league.last_result_day if scope.is_latest else scope.day
        own, dated = is_in(league, scope.competition), ~np.isnat(league.date)
        this_week = own & dated & (league.day > scope.last_week) & (league.day <= scope.day)
        waiting = this_week & (league.status == Status.SCHEDULED)
        waiting &= ~is_void(league, league.find_season(scope.season))
        to_come = int(np.count_nonzero(waiting & (league.day > today)))
        remarks = {
            "Postponed": this_week & (league.status == Status.POSTPONED),
            "Cancelled": this_week & (league.status == Status.CANCELLED),
            "No result yet": waiting & (league.day <= today),
        }
        rows = _next_rows(scope, foreseen(scope), today)
        days = league.day[rows]
        known = today if to_come else scope.day
        fixtures = if_known(lambda: forecasts(scope, rows, known)) or []
        players, _ = league.players(np.append(league.home[rows], league.away[rows]))
        return cls(
            fixtures,
            bool((dated[rows] & (days > scope.day) & (days <= scope.day + WEEK)).all()),
            _incomplete(today, to_come) if to_come else "",
            thin_evidence(scope.ranker.model(to_date(known)).history, players) if fixtures else (),
            [f"{what}: {_named(scope, which)}." for what, which in remarks.items() if which.any()],
        )


def _incomplete(today: int, to_come: int) -> str:
    return (
        f"This week is not over. Results run to {weekday_date(to_date(today))}, with "
        f"{counted(to_come, 'match')} still to come, so places and chances may yet change."
    )


def _named(scope: ReportScope, which: Bools) -> str:
    league = scope.ranker.results
    sides = zip(league.home[which].tolist(), league.away[which].tolist(), strict=True)
    return list_names([f"{league.teams[h]} v {league.teams[a]}" for h, a in sides], _MOST_NAMED)


def _next_rows(scope: ReportScope, coming: Bools, today: int) -> Ints:
    league = scope.ranker.results
    undated = np.isnat(league.date)
    rows = np.flatnonzero(coming & ~undated & (league.day > today))
    if not len(rows):
        rows = np.flatnonzero(coming & undated)
        return rows[league.season[rows] >= league.seasons.index(scope.season)]
    days = league.day[rows]
    last = scope.day + WEEK if days[0] <= scope.day + WEEK else days[0] + WEEK - 1
    return rows[days <= last]
