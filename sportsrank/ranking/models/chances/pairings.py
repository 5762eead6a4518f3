"""Matches to forecast, and what a model says about the gap between their sides."""

from dataclasses import dataclass, fields
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.ranking.models.inputs.running_estimates import first_equal
from sportsrank.results.codes import Status
from sportsrank.results.days import sunday_before
from sportsrank.results.extras import best_of, surfaces
from sportsrank.results.history import History

# How tired a side is, by how many days ago it last played.
_TIREDNESS = {1: 1.0, 2: 0.2}
_LENGTH_RATIOS = (1 / 3, 3)
_TABLE_CELLS = 10_000_000
# A league plays on neutral ground if this share of so many of its latest matches did.
_USUALLY_NEUTRAL, _LATEST_MATCHES = 0.9, 2000
_MATCHES_THAT_SHOW_NO_HOME = 20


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
    surface: Ints
    """A place among the league's ``extras.surfaces``, where 0 is none."""
    best_of: Ints
    """How many sets the match could last, or 0."""
    players: Ints
    """Matches by the two sides by their ``History.members``. A doubles pair that is not among the
    league's teams is known only here, and its ``home`` or ``away`` is its first player."""

    @classmethod
    def of(cls, history: History, rows: Ints, known: int | Ints) -> Self:
        """Those rows of a history. Its schedule gives the days of rest."""
        neutral, is_fixture = history.neutral[rows], history.is_fixture[rows]
        if is_fixture.any() and _has_no_home_sides(history):
            neutral = neutral | is_fixture
        return cls.between(
            history,
            history.home[rows],
            history.away[rows],
            known=known,
            day=history.day[rows],
            neutral=neutral,
            rest=_rest_edge(history, rows),
            surface=surfaces(history)[1][rows],
            best_of=best_of(history)[rows],
        )

    @classmethod
    def between(
        cls,
        history: History,
        home: Ints,
        away: Ints,
        *,
        known: ArrayLike,
        day: ArrayLike,
        neutral: ArrayLike | None = None,
        rest: ArrayLike = 0.0,
        surface: ArrayLike = 0,
        best_of: ArrayLike = 0,
    ) -> Self:
        """Matches that need not be in the schedule. Each option has one value, or one for each.

        Unless ``neutral`` is given, they are on neutral ground if the league's matches are.
        """
        if neutral is None:
            neutral = plays_on_neutral_ground(history)
        known, day, neutral, rest, surface, best_of = (
            np.broadcast_to(each, len(home))
            for each in (known, day, neutral, rest, surface, best_of)
        )
        players = history.members.take(np.column_stack((home, away)), axis=0)
        return cls(known, day, home, away, neutral, rest, surface, best_of, players)

    @classmethod
    def weekly(cls, history: History, rows: Ints) -> Self:
        """Those rows, each to be forecast from the results before the Monday of its week."""
        return cls.of(history, rows, sunday_before(history.day[rows]))

    def lengths(self, usual: Floats | float) -> Floats:
        """Each ``best_of`` over the ``usual``, bounded against typos. 1 where either is unknown."""
        ratio = np.where(self.best_of * usual > 0, self.best_of / np.maximum(usual, 1), 1)
        return np.clip(ratio, *_LENGTH_RATIOS)

    def earlier_meetings(self) -> Floats:
        """How many earlier pairings have the same sides and the same ``known``.

        One day's have no order, so each counts half of the others.
        """
        low, high = np.minimum(self.home, self.away), np.maximum(self.home, self.away)
        size = int(high.max()) + 1
        meeting = (self.known.astype(np.int64) * size + low) * size + high
        order = np.argsort(meeting, kind="stable")
        first = first_equal(meeting[order])
        first_that_day = first_equal((first << 32) + self.day[order])
        that_day, earlier = np.bincount(first_that_day)[first_that_day], np.empty(len(self))
        earlier[order] = first_that_day - first + (that_day - 1) / 2
        return earlier

    def take(self, rows: Bools | Ints | slice) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    def __len__(self) -> int:
        return len(self.day)


class Gaps(NamedTuple):
    """Home strength less away strength on neutral ground, and the variance of its error."""

    mean: Floats
    variance: Floats


def plays_on_neutral_ground(history: History) -> bool:
    """Whether nearly all of the league's matches are on neutral ground, as in tennis."""
    latest = history.played.neutral[-_LATEST_MATCHES:]
    return bool(np.count_nonzero(latest) > _USUALLY_NEUTRAL * len(latest))


def _has_no_home_sides(history: History) -> bool:
    """Whether a fixture that is not marked as neutral must be so all the same."""
    latest = history.played.neutral[-_LATEST_MATCHES:]
    return len(latest) >= _MATCHES_THAT_SHOW_NO_HOME and bool(latest.all())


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
