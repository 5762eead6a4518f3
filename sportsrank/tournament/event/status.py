"""Where a live tournament stands: everyone's score and chances, and who is in and out."""

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Floats, Ints, Seed
from sportsrank.ranking.ratings import draw_normal
from sportsrank.results.table import Table
from sportsrank.tournament.event import words
from sportsrank.tournament.event.ledger import Ledger, as_records
from sportsrank.tournament.policies import engine
from sportsrank.tournament.policies.base import Policy
from sportsrank.tournament.policies.formats import Knockout
from sportsrank.tournament.policies.laps import Laps
from sportsrank.tournament.policies.posterior import Posterior
from sportsrank.tournament.rules import check_count

_DRAWS = 4000
_Z_90 = 1.644854
_SURE = 0.9


def standing(ledger: Ledger, policy: Policy, posterior: Posterior | None = None) -> Ints:
    """Those who are still entered, from best to worst."""
    field = ledger.field()
    order: Ints
    if isinstance(policy, Laps):
        # Its own order dates from the last full lap, and ignores unscheduled matches.
        score = (posterior or _fitted(ledger)).score.round(9)
        order = np.lexsort((field.lot, -score, -policy.entrants["through"]))
    else:
        order = policy.standing()
    return order[field.entered[order]]


def table(ledger: Ledger, policy: Policy, finished: bool, guaranteed: bool, seed: Seed) -> Table:
    rules, posterior = ledger.rules, _fitted(ledger)
    order = standing(ledger, policy, posterior)
    rows = np.concatenate((order, np.flatnonzero(~posterior.entered)))
    p_top = _chances_of_top(posterior, rules.top, np.random.default_rng(seed), _DRAWS)
    selected = np.isin(np.arange(len(rows)), order[: rules.top])
    verdicts = _verdicts(policy, p_top, selected, guaranteed, finished)
    verdicts[~posterior.entered] = "withdrawn"
    reach = _Z_90 * np.sqrt(np.maximum(np.diag(posterior.score_covariance), 0))
    played, won, drawn = _tally(ledger)

    def if_entered(figures: Floats) -> Floats:
        return np.where(posterior.entered[rows], figures[rows].clip(0, 1), np.nan)

    names = np.array(ledger.names, object)
    groups = {verdict: list(names[order][verdicts[order] == verdict]) for verdict in set(verdicts)}
    return Table(
        {
            "rank": [*range(1, len(order) + 1), *[None] * (len(rows) - len(order))],
            "entrant": names[rows],
            "played": played[rows],
            "won": won[rows],
            "score": if_entered(posterior.score),
            "low": if_entered(posterior.score - reach),
            "high": if_entered(posterior.score + reach),
            "p_top": if_entered(p_top),
            "selected": selected[rows],
            "drawn": drawn[rows],
            "verdict": verdicts[rows],
        },
        title=f"{words.progress(ledger)}{'; finished' * finished}",
        conclusion="\n".join(
            [
                *words.picks(
                    list(names[order[: rules.top]]), groups, finished, bool(ledger.results)
                ),
                *words.untested(
                    ledger, {names[i]: played[i] for i in order[: rules.top] if finished}
                ),
                words.assurance(ledger, finished, guaranteed),
            ]
        ),
        notes=words.notes(rules),
        formats=dict.fromkeys(("score", "low", "high", "p_top"), ".2f"),
    )


def doubt(ledger: Ledger, points: int, seed: Seed) -> Table:
    check_count("points", points, 2)
    posterior, results = Posterior.start(ledger.field()), as_records(ledger.results)
    counts = np.unique(np.linspace(0, len(results), min(points, len(results) + 1)).round()).astype(
        int
    )
    entropy, top, doubts = np.random.default_rng(seed).integers(1 << 62), ledger.rules.top, []
    for batch in np.split(results, counts)[:-1]:
        engine.replay(posterior, batch)
        engine.fit(posterior)
        # The same draws each time, so that the curve moves only with the results.
        p_top = _chances_of_top(posterior, top, np.random.default_rng(entropy), _DRAWS // 4)
        doubts.append(max(top - np.sort(p_top)[-top:].sum(), 0))
    return Table({"matches": counts, "doubt": doubts})


def _fitted(ledger: Ledger) -> Posterior:
    posterior = Posterior.start(ledger.field())
    engine.replay(posterior, as_records(ledger.results))
    engine.fit(posterior)
    return posterior


def _chances_of_top(posterior: Posterior, top: int, rng: np.random.Generator, draws: int) -> Floats:
    entered = np.flatnonzero(posterior.entered)
    errors = draw_normal(posterior.score_covariance[np.ix_(entered, entered)], rng, draws // 2)
    scores = posterior.score[entered] + np.concatenate((errors, -errors))
    best = entered[np.argpartition(-scores, top - 1, axis=1)[:, :top]]
    return np.bincount(best.ravel(), minlength=len(posterior.entered)) / draws


def _tally(ledger: Ledger) -> tuple[Ints, Ints, Ints]:
    """Everyone's matches, wins and draws."""
    results = as_records(ledger.results)
    sides = np.concatenate((results["home"], results["away"]))
    shares = np.concatenate((results["outcome"], 1 - results["outcome"]))
    played, won, drawn = (
        np.bincount(sides[rows], minlength=len(ledger.entries))
        for rows in (shares >= 0, shares == 1, shares == 0.5)
    )
    return played, won, drawn


def _verdicts(
    policy: Policy, p_top: Floats, selected: Bools, guaranteed: bool, finished: bool
) -> NDArray[np.object_]:
    is_in, is_out = selected & (p_top >= _SURE), ~selected & (p_top <= (1 - _SURE) / 2)
    if isinstance(policy, Laps):
        is_in |= selected & (policy.entrants["through"] > 0)
    if isinstance(policy, Knockout):
        is_in, is_out = selected & finished, ~selected & (finished | ~policy.alive)
    if guaranteed:
        is_in, is_out = selected, ~selected
    return np.select([is_in, is_out], ["in", "out"], "in doubt").astype(object)
