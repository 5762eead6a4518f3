"""The likely rank: where a team lands in most draws of everyone's strength."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.inference.bands import RankRange
from sportsrank.ranking.inference.comparisons import ranks_of

# Results cannot compare groups that never met, so each is given this standard error in log-odds.
_SPREAD_OF_ISLANDS = 1.0


def likely_ranks(values: Floats, errors: Floats, level: float) -> RankRange:
    """Each rank's central quantiles over the rows of ``errors``, widened to hold its estimate."""
    ranks = np.sort(np.argsort(np.argsort(-values - errors)) + 1, axis=0)
    left_out = int(len(errors) * (1 - level) / 2)
    estimate = ranks_of(values)
    return RankRange(
        np.minimum(ranks[left_out], estimate), np.maximum(ranks[-1 - left_out], estimate)
    )


def shift_islands(errors: Floats, island: Ints, rng: np.random.Generator) -> Floats:
    """The errors, with each group that never met the others moved up or down as a whole."""
    labels, member_of = np.unique(island, return_inverse=True)
    return errors + rng.normal(0, _SPREAD_OF_ISLANDS, (len(errors), len(labels)))[:, member_of]
