"""The likely rank: where a team lands in most draws of everyone's strength."""

import math

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.inference.bands import RankRange
from sportsrank.ranking.inference.comparisons import ranks_of

# Results cannot compare groups that never met, so each is given this standard error in log-odds.
_SPREAD_OF_ISLANDS = 1.0


def likely_ranks(values: Floats, strengths: Floats, level: float) -> RankRange:
    """Each team's shortest run of ranks that holds its estimate and ``level`` of its draws.

    ``strengths`` has a row for each draw. Of equally short runs, it takes the fullest.
    """
    draws, size = strengths.shape
    ranks = np.empty((draws, size), np.int32)
    np.put_along_axis(ranks, np.argsort(-strengths), np.arange(1, size + 1), axis=1)
    ranks = np.sort(np.ascontiguousarray(ranks.T))
    # One more than the share itself, since a run that is picked to fit the draws flatters itself.
    held = min(math.ceil(level * draws) + 1, draws)
    estimate, team = ranks_of(values)[:, None], np.arange(size)
    best = np.minimum(ranks[:, : draws - held + 1], estimate)
    worst = np.maximum(ranks[:, held - 1 :], estimate)
    # With these offsets, all the teams' ranks ascend as one run.
    offset = team[:, None] * size
    ascending = (ranks + offset).ravel()
    inside = ascending.searchsorted(worst + offset, "right") - ascending.searchsorted(best + offset)
    run = np.argmin((worst - best) * (draws + 1) - inside, axis=1)
    return RankRange(best[team, run], worst[team, run])


def shift_islands(errors: Floats, island: Ints, rng: np.random.Generator) -> Floats:
    """The errors, with each group that never met the others moved up or down as a whole."""
    labels, member_of = np.unique(island, return_inverse=True)
    return errors + rng.normal(0, _SPREAD_OF_ISLANDS, (len(errors), len(labels)))[:, member_of]
