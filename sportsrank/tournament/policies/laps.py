"""laps: a guarantee for any win matrix, by betting. docs/methods/tournaments.md has the proof.

A lap is a thinned round robin: each pair meets with its own known chance, high where the result
matters. For each ordered pair (i, j), a gambler bets against the claim that j's score is at least
epsilon above i's. Every match that either plays moves that wealth, and i is through once it has
grown enough against enough rivals.

The guarantee needs only that the chances, forecasts and stakes are fixed before a lap is drawn,
and that no bet can lose more than the gambler has. The constants below affect the speed alone.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.policies.base import (
    DONE,
    Records,
    StartingField,
    count_playable,
    enqueue_either_way,
    inner,
)
from sportsrank.tournament.policies.win_chance import win_chance
from sportsrank.tournament.rules import TournamentRules

_RATING_VARIANCE = 0.9
# How many of a pair's own results weigh as much as their ratings do.
_RATINGS_WEIGHT = 50.0
# The gap that a bet expects is a weighted sum of epsilon, the lead so far and the lead's error.
_GAP_EPSILONS, _GAP_LEAD, _GAP_ERROR = 1.2, 0.25, 0.06
_MOST_AT_RISK = 0.75
_ATTENTION_POWER = 0.75
_LEAST_VARIANCE = 0.05

_ENTRANT = np.dtype(
    [
        (name, np.float64)
        for name in ("rating", "variance", "played", "score", "error", "attention", "through")
    ]
)
_PAIR = np.dtype(
    [
        (name, np.float64)
        for name in ("points", "met", "forecast", "chance", "stake", "growth", "log_wealth")
    ]
)
_LAP = np.dtype([("basis", np.int64), ("step", np.int64), ("checksum", np.float64)])


class Laps(NamedTuple):
    top: int
    epsilon: float
    target: float
    """The wealth that puts an entrant through: K (n - K) / δ."""
    entrants: Records
    pairs: Records
    lap: Records
    """One row: the steps that are settled, the last one observed, and the chances' checksum."""
    order: Ints
    """Those who are through, then the rest by score."""
    rivals: Ints
    """The order in which rivals were last sorted, which breaks ties in the next sort."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        count = len(field)
        entrants, pairs = np.zeros(count, _ENTRANT), np.zeros((count, count), _PAIR)
        entrants["variance"], pairs["growth"] = _RATING_VARIANCE, 1
        lap = np.array([(-1, 0, 0.0)], _LAP)
        target = rules.top * (count - rules.top) / rules.delta
        order, rivals = np.arange(count), np.arange(count)
        return cls(rules.top, rules.epsilon, target, entrants, pairs, lap, order, rivals)

    @inner
    def observe(self, match: Records) -> None:
        if match.step == 0:
            return
        lap = self.lap[0]
        _settle(self, match.basis)
        # After an older result is corrected, later laps were drawn with other chances than those
        # worked out here. They still update the forecasts, but settle no bets.
        if abs(match.checksum - lap.checksum) <= 1e-10 * lap.checksum:
            _pay(self, match.home, match.away, match.outcome)
        else:
            lap.checksum = np.nan
        lap.step = max(lap.step, match.step)
        _learn(self, match.home, match.away, match.outcome)

    @inner
    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        if count_playable(queue, size, free, 1):
            return size
        lap, count = self.lap[0], len(self.entrants)
        if size == 0:
            _settle(self, lap.step)
            if self.entrants[self.order[self.top - 1]].through:
                return DONE
        elif queue[0].basis > lap.basis:
            _settle(self, queue[0].basis)
        step, possible = lap.step, False
        for waiting in range(size):
            step = max(step, queue[waiting].step)
        for i in range(count):
            for j in range(i):
                possible |= free[i] and free[j] and self.pairs[i, j].chance > 0
        # If the rest of a lap waits for someone who is away, draw another with the same chances.
        possible &= size == 0 or queue[0].checksum == lap.checksum
        while possible and size + count**2 // 2 <= len(queue):
            step += 1
            size = _draw_lap(self, queue, size, step, rng)
            possible = count_playable(queue, size, free, 1) == 0
        return size

    def standing(self) -> Ints:
        return self.order.copy()


@inner
def _draw_lap(state: Laps, queue: Records, size: int, step: int, rng: np.random.Generator) -> int:
    """Queue each pair with its own chance, and return the queue's new size."""
    lap, count = state.lap[0], len(state.entrants)
    # Go along the diagonals, so that neighbours in the queue seldom share an entrant.
    for apart in range(1, count):
        for i in range(count - apart):
            if rng.random() < state.pairs[i, i + apart].chance:
                size = enqueue_either_way(queue, size, i, i + apart, step, rng)
                queue[size - 1].basis, queue[size - 1].checksum = lap.basis, lap.checksum
    return size


