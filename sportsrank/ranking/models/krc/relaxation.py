"""Compiled loops that gather one day's sparse system and solve it."""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.krc.evidence import Appearances

_DIRECTIONS = 16
_MOST_RESTARTS = 2000


class Flows(NamedTuple):
    """The weighted rates into each team that has a match in the window, as compressed rows."""

    teams: Ints
    bounds: Ints
    source: Ints
    """Positions in ``teams``."""
    rate: Floats
    outflow: Floats
    weight: Floats


class Window(NamedTuple):
    """The matches in play, which only ever move forward, and room for their flows."""

    rows: Ints
    """The first match, and the one after the last."""
    cursors: Ints
    """The same for each team, as positions among the appearances."""
    source: Ints
    rate: Floats

    @classmethod
    def empty(cls, sides: Appearances, most_matches: int) -> "Window":
        cursors = np.repeat(sides.bounds[:-1, None], 2, axis=1)
        room = 2 * most_matches
        return cls(np.zeros(2, np.int64), cursors, np.empty(room, np.uint32), np.empty(room))


@compiled
def gather(sides: Appearances, window: Window, start: int, stop: int, day_weights: Floats) -> Flows:
    """Move the window to the matches from ``start`` to ``stop``, and give their flows."""
    cursors, source, rate = window.cursors, window.source, window.rate
    for end, row in enumerate((start, stop)):
        for side in range(2 * window.rows[end], 2 * row):
            cursors[sides.team_by_match[side], end] += 1
        window.rows[end] = row
    place = np.empty(len(cursors), np.uint32)
    teams = np.empty(len(cursors), np.int64)
    count = 0
    for team in range(len(cursors)):
        if cursors[team, 1] > cursors[team, 0]:
            place[team], teams[count] = count, team
            count += 1

    bounds = np.zeros(count + 1, np.uint32)
    outflow, weight = np.empty(count), np.empty(count)
    # Unsigned indices spare numba a test for negative ones.
    entry = np.uint64(0)
    for row in range(count):
        total_outflow = total_weight = 0.0
        for side in range(np.uint64(cursors[teams[row], 0]), np.uint64(cursors[teams[row], 1])):
            match_weight = day_weights[sides.match_day[side]]
            source[entry] = place[sides.opponent[side]]
            rate[entry] = match_weight * sides.inflow[side]
            total_outflow += match_weight * sides.outflow[side]
            total_weight += match_weight
            entry += np.uint64(1)
        bounds[row + 1], outflow[row], weight[row] = entry, total_outflow, total_weight
    return Flows(sides.teams[teams[:count]], bounds, source, rate, outflow, weight)


@compiled
def relax(flows: Flows, diagonal: Floats, supply: Floats, scores: Floats, tolerance: float) -> bool:
    """Move ``scores`` to the solution, until no sweep would change one by that fraction.

    Gauss-Seidel sweeps keep scores positive, but are slow to settle how weakly linked groups
    compare. Generalised conjugate residuals (Eisenstat, Elman and Schultz, 1983) speed that up.
    """
    size = len(scores)
    steps, effects = np.empty((_DIRECTIONS, size)), np.empty((_DIRECTIONS, size))
    # Residuals and effects are relative to these, since scores span orders of magnitude.
    swept, residual, nothing = np.empty(size), np.empty(size), np.zeros(size)
    for _ in range(_MOST_RESTARTS):
        for i in range(size):
            swept[i] = scores[i] = abs(scores[i])
        _sweep(flows, diagonal, supply, swept)
        for i in range(size):
            residual[i] = 1 - scores[i] / swept[i]
        for k in range(_DIRECTIONS):
            if _is_settled(scores, residual, swept, tolerance):
                _add(scores, 1.0, _times(residual, swept, steps[k]))
                return True
            step, effect = _times(residual, swept, steps[k]), _times(residual, swept, effects[k])
            _sweep(flows, diagonal, nothing, effect)
            for i in range(size):
                effect[i] = residual[i] - effect[i] / swept[i]
            for earlier in range(k):
                overlap = _projection(effect, effects[earlier])
                _add(effect, -overlap, effects[earlier])
                _add(step, -overlap, steps[earlier])
            length = _projection(residual, effect)
            _add(scores, length, step)
            _add(residual, -length, effect)
        for i in range(size):
            scores[i] = abs(scores[i])
        _sweep(flows, diagonal, supply, scores)
    return False


@compiled
def _sweep(flows: Flows, diagonal: Floats, supply: Floats, scores: Floats) -> None:
    for row in range(len(scores)):
        inflow = supply[row]
        for entry in range(np.uint64(flows.bounds[row]), np.uint64(flows.bounds[row + 1])):
            inflow += flows.rate[entry] * scores[flows.source[entry]]
        scores[row] = inflow / diagonal[row]


@compiled
def _is_settled(scores: Floats, residual: Floats, unit: Floats, tolerance: float) -> bool:
    for i in range(len(scores)):  # noqa: SIM110 (numba compiles no generators)
        if not abs(residual[i]) * unit[i] <= tolerance * scores[i]:
            return False
    return True


@compiled
def _projection(vector: Floats, onto: Floats) -> float:
    shared = length = 0.0
    for i in range(len(vector)):
        shared += vector[i] * onto[i]
        length += onto[i] * onto[i]
    return shared / length if length > 0 else 0.0


@compiled
def _add(vector: Floats, factor: float, other: Floats) -> None:
    for i in range(len(vector)):
        vector[i] += factor * other[i]


@compiled
def _times(left: Floats, right: Floats, product: Floats) -> Floats:
    for i in range(len(left)):
        product[i] = left[i] * right[i]
    return product
