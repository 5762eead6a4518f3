"""What is mathematically certain, which no number of runs can show."""

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.criteria import DECIMALS, merit
from sportsrank.results.positions import positions
from sportsrank.results.scorelines import Scorelines
from sportsrank.results.tally import Meetings, Tally
from sportsrank.settings.tiebreakers import Tiebreaker, Tiebreakers

# How many runs' worth of chance is spread over everything that is possible.
_PRIOR_RUNS = 0.5
_BALANCING_ROUNDS = 1000
# Enough for every combination of results in the last round of a league of twenty.
_MOST_COMPARISONS = 25_000_000


def possible_positions(
    fixed: Tally,
    bounds: Floats,
    done: Bools,
    tiebreakers: Tiebreakers,
    members: Ints,
    left: Floats | float = np.inf,
) -> Bools:
    """Members by positions: False where no results can put that team there.

    ``bounds`` are the :func:`merit_bounds` of the ``fixed`` results. A team that is ``done`` has
    every score settled too. Otherwise, teams level on points may end in any order, unless wins
    part them first and one has more than the other can reach in the matches that it has ``left``.
    """
    size = len(members)
    least, most = bounds[:, members]
    above = least[:, None] > most
    if tiebreakers.steps[:1] == (Tiebreaker("wins"),):
        wins = fixed.total("wins")[:, 0]
        has_more = wins[members, None] > (wins + left)[members]
        above |= (least[:, None] == most) & has_more[..., None]

    # Between two teams that are done, the tie-breakers that no other team affects are settled.
    place = positions(fixed, tiebreakers.by_own_results(), members)
    above |= (np.outer(done[members], done[members]) & (place < place.T))[..., None]

    best, worst = above.sum(axis=0), size - 1 - above.sum(axis=1)
    return np.transpose([((best <= at) & (at <= worst)).any(axis=1) for at in range(size)])


def merit_bounds(fixed: Tally, sides: Ints) -> Floats:
    """The least and then the most that each team ends with, in each scenario of open matches."""
    meetings = fixed.meetings
    played = fixed.total("played") + meetings.of_players(sides)[:, None]
    gained = _gains(meetings, sides) + _assumed_bonuses(fixed)[..., None]
    totals = {"played": played, "points": fixed.total("points") + gained}
    return merit("points", totals.__getitem__, meetings.points).round(DECIMALS)


def _gains(meetings: Meetings, sides: Ints) -> Floats:
    """The least and then the most that each team gains from the open matches, in each scenario.

    Few matches get a scenario for every combination of the points that they can give, or else of
    their results, which shows that rivals who meet cannot both win. More get a single one, from
    losing them all to winning them all.
    """
    endings = Scorelines.extremes(meetings.points, meetings.listed_bonuses)
    worth, teams = endings.worth("points", meetings.points), len(meetings.adjustments)
    by_points = np.unique(worth, axis=1, return_inverse=True)[1].ravel()
    for kinds in (by_points, endings.outcome):
        ranges = _ranges(worth, kinds)
        if teams**2 * ranges.shape[2] ** sides.shape[1] <= _MOST_COMPARISONS:
            break
    else:
        return np.multiply.outer([worth.min(), worth.max()], meetings.of_players(sides)[:, None])
    gained = np.zeros((2, teams, 1))
    for pair in sides.T:
        plays = np.transpose([meetings.of_players(side) for side in pair])
        gained = (gained[:, :, None] + (plays @ ranges)[..., None]).reshape(2, teams, -1)
    return gained


def _assumed_bonuses(fixed: Tally) -> Floats:
    """The least and then the most that other bonuses in the assumed matches add for each team."""
    meetings = fixed.meetings
    endings = Scorelines.extremes(meetings.points, meetings.listed_bonuses)
    ranges = _ranges(endings.worth("bonus", meetings.points), endings.outcome)
    change = np.zeros((2, len(meetings.adjustments)))
    for (sides, scorelines), ended in zip(meetings.simulated, fixed.endings, strict=True):
        taken = scorelines.take(ended[:, 0])
        others = ranges[..., (2 * taken.outcome).astype(int)] - taken.worth(
            "bonus", meetings.points
        )
        change += [meetings.of_players(sides, each) for each in others]
    return change


def _ranges(worth: Floats, kinds: Floats | Ints) -> Floats:
    """The least and the most, by the two sides, by the kinds of ending in ascending order."""
    parts = [worth[:, kinds == kind] for kind in np.unique(kinds)]
    return np.stack([[part.min(axis=1), part.max(axis=1)] for part in parts], axis=-1)


def position_chances(counts: Ints, possible: Bools) -> Floats:
    """The share of runs, nudged so that nothing possible has chance 0.

    Each team's chances still add up to 1, and so do each position's.
    """
    spread = _attainable(possible, counts > 0).astype(float)
    for _ in range(_BALANCING_ROUNDS):
        spread /= spread.sum(axis=0)
        totals = spread.sum(axis=1, keepdims=True)
        spread /= totals
        if np.abs(totals - 1).max() < 1e-9:
            break
    chances: Floats = counts + _PRIOR_RUNS * spread
    chances /= chances.sum(axis=1, keepdims=True)
    return chances


def _attainable(possible: Bools, seen: Bools) -> Bools:
    """Without the positions that a team can take only by leaving some other position empty.

    To take another's position, it needs a chain of teams who each take the next one's, back to it.
    """
    leads_to = ((possible | seen).astype(np.float32) @ seen.T) > 0
    for _ in range(len(possible).bit_length()):
        leads_to = (leads_to.astype(np.float32) @ leads_to) > 0
    return np.asarray((possible | seen) & (leads_to.T.astype(np.float32) @ seen > 0))


def chance_between(chances: Floats, best: int, worst: int) -> Floats:
    """The chance of ending from ``best`` to ``worst``. It is exactly 1 if no other is possible."""
    inside = chances[:, best - 1 : worst].sum(axis=1)
    outside = chances[:, : best - 1].sum(axis=1) + chances[:, worst:].sum(axis=1)
    share: Floats = inside / (inside + outside)
    return share
