"""What is mathematically certain, which no number of runs can show."""

from itertools import takewhile

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.positions import BY_OPPONENTS, DECIMALS, merit, positions
from sportsrank.results.tally import Tally
from sportsrank.settings.rules import Rules

# How many runs' worth of chance is spread over everything that is possible.
_IMAGINED_RUNS = 0.5
_BALANCING_ROUNDS = 1000


def possible_positions(fixed: Tally, left: Ints, done: Bools, rules: Rules, members: Ints) -> Bools:
    """Members by positions: False where no results can put that team there.

    Each team adds ``left`` open matches to its ``fixed`` ones. One that is ``done`` has every score
    settled too. A team is surely above another if it stays there when it loses every match and the
    other wins them all.
    """
    points = rules.points
    played = fixed.total("played")[:, 0] + left

    def final(worth: float) -> Floats:
        totals = {"played": played, "points": fixed.total("points")[:, 0] + worth * left}
        return merit("points", totals.__getitem__, points)[members].round(DECIMALS)

    least, most = final(points.loss), final(points.win)
    above = least[:, None] > most

    # Between two teams that are done, the tie-breakers that no other team affects are settled.
    own = takewhile(
        lambda each: not each.head_to_head and each.criterion not in BY_OPPONENTS, rules.tiebreakers
    )
    place = positions(fixed, tuple(own), members)
    above |= np.outer(done[members], done[members]) & (place < place.T)

    size = len(members)
    best, worst = above.sum(axis=0), size - 1 - above.sum(axis=1)
    position = np.arange(size)
    return np.asarray((best[:, None] <= position) & (position <= worst[:, None]))


def position_chances(counts: Ints, possible: Bools) -> Floats:
    """The share of runs, nudged so that nothing possible has chance 0.

    Each team's chances still add up to 1, and so do each position's.
    """
    spread = possible.astype(float)
    for _ in range(_BALANCING_ROUNDS):
        spread /= spread.sum(axis=0)
        totals = spread.sum(axis=1, keepdims=True)
        spread /= totals
        if np.abs(totals - 1).max() < 1e-9:
            break
    chances: Floats = counts + _IMAGINED_RUNS * spread
    return chances / chances.sum(axis=1, keepdims=True)


def chance_between(chances: Floats, best: int, worst: int) -> Floats:
    """Of finishing from ``best`` to ``worst``: exactly 1 if no other position has any chance."""
    inside = chances[:, best - 1 : worst].sum(axis=1)
    outside = chances[:, : best - 1].sum(axis=1) + chances[:, worst:].sum(axis=1)
    share: Floats = inside / (inside + outside)
    return share