@inner
def _pay(state: Laps, home: int, away: int, outcome: float) -> None:
    """Move the wealth of every bet that involves either side."""
    pairs = state.pairs
    residual = (outcome - pairs[home, away].forecast) / pairs[home, away].chance
    for side, other, own_residual in ((home, away, residual), (away, home, -residual)):
        for rival in range(len(pairs)):
            backing, opposing = pairs[side, rival], pairs[rival, side]
            if rival == other:
                backing.growth *= 1 + 2 * backing.stake * own_residual
            else:
                backing.growth *= 1 + backing.stake * own_residual
                opposing.growth *= 1 - opposing.stake * own_residual


@inner
def _learn(state: Laps, home: int, away: int, outcome: float) -> None:
    """One step of a Glicko-like filter, for the forecasts of later laps."""
    one, other = state.entrants[home], state.entrants[away]
    expected, shrinkage = win_chance(one.rating - other.rating, one.variance + other.variance)
    information = shrinkage**2 * expected * (1 - expected)
    for side, pair, points, residual in (
        (one, state.pairs[home, away], outcome, outcome - expected),
        (other, state.pairs[away, home], 1 - outcome, expected - outcome),
    ):
        side.variance = 1 / (1 / side.variance + information)
        side.rating += side.variance * shrinkage * residual
        side.played += 1
        pair.points += points
        pair.met += 1


@inner
def _settle(state: Laps, step: int) -> None:
    """Settle the bets of the laps up to that step, and prepare the next lap."""
    lap, entrants, count = state.lap[0], state.entrants, len(state.entrants)
    if step <= lap.basis:
        return
    # A lap in which no match was drawn counts too.
    laps = 0 if math.isnan(lap.checksum) else step - lap.basis
    for i in range(count):
        for j in range(count):
            pair = state.pairs[i, j]
            if pair.stake > 0:
                margin = (count - 1) * (entrants[i].score - entrants[j].score + state.epsilon)
                pair.log_wealth += math.log(pair.growth) + laps * pair.stake * margin
                pair.growth = 1.0
    lap.basis = step
    _update_forecasts(state)
    _pick_leaders(state)
    if not entrants[state.order[state.top - 1]].through:
        _share_attention(state)
        lap.checksum = _set_chances(state)
        _set_stakes(state)


@inner
def _update_forecasts(state: Laps) -> None:
    """Blend each pair's rated chance with its own results, and average those into scores."""
    entrants, count = state.entrants, len(state.entrants)
    for i in range(count):
        one = entrants[i]
        one.score, one.error = 0.0, math.sqrt(0.2 / (one.played + 2))
        for j in range(i):
            other, pair = entrants[j], state.pairs[i, j]
            rated, _ = win_chance(one.rating - other.rating, one.variance + other.variance)
            pair.forecast = (_RATINGS_WEIGHT * rated + pair.points) / (_RATINGS_WEIGHT + pair.met)
            state.pairs[j, i].forecast = 1 - pair.forecast
            one.score += pair.forecast / (count - 1)
            other.score += (1 - pair.forecast) / (count - 1)


