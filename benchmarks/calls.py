"""The parts of benchmarks.speed that run in a process of their own. Each prints JSON."""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

import sportsrank
from benchmarks import peers
from benchmarks.common import league, seconds
from sportsrank import Ranker, Store
from sportsrank.results.days import to_day

LARGEST_DRAW = 128


def _history(database):
    with Store(database, "read") as store:
        return store.history()


def _best(job):
    """The first run imports and loads, which matters little to a long job and much to a short."""
    first = seconds(job, repeats=1)
    return first if first > 5 else seconds(job, repeats=5 if first < 0.5 else 1)


def describe(database, day, teams):
    history = _history(database)
    ranked = Ranker(history).history(at=day)["team"]
    a, b = teams or ranked[:2]
    season = history.seasons[history.season_at(to_day(day))]
    largest = history.competitions[np.bincount(history.competition).argmax()]
    draw = Path(database).with_name("draw.txt")
    places = min(LARGEST_DRAW, 2 ** int(np.log2(len(ranked))))
    draw.write_text("\n".join(ranked[:places]), encoding="utf-8")
    return {"a": a, "b": b, "season": season, "competition": largest, "draw": str(draw)}


def time_calls(database, calls, values):
    history = _history(database)
    with tempfile.TemporaryDirectory() as folder:
        names = {name: getattr(sportsrank, name) for name in sportsrank.__all__} | values
        names |= {
            "database": database,
            "new_folder": lambda: tempfile.mkdtemp(dir=folder),
            "new_database": lambda: Path(tempfile.mkdtemp(dir=folder), "db"),
            "copied_database": lambda: shutil.copy(database, tempfile.mkdtemp(dir=folder)),
        }

        def run(call):
            # A copy of the history has none of the cached properties of the run before.
            fresh = replace(history)
            eval(call, names, {"h": fresh, "r": Ranker(fresh)})

        return {label: _best(partial(run, call)) for label, call in calls.items()}


def time_histories(database, with_errors):
    history = _history(database)

    repeats = 20 if with_errors else 2

    def weekly(model):
        table = Ranker(replace(history), model=model).history()
        return table.to_frame() if with_errors else table.columns["rating"]

    def static():
        model = Ranker(replace(history)).model(static=True)
        everyone = [np.arange(len(history.teams))]
        return model.ratings(history.day[-1:] + 0.0, everyone, hindsight=True).centred(0)

    return {
        "krc": seconds(lambda: weekly("krc"), repeats),
        "state-space": seconds(lambda: weekly("state-space"), repeats),
        "static": seconds(static, repeats),
    }


def time_peers(name):
    jobs = peers.TIME_VARYING | {"evalica": peers.evalica_bradley_terry}
    repeats = 3 if name == "nba" else 1
    return {peer: seconds(prepare(league(name)), repeats) for peer, prepare in jobs.items()}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*json.loads(sys.argv[2]))))
