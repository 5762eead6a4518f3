"""laps: a guarantee for any win matrix, won by betting. docs/methods/tournaments.md proves it.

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
    sort_by,
    with_compiled_methods,
)
from sportsrank.tournament.policies.forecast import forecast
from sportsrank.tournament.rules import TournamentRules

_RATING_VARIANCE = 0.9
# How many of a pair's own results weigh as much as their ratings do.
_RATINGS_WORTH = 50.0
# The gap that a bet expects, in epsilons and as shares of the lead so far and of its error.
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


@with_compiled_methods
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
    scratch: Floats

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        count = len(field)
        entrants, pairs = np.zeros(count, _ENTRANT), np.zeros((count, count), _PAIR)
        entrants["variance"], pairs["growth"] = _RATING_VARIANCE, 1
        lap = np.array([(-1, 0, 0.0)], _LAP)
        target = rules.top * (count - rules.top) / rules.delta
        order, rivals, scratch = np.arange(count), np.arange(count), np.zeros((3, count))
        return cls(rules.top, rules.epsilon, target, entrants, pairs, lap, order, rivals, scratch)

    def observe(self, match: Records) -> None:
        if match.step == 0:
            return
        lap = self.lap[0]
        self.settle(match.basis)
        # After an older result is corrected, later laps were drawn with other chances than those
        # worked out here. They still teach the forecasts, but settle no bets.
        if abs(match.checksum - lap.checksum) <= 1e-10 * lap.checksum:
            self.pay(match.home, match.away, match.outcome)
        else:
            lap.checksum = np.nan
        lap.step = max(lap.step, match.step)
        self.learn(match.home, match.away, match.outcome)

    def plan(
        self, queue: Records, size: int, free: Bools, courts: int, rng: np.random.Generator
    ) -> int:
        if count_playable(queue, size, free, 1):
            return size
        lap, count = self.lap[0], len(self.entrants)
        if size == 0:
            self.settle(lap.step)
            if self.entrants[self.order[self.top - 1]].through:
                return DONE
        elif queue[0].basis > lap.basis:
            self.settle(queue[0].basis)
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
            size = self.draw_lap(queue, size, step, rng)
            possible = count_playable(queue, size, free, 1) == 0
        return size

    def standing(self) -> Ints:
        return self.order.copy()

    def draw_lap(self, queue: Records, size: int, step: int, rng: np.random.Generator) -> int:
        lap, count = self.lap[0], len(self.entrants)
        # Along the diagonals, so that neighbours in the queue seldom share an entrant.
        for apart in range(1, count):
            for i in range(count - apart):
                if rng.random() < self.pairs[i, i + apart].chance:
                    size = enqueue_either_way(queue, size, i, i + apart, step, rng)
                    queue[size - 1].basis, queue[size - 1].checksum = lap.basis, lap.checksum
        return size

    def pay(self, home: int, away: int, outcome: float) -> None:
        """Move the wealth of every bet that involves either side."""
        pairs = self.pairs
        surprise = (outcome - pairs[home, away].forecast) / pairs[home, away].chance
        for side, other, good_news in ((home, away, surprise), (away, home, -surprise)):
            for rival in range(len(pairs)):
                backing, opposing = pairs[side, rival], pairs[rival, side]
                if rival == other:
                    backing.growth *= 1 + 2 * backing.stake * good_news
                else:
                    backing.growth *= 1 + backing.stake * good_news
                    opposing.growth *= 1 - opposing.stake * good_news

    def learn(self, home: int, away: int, outcome: float) -> None:
        """One step of a Glicko-like filter, for the forecasts of later laps."""
        one, other = self.entrants[home], self.entrants[away]
        expected, flattening = forecast(one.rating - other.rating, one.variance + other.variance)
        information = flattening**2 * expected * (1 - expected)
        for side, pair, points, surprise in (
            (one, self.pairs[home, away], outcome, outcome - expected),
            (other, self.pairs[away, home], 1 - outcome, expected - outcome),
        ):
            side.variance = 1 / (1 / side.variance + information)
            side.rating += side.variance * flattening * surprise
            side.played += 1
            pair.points += points
            pair.met += 1

    def settle(self, step: int) -> None:
        """Close the books on the laps up to that step, and prepare the next."""
        lap, entrants, count = self.lap[0], self.entrants, len(self.entrants)
        if step <= lap.basis:
            return
        # A lap in which no match was drawn counts too.
        laps = 0 if math.isnan(lap.checksum) else step - lap.basis
        for i in range(count):
            for j in range(count):
                pair = self.pairs[i, j]
                if pair.stake > 0:
                    margin = (count - 1) * (entrants[i].score - entrants[j].score + self.epsilon)
                    pair.log_wealth += math.log(pair.growth) + laps * pair.stake * margin
                    pair.growth = 1.0
        lap.basis = step
        self.update_forecasts()
        self.pick_leaders()
        if not entrants[self.order[self.top - 1]].through:
            self.share_attention()
            lap.checksum = self.set_chances()
            self.set_stakes()

    def update_forecasts(self) -> None:
        entrants, count = self.entrants, len(self.entrants)
        for i in range(count):
            one = entrants[i]
            one.score, one.error = 0.0, math.sqrt(0.2 / (one.played + 2))
            for j in range(i):
                other, pair = entrants[j], self.pairs[i, j]
                rated, _ = forecast(one.rating - other.rating, one.variance + other.variance)
                pair.forecast = (_RATINGS_WORTH * rated + pair.points) / (_RATINGS_WORTH + pair.met)
                self.pairs[j, i].forecast = 1 - pair.forecast
                one.score += pair.forecast / (count - 1)
                other.score += (1 - pair.forecast) / (count - 1)

    def pick_leaders(self) -> None:
        """Put through those whose K least wealths reach the target between them."""
        count = len(self.entrants)
        keys, merit = self.scratch[0], self.scratch[1]
        for i in range(count):
            entrant = self.entrants[i]
            for j in range(count):
                keys[j] = np.inf if j == i else self.pairs[i, j].log_wealth
            if not entrant.through:
                entrant.through = self.least_wealth(keys) >= self.target
            merit[i] = -entrant.score - entrant.through
        sort_by(merit, self.order)

    def least_wealth(self, log_wealth: Floats) -> float:
        sort_by(log_wealth, self.rivals)
        total = 0.0
        for place in range(self.top):
            total += math.exp(log_wealth[self.rivals[place]])
        return total

    def share_attention(self) -> None:
        """Attend to the bets that each leader still has to win, by the matches they will take."""
        entrants, count, goal = self.entrants, len(self.entrants), math.log(self.target)
        needs, rivals = self.scratch[0], self.rivals
        for i in range(count):
            entrants[i].attention = 0.0
        for place in range(self.top):
            i = self.order[place]
            if entrants[i].through:
                continue
            for j in range(count):
                trust = max(1 - 3 * entrants[j].error, 0.0)
                gap = self.epsilon + trust * (entrants[i].score - entrants[j].score)
                left = goal - self.pairs[i, j].log_wealth
                needs[j] = (left + 1) / max(gap, self.epsilon / 4, 1e-3) ** 2 if left > 0 else 0.0
            needs[i] = np.inf
            sort_by(needs, rivals)
            for nearest in range(count - self.top):
                j = rivals[nearest]
                weight = needs[j] ** (2 * _ATTENTION_POWER)
                entrants[i].attention += weight
                entrants[j].attention += weight

    def set_chances(self) -> float:
        """Neyman's allocation: more of the matches that are close and that matter to both sides."""
        entrants, count = self.entrants, len(self.entrants)
        total = highest = checksum = 0.0
        for i in range(count):
            for j in range(i):
                pair = self.pairs[i, j]
                variance = pair.forecast * (1 - pair.forecast) + _LEAST_VARIANCE
                pair.chance = math.sqrt(variance * (entrants[i].attention + entrants[j].attention))
                total += pair.chance
                highest = max(highest, pair.chance)
        scale = min(max(count, count**2 / 50) / total, 1 / highest)
        for i in range(count):
            for j in range(i):
                self.pairs[j, i].chance = self.pairs[i, j].chance = scale * self.pairs[i, j].chance
                checksum += self.pairs[i, j].chance * math.sqrt(i * count + j)
        return checksum

    def set_stakes(self) -> None:
        """Kelly's stakes, held down so that no result loses more than a share of the wealth."""
        entrants, count, goal = self.entrants, len(self.entrants), math.log(self.target)
        noise, most_for, most_against = self.scratch[0], self.scratch[1], self.scratch[2]
        for i in range(count):
            noise[i], most_for[i], most_against[i] = 0.0, np.inf, np.inf
            for j in range(count):
                pair = self.pairs[i, j]
                if j != i:
                    noise[i] += pair.forecast * (1 - pair.forecast) / pair.chance
                    most_for[i] = min(most_for[i], pair.chance / pair.forecast)
                    most_against[i] = min(most_against[i], pair.chance / (1 - pair.forecast))
        for i in range(count):
            for j in range(count):
                one, other, pair = entrants[i], entrants[j], self.pairs[i, j]
                pair.stake = 0.0
                if i == j or one.attention == 0 or other.attention == 0 or pair.log_wealth >= goal:
                    continue
                gap = _GAP_EPSILONS * self.epsilon + _GAP_ERROR * (one.error + other.error)
                gap += _GAP_LEAD * max(one.score - other.score, -self.epsilon / 2)
                shared = 2 * pair.forecast * (1 - pair.forecast) / pair.chance
                most = min(most_for[i], most_against[j], pair.chance / pair.forecast / 2)
                kelly = (count - 1) * gap / (noise[i] + noise[j] + shared)
                pair.stake = min(kelly, _MOST_AT_RISK * most)