@inner
def _pick_leaders(state: Laps) -> None:
    """Put through those whose K least wealths reach the target between them."""
    entrants = state.entrants
    for i, entrant in enumerate(entrants):
        if not entrant.through:
            log_wealth = np.array([pair.log_wealth for pair in state.pairs[i]])
            log_wealth[i] = np.inf
            _reorder(state.rivals, log_wealth)
            entrant.through = np.exp(log_wealth[state.rivals[: state.top]]).sum() >= state.target
    _reorder(state.order, -entrants["score"] - entrants["through"])


@inner
def _reorder(order: Ints, keys: Floats) -> None:
    """Sort ``order`` by ascending key. Ties stay as they were, which stored checksums rely on."""
    for place, entrant in enumerate(order[np.argsort(keys[order], kind="mergesort")]):
        order[place] = entrant


@inner
def _share_attention(state: Laps) -> None:
    """Weight both sides of each bet that a leader must still win, by the matches that it needs."""
    entrants, count, goal = state.entrants, len(state.entrants), math.log(state.target)
    needs, rivals = np.empty(count), state.rivals
    entrants["attention"][:] = 0.0
    for i in state.order[: state.top]:
        if entrants[i].through:
            continue
        for j in range(count):
            reliability = max(1 - 3 * entrants[j].error, 0.0)
            gap = state.epsilon + reliability * (entrants[i].score - entrants[j].score)
            left = goal - state.pairs[i, j].log_wealth
            needs[j] = (left + 1) / max(gap, state.epsilon / 4, 1e-3) ** 2 if left > 0 else 0.0
        needs[i] = np.inf
        _reorder(rivals, needs)
        for j in rivals[: count - state.top]:
            weight = needs[j] ** (2 * _ATTENTION_POWER)
            entrants[i].attention += weight
            entrants[j].attention += weight


@inner
def _set_chances(state: Laps) -> float:
    """Set the chances by Neyman's allocation, and return their checksum.

    A match is more likely to be drawn if it is close, and if its sides have much attention.
    """
    entrants, count = state.entrants, len(state.entrants)
    total = highest = checksum = 0.0
    for i in range(count):
        for j in range(i):
            pair = state.pairs[i, j]
            variance = pair.forecast * (1 - pair.forecast) + _LEAST_VARIANCE
            pair.chance = math.sqrt(variance * (entrants[i].attention + entrants[j].attention))
            total += pair.chance
            highest = max(highest, pair.chance)
    scale = min(max(count, count**2 / 50) / total, 1 / highest)
    for i in range(count):
        for j in range(i):
            state.pairs[j, i].chance = state.pairs[i, j].chance = scale * state.pairs[i, j].chance
            checksum += state.pairs[i, j].chance * math.sqrt(i * count + j)
    return checksum


@inner
def _set_stakes(state: Laps) -> None:
    """Kelly's stakes, held down so that no result loses more than a share of the wealth."""
    entrants, count, goal = state.entrants, len(state.entrants), math.log(state.target)
    # For each entrant: the variance of its residuals in a lap, and the stakes on it and against it
    # that one result could wipe out.
    variance = np.zeros(count)
    most_for, most_against = np.full((2, count), np.inf)
    for i in range(count):
        for j in range(count):
            pair = state.pairs[i, j]
            if j != i:
                variance[i] += pair.forecast * (1 - pair.forecast) / pair.chance
                most_for[i] = min(most_for[i], pair.chance / pair.forecast)
                most_against[i] = min(most_against[i], pair.chance / (1 - pair.forecast))
    for i in range(count):
        for j in range(count):
            one, other, pair = entrants[i], entrants[j], state.pairs[i, j]
            pair.stake = 0.0
            if i == j or one.attention == 0 or other.attention == 0 or pair.log_wealth >= goal:
                continue
            gap = _GAP_EPSILONS * state.epsilon + _GAP_ERROR * (one.error + other.error)
            gap += _GAP_LEAD * max(one.score - other.score, -state.epsilon / 2)
            shared = 2 * pair.forecast * (1 - pair.forecast) / pair.chance
            most = min(most_for[i], most_against[j], pair.chance / pair.forecast / 2)
            kelly = (count - 1) * gap / (variance[i] + variance[j] + shared)
            pair.stake = min(kelly, _MOST_AT_RISK * most)
