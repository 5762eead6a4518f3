import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sportsrank.ranking.inference.family import Claims, Family
from sportsrank.ranking.inference.procedure import Procedure


def naive_critical_value(lead, errors, method, step_down, two_sided):
    """The step-down as a textbook gives it: drop what is settled, and take the quantile again."""
    if two_sided:
        lead, errors = np.append(lead, -lead), np.vstack((errors, -errors))
    is_open = lead > 0 if (method, step_down) == ("dris", False) else np.ones(len(lead), bool)
    value = np.inf
    while is_open.any():
        value = np.sort(errors[is_open].max(axis=0))[950]
        settled = is_open & ((np.abs(lead) if method == "dris" else lead) > value)
        if not step_down or not settled.any():
            break
        is_open &= ~settled
    return value


@pytest.mark.parametrize("method", ["dri", "dris"])
@pytest.mark.parametrize("step_down", [False, True])
@pytest.mark.parametrize("two_sided", [False, True])
@given(seed=st.integers(0, 10_000), rivals=st.integers(1, 9))
def test_the_step_down_is_the_textbooks(method, step_down, two_sided, seed, rivals):
    rng = np.random.default_rng(seed)
    errors = rng.normal(size=(rivals + 1, 1000))
    lead, weight = rng.normal(1.5, 2, rivals), rng.uniform(0.5, 1, rivals)
    claims = Claims(np.zeros(rivals, int), np.arange(1, rivals + 1), lead, weight)
    family = Family(claims, errors, Procedure(method, step_down, False), two_sided=two_sided)
    weighted = weight[:, None] * (errors[0] - errors[1:])
    expected = naive_critical_value(lead, weighted, method, step_down, two_sided)
    assert family.critical_value(0.95) == pytest.approx(expected)
    assert [family.p_value(each) <= 0.05 for each in lead] == list(lead > expected)


@pytest.mark.parametrize("errors", [None, np.random.default_rng(0).normal(size=(2, 1000))])
def test_one_studentised_claim_has_the_exact_p_value(errors):
    claim = Claims(np.array([0]), np.array([1]), np.array([1.644854]), np.array([0.5**0.5]))
    family = Family(claim, errors, Procedure(), two_sided=False)
    assert family.p_value(claim.lead[0]) == pytest.approx(0.05, abs=1e-6)
