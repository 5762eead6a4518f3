"""Where a live tournament stands: everyone's score and chances, and who is in and out."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints, Seed
from sportsrank.ranking.covariance import draw_normal
from sportsrank.results.table import Table
from sportsrank.tournament.event import messages
from sportsrank.tournament.event.ledger import Ledger, as_records
from sportsrank.tournament.event.verdicts import Placings, Verdict
from sportsrank.tournament.policies.base import Policy
from sportsrank.tournament.policies.laps import Laps
from sportsrank.tournament.policies.posterior import BordaScores, Posterior, add_results, fit
from sportsrank.tournament.policies.swiss import Swiss
from sportsrank.tournament.rules import CLASSIC, check_count

_DRAWS = 4000
_Z_90 = 1.644854


class Standing(NamedTuple):
    """The status, with what its conclusion is made from."""

    table: Table
    verdicts: list[Verdict]
    """One for each row."""
    criteria: list[str]
    order: str
    """What orders the rows, in sentences."""
    caveats: list[str]


def placings(ledger: Ledger, policy: Policy) -> Placings:
    field, criteria = ledger.starting_field(), policy.criteria()
    if isinstance(policy, Laps):
        criteria |= {"score": _scores(ledger).mean.round(9), "lot": -field.lot}
    return Placings.of(criteria, field, ledger.rules.top)


def standing(
    ledger: Ledger, policy: Policy, finished: bool, guaranteed: bool, seed: Seed
) -> Standing:
    rules, scores, placed = ledger.rules, _scores(ledger), placings(ledger, policy)
    order, entered = placed.order, placed.field.entered
    rows = np.concatenate((order, np.flatnonzero(~entered)))
    p_top = _chances_of_top(scores, entered, rules.top, seed, _DRAWS)
    margin = _Z_90 * np.sqrt(np.maximum(np.diag(scores.covariance), 0))
    played, won, drawn = _tallies(ledger)

    def if_entered(figures: Floats) -> Floats:
        return np.where(entered[rows], figures[rows].clip(0, 1), np.nan)

    def verdict(place: int) -> Verdict:
        if place >= len(order):
            return Verdict.WITHDRAWN
        if finished:
            return placed.final_verdict(place)
        if not ledger.results:
            return Verdict.YET_TO_PLAY
        return placed.verdict_so_far(place, None if rules.policy in CLASSIC else p_top)

    figures = {}
    if isinstance(policy, Swiss):
        figures = {"points": policy.points(), "buchholz": policy.buchholz()}
        figures["byes"] = policy.bye.astype(int)
    figures |= {name: of for name, of in placed.criteria.items() if name in messages.FIGURES}
    steps = [placed.between(*pair) for pair in pairwise(order)]
    steps += [""] * (len(rows) - len(steps))
    names, verdicts = np.array(ledger.names, object)[rows], list(map(verdict, range(len(rows))))
    caveats = messages.about_picks(ledger, placed, verdicts, played) if finished else []
    caveats += messages.uncounted(ledger, placed)
    conclusion = [
        *messages.by_verdict(list(names), verdicts),
        *caveats,
        messages.assurance(ledger, finished, guaranteed),
    ]
    goes_by = messages.order(ledger, placed)
    table = Table(
        {
            "rank": [*range(1, len(order) + 1), *[None] * (len(rows) - len(order))],
            "entrant": names,
            "played": played[rows],
            "won": won[rows],
            "score": if_entered(scores.mean),
            "low": if_entered(scores.mean - margin),
            "high": if_entered(scores.mean + margin),
            "p_top": if_entered(p_top),
            "selected": np.arange(len(rows)) < rules.top,
            "drawn": drawn[rows],
            "verdict": [each.short for each in verdicts],
            **{name: column[rows] for name, column in figures.items()},
            "tiebreaker": [step if step in messages.TIEBREAKERS else None for step in steps],
        },
        title=f"{messages.progress(ledger)}{'; finished' * finished}",
        conclusion="\n".join(conclusion),
        notes=(messages.columns(rules), goes_by),
        formats=dict.fromkeys(figures, "g")
        | dict.fromkeys(("score", "low", "high", "p_top", "tests_won"), ".2f"),
    )
    return Standing(table, verdicts, list(placed.criteria), goes_by, caveats)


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
