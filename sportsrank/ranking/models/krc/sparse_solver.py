"""Compiled loops that build one day's sparse balance equations and solve them.

A long history solves thousands of small systems, each starting from the answer before. SciPy's
BiCGSTAB makes the ATP's weekly history take about twice as long. Indices are unsigned because numba
tests every signed one for being negative, which slows these loops.
"""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.krc.evidence import Appearances

_STEPS_BEFORE_RESTART = 16
_MOST_RESTARTS = 2000


class Flows(NamedTuple):
    """The weighted rates into each team that has a match in the window, as compressed rows."""

    teams: Ints
    bounds: Ints
    """Where each team's entries begin in ``source`` and ``rate``, and where the last ones end."""
    source: Ints
    """Positions in ``teams``."""
    rate: Floats
    outflow: Floats
    weight: Floats
    """The total weight of each team's matches."""


@compiled
def gather(sides: Appearances, first: Ints, last: Ints, day_weights: Floats) -> Flows:
    """The flows of each team's appearances from ``first`` up to, but not including, ``last``."""
    teams = np.flatnonzero(last > first)
    place, bounds = np.empty(len(first), np.uint32), np.zeros(len(teams) + 1, np.uint64)
    for row, team in enumerate(teams):
        place[team], bounds[row + 1] = row, bounds[row] + last[team] - first[team]
    source, rate = np.empty(bounds[-1], np.uint32), np.empty(bounds[-1])
    outflow, weight = np.empty(len(teams)), np.empty(len(teams))
    for row, team in enumerate(teams):
        total_outflow = total_weight = 0.0
        entry = bounds[row]
        for side in range(first[team], last[team]):
            match_weight = day_weights[sides.match_day[side]]
            source[entry] = place[sides.opponent[side]]
            rate[entry] = match_weight * sides.inflow[side]
            total_outflow += match_weight * sides.outflow[side]
            total_weight += match_weight
            entry += np.uint64(1)
        outflow[row], weight[row] = total_outflow, total_weight
    return Flows(sides.teams[teams], bounds, source, rate, outflow, weight)


@compiled
def solve(
    flows: Flows, diagonal: Floats, supply: Floats, scores: Floats, tolerance: float
) -> Floats | None:
    """Improve ``scores`` until no sweep would change one by that fraction, or give None.

    Gauss-Seidel sweeps keep scores positive, but are slow to settle how weakly linked groups
    compare. Generalised conjugate residuals (Eisenstat, Elman and Schultz, 1983) speed that up.
    """
    no_supply = np.zeros(len(scores))
    for _ in range(_MOST_RESTARTS):
        # Residuals are measured relative to these, since scores span orders of magnitude.
        unit = _sweep(flows, diagonal, supply, scores)
        residual = 1 - scores / unit
        earlier: list[tuple[Floats, Floats]] = []
        for _ in range(_STEPS_BEFORE_RESTART):
            step = residual * unit
            if (np.abs(step) <= tolerance * scores).all():
                return scores + step
            effect = residual - _sweep(flows, diagonal, no_supply, step) / unit
            for earlier_step, earlier_effect in earlier:
                overlap = _projection(effect, earlier_effect)
                step -= overlap * earlier_step
                effect -= overlap * earlier_effect
            length = _projection(residual, effect)
            scores, residual = scores + length * step, residual - length * effect
            earlier.append((step, effect))
        scores = _sweep(flows, diagonal, supply, np.abs(scores))
    return None


@compiled
def _sweep(flows: Flows, diagonal: Floats, supply: Floats, scores: Floats) -> Floats:
    """The scores after one Gauss-Seidel sweep."""
    swept = scores.copy()
    for row in range(len(swept)):
        inflow = supply[row]
        for entry in range(flows.bounds[row], flows.bounds[row + 1]):
            inflow += flows.rate[entry] * swept[flows.source[entry]]
        swept[row] = inflow / diagonal[row]
    return swept


@compiled
def _projection(vector: Floats, onto: Floats) -> float:
    length = onto @ onto
    return float(vector @ onto / length) if length > 0 else 0.0
