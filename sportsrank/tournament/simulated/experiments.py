"""The experiments of Kumar, Khyalia, Khandelwal and Taneja (2019), with laps and bayes added.

All use skill instances, δ = 0.1 and, unless it is what varies, ε = 0.1. That report gives no K for
its first three experiments, so they pick the top fifth.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from sportsrank import progress
from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.results.table import Table
from sportsrank.tournament.rules import TournamentRules
from sportsrank.tournament.simulated.instances import generated
from sportsrank.tournament.simulated.simulation import (
    DEFAULT_RUNS,
    RunFigures,
    TournamentSimulator,
    summary,
    table_of,
)

FIGURES = (
    "1-scores",
    "2-matches-by-teams",
    "3-mistakes-by-matches",
    "4-lucb-by-epsilon",
    "5-kl-lucb-by-epsilon",
    "6-mistakes-by-top",
)
_JOB = "Running the experiments"
_POLICIES = ("lucb", "kl-lucb", "laps", "bayes")
_TEAMS = (10, 20, 30, 40, 50)
_CHECKPOINTS = (20, 40, 60, 80, 100, 140, 180, 220, 260, 300, 350, 400)
_EPSILONS = (0.05, 0.1, 0.2)
_TOPS = range(1, 18)
_SCORE_EDGES = np.linspace(0, 1, 41)
_MATCH_BINS_PER_DECADE = 20

Row = dict[str, Any]


def experiments(
    *, runs: int = DEFAULT_RUNS, seed: Seed = DEFAULT_SEED, cores: int | None = None
) -> dict[str, Table]:
    """The data of each of the six figures, by the figure's name."""
    cached = _CachedRuns(TournamentSimulator(runs, seed, cores))
    figures = (
        _scores(runs, np.random.default_rng(seed)),
        _matches_by_teams(cached),
        _mistakes_by_matches(cached),
        _matches_by_epsilon(cached, "lucb"),
        _matches_by_epsilon(cached, "kl-lucb"),
        _mistakes_by_top(cached),
    )
    return {name: table_of(list(rows)) for name, rows in zip(FIGURES, figures, strict=True)}


class _CachedRuns:
    """Runs each setting once, however many figures show it."""

    _SETTINGS = len(_POLICIES) * (len(_TEAMS) + 1 + len(_EPSILONS) - 1 + len(_TOPS))

    def __init__(self, simulator: TournamentSimulator) -> None:
        self._simulator = simulator
        self._done: dict[tuple[int, TournamentRules], RunFigures] = {}

    def run(
        self, teams: int, rules: TournamentRules, checkpoints: Sequence[int] = ()
    ) -> RunFigures:
        if (teams, rules) not in self._done:
            progress.report(_JOB, len(self._done), self._SETTINGS)
            make = generated("skill", teams, rules)
            self._done[teams, rules] = self._simulator.run(rules, make, checkpoints)
            progress.report(_JOB, len(self._done), self._SETTINGS)
        return self._done[teams, rules]


def _scores(runs: int, rng: np.random.Generator) -> Iterator[Row]:
    for kind in ("uniform", "skill"):
        make = generated(kind, 50, TournamentRules.choose(50, 10))
        counts = np.sum([np.histogram(make(rng).scores, _SCORE_EDGES)[0] for _ in range(runs)], 0)
        for low, high, count in zip(_SCORE_EDGES, _SCORE_EDGES[1:], counts, strict=False):
            yield {"instance": kind, "from": low, "to": high, "share": count / counts.sum()}


def _matches_by_teams(cached: _CachedRuns) -> Iterator[Row]:
    for policy in _POLICIES:
        for teams in _TEAMS:
            played = cached.run(teams, TournamentRules.choose(teams, teams // 5, policy))
            cost = ("mean_matches", "matches_low", "matches_high")
            yield {"policy": policy, "teams": teams, **_figures(played, -1, *cost)}


def _mistakes_by_matches(cached: _CachedRuns) -> Iterator[Row]:
    for policy in _POLICIES:
        rules = TournamentRules.choose(20, 4, policy, budget=_CHECKPOINTS[-1])
        played = cached.run(20, rules, _CHECKPOINTS[:-1])
        for column, matches in enumerate(_CHECKPOINTS):
            yield {"policy": policy, "matches": matches, **_figures(played, column)}


def _matches_by_epsilon(cached: _CachedRuns, published: str) -> Iterator[Row]:
    for epsilon in _EPSILONS:
        for policy in (published, "laps", "bayes"):
            rules = TournamentRules.choose(20, 4, policy, epsilon=epsilon)
            matches = cached.run(20, rules).matches[:, -1]
            bins = np.floor(np.log10(matches) * _MATCH_BINS_PER_DECADE).astype(int)
            for step, count in enumerate(np.bincount(bins - bins.min()), bins.min()):
                low, high = 10 ** (np.array([step, step + 1]) / _MATCH_BINS_PER_DECADE)
                yield {
                    "epsilon": epsilon,
                    "policy": policy,
                    "from": low,
                    "to": high,
                    "share": count / len(matches),
                    "mean_matches": matches.mean(),
                }


def _mistakes_by_top(cached: _CachedRuns) -> Iterator[Row]:
    for policy in _POLICIES:
        for top in _TOPS:
            played = cached.run(50, TournamentRules.choose(50, top, policy, budget=100))
            yield {"policy": policy, "top": top, **_figures(played, -1)}


def _figures(played: RunFigures, checkpoint: int, *first: str) -> Row:
    """The figures on mistakes at a checkpoint, after any others of its summary that are named."""
    figures = summary(played, checkpoint)
    row = {name: figures[name] for name in (*first, "mistake_rate", "mistake_low", "mistake_high")}
    return row | {"wrong_share": played.wrong[:, checkpoint].mean()}
