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
    Criteria,
    Records,
    StartingField,
    count_playable,
    enqueue_either_way,
    inner,
    proven_shares,
)
from sportsrank.tournament.policies.win_chance import win_chance
from sportsrank.tournament.rules import TournamentRules

# How many of a pair's own results weigh as much as their ratings do.
_RATINGS_WEIGHT = 50.0
# Where epsilon is small, a bet expects at least these shares of the lead so far and of its error.
_LEAST_GAP_LEAD, _LEAST_GAP_ERROR = 0.25, 0.06
_MOST_AT_RISK = 0.75
_ATTENTION_POWER = 0.75


class LapTuning(NamedTuple):
    rating_variance: float
    least_variance: float
    """Added to each match's variance, so that lopsided ones are drawn too."""
    gap_epsilons: float
    """The gap that a bet expects is a weighted sum of epsilon, the lead so far and its error."""
    gap_lead: float
    gap_error: float
    caution: float
    """How far a bet's baseline is below the forecast, in units of epsilon times the variance."""
    shortest_lap: float
    """In rounds of full courts, unless that is more matches than there are entrants."""


# By the edition of the rules. A stored event's laps count only under the tuning that drew them.
_TUNINGS = {
    1: LapTuning(0.9, 0.05, 1.2, 0.25, 0.06, 0.0, math.inf),
    2: LapTuning(1.4, 0.025, 1.45, 0.08, 0.0, 4.0, 2.0),
}

_ENTRANT = np.dtype(
    [
        (name, np.float64)
        for name in ("rating", "variance", "played", "score", "error", "attention", "through")
    ]
)
_PAIR = np.dtype([(name, np.float64) for name in ("points", "met", "growth", "log_wealth")])
# What is fixed for a pair before a lap is drawn. The methods page calls them p̂, m, π, λ and μ.
_TERMS = np.dtype(
    [(name, np.float64) for name in ("forecast", "baseline", "chance", "stake", "margin")]
)
_LAP = np.dtype([(name, np.int64) for name in ("basis", "step", "newest", "paying")])
_NO_BETS = -1


