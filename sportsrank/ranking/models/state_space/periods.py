"""The matches pooled into periods, short near the days asked about and longer further away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.state_space.dynamics import (
    NEVER,
    Dynamics,
    Records,
    each_remembered,
    fading,
)
from sportsrank.ranking.models.state_space.joint_covariance import MOST_ROWS
from sportsrank.ranking.models.state_space.smoother import Smoother

# The shortest period is a week, or the time in which a strength drifts by this many log-odds.
_NEGLIGIBLE_DRIFT = 0.1
_MOST_ENTRIES = 15_000_000
_NEARBY_DAYS = 365


class PooledPeriod(NamedTuple):
    """Arrays are stacks of blocks. A block's state is its teams' levels and then their forms."""

    left: Floats
    """The share of the previous state that is left, as a column."""
    drift: Floats
    """The variance that time adds to it, as a column."""
    arrival: Floats
    """The variance that is added for teams that are new, or back after a long absence."""
    information: Floats
    """What the period's matches say about the strengths."""
    asked: int | None
    """Which of the days asked about this is, if it is one. It then has no matches."""


class PooledPeriods:
    """One block holds every team if there are few enough. Otherwise each team is its own block."""

    def __init__(
        self, smoother: Smoother, moments: Records, teams: Sequence[Ints], hindsight: bool
    ) -> None:
        self._smoother, self._moments = smoother, moments
        self._seen = np.searchsorted(smoother.days["day"], moments["known"], "right")
        self._end = len(smoother.days) if hindsight else self._seen[-1]
        self._node_starts = np.searchsorted(
            smoother.nodes["day"], np.arange(len(smoother.days) + 1)
        )
        self.parts = 2 if smoother.dynamics.form_variance else 1

        asked = np.unique(np.concatenate(teams))
        members = np.union1d(asked, self._nearby())
        most = min(MOST_ROWS, np.sqrt(_MOST_ENTRIES / (2 * len(moments) + 1))) // self.parts
        members = members if len(members) <= most else asked
        self.blocks, self.width = (1, len(members)) if len(members) <= most else (len(members), 1)
        self.position: Ints = np.full(smoother.size, len(members))
        """Each team's position among the members. Outsiders share the place after the last."""
        self.position[members] = np.arange(len(members))

        shortest = _shortest_period(smoother.dynamics)
        room = max(
            _MOST_ENTRIES / (self.blocks * (self.parts * self.width) ** 2), 2 * len(moments) + 1
        )
        while len(edges := self._edges(shortest)) + len(moments) > room + 1:
            shortest *= 2
        self._bounds: Ints = edges

    def __iter__(self) -> Iterator[PooledPeriod]:
        days, dynamics = self._smoother.days, self._smoother.dynamics
        absences = _Absences(self._smoother, self.position, self.blocks * self.width)
        last = (NEVER, 0.0)
        for start, stop, asked in self._spans():
            arriving = absences.arriving_variance()
            if asked is None:
                these = days[start:stop]
                weights = (these["stop"] - these["start"]) / (these["stop"][-1] - these["start"][0])
                now = (weights @ these["clock"], weights @ these["season"])
                kept = absences.play(slice(*self._node_starts[[start, stop]]))
            else:
                now = self._moments[["clock", "season"]][asked].tolist()
                kept = absences.wait(now[0])
            level, form = fading(dynamics, now[0] - last[0], now[1] - last[1])
            # The first period has no past to carry over, so every team starts it afresh.
            is_first, last = last[0] == NEVER, now
            kept *= not is_first
            form_noise = (1 - form**2) * dynamics.form_variance
            yield PooledPeriod(
                self._column(level * kept, form),
                self._column(
                    kept**2 * (1 - level**2) * dynamics.level_variance, form_noise * (not is_first)
                ),
                self._column((1 - kept**2) * arriving, form_noise * is_first),
                self._information(start, stop),
                asked,
            )

    def _spans(self) -> Iterator[tuple[int, int, int | None]]:
        """Each period's match days, and which of the days asked about it is."""
        bounds = self._bounds.tolist()
        for start, stop in zip(bounds, [*bounds[1:], None], strict=True):
            for asked in range(*np.searchsorted(self._seen, (start, start + 1))):
                yield start, start, asked
            if stop is not None:
                yield start, stop, None

    def _column(self, levels: Floats, form: float) -> Floats:
        column = np.full((self.blocks, self.parts * self.width, 1), form, float)
        column[:, : self.width, 0] = levels.reshape(self.blocks, self.width)
        return column

    def _information(self, start: int, stop: int) -> Floats:
        smoother, count = self._smoother, self.blocks * self.width
        if start == stop:
            return np.zeros((self.blocks, self.width, self.width))
        rows = slice(smoother.days["start"][start], smoother.days["stop"][stop - 1])
        sides, weight = (
            self.position[smoother.nodes["team"][smoother.sides[rows]]],
            smoother.weight[rows],
        )
        together = (sides < count).all(axis=1) & (self.blocks == 1)
        own = np.where(together[:, None], weight[:, None], smoother.discounted[rows])
        diagonal = np.bincount(sides.ravel(), own.ravel(), count + 1)[:-1]
        if self.blocks > 1:
            return diagonal.astype(float).reshape(-1, 1, 1)
        met = np.bincount(sides[together] @ [count, 1], weight[together], count**2)
        met = met.reshape(count, count)
        return (np.diag(diagonal) - met - met.T)[None]

    def _nearby(self) -> Ints:
        """The teams that played around the days asked about."""
        clock = self._moments["clock"]
        span = (clock[0] - _NEARBY_DAYS, clock[-1] + _NEARBY_DAYS)
        days = np.searchsorted(self._smoother.days["clock"][: self._end], span)
        return self._smoother.nodes["team"][slice(*self._node_starts[days])]

    def _edges(self, shortest: float) -> Ints:
        """Where periods begin among the match days. They double in length away from a day asked."""
        clock, asked = self._smoother.days["clock"][: self._end], self._moments["clock"]
        reach = shortest * (2.0 ** np.arange(1, 16) - 1)
        room = np.diff(asked, prepend=-np.inf, append=np.inf)[:, None] / 2
        before = (asked[:, None] - reach)[reach < room[:-1]]
        after = (asked[:, None] + reach)[reach < room[1:]]
        inner = np.searchsorted(clock, np.concatenate((before, after)), "right")
        return np.unique(np.concatenate(([0, self._end], self._seen, inner)))


