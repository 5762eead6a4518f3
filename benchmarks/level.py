"""How often each test rejects a true null hypothesis at 5%, on real schedules.

python -m benchmarks.level [--leagues 1000] [--draws N] [--model krc] [--case 'nba/1/*']...
"""

import argparse
from collections import defaultdict
from fnmatch import fnmatch
from functools import reduce
from itertools import product

import numpy as np

from benchmarks import known_truth
from benchmarks.common import league, show
from sportsrank import Ranker
from sportsrank.results.active import active_teams

CASES = [
    "/".join(case)
    for case in product(("nba", "premier-league"), ("1", "11"), ("constant", "drifting", "equal"))
]
STEADY_TEAMS = 4
TOP = 4


class Study:
    """Leagues on one schedule. A few steady teams are equal, and constant against the mean."""

    def __init__(self, schedule, kind, model="krc", draws=None, seed=0):
        self.schedule, self.kind, self.model = schedule, kind, model
        self.rng = np.random.default_rng(seed)
        self.options = {"draws": draws, "seed": self.rng}
        days = np.unique(schedule.day)
        fields = [field.teams for field in active_teams(schedule, days)]
        self.active = np.array([np.isin(np.arange(len(schedule.teams)), f) for f in fields])
        self.ever_present, self.last_field = reduce(np.intersect1d, fields), fields[-1]
        self.last_season = np.linspace(schedule.season_spans[0][-1], days[-1], 10)

    def rates(self, leagues):
        rejected = defaultdict(list)
        for _ in range(leagues):
            steady = self.rng.choice(self.ever_present, STEADY_TEAMS, replace=False)
            truth = self._truth(steady)
            ranker = Ranker(known_truth.play(self.schedule, truth, self.rng), model=self.model)
            if self.kind == "equal":
                errors = self._among_equals(ranker, steady)
            else:
                errors = self._of_strength(ranker, steady) | self._of_rank(ranker, truth)
            for test, wrong in errors.items():
                rejected[test].append(wrong)
        return {test: float(np.mean(wrong)) for test, wrong in rejected.items()}

    def _truth(self, steady):
        truth = known_truth.strengths(self.schedule, self.rng, self.kind)
        paths = truth.strengths
        paths[:, steady] = paths[0, steady[0]]
        if self.kind == "drifting":
            others = self.active.copy()
            others[:, steady] = False
            paths -= others * np.mean(paths, axis=1, where=others, keepdims=True)
        return truth

    def _of_strength(self, ranker, steady):
        names = [self.schedule.teams[team] for team in steady]
        table = ranker.test_variation(**self.options).columns
        constant = np.isin(table["team"], names) | (self.kind == "constant")
        discoveries = table["varies"]
        return {
            "variation": np.mean(table["p_value"][constant] <= 0.05),
            "false_discoveries": np.sum(discoveries & constant) / max(discoveries.sum(), 1),
            "equality": ranker.test_equality(*names[:2], **self.options).p_value <= 0.05,
        }

    def _of_rank(self, ranker, truth):
        """The false claims that are nearest to being true."""
        names = np.array(self.schedule.teams)[self.last_field]
        ranks = np.array([truth.ranks(day, self.last_field) for day in self.last_season])
        today, worst = names[np.argsort(ranks[-1])], ranks.max(axis=0)
        nearly = np.argsort(worst)[TOP]
        season = {"season": self.schedule.seasons[-1], **self.options}
        verdicts = {
            "top_k": ranker.test_top_k(today[TOP], TOP, **self.options),
            "top_k_season": ranker.test_top_k(names[nearly], int(worst[nearly]) - 1, **season),
            "above": ranker.test_above(today[TOP], today[TOP - 1], **self.options),
            "between": ranker.test_between(today[TOP], TOP + 2, len(names), **self.options),
        }
        return {test: verdict.p_value <= 0.05 for test, verdict in verdicts.items()}

    def _among_equals(self, ranker, steady):
        """Every claim is on the edge of being true, so this is where a test is least safe."""
        team, rival = (self.schedule.teams[team] for team in steady[:2])
        count = len(self.last_field)
        ranking = ranker.rank(**self.options)
        season = {"season": self.schedule.seasons[-1], **self.options}
        verdicts = {
            "top_k": ranker.test_top_k(team, count - 1, **self.options),
            "top_k_season": ranker.test_top_k(team, count - 1, **season),
            "above": ranker.test_above(team, rival, **self.options),
            "between": ranker.test_between(team, 2, count, **self.options),
        }
        return {
            **{test: verdict.p_value <= 0.05 for test, verdict in verdicts.items()},
            "band": np.mean((ranking.band.best > 1) | (ranking.band.worst < count)),
            "joint_band": np.any(ranking.joint_band.best > 1),
        }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--leagues", type=int, default=1000)
    parser.add_argument("--draws", type=int, help="Default: as each test does.")
    parser.add_argument("--model", default="krc")
    parser.add_argument("--case", action="append", help="A pattern, such as '*/11/*'.")
    options = parser.parse_args()
    rows = []
    for case in CASES:
        if not any(fnmatch(case, pattern) for pattern in options.case or ["*"]):
            continue
        name, seasons, kind = case.split("/")
        schedule = known_truth.last_seasons(league(name), int(seasons))
        study = Study(schedule, kind, options.model, options.draws, CASES.index(case))
        rows.append({"case": case, **study.rates(options.leagues)})
    tests = {test: None for row in rows for test in row}
    title = f"False rejections at 5% in {options.leagues:,} leagues, {options.model}"
    show(title, [tests | row for row in rows], dict.fromkeys(tests, ".1%"))
    print("Targets: all at most 6.5%; variation and equality at least 3%.")
    varying = Ranker(league("nba"), model=options.model).test_variation()["varies"]
    print(f"NBA teams found to vary: {sum(varying)} of {len(varying)} (target: at least 27).")


if __name__ == "__main__":
    main()
