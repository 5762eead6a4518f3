import numpy as np
from scipy.stats import false_discovery_control

from sportsrank.ranking.inference.curves import discoveries


def test_discoveries_are_those_of_scipy():
    rng = np.random.default_rng(0)
    for size in rng.integers(1, 40, 100):
        p = (rng.random(size) ** rng.uniform(1, 8)).round(4)
        assert (discoveries(p, 0.05) == (false_discovery_control(p, method="by") <= 0.05)).all()
