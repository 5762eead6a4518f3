"""Plays tournaments whose truth is known, to see what each policy costs and how often it errs."""

import itertools
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.arrays import DEFAULT_SEED, Floats, Ints, Seed
from sportsrank.errors import UsageError
from sportsrank.parallel import one_blas_thread, parallel_map, raise_if_stopped
from sportsrank.results.table import Table
from sportsrank.tournament.policies import engine
from sportsrank.tournament.policies.base import StartingField
from sportsrank.tournament.policies.registry import start_policy
from sportsrank.tournament.policies.rota import has_rota
from sportsrank.tournament.rules import POLICY_NAMES, TournamentRules, check_count
from sportsrank.tournament.simulated import instances
from sportsrank.tournament.simulated.instances import Instance, Truth

if TYPE_CHECKING:
    from sportsrank.ranking.ranker import Ranker

DEFAULT_RUNS = 1000
_MOST_RUNS = 1_000_000
_NO_LIMIT = 1 << 62
_MOST_BATCHES = 200
# A compiled call cannot be interrupted, so it plays only as many rounds as make this much work.
_WORK_PER_CALL = 500_000
_Z_95 = 1.959964


class RunFigures(NamedTuple):
    """A row for each run. There is a column for each checkpoint, and a last one for the end."""

    matches: Floats
    rounds: Floats
    wrong: Floats
    """The share of the picks whose score is more than epsilon below the true ``top``-th best."""
    regret: Floats
    """The mean score of the true best less that of the picks."""


def simulate(
    *,
    top: int,
    policy: str | Iterable[str] | None = None,
    teams: int | None = None,
    instance: str | None = None,
    matrix: ArrayLike | None = None,
    league: "Ranker | None" = None,
    draws: float | None = None,
    home_advantage: float = 0.0,
    budget: int | Iterable[int] | None = None,
    rounds: int | Iterable[int] | None = None,
    courts: int | None = None,
    epsilon: float | None = None,
    delta: float | None = None,
    min_matches: int | None = None,
    runs: int = DEFAULT_RUNS,
    seed: Seed = DEFAULT_SEED,
    cores: int | None = None,
) -> Table:
    """Compare policies on the same fields: all seven, unless ``policy`` names some.

    The field is ``teams`` generated entrants, a ``matrix`` of the chances that the row beats the
    column, or the active teams of a ``league``. ``draws`` is the chance of a drawn match, and
    ``home_advantage`` is added to the home side's chance. Each of several values of ``budget`` or
    ``rounds`` gets a row.
    """
    names = [policy] if isinstance(policy, str) else list(dict.fromkeys(policy or POLICY_NAMES))
    if (teams is not None) + (matrix is not None) + (league is not None) != 1:
        raise UsageError("Give the field in one way: as teams, a matrix or a league.")
    if instance is not None and teams is None:
        raise UsageError("An instance is generated, so it goes with a number of teams.")
    if not 0 <= (draws or 0) < 1:
        raise UsageError(f"The chance of a draw must be at least 0 and below 1, not {draws}.")
    if not -0.5 <= home_advantage <= 0.5:
        raise UsageError(f"The home advantage must be from -0.5 to 0.5, not {home_advantage}.")
    truth = _given_truth(matrix, league, draws)
    entrants = len(truth.share) if truth else teams or 0
    limits = {"budget": _each(budget), "rounds": _each(rounds)}
    contest = [
        TournamentRules.choose(
            entrants,
            top,
            name,
            budget=most_matches,
            rounds=most_rounds,
            courts=courts,
            epsilon=epsilon,
            delta=delta,
            min_matches=None if name != "bayes" and "bayes" in names else min_matches,
        )
        for name, most_matches, most_rounds in itertools.product(
            names, limits["budget"], limits["rounds"]
        )
    ]
    generate = instances.generated(instance or "skill", entrants, contest[0], draws or 0)

    def make(rng: np.random.Generator) -> Truth:
        return (truth or generate(rng)).with_edge(home_advantage)

    simulator = TournamentSimulator(runs, seed, cores)
    varied = [name for name, values in limits.items() if len(values) > 1]
    rows = [
        {name: getattr(rules, name) for name in ("policy", *varied)}
        | summary(simulator.run(rules, make))
        for rules in contest
    ]
    return table_of(
        rows,
        title=f"The top {top} of {entrants}",
        notes=(
            f"A mistake is a pick whose score is more than {contest[0].epsilon:g} below that of "
            f"the true number {top}. Regret is the picks' mean shortfall in score.",
            "Intervals (low, high) are 95%, for the noise of the simulation.",
        ),
        formats={
            name: ",.1f" if "matches" in name or "rounds" in name else ".3f" for name in rows[0]
        }
        | dict.fromkeys(("runs", *varied), ",d"),
    )


def _each(limit: int | Iterable[int] | None) -> list[int | None]:
    return [*sorted(set(limit))] or [None] if isinstance(limit, Iterable) else [limit]


def table_of(rows: Sequence[Mapping[str, object]], **options: Any) -> Table:
    """A table from its rows."""
    return Table({name: [row[name] for row in rows] for name in rows[0]}, **options)


