"""Matches to forecast, and what a model says about the gap between their sides."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.codes import Status
from sportsrank.results.days import sunday_before
from sportsrank.results.history import History

# By how many days ago a side last played.
_TIREDNESS = {1: 1.0, 2: 0.2}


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
    if not len(rows):
        return np.zeros(0)
    day = history.day[rows]
    first = day.min() - len(_TIREDNESS)
    near = history.select(slice(*np.searchsorted(history.day, (first, day.max()))))
    on = np.isin(near.status, (Status.PLAYED, Status.SCHEDULED)) & ~np.isnat(near.date)
    span = day.max() - first + 1
    outings = np.stack((near.home[on], near.away[on])) * span + (near.day[on] - first)
    upcoming = np.stack((history.home[rows], history.away[rows])) * span + (day - first)
    home, away = np.max(
        [
            tiredness * np.isin(upcoming - days_ago, outings, kind=_lookup(outings))
            for days_ago, tiredness in _TIREDNESS.items()
        ],
        axis=0,
    )
    edge: Floats = away - home
    return edge


def _lookup(keys: Ints) -> Literal["table", "sort"]:
    """A table of every team on every day is far quicker than sorting, while it is small."""
    return "table" if keys.max(initial=0) < 100 * keys.size else "sort"
