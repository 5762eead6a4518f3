"""How a match between equal sides usually ends, from the league's latest scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.ranking.models.inputs.form import Form
from sportsrank.results.extras import best_of
from sportsrank.results.history import History

_LATEST = 2000
# The root of a Poisson count plus this is nearly normal, with a variance of 1/4 (Anscombe, 1948).
_ROOT_OFFSET, _ROOT_VARIANCE = 3 / 8, 1 / 4
_PRIOR_MATCHES = 5
_FORM_PRIOR_MATCHES = 50
# Scores are listed to this many standard deviations, where that makes no more than so many.
_REACH, _MOST_SCORES = 5, 600
# A score or margin is taken to be unusually common once it is seen some times more than this.
_PRIOR_COUNT = 10
# A score that should have come up this often, and never has, is ruled out, as 4 is in rugby.
_MISSED_BY_RULE = 5
# Winners with one or two different scores, in this many matches for each, were racing to them.
_MATCHES_THAT_SHOW_A_RACE = 10
# So many equal totals are no accident. A few others are typing slips or abandoned matches.
_MATCHES_THAT_SHOW_A_TOTAL, _SHARE_WITH_THE_TOTAL = 5, 0.9


@dataclass(frozen=True, eq=False)
class UsualScores:
    """Distinct scorelines and their weights."""

    home: Floats
    away: Floats
    weight: Floats
    is_open_ended: bool
    """False where a match ends when a side has enough, as in sets, or has a set number of frames.
    Only some scores are then possible, and the total does not depend on who scores freely."""

    @classmethod
    def of(cls, scored: History, *, sets: int, neutral: bool) -> Self | None:
        """For matches of best of so many ``sets``, or of any length. None if none had a score.

        ``scored`` are a model's.
        """
        matches = scored.select(best_of(scored) == sets) if sets else scored
        matches = matches.select(slice(-_LATEST, None))
        if not len(matches):
            return None
        scores = np.column_stack((matches.home_score, matches.away_score))
        is_race = scored.configuration.settings().scores == "games" or _ends_at_a_target(scores)
        splits = scores[:0] if is_race else _splits_of_a_set_total(scores)
        is_open_ended = not is_race and not len(splits)
        both_ways = np.concatenate((scores, scores[:, ::-1], splits))
        # The home side's wins can be unlike the visitors', as when it need not bat to the end.
        alike = both_ways if neutral else scores[~matches.neutral]
        smoothed = _smoothed(both_ways, alike @ [1, -1]) if is_open_ended else None
        home, away, weight = smoothed or _as_seen(both_ways)
        return cls(home, away, weight * _between_equals(matches, home - away), is_open_ended)


def _splits_of_a_set_total(scores: Floats) -> Floats:
    """Every way to share the total, if nearly all matches have the same one. Else there is none."""
    totals = scores.sum(axis=1)
    total = np.median(totals)
    alike = (totals == total).sum()
    is_set = alike >= max(_MATCHES_THAT_SHOW_A_TOTAL, _SHARE_WITH_THE_TOTAL * len(totals))
    home = np.arange(total // 1 + 1 if is_set and total <= _MOST_SCORES else 0)
    return np.column_stack((home, total - home))


def _ends_at_a_target(scores: Floats) -> bool:
    targets = len(np.unique(scores.max(axis=1)))
    return targets <= min(2, len(scores) // _MATCHES_THAT_SHOW_A_RACE)


def _as_seen(scores: Floats) -> tuple[Floats, Floats, Floats]:
    """The scorelines that have happened, and the nearest to them of any result that has not."""
    low, high = np.sort(scores[np.abs(scores @ [1, -1]).argmin()])
    unseen = [[low, low]] * bool((scores[:, 0] != scores[:, 1]).all())
    unseen += [[high + 1, low], [low, high + 1]] * bool((scores[:, 0] == scores[:, 1]).all())
    distinct, count = np.unique([*scores, *unseen], axis=0, return_counts=True)
    return distinct[:, 0], distinct[:, 1], count.astype(float)


def _smoothed(scores: Floats, margins: Floats) -> tuple[Floats, Floats, Floats] | None:
    """Every plausible scoreline, from a normal fit to the scores' roots, if they are counts."""
    if (scores < 0).any() or (scores % 1).any():
        return None
    roots = np.sqrt(scores + _ROOT_OFFSET)
    mean, imagined = roots.mean(), 2 * _PRIOR_MATCHES
    scatter = (roots - mean).T @ (roots - mean) + imagined * _ROOT_VARIANCE * np.eye(2)
    covariance = scatter / (len(roots) + imagined)
    reach = _REACH * np.sqrt(covariance[0, 0])
    low = int(min(max(mean - reach, 0) ** 2, scores.min()))
    high = int(max((mean + reach) ** 2, scores.max()))
    if high - low > _MOST_SCORES:
        return None
    grid = np.mgrid[low : high + 1, low : high + 1].reshape(2, -1)
    root = np.sqrt(grid + _ROOT_OFFSET)
    distance = ((root - mean) * np.linalg.solve(covariance, root - mean)).sum(axis=0)
    weight = np.exp(-distance / 2) / root.prod(axis=0)

    def excess(listed: Floats, seen: Floats, impossible_at: float = np.inf) -> Floats:
        """How much more often each value came up than the fit says, as 3 and 7 do in the NFL."""
        expected = np.bincount(listed.astype(int), weight) * len(seen) / weight.sum()
        found = np.bincount(seen.astype(int), minlength=len(expected))
        ratio = (found + _PRIOR_COUNT) / (expected + _PRIOR_COUNT)
        return np.where((found == 0) & (expected > impossible_at), 0, ratio)

    weight *= excess(grid[0] - low, scores[:, 0] - low, _MISSED_BY_RULE)[grid - low].prod(axis=0)
    margin = grid[0] - grid[1] + high - low
    weight *= excess(margin, margins + high - low)[margin]
    return grid[0].astype(float), grid[1].astype(float), weight


def _between_equals(matches: History, margins: Floats) -> Floats:
    """Factors that take out of those margins' spread the part that is due to mismatches."""
    margin = matches.home_score - matches.away_score
    if not margin.any():
        return np.ones(len(margins))
    sides = np.column_stack((matches.home, matches.away))
    form = Form(sides, matches.day, margin, latest=30, prior_matches=10).gaps()
    known: Floats = np.column_stack((form, ~matches.neutral))
    # A young league's few results are easily foretold by chance, so the fit is shrunk.
    foretold = known @ np.linalg.lstsq(known, margin, rcond=None)[0]
    foretold *= len(margin) / (len(margin) + _FORM_PRIOR_MATCHES)
    variance = np.mean(margin**2)
    noise = max(variance - np.mean(foretold**2), variance / 2)
    factors: Floats = np.exp(-(margins**2) / variance * (variance / noise - 1) / 2)
    return factors
