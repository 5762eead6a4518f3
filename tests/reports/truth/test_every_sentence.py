"""Every sentence and figure on the pages of many generated leagues, against all of their data.

A sentence must fit exactly one pattern in ``claims``, so whoever adds or rewords one changes its
pattern there. ``SPORTSRANK_TRUTH_SEEDS=0-299`` or ``=17,58`` checks those leagues instead.
"""

import os

from tests.reports.truth.audit import Audit
from tests.reports.truth.generator import generate

# Two leagues of each shape, and then those that reach the rarer patterns.
SEEDS = "0-22,26,46,51,58,64,100,113,116,118,122-124,196,214,228,369,375,564,629"


def seeds(written):
    spans = ([*map(int, span.split("-"))] for span in written.split(","))
    return [seed for span in spans for seed in range(span[0], span[-1] + 1)]


def test_each_sentence_is_true_and_each_pattern_is_reached(tmp_path):
    audit, asked = Audit(), os.environ.get("SPORTSRANK_TRUTH_SEEDS")
    for seed in seeds(asked or SEEDS):
        audit.league(generate(seed), tmp_path / str(seed))
    print(dict(audit.counts))
    assert not audit.faults, "\n".join(audit.faults)
    assert asked or not audit.unreached, "\n".join(["No page said:", *audit.unreached])
