"""Where a live tournament stands: everyone's score and chances, and who is in and out."""

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Floats, Ints, Seed
from sportsrank.ranking.covariance import draw_normal
from sportsrank.results.table import Table
from sportsrank.tournament.event import messages
from sportsrank.tournament.event.ledger import Ledger, as_records
from sportsrank.tournament.policies.base import Policy
from sportsrank.tournament.policies.classic_formats import Knockout
from sportsrank.tournament.policies.laps import Laps
from sportsrank.tournament.policies.posterior import BordaScores, Posterior, add_results, fit
from sportsrank.tournament.policies.swiss import Swiss
from sportsrank.tournament.rules import check_count

_DRAWS = 4000
_Z_90 = 1.644854
_SURE = 0.9


def standing(ledger: Ledger, policy: Policy) -> Ints:
    """Those who are still entered, from best to worst."""
    field = ledger.starting_field()
    order: Ints
    if isinstance(policy, Laps):
        # Its own order dates from the last full lap, and ignores unscheduled matches.
        score = _scores(ledger).mean.round(9)
        order = np.lexsort((field.lot, -score, -policy.entrants["through"]))
    else:
        order = policy.standing()
    return order[field.entered[order]]


def table(ledger: Ledger, policy: Policy, finished: bool, guaranteed: bool, seed: Seed) -> Table:
    rules, scores, entered = ledger.rules, _scores(ledger), ledger.starting_field().entered
    order = standing(ledger, policy)
    rows = np.concatenate((order, np.flatnonzero(~entered)))
    p_top = _chances_of_top(scores, entered, rules.top, seed, _DRAWS)
    selected = np.isin(np.arange(len(rows)), order[: rules.top])
    verdicts = _verdicts(policy, p_top, selected, guaranteed, finished)
    verdicts[~entered] = "withdrawn"
    margin = _Z_90 * np.sqrt(np.maximum(np.diag(scores.covariance), 0))
    played, won, drawn = _tallies(ledger)

    def if_entered(figures: Floats) -> Floats:
        return np.where(entered[rows], figures[rows].clip(0, 1), np.nan)

    swiss = {}
    if isinstance(policy, Swiss):
        swiss = {"points": policy.points(), "buchholz": policy.buchholz()}
        swiss["byes"] = policy.bye.astype(int)
    names = np.array(ledger.names, object)
    groups = {verdict: list(names[order][verdicts[order] == verdict]) for verdict in set(verdicts)}
    picks = {names[entrant]: played[entrant] for entrant in order[: rules.top]}
    conclusion = [
        *messages.picks(ledger, list(picks), groups, finished),
        *(messages.untested(ledger, picks) if finished else ()),
        messages.assurance(ledger, finished, guaranteed),
    ]
    return Table(
        {
            "rank": [*range(1, len(order) + 1), *[None] * (len(rows) - len(order))],
            "entrant": names[rows],
            "played": played[rows],
            "won": won[rows],
            "score": if_entered(scores.mean),
            "low": if_entered(scores.mean - margin),
            "high": if_entered(scores.mean + margin),
            "p_top": if_entered(p_top),
            "selected": selected[rows],
            "drawn": drawn[rows],
            "verdict": verdicts[rows],
            **{name: column[rows] for name, column in swiss.items()},
        },
        title=f"{messages.progress(ledger)}{'; finished' * finished}",
        conclusion="\n".join(conclusion),
        notes=messages.column_notes(ledger),
        formats=dict.fromkeys(("score", "low", "high", "p_top"), ".2f") | dict.fromkeys(swiss, "g"),
    )


def expected_wrong_picks(ledger: Ledger, points: int, seed: Seed) -> Table:
    """How many of the leaders were expected not to be among the best, as the results came in."""
    check_count("points", points, 2)
    posterior, results = Posterior.start(ledger.starting_field()), as_records(ledger.results)
    steps = np.linspace(0, len(results), min(points, len(results) + 1))
    counts = np.unique(steps.round().astype(int))
    # Every point uses the same draws, so that the curve moves only with the results.
    shared_seed = int(np.random.default_rng(seed).integers(1 << 62))
    top, wrong = ledger.rules.top, []
    for batch in np.split(results, counts)[:-1]:
        add_results(posterior, batch)
        p_top = _chances_of_top(fit(posterior), posterior.entered, top, shared_seed, _DRAWS // 4)
        wrong.append(max(top - np.sort(p_top)[-top:].sum(), 0))
    return Table({"matches": counts, "doubt": wrong})


def _scores(ledger: Ledger) -> BordaScores:
    posterior = Posterior.start(ledger.starting_field())
    add_results(posterior, as_records(ledger.results))
    return fit(posterior)


def _chances_of_top(
    scores: BordaScores, entered: Bools, top: int, seed: Seed, draws: int
) -> Floats:
    rows = np.flatnonzero(entered)
    covariance = scores.covariance[np.ix_(rows, rows)]
    errors = draw_normal(covariance, np.random.default_rng(seed), draws // 2)
    drawn = scores.mean[rows] + np.concatenate((errors, -errors))
    best = rows[np.argpartition(-drawn, top - 1, axis=1)[:, :top]]
    return np.bincount(best.ravel(), minlength=len(entered)) / draws


def _tallies(ledger: Ledger) -> tuple[Ints, Ints, Ints]:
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
