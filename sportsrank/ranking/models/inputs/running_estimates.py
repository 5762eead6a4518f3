"""Running estimates: for each match, a figure from that day and earlier, never from later."""

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints

# Terms are summed in spans of this many half-lives, so that 2 to that power cannot overflow.
_LONGEST_SPAN = 512


def fading_cumsum(values: Floats, time: Floats) -> Floats:
    """``cumsum`` down the rows, in which each term halves with every unit of ascending ``time``.

    It begins with a row of zeros, so row k is the total of the first k rows.
    """
    totals = np.zeros((len(values) + 1, *values.shape[1:]))
    start = 0
    while start < len(time):
        stop = int(np.searchsorted(time, time[start] + _LONGEST_SPAN, "right"))
        growth = np.exp2(time[start:stop] - time[start]).reshape(-1, *[1] * (values.ndim - 1))
        carried = totals[start] * np.exp2(time[max(start - 1, 0)] - time[start])
        sums = np.cumsum(values[start:stop] * growth, axis=0)
        totals[start + 1 : stop + 1] = (carried + sums) / growth
        start = stop
    return totals


def run_starts(ascending: Ints) -> Ints:
    """Where each run of equal values begins."""
    return np.flatnonzero(np.diff(ascending, prepend=ascending[:1] - 1))


def first_equal(ascending: Ints) -> Ints:
    """For each value, where its run of equal ones begins."""
    starts = run_starts(ascending)
    return np.repeat(starts, np.diff(starts, append=len(ascending)))


def stable_order(teams: Ints) -> Ints:
    """A stable ``argsort`` of small integers, by a plain sort that is several times as quick."""
    return np.sort(teams.astype(np.int64) << 32 | np.arange(len(teams))) & 0xFFFF_FFFF


def search_by_team(keys: Ints, teams: Ints, stride: int, within: Ints) -> Ints:
    """Where each ``team * stride + within`` belongs among the ascending keys.

    The searches are made team by team, since millions that jump about are far slower.
    """
    wanted = teams.astype(np.int64) * stride + within
    order = stable_order(np.broadcast_to(teams, wanted.shape).ravel())
    places = np.empty(wanted.size, np.intp)
    places[order] = np.searchsorted(keys, wanted.ravel()[order])
    return places.reshape(wanted.shape)


def running_total(values: Floats | Ints | Bools, day: Ints, half_life: float) -> Floats:
    """For each row, the fading sum to the end of its day, so that a day's order cannot matter."""
    starts = run_starts(day)
    daily = np.add.reduceat(np.asarray(values, dtype=float), starts)
    totals = fading_cumsum(daily, day[starts] / half_life)[1:]
    return np.repeat(totals, np.diff(starts, append=len(day)), axis=0)


def running_odds(
    share: Floats,
    weight: Floats,
    day: Ints,
    *,
    half_life: float,
    prior: float,
    prior_matches: float,
) -> Floats:
    """The odds of the weighted shares so far, after ``prior_matches`` at log-odds ``prior``."""
    expected = 1 / (1 + np.exp(-prior))
    won = running_total(weight * share, day, half_life) + prior_matches * expected
    lost = running_total(weight * (1 - share), day, half_life) + prior_matches * (1 - expected)
    odds: Floats = won / lost
    return odds
