"""LUCB and KL-LUCB on Borda scores.

From Kumar, Khyalia, Khandelwal and Taneja (2019), after Kalyanakrishnan et al. (2012) and Kaufmann
and Kalyanakrishnan (2013). To pull an entrant is to play it against a uniformly random other,
with a coin for the venue. The result counts for the one pulled alone.
"""

import math
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Ints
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
from sportsrank.tournament.rules import TournamentRules

_ARM = np.dtype(
    [
        ("entrant", np.int64),
        ("pulls", np.float64),
        ("points", np.float64),
        ("conceded", np.float64),
        # The means of those two, which sum to 1 unless a game was interrupted.
        ("mean", np.float64),
        ("mean_conceded", np.float64),
        # The costly term of each bound: 1 / sqrt(2 pulls), or for KL-LUCB the mean's entropy.
        ("for_lower", np.float64),
        ("for_upper", np.float64),
    ]
)
_NOBODY = -1


class Lucb(NamedTuple):
    top: int
    epsilon: float
    delta: float
    uses_kl: bool
    arms: Records
    """In descending order of mean, then ascending order of entrant."""
    clock: Ints
    """The latest step observed, in an array so that it can change."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        arms = np.zeros(len(field), _ARM)
        arms["entrant"] = np.arange(len(field))
        uses_kl = rules.policy == "kl-lucb"
        return cls(rules.top, rules.epsilon, rules.delta, uses_kl, arms, np.zeros(1, np.int64))

    @inner
    def observe(self, match: Records) -> None:
        if match.step == 0:
            return
        self.clock[0] = max(self.clock[0], match.step)
        arms, entrant, place = self.arms, _pulled(match), 0
        won, lost = proven_shares(match)
        if match.away_pulled:
            won, lost = lost, won
        while arms[place].entrant != entrant:
            place += 1
        pulls, points = arms[place].pulls + 1, arms[place].points + won
        mean, conceded = points / pulls, arms[place].conceded + lost
        # Only this arm's mean has changed, so only it has to move.
        while place > 0 and not _is_ahead(arms[place - 1], mean, entrant):
            arms[place] = arms[place - 1]
            place -= 1
        while place + 1 < len(arms) and _is_ahead(arms[place + 1], mean, entrant):
            arms[place] = arms[place + 1]
            place += 1
        arm = arms[place]
        arm.entrant, arm.pulls, arm.points, arm.mean = entrant, pulls, points, mean
        arm.conceded, arm.mean_conceded = conceded, conceded / pulls
        if self.uses_kl:
            arm.for_lower, arm.for_upper = _entropy(mean), _entropy(arm.mean_conceded)
        else:
            arm.for_lower = arm.for_upper = 1 / math.sqrt(2 * pulls)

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
        ready = count_playable(queue, size, free, courts)
        if ready == courts:
            return size
        arms, entrants, step = self.arms, len(self.arms), self.clock[0] + 1
        for waiting in range(size):
            step = max(step, queue[waiting].step + 1)
        if step == 1:
            for entrant in range(entrants):
                size = _pull(queue, size, entrant, entrants, step, rng)
            return size

        rate = _exploration_rate(self.uses_kl, entrants, step - 1, self.delta)
        weakest, lower = _critical_arm(arms, self.top, self.uses_kl, rate, True, queue, 0, None)
        rival, upper = _critical_arm(arms, self.top, self.uses_kl, rate, False, queue, 0, None)
        if upper - lower < self.epsilon:
            return DONE
        for turn in range(max(2, courts - ready)):
            leads = turn % 2 == 1
            entrant = weakest if leads else rival
            if not _can_pull(entrant, queue, size, free):
                entrant, _ = _critical_arm(
                    arms, self.top, self.uses_kl, rate, leads, queue, size, free
                )
            if entrant != _NOBODY:
                size = _pull(queue, size, entrant, entrants, step, rng)
        return size

    def place_in_line(self, match: Records) -> tuple[int, int]:
        """Each entrant's pulls are read in order."""
        return _pulled(match), match.step

    def criteria(self) -> Criteria:
        arms = self.arms[np.argsort(self.arms["entrant"])]
        return {"tests_won": arms["mean"], "entry": -arms["entrant"]}

    def standing(self) -> Ints:
        order: Ints = self.arms["entrant"].copy()
        return order


