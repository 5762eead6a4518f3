"""Confidence bands for ranks (DRI and DRIS)."""

from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.inference.comparisons import Comparisons
from sportsrank.ranking.inference.family import bonferroni
from sportsrank.ranking.inference.procedure import Side


class RankRange(NamedTuple):
    """A range of ranks for each team, which includes both of its ends."""

    best: Ints
    worst: Ints


def critical_values(comparisons: Comparisons, level: float, *, joint: bool, side: Side) -> Floats:
    """By team number, the lead that proves a subject to be above or below a rival.

    All that is proved of one subject, over all days and rivals, is true with probability ``level``.
    With ``joint``, that is so of all the subjects at once.
    """
    teams = [
        t[rows] for t, rows in zip(comparisons.ratings.teams, comparisons.subjects, strict=True)
    ]
    rival_counts = np.repeat(comparisons.sizes - 1, [len(subjects) for subjects in teams])
    counts = np.bincount(np.concatenate(teams), rival_counts).astype(int)
    if joint:
        return np.full(len(counts), _joint_critical_value(comparisons, level, side))
    values = np.zeros(len(counts))
    for team in track(np.flatnonzero(counts).tolist(), "Bounding ranks"):
        if comparisons.simulated:
            values[team] = comparisons.family_of(team, side).critical_value(level)
        else:
            values[team] = bonferroni(level, counts[team] * (2 if side == "both" else 1))
    return values


def bands(comparisons: Comparisons, critical: Floats, side: Side) -> RankRange:
    """Each subject's band on each day: below those proved better, and above those proved worse."""
    best, worst = [], []
    for time, rows in enumerate(track(comparisons.subjects, "Counting rivals")):
        needed = critical[comparisons.ratings.teams[time][rows]]
        above, below = np.empty((2, len(rows)), int)
        for part, lead in comparisons.leads_over(time, needed):
            above[part] = (lead < -needed[part, None]).sum(axis=1)
            below[part] = (lead > needed[part, None]).sum(axis=1)
        best.append(1 + above * (side != "worst"))
        worst.append(comparisons.sizes[time] - below * (side != "best"))
    return RankRange(np.concatenate(best), np.concatenate(worst))


def _joint_critical_value(comparisons: Comparisons, level: float, side: Side) -> float:
    subjects = np.array([len(rows) for rows in comparisons.subjects])
    if not comparisons.simulated:
        others = (comparisons.sizes - subjects) * (2 if side == "both" else 1)
        return bonferroni(level, int(subjects @ (subjects - 1 + others)))
    claims = comparisons.claims
    if side != "both" and (subjects < comparisons.sizes).any():
        return comparisons.family(claims, side).critical_value(level)
    # Two subjects each make a claim about the other, and a two-sided family needs only one.
    is_subject = np.bincount(claims.team, minlength=comparisons.sizes.sum()) > 0
    once = claims.pick((claims.team < claims.rival) | ~is_subject[claims.rival])
    return comparisons.family(once, "both").critical_value(level)