class Laps(NamedTuple):
    top: int
    epsilon: float
    target: float
    """The wealth that puts an entrant through: K (n - K) / δ."""
    tuning: LapTuning
    length: float
    """The matches that a lap has on average, at most."""
    entrants: Records
    pairs: Records
    terms: Records
    """The newest terms and the ones before, which laps that were drawn ahead are played on."""
    checksums: Floats
    """Of the chances in each of those."""
    lap: Records
    """One row: the steps that are settled, the last one observed, which terms are the newest, and
    which ones the laps being observed are paid on."""
    order: Ints
    """Those who are through, then the rest by score."""
    rivals: Ints
    """The order in which rivals were last sorted, which breaks ties in the next sort."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        count, tuning = len(field), _TUNINGS[rules.edition]
        length = max(min(tuning.shortest_lap * rules.usable_courts(count), count), count**2 / 50)
        entrants, pairs = np.zeros(count, _ENTRANT), np.zeros((count, count), _PAIR)
        entrants["variance"], pairs["growth"] = tuning.rating_variance, 1
        terms, lap = np.zeros((2, count, count), _TERMS), np.array([(-1, 0, 0, _NO_BETS)], _LAP)
        target = rules.top * (count - rules.top) / rules.delta
        order, rivals = np.arange(count), np.arange(count)
        state = (entrants, pairs, terms, np.zeros(2), lap, order, rivals)
        return cls(rules.top, rules.epsilon, target, tuning, float(length), *state)

    @inner
    def observe(self, match: Records) -> None:
        if match.step == 0:
            return
        lap = self.lap[0]
        _settle(self, match.basis)
        # After an older result is corrected, later laps were drawn with other chances than those
        # worked out here. They still update the forecasts, but settle no bets.
        used = 1 - lap.newest if match.ahead else lap.newest
        lap.paying = used if _has_terms(self, match, used) else _NO_BETS
        if lap.paying != _NO_BETS:
            _pay(self, match)
        lap.step = max(lap.step, match.step)
        _learn(self, match.home, match.away, match.outcome)

    @inner
    def plan(
        self,
        queue: Records,
        size: int,
        free: Bools,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
    ) -> int:
        if count_playable(queue, size, free, 1):
            return size
        lap, count = self.lap[0], len(self.entrants)
        step, basis, last = lap.step, queue[0].basis if size else lap.step, 0
        for row in range(size):
            basis = min(basis, queue[row].basis)
            if queue[row].step > step:
                step, last = queue[row].step, row
        _settle(self, basis)
        if _is_decided(self):
            return DONE
        # While laps are under way, further ones are drawn ahead on the newest terms. They are
        # settled together, after those that are under way.
        ahead, possible = size > 0, False
        for i in range(count):
            for j in range(i):
                possible |= free[i] and free[j] and self.terms[lap.newest, i, j].chance > 0
        if ahead and queue[last].basis > basis:
            possible &= queue[last].ahead and _has_terms(self, queue[last], lap.newest)
            basis = queue[last].basis
        else:
            basis = step
        while possible and size + count**2 // 2 <= len(queue):
            step, first = step + 1, size
            size = _draw_lap(self, queue, size, step, rng)
            for row in range(first, size):
                match = queue[row]
                match.basis, match.checksum, match.ahead = basis, self.checksums[lap.newest], ahead
            possible = count_playable(queue, size, free, 1) == 0
        return size

    def place_in_line(self, match: Records) -> tuple[int, int]:
        """Laps are read whole and in order."""
        return 0, match.basis

    def criteria(self) -> Criteria:
        """Its own scores are left out: they date from the last full lap."""
        return {"proof": self.entrants["through"]}

    def standing(self) -> Ints:
        return self.order.copy()


@inner
def _is_decided(state: Laps) -> bool:
    return bool(state.entrants[state.order[state.top - 1]].through)


@inner
def _has_terms(state: Laps, match: Records, which: int) -> bool:
    return bool(abs(match.checksum - state.checksums[which]) <= 1e-10 * state.checksums[which])


@inner
def _draw_lap(state: Laps, queue: Records, size: int, step: int, rng: np.random.Generator) -> int:
    """Queue each pair with its own chance, and return the queue's new size."""
    terms, count = state.terms[state.lap[0].newest], len(state.entrants)
    # Go along the diagonals, so that neighbours in the queue seldom share an entrant.
    for apart in range(1, count):
        for i in range(count - apart):
            if rng.random() < terms[i, i + apart].chance:
                size = enqueue_either_way(queue, size, i, i + apart, step, rng)
    return size


@inner
def _pay(state: Laps, match: Records) -> None:
    """Move the wealth of every bet that involves either side."""
    pairs, terms, home, away = state.pairs, state.terms[state.lap[0].paying], match.home, match.away
    home_share, away_share = proven_shares(match)
    for_home = (home_share - terms[home, away].baseline) / terms[home, away].chance
    for_away = (away_share - terms[away, home].baseline) / terms[home, away].chance
    for side, other, own, others in (
        (home, away, for_home, for_away),
        (away, home, for_away, for_home),
    ):
        for rival in range(len(pairs)):
            if rival == other:
                pairs[side, rival].growth *= 1 + 2 * terms[side, rival].stake * own
            else:
                pairs[side, rival].growth *= 1 + terms[side, rival].stake * own
                pairs[rival, side].growth *= 1 + terms[rival, side].stake * others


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
    lap, count = state.lap[0], len(state.entrants)
    if step <= lap.basis or _is_decided(state):
        return
    for i in range(count if lap.paying != _NO_BETS else 0):
        for j in range(count):
            pair, terms = state.pairs[i, j], state.terms[lap.paying, i, j]
            if terms.stake > 0:
                # A lap in which no match was drawn counts too.
                drift = (step - lap.basis) * terms.stake * terms.margin
                pair.log_wealth += math.log(pair.growth) + drift
                pair.growth = 1.0
    lap.basis, lap.newest, lap.paying = step, 1 - lap.newest, _NO_BETS
    _update_forecasts(state, state.terms[lap.newest])
    _pick_leaders(state)
    if not _is_decided(state):
        _share_attention(state)
        state.checksums[lap.newest] = _set_chances(state, state.terms[lap.newest])
        _set_stakes(state, state.terms[lap.newest])