def summary(played: RunFigures, checkpoint: int = -1) -> dict[str, float]:
    """The means over the runs with their intervals, at a checkpoint or by default at the end."""
    matches, rounds, wrong, regret = (column[:, checkpoint] for column in played)
    mistake_rate = float((wrong > 0).mean())
    row = {
        "runs": len(matches),
        "mean_matches": matches.mean(),
        "mean_rounds": rounds.mean(),
        "mistake_rate": mistake_rate,
        "regret": regret.mean(),
    }
    for name, (low, high) in {
        "matches": _mean_interval(matches),
        "rounds": _mean_interval(rounds),
        "mistake": rate_interval(mistake_rate, len(wrong)),
        "regret": _mean_interval(regret),
    }.items():
        row |= {f"{name}_low": low, f"{name}_high": high}
    return row


def _mean_interval(values: Floats) -> tuple[float, float]:
    """The 95% interval for the mean of something that is never negative."""
    if len(values) < 2:
        return math.nan, math.nan
    mean, margin = float(values.mean()), _Z_95 * float(values.std(ddof=1)) / math.sqrt(len(values))
    return max(mean - margin, 0), mean + margin


def rate_interval(rate: float, runs: int) -> tuple[float, float]:
    """Wilson's 95% interval, which has width even where the rate is 0."""
    z2_per_run = _Z_95**2 / runs
    margin = math.sqrt(z2_per_run * rate * (1 - rate) + z2_per_run**2 / 4)
    low, high = ((rate + z2_per_run / 2 + side * margin) / (1 + z2_per_run) for side in (-1, 1))
    return min(max(low, 0), rate), max(min(high, 1), rate)


class TournamentSimulator:
    """Plays runs on threads. Each has its own seed, so the number of threads changes nothing."""

    def __init__(self, runs: int, seed: Seed = DEFAULT_SEED, cores: int | None = None) -> None:
        check_count("runs", runs, 1, _MOST_RUNS)
        if cores is not None:
            check_count("cores", cores, 1, 1024)
        self._batches = np.array_split(np.arange(runs), min(runs, _MOST_BATCHES))
        self._entropy = int(np.random.default_rng(seed).integers(1 << 63))
        self._cores = cores

    def run(
        self,
        rules: TournamentRules,
        make: Instance,
        checkpoints: Sequence[int] = (),
    ) -> RunFigures:
        """Play every run, and also judge its leaders after each checkpoint's number of matches."""

        def play(runs: Ints) -> Floats:
            rngs = (np.random.default_rng([self._entropy, run]) for run in runs)
            return np.array(
                [_play(rules, make(rng).shuffled(rng), checkpoints, rng) for rng in rngs]
            )

        with one_blas_thread():
            job = f"Simulating {rules.policy}"
            batches = list(parallel_map(play, self._batches, job, self._cores))
        return RunFigures(*np.moveaxis(np.concatenate(batches), -1, 0))


def _play(
    rules: TournamentRules, truth: Truth, checkpoints: Sequence[int], rng: np.random.Generator
) -> Sequence[tuple[float, ...]]:
    """Play one run, and return its figures at each checkpoint and at the end."""
    entrants = len(truth.share)
    policy = start_policy(rules, StartingField.unknown(rng.random(entrants)))
    queue, so_far = engine.new_queue(entrants), np.zeros(1, engine.COUNTERS)
    work_per_round = entrants**2 if rules.policy == "bayes" else entrants
    play, rounds_per_call = engine.loops(type(policy)).play, _WORK_PER_CALL // work_per_round
    wins, draws = np.ascontiguousarray([truth.home_wins, truth.draws])
    courts, scores = rules.usable_courts(entrants), truth.scores
    waits = np.zeros(entrants if rules.takes_turns and has_rota(entrants, courts) else 0)
    best = np.sort(scores)[-rules.top :]
    last_round, figures, done = rules.rounds or _NO_LIMIT, [], False
    matches = rounds = 0
    for last_match in (*checkpoints, rules.budget or _NO_LIMIT):
        while not done and matches < last_match and rounds < last_round:
            raise_if_stopped()
            until = (last_match, min(rounds + rounds_per_call, last_round))
            done = play(policy, wins, draws, queue, so_far, waits, courts, until, rng)
            matches, rounds, _ = so_far[0].item()
        picked = np.sort(scores[policy.standing()[: rules.top]])
        wrong = np.count_nonzero(picked < best[0] - rules.epsilon - 1e-12) / rules.top
        figures.append((matches, rounds, wrong, (best - picked).sum() / rules.top))
    return figures


def _given_truth(
    matrix: ArrayLike | None, league: "Ranker | None", draws: float | None
) -> Truth | None:
    if matrix is not None:
        return Truth.of(instances.checked_matrix(matrix), draws or 0)
    if league is None:
        return None
    from sportsrank.tournament.league_ratings import league_truth

    truth = league_truth(league)
    return truth if draws is None else Truth.of(truth.share, draws)