@inner
def _is_ahead(arm: Records, mean: float, entrant: int) -> bool:
    return bool(arm.mean > mean or (arm.mean == mean and arm.entrant < entrant))


@inner
def _pull(
    queue: Records, size: int, entrant: int, entrants: int, step: int, rng: np.random.Generator
) -> int:
    # Drawn from everyone, free or not: drawing from the free would not be uniform.
    opponent = int(rng.random() * (entrants - 1))
    size = enqueue_either_way(queue, size, entrant, opponent + (opponent >= entrant), step, rng)
    queue[size - 1].away_pulled = queue[size - 1].away == entrant
    return size


@inner
def _pulled(match: Records) -> int:
    return int(match.away if match.away_pulled else match.home)


@inner
def _can_pull(entrant: int, queue: Records, size: int, free: Bools) -> bool:
    """One pull at a time waits for a court, so nobody has more pulls than there are steps."""
    can = free[entrant]
    for waiting in range(size):
        can &= queue[waiting].issued or _pulled(queue[waiting]) != entrant
    return bool(can)


@inner
def _exploration_rate(uses_kl: bool, entrants: int, rounds: int, delta: float) -> float:
    """The papers' exploration rate β. For LUCB, its square root."""
    if uses_kl:
        log_x = math.log(405.5 * entrants / delta) + 1.1 * math.log(rounds)
        return log_x + math.log(log_x)
    return math.sqrt(math.log(1.25 * entrants * float(rounds) ** 4 / delta))


@inner
def _critical_arm(
    arms: Records,
    top: int,
    uses_kl: bool,
    rate: float,
    leads: bool,
    queue: Records,
    size: int,
    free: Bools | None,
) -> tuple[int, float]:
    """The leader with the lowest lower bound, or else the other with the highest upper bound.

    Given ``free``, only among those who can be pulled. A lower bound on winning is one less an
    upper bound on losing, so both sides look for the highest, outwards from the cut.
    """
    found, highest, log_high, log_rest = _NOBODY, -np.inf, 0.0, 0.0
    for distance in range(top if leads else len(arms) - top):
        arm = arms[top - 1 - distance if leads else top + distance]
        if free is not None and not _can_pull(arm.entrant, queue, size, free):
            continue
        mean = 1 - (arm.mean if leads else arm.mean_conceded)
        cached = arm.for_lower if leads else arm.for_upper
        if arm.pulls == 0:
            bound = np.inf
        elif not uses_kl:
            bound = mean + rate * cached
        elif mean < highest and (
            highest >= 1 or -cached - mean * log_high - (1 - mean) * log_rest >= rate / arm.pulls
        ):
            # This arm's bound is below the highest so far, so it need not be solved for.
            continue
        else:
            bound = _kl_upper_bound(mean, cached, rate / arm.pulls)
            if bound < 1:
                log_high, log_rest = math.log(bound), math.log(1 - bound)
        if bound > highest:
            found, highest = arm.entrant, bound
    return found, 1 - highest if leads else highest


@inner
def _entropy(mean: float) -> float:
    if mean == 0 or mean == 1:
        return 0.0
    return -mean * math.log(mean) - (1 - mean) * math.log(1 - mean)


@inner
def _kl_upper_bound(mean: float, entropy: float, divergence: float) -> float:
    """The q above the mean with kl(mean, q) = divergence, by Newton's method from above."""
    if mean == 1:
        return 1.0
    bound = min(mean + math.sqrt(divergence / 2), -math.expm1(-(divergence + entropy) / (1 - mean)))
    change = 1.0
    while bound < 1 and change > 1e-7 * (1 - bound):
        excess = -entropy - mean * math.log(bound) - (1 - mean) * math.log(1 - bound) - divergence
        change = excess * bound * (1 - bound) / (bound - mean)
        if bound - change == bound:
            break
        bound -= change
    return bound