@inner
def _update_forecasts(state: Laps, terms: Records) -> None:
    """Blend each pair's rated chance with its own results, and average those into scores."""
    entrants, count = state.entrants, len(state.entrants)
    for i in range(count):
        one = entrants[i]
        one.score, one.error = 0.0, math.sqrt(0.2 / (one.played + 2))
        for j in range(i):
            other, pair = entrants[j], state.pairs[i, j]
            rated, _ = win_chance(one.rating - other.rating, one.variance + other.variance)
            forecast = (_RATINGS_WEIGHT * rated + pair.points) / (_RATINGS_WEIGHT + pair.met)
            terms[i, j].forecast, terms[j, i].forecast = forecast, 1 - forecast
            one.score += forecast / (count - 1)
            other.score += (1 - forecast) / (count - 1)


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
def _set_chances(state: Laps, terms: Records) -> float:
    """Set the chances by Neyman's allocation, and return their checksum.

    A match is more likely to be drawn if it is close, and if its sides have much attention.
    """
    entrants, count = state.entrants, len(state.entrants)
    total = highest = checksum = 0.0
    for i in range(count):
        for j in range(i):
            pair = terms[i, j]
            variance = pair.forecast * (1 - pair.forecast) + state.tuning.least_variance
            pair.chance = math.sqrt(variance * (entrants[i].attention + entrants[j].attention))
            total += pair.chance
            highest = max(highest, pair.chance)
    scale = min(state.length / total, 1 / highest)
    for i in range(count):
        for j in range(i):
            terms[j, i].chance = terms[i, j].chance = scale * terms[i, j].chance
            checksum += terms[i, j].chance * math.sqrt(i * count + j)
    return checksum


@inner
def _set_stakes(state: Laps, terms: Records) -> None:
    """Kelly's stakes, held down so that no result loses more than a share of the wealth."""
    entrants, count, goal = state.entrants, len(state.entrants), math.log(state.target)
    # For each entrant: the variance of its residuals in a lap, and the stakes on it and against it
    # that one result could wipe out.
    variance, lowered = np.zeros((2, count))
    most_for, most_against = np.full((2, count), np.inf)
    # A bet grows fastest if its baseline is what the claim that it opposes would make of the match.
    tuning, caution = state.tuning, min(state.tuning.caution * state.epsilon, 0.9)
    for i in range(count):
        for j in range(count):
            pair = terms[i, j]
            if j != i:
                own_variance = pair.forecast * (1 - pair.forecast)
                pair.baseline = pair.forecast - caution * own_variance
                lowered[i] += caution * own_variance
                variance[i] += own_variance / pair.chance
                most_for[i] = min(most_for[i], pair.chance / pair.baseline)
                most_against[j] = min(most_against[j], pair.chance / pair.baseline)
    for i in range(count):
        for j in range(count):
            one, other, pair = entrants[i], entrants[j], terms[i, j]
            lead, error, pair.stake = one.score - other.score, one.error + other.error, 0.0
            is_won = state.pairs[i, j].log_wealth >= goal
            if i == j or one.attention == 0 or other.attention == 0 or is_won:
                continue
            gap = tuning.gap_epsilons * state.epsilon + tuning.gap_error * error
            gap += tuning.gap_lead * max(lead, -state.epsilon / 2)
            gap = max(gap, _LEAST_GAP_LEAD * lead + _LEAST_GAP_ERROR * error + state.epsilon)
            shared = 2 * pair.forecast * (1 - pair.forecast) / pair.chance
            most = min(most_for[i], most_against[j], pair.chance / pair.baseline / 2)
            kelly = (count - 1) * gap / (variance[i] + variance[j] + shared)
            pair.stake = min(kelly, _MOST_AT_RISK * most)
            pair.margin = (count - 1) * (lead + state.epsilon) - lowered[i] - lowered[j]
