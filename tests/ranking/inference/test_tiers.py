import numpy as np

from sportsrank.ranking.inference.tiers import tiers


def tiers_of(*values):
    values = np.array(values, float)
    return tiers(values, values[:, None] - values, 3.0, 0.95).tolist()


def test_tiers_are_cut_at_the_gaps():
    assert tiers_of(9, 8.5, 6.5, 6, 5.9, 0, -1) == [1, 1, 2, 2, 2, 3, 3]


def test_a_league_with_no_proved_pair_is_one_tier():
    assert tiers_of(2.9, 2.8, 0.1, 0) == [1, 1, 1, 1]
    assert tiers_of(0) == [1]
