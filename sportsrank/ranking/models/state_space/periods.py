"""The matches pooled into periods, short near the days asked about and longer further away."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.state_space.chains import Chains
from sportsrank.ranking.models.state_space.dynamics import Dynamics, Records, fading
from sportsrank.ranking.models.state_space.seats import MOST_ROWS

# The shortest period is a week, or the time in which a strength drifts by this many log-odds.
_NEGLIGIBLE_DRIFT = 0.1
_MOST_ENTRIES = 15_000_000
_NEARBY_DAYS = 365


class Period(NamedTuple):
    """Arrays are stacks of blocks. A block's state is its teams' levels and then their forms."""

    left: Floats
    """The share of the previous state that is left, as a column."""
    drift: Floats
    """The variance that is added to it, as a column."""
    information: Floats
    """What the period's matches say about the strengths."""
    asked: int | None
    """Which of the days asked about this is, if it is one. It then has no matches."""


class Periods:
    """One block has every team, where there are few enough. Otherwise each is a block."""

    def __init__(
        self, chains: Chains, days: Floats, moments: Records, teams: Sequence[Ints], hindsight: bool
    ) -> None:
        self._chains, self._moments = chains, moments
        self._seen = np.searchsorted(chains.days["day"], days, "right")
        self._end = len(chains.days) if hindsight else self._seen[-1]
        self._node_starts = np.searchsorted(chains.nodes["day"], np.arange(len(chains.days) + 1))
        self.parts = 2 if chains.dynamics.form_variance else 1

        asked = np.unique(np.concatenate(teams))
        members = np.union1d(asked, self._nearby())
        most = min(MOST_ROWS, np.sqrt(_MOST_ENTRIES / (2 * len(days) + 1))) // self.parts
        members = members if len(members) <= most else asked
        self.blocks, self.width = (1, len(members)) if len(members) <= most else (len(members), 1)
        self.position: Ints = np.full(chains.size, len(members))
        """Of each team among the members. Outsiders share the place after the last."""
        self.position[members] = np.arange(len(members))

        shortest = _shortest_period(chains.dynamics)
        room = max(
            _MOST_ENTRIES / (self.blocks * (self.parts * self.width) ** 2), 2 * len(days) + 1
        )
        while len(edges := self._edges(shortest)) + len(days) > room + 1:
            shortest *= 2
        self._bounds: Ints = edges

    def __len__(self) -> int:
        return len(self._bounds) - 1 + len(self._seen)

    def __iter__(self) -> Iterator[Period]:
        days, dynamics = self._chains.days, self._chains.dynamics
        arriving = np.where(
            days["established"], dynamics.newcomer_variance, dynamics.level_variance
        )
        last, asked = None, 0
        for start, stop in zip(self._bounds, [*self._bounds[1:], None], strict=True):
            while asked < len(self._seen) and self._seen[asked] == start:
                now = self._moments[asked].tolist()
                yield self._period(last, now, arriving[max(start - 1, 0)], start, start, asked)
                last, asked = now, asked + 1
            if stop is not None:
                matches = days["stop"][start:stop] - days["start"][start:stop]
                now = [
                    matches @ days[key][start:stop] / matches.sum() for key in ("clock", "season")
                ]
                yield self._period(last, now, arriving[stop - 1], start, stop, None)
                last = now

    def _period(
        self,
        last: Sequence[float] | None,
        now: Sequence[float],
        arriving: float,
        start: int,
        stop: int,
        asked: int | None,
    ) -> Period:
        dynamics, count = self._chains.dynamics, self.blocks * self.width
        kept = np.full(count + 1, float(last is not None))
        nodes = self._chains.nodes[self._node_starts[start] : self._node_starts[stop]]
        nodes = nodes[nodes["kept"] < 1]
        np.multiply.at(kept, self.position[nodes["team"]], nodes["kept"])
        level, form = fading(dynamics, now[0] - last[0], now[1] - last[1]) if last else (0.0, 0.0)

        left, drift = np.empty((2, self.blocks, 2, self.width))
        kept = kept[:-1].reshape(self.blocks, self.width)
        left[:, 0], left[:, 1] = level * kept, form
        drift[:, 0] = kept**2 * (1 - level**2) * dynamics.level_variance + (1 - kept**2) * arriving
        drift[:, 1] = (1 - form**2) * dynamics.form_variance
        left, drift = (each[:, : self.parts].reshape(self.blocks, -1, 1) for each in (left, drift))
        return Period(left, drift, self._information(start, stop), asked)

    def _information(self, start: int, stop: int) -> Floats:
        chains, count = self._chains, self.blocks * self.width
        if start == stop:
            return np.zeros((self.blocks, self.width, self.width))
        rows = slice(chains.days["start"][start], chains.days["stop"][stop - 1])
        sides, weight = self.position[chains.nodes["team"][chains.sides[rows]]], chains.weight[rows]
        together = (sides < count).all(axis=1) & (self.blocks == 1)
        own = np.where(together[:, None], weight[:, None], chains.discounted[rows])
        diagonal = np.bincount(sides.ravel(), own.ravel(), count + 1)[:-1]
        if self.blocks > 1:
            return diagonal.reshape(-1, 1, 1)
        met = np.bincount(sides[together] @ [count, 1], weight[together], count**2)
        met = met.reshape(count, count)
        return (np.diag(diagonal) - met - met.T)[None]

    def _nearby(self) -> Ints:
        """The teams that played around the days asked about."""
        clock = self._moments["clock"]
        span = (clock[0] - _NEARBY_DAYS, clock[-1] + _NEARBY_DAYS)
        days = np.searchsorted(self._chains.days["clock"][: self._end], span)
        return self._chains.nodes["team"][slice(*self._node_starts[days])]

    def _edges(self, shortest: float) -> Ints:
        """Positions among the match days. Periods double in length away from each day asked."""
        clock, asked = self._chains.days["clock"][: self._end], self._moments["clock"]
        reach = shortest * (2.0 ** np.arange(1, 16) - 1)
        room = np.diff(asked, prepend=-np.inf, append=np.inf)[:, None] / 2
        before = (asked[:, None] - reach)[reach < room[:-1]]
        after = (asked[:, None] + reach)[reach < room[1:]]
        inner = np.searchsorted(clock, np.concatenate((before, after)), "right")
        return np.unique(np.concatenate(([0, self._end], self._seen, inner)))


def _shortest_period(dynamics: Dynamics) -> float:
    daily = (
        dynamics.level_variance * dynamics.level_rate + dynamics.form_variance * dynamics.form_rate
    )
    return max(_NEGLIGIBLE_DRIFT**2 / (2 * daily), 7.0)