class _Absences:
    """Tracks the share of each member's level that absence leaves, from one period to the next."""

    def __init__(self, smoother: Smoother, position: Ints, members: int) -> None:
        self._smoother, self._position = smoother, position
        self._last_played = np.full(members + 1, NEVER)
        self._counted: Floats = np.ones(members + 1)
        founding_days = np.count_nonzero(~smoother.days["established"])
        founders = smoother.nodes["team"][: np.searchsorted(smoother.nodes["day"], founding_days)]
        self._is_founder = np.full(members + 1, founding_days == len(smoother.days))
        self._is_founder[position[founders]] = True

    def arriving_variance(self) -> Floats:
        """The variance of each member's level, if it were to arrive now."""
        dynamics = self._smoother.dynamics
        founding = (self._is_founder & (self._last_played == NEVER))[:-1]
        return np.where(founding, dynamics.level_variance, dynamics.newcomer_variance)

    def wait(self, clock: float) -> Floats:
        counted = each_remembered(self._smoother.dynamics, clock - self._last_played)
        kept, self._counted = counted / self._counted, counted
        return np.minimum(kept[:-1], 1)

    def play(self, rows: slice) -> Floats:
        nodes, kept = self._smoother.nodes[rows], np.ones_like(self._counted)
        playing = self._position[nodes["team"]]
        kept[playing] = 1 / self._counted[playing]
        np.multiply.at(kept, playing, nodes["kept"])
        np.maximum.at(self._last_played, playing, self._smoother.days["clock"][nodes["day"]])
        self._counted[playing] = 1
        return np.minimum(kept[:-1], 1)


def _shortest_period(dynamics: Dynamics) -> float:
    daily = (
        dynamics.level_variance * dynamics.level_rate + dynamics.form_variance * dynamics.form_rate
    )
    return max(_NEGLIGIBLE_DRIFT**2 / (2 * daily), 7.0)
