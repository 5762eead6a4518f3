"""Time and peak memory of every command and its Python call, on leagues of every size.

    python -m benchmarks.speed [--league NAME]… [--job NAME]… [--peers]

"First" is a new process with nothing compiled yet, and "warm" the best of the processes after it.
"Python" is the library call alone, repeated in one process on a History that is already in
memory. A command is stopped after three minutes, and shown as inf. Compiling does not depend on
size, so the largest league has no first run.

The peers take minutes, so their times are kept in benchmarks/out until --peers is given.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import LEAGUES, OUT, league_files, process, show

IMPORTS = "import numpy, scipy.linalg, pandas, sqlalchemy"
# For each league: its sport, a day in the middle of a season, two teams, and a backtest's start.
CASES = {
    "club": ("football", "2026-01-18", "Alderwick", "Ironbeck", "2024-08-01"),
    "nba": ("basketball", "2016-01-18", "SAS", "GSW", "2015-08-01"),
    "internationals": ("international-football", "2024-07-15", "Spain", "Brazil", "2015-01-01"),
    "atp": ("tennis", "2024-07-15", "Jannik Sinner", "Carlos Alcaraz", "2015-01-01"),
    "atp-x10": ("tennis", "2024-07-15", None, None, "2015-01-01"),
}
# Each job as a command and as Python, in which `r` is a new Ranker and `h` its History.
JOBS = {
    "load": (
        "load {file} --league L --sport {sport}",
        "load(new_database(), file, league='L', sport=sport)",
    ),
    "leagues": ("leagues", "stored(leagues)"),
    "seasons": ("seasons", "seasons(h)"),
    "teams": ("teams", "teams(h)"),
    "matches": ("matches --format csv", "matches(h).to_frame()"),
    "standings": ("standings --competition {competition}", "standings(h, competition=competition)"),
    "config show": ("config show", "h.configuration.values()"),
    "rank": ("rank", "r.rank()"),
    "rank state-space": ("rank --model state-space", "Ranker(h, model='state-space').rank()"),
    "rank elo": ("rank --model elo", "Ranker(h, model='elo').rank()"),
    "rank --static": ("rank --static", "r.rank(static=True)"),
    "history": ("history --format csv", "r.history().to_frame()"),
    "history --bands": (
        "history --team {a} --season {season} --bands",
        "r.history(a, season=season, bands=True)",
    ),
    "test variation": ("test variation --season {season}", "r.test_variation(season=season)"),
    "test equality": (
        "test equality {a} {b} --season {season}",
        "r.test_equality(a, b, season=season)",
    ),
    "test top-k": ("test top-k {a} --top 5", "r.test_top_k(a, top=5)"),
    "test above": ("test above {a} {b}", "r.test_above(a, b)"),
    "test between": ("test between {a} --best 1 --worst 9", "r.test_between(a, 1, 9)"),
    "forecast": ("forecast {a} {b}", "forecast(r, a, b)"),
    "odds": ("odds --as-of {day}", "odds(r, as_of=day)"),
    "backtest": ("backtest --from {start} --model krc", "backtest(r, start, models=['krc'])"),
    "report weekly": (
        "report weekly --as-of {day} --out {out}",
        "report_weekly(r, out, as_of=day)",
    ),
    "report season": (
        "report season --season {season} --out {out}",
        "report_season(r, out, season=season)",
    ),
    "tune": ("tune", "tune(r)"),
}
# A year-round sport has no table to play for.
ONLY_WITH_SEASONS = {"odds"}
# Commands that do not depend on a league's size, in an order in which each can run.
OTHER_COMMANDS = [
    "--help",
    "demo --out {out}",
    "tournament new Cup A B C D E F G H --top 2 --rounds 6 --courts 4",
    "tournament next Cup",
    "tournament record Cup 1 --draw",
    "tournament status Cup",
    "report tournament Cup --out {out}/cup",
    "tournament simulate --teams 20 --top 4 --policy kl-lucb --policy laps",
]
MOST_SECONDS = 180
PEER_LEAGUES = ("nba", "atp")


def in_child(function, *arguments):
    """Call a function of benchmarks.calls in a new process, so that this one stays small."""
    command = [sys.executable, "-m", "benchmarks.calls", function, json.dumps(arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def results_file(name, folder):
    if name in LEAGUES:
        return league_files(name)[0]
    process("-m", "benchmarks.made_up", name, folder / "results.csv")
    return folder / "results.csv"


def time_command(words, database, *, first_too=True):
    """The first and the warm run. Each starts from the same database."""
    changes_it = words[0] in ("tournament", "tune") and database.exists()
    before = database.read_bytes() if changes_it else None

    def run(env):
        if words[0] == "load" or words[:2] == ["tournament", "new"]:
            database.unlink(missing_ok=True)
        elif before is not None:
            database.write_bytes(before)
        arguments = ("-m", "sportsrank", "--db", database, *words)
        return process(*arguments, env=env, most_seconds=MOST_SECONDS)

    with tempfile.TemporaryDirectory() as cache:
        env = {**os.environ, "NUMBA_CACHE_DIR": cache} if first_too else None
        first = run(env)[0] if first_too else None
        runs = [run(env)]
        runs += [run(env) for _ in range(2 if runs[0][0] < 1.5 else 0)]
    warm, megabytes = min(runs)
    return {"first": first, "warm": warm, "megabytes": megabytes}


def time_league(name, jobs, folder):
    sport, day, a, b, start = CASES[name]
    database = folder / "league.db"
    values = {"file": str(results_file(name, folder)), "sport": sport, "day": day, "start": start}
    rows = {}
    for job in dict.fromkeys(["load", *jobs]):
        if job in ONLY_WITH_SEASONS and name not in ("club", "nba"):
            continue
        command, call = JOBS[job]
        values["out"] = str(folder / job)
        words = shlex.split(command.format(**{k: shlex.quote(v) for k, v in values.items()}))
        timed_on = database if job != "tune" else _copy(database)
        rows[job] = time_command(words, timed_on, first_too=name != "atp-x10")
        if job == "load":
            values |= in_child("describe", str(database), day, a, b)
        finished = rows[job]["warm"] < MOST_SECONDS
        rows[job]["python"] = (
            in_child("time_call", str(database), call, values) if finished else None
        )
        print(name, job, rows[job], file=sys.stderr)
    rows["weekly ratings"] = in_child("time_histories", str(database), name in ("club", "nba"))
    return rows


def _copy(database):
    copy = database.with_name("copy.db")
    copy.write_bytes(database.read_bytes())
    return copy


def peer_seconds(name, *, again):
    kept = OUT / f"peers-{name}.json"
    if again or not kept.exists():
        OUT.mkdir(exist_ok=True)
        kept.write_text(json.dumps(in_child("time_peers", name)))
    return json.loads(kept.read_text())


def targets(measured, peers, imports, help_seconds):
    """(what, measured, comparison, target) for each target that what was run allows."""

    def figure(league, job, column="warm"):
        return measured.get(league, {}).get(job, {}).get(column, float("nan"))

    yield "--help / imports", help_seconds / imports, "<=", 0.5
    yield "NBA rank / imports", figure("nba", "rank") / imports, "<=", 2
    yield "NBA rank, MB", figure("nba", "rank", "megabytes"), "<=", 300
    yield "ATP rank / NBA rank", figure("atp", "rank") / figure("nba", "rank"), "<=", 4
    yield "ATP rank, MB", figure("atp", "rank", "megabytes"), "<=", 1000
    for league, times in peers.items():
        static = times.pop("evalica")
        for model in ("krc", "state-space"):
            lead = min(times.values()) / figure(league, "weekly ratings", model)
            yield f"{league} history, peer / {model}", lead, ">=", 50
        if league == "atp":
            lead = static / figure(league, "weekly ratings", "static")
            yield "ATP static fit, evalica / krc", lead, ">=", 2
    for by in ("krc", "state-space", "static"):
        growth = figure("atp-x10", "weekly ratings", by) / figure("atp", "weekly ratings", by)
        yield f"ten times the ATP: all ratings in memory, {by}", growth, "<=", 12
    for job in JOBS:
        for column in ("warm", "megabytes"):
            growth = figure("atp-x10", job, column) / figure("atp", job, column)
            yield f"ten times the ATP: {job}, {column}", growth, "<=", 12


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--league", action="append", choices=CASES)
    parser.add_argument("--job", action="append", choices=JOBS)
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    formats = dict.fromkeys(("first", "warm"), ".2f") | {"megabytes": ".0f"}

    imports, _ = process("-c", IMPORTS, repeats=7)
    print(f"{IMPORTS}: {imports:.2f} s")
    others = {}
    with tempfile.TemporaryDirectory() as folder:
        for command in OTHER_COMMANDS[: 1 if options.job else None]:
            words = shlex.split(command.format(out=shlex.quote(f"{folder}/out")))
            others[command] = time_command(words, Path(folder) / "cup.db")
    show("Seconds", [{"command": name, **row} for name, row in others.items()], formats)

    measured, peers = {}, {}
    for name in options.league or CASES:
        with tempfile.TemporaryDirectory() as folder:
            rows = measured[name] = time_league(name, options.job or JOBS, Path(folder))
        show(f"{name}: seconds", [{"job": j, **rows[j]} for j in JOBS if j in rows], formats)
        if name in PEER_LEAGUES:
            peers[name] = peer_seconds(name, again=options.peers)
        ratings = rows["weekly ratings"] | peers.get(name, {})
        show(f"{name}: all ratings", [{"by": by, "seconds": s} for by, s in ratings.items()])

    rows = [
        {
            "figure": what,
            "measured": value,
            "target": f"{sign} {target}",
            "met": value <= target if sign == "<=" else value >= target,
        }
        for what, value, sign, target in targets(measured, peers, imports, others["--help"]["warm"])
        if value == value
    ]
    show("Targets", rows, {"measured": ".2f"})
    return not all(row["met"] for row in rows)


if __name__ == "__main__":
    sys.exit(main())
