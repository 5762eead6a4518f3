"""Matches to forecast, and what a model says about the gap between their sides."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.codes import Status
from sportsrank.results.days import sunday_before
from sportsrank.results.history import History

# Tiredness after playing yesterday, two days ago, and any time before that.
_TIREDNESS = np.array([0.0, 1.0, 0.2, 0.0])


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
    day, longest = history.day[rows], len(_TIREDNESS) - 1
    nearby = slice(*np.searchsorted(history.day, (day.min() - longest, day.max())))
    on = np.isin(history.status[nearby], (Status.PLAYED, Status.SCHEDULED))
    on &= ~np.isnat(history.date[nearby])

    def outing(team: Ints, day: Ints) -> Ints:
        return (team.astype(np.int64) << 32) + day

    sides = (history.home[nearby][on], history.away[nearby][on])
    before_any = [np.iinfo(np.int64).min // 2]
    outings = np.sort(
        np.concatenate([before_any, *(outing(s, history.day[nearby][on]) for s in sides)])
    )

    def tiredness(team: Ints) -> Floats:
        now = outing(team, day)
        return _TIREDNESS[np.minimum(now - outings[np.searchsorted(outings, now) - 1], longest)]

    return tiredness(history.away[rows]) - tiredness(history.home[rows])
