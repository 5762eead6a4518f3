"""Matches to forecast, and what a model says about the gap between their sides."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.codes import Status
from sportsrank.results.days import sunday_before
from sportsrank.results.history import History

# How tired a side is, by how many days ago it last played.
_TIREDNESS = {1: 1.0, 2: 0.2}
_TABLE_CELLS = 10_000_000


@dataclass(frozen=True, eq=False)
class Pairings:
    """One row for each match to forecast."""

    known: Ints
    """The last day whose results the forecast may use. It never decreases down the rows."""
    day: Ints
    home: Ints
    away: Ints
    neutral: Bools
    rest: Floats
    """How much fresher the home side is: 1 if only the visitors played the day before."""

    @classmethod
    def of(cls, history: History, rows: Ints, known: int | Ints) -> Self:
        """Those rows of a history. Its schedule gives the days of rest."""
        return cls(
            np.broadcast_to(known, len(rows)),
            history.day[rows],
            history.home[rows],
            history.away[rows],
            history.neutral[rows],
            _rest_edge(history, rows),
        )

    @classmethod
    def weekly(cls, history: History, rows: Ints) -> Self:
        """Those rows, each to be forecast from the results before the Monday of its week."""
        return cls.of(history, rows, sunday_before(history.day[rows]))

    def __len__(self) -> int:
        return len(self.day)


class Gaps(NamedTuple):
    """Home strength less away strength on neutral ground, and the variance of its error."""

    mean: Floats
    variance: Floats


def _rest_edge(history: History, rows: Ints) -> Floats:
    """:attr:`Pairings.rest` for those rows."""
    edge, order = np.zeros(len(rows)), np.argsort(rows, kind="stable")
    rows = rows[order]
    size, longest = len(history.teams), max(_TIREDNESS)
    day, start = history.day[rows], 0
    while start < len(rows):
        # A table of who played on each day is quicker than a search. Blocks keep it small.
        first = day[start] - longest
        stop = int(np.searchsorted(day, day[start] + _TABLE_CELLS // size, "right"))
        block = slice(start, stop)
        near = history.select(slice(*np.searchsorted(history.day, (first, day[stop - 1]))))
        on = np.isin(near.status, (Status.PLAYED, Status.SCHEDULED)) & ~np.isnat(near.date)
        played = np.zeros((day[stop - 1] - first, size), bool)
        played[near.day[on] - first, np.stack((near.home[on], near.away[on]))] = True
        sides = np.stack((history.home[rows[block]], history.away[rows[block]]))
        home, away = np.max(
            [tired * played[day[block] - first - ago, sides] for ago, tired in _TIREDNESS.items()],
            axis=0,
        )
        edge[order[block]], start = away - home, stop
    return edge
