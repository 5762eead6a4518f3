"""The likely rank: where a team lands in most draws of everyone's strength."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.inference.bands import RankRange
from sportsrank.ranking.inference.comparisons import ranks_of

# In log-odds: how far apart groups that never met may be, since their results cannot say.
_DOUBT_BETWEEN_ISLANDS = 1.0


def likely_ranks(values: Floats, errors: Floats, level: float) -> RankRange:
    """The central quantiles of each rank over the rows of ``errors``, and the rank itself."""
    draws, count = errors.shape
    ranks = np.empty((count, draws), np.min_scalar_type(count))
    ranks[np.argsort(-values - errors), np.arange(draws)[:, None]] = np.arange(1, count + 1)
    ranks.sort(kind="stable")
    left_out = int(draws * (1 - level) / 2)
    estimate = ranks_of(values)
    return RankRange(
        np.minimum(ranks[:, left_out], estimate), np.maximum(ranks[:, -1 - left_out], estimate)
    )


def shift_islands(errors: Floats, island: Ints, rng: np.random.Generator) -> Floats:
    """The errors, with each group that never met the others moved up or down as a whole."""
    labels, member_of = np.unique(island, return_inverse=True)
    return errors + rng.normal(0, _DOUBT_BETWEEN_ISLANDS, (len(errors), len(labels)))[:, member_of]
