"""Time and peak memory of every command and its Python call, on leagues of every size.

    python -m benchmarks.speed [--league NAME]… [--job NAME]… [--first] [--peers]

"Warm" is the best of some new processes, and "first", with --first, one that has nothing compiled
yet. "Python" is the library call alone, repeated in one process on a History that is already in
memory. A command is stopped after five minutes, and shown as inf.

The peers take minutes, so they are timed only with --peers, and then kept in benchmarks/out.
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.common import LEAGUES, OUT, league_files, process, shared, show
from benchmarks.jobs import CASES, JOBS, OTHER_COMMANDS

IMPORTS = "import numpy, scipy.linalg, pandas, sqlalchemy"
MOST_SECONDS = 300
# A command is run up to three times, until it has had this long.
ENOUGH_SECONDS = 6
# The Python call of a command that takes longer than this is not timed as well.
SLOW_CALL = 30
PEER_LEAGUES = ("nba", "atp")


def in_child(function, *arguments):
    """Call a function of benchmarks.calls in a new process, so that this one stays small."""
    command = [sys.executable, "-m", "benchmarks.calls", function, json.dumps(arguments)]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def results_files(name, folder):
    if name in LEAGUES:
        return league_files(name)
    process("-m", "benchmarks.made_up", name, folder / "results.csv")
    return [folder / "results.csv"]


def words_of(command, values):
    quoted = {k: shlex.join(v if isinstance(v, list) else [v]) for k, v in values.items()}
    return shlex.split(command.format(**quoted))


def time_command(words, database, *, start_from, first):
    """Each run begins with ``database`` as ``start_from`` is: another file, itself, or none."""

    def run(env=None):
        if start_from != database:
            database.unlink(missing_ok=True)
            if start_from.exists():
                shutil.copy(start_from, database)
        arguments = ("-m", "sportsrank", "--db", database, *words)
        return process(*arguments, env=env, most_seconds=MOST_SECONDS)

    row, runs = {}, []
    if first:
        with tempfile.TemporaryDirectory() as cache:
            row["first"], _ = run({**os.environ, "NUMBA_CACHE_DIR": cache})
    while len(runs) < 3 and sum(seconds for seconds, _ in runs) < ENOUGH_SECONDS:
        runs.append(run())
    row["warm"], row["megabytes"] = min(runs)
    return row


def time_others(commands, folder, *, first):
    names = [f"Side {number}" for number in range(200)]
    values = {"out": str(folder / "out"), "twenty": names[:20], "two_hundred": names}
    database, before = folder / "cup.db", folder / "before.db"
    rows = {}
    for command in commands:
        words = words_of(command, values)
        rows[command] = time_command(words, database, start_from=before, first=first)
        if database.exists():
            shutil.copy(database, before)
    return rows


def time_league(name, jobs, folder, *, first):
    case, database, copy = CASES[name], folder / "league.db", folder / "copy.db"
    values = {"sport": case.sport, "day": case.day, "start": case.backtest_from, "out": str(folder)}
    values["files"] = list(map(str, results_files(name, folder)))
    words = words_of(JOBS["load"].command, values)
    rows = {"load": time_command(words, database, start_from=copy, first=first)}
    if case.playoffs:
        teams, structure = case.playoffs
        sportsrank = ("-m", "sportsrank", "--db", database)
        process(*sportsrank, "load", shared() / "data" / teams, "--league", "L")
        process(*sportsrank, "config", "set", "structure", structure)
    values |= in_child("describe", str(database), case.day, case.teams)
    for label in jobs:
        job = JOBS[label]
        if label not in rows and (case.has_table or not job.needs_table):
            words, used = words_of(job.command, values), copy if job.writes else database
            rows[label] = time_command(words, used, start_from=database, first=first)
            print(name, label, rows[label], file=sys.stderr)
    if "report weekly" in rows:
        rows["report weekly"]["kB"] = (folder / "week/index.html").stat().st_size / 1000
    calls = {job: JOBS[job].call for job in jobs if job in rows and rows[job]["warm"] < SLOW_CALL}
    for label, seconds in in_child("time_calls", str(database), calls, values).items():
        rows[label]["python"] = seconds
    if "history" in jobs:
        rows["weekly ratings"] = in_child("time_histories", str(database), case.has_table)
    return rows


def peer_seconds(name, *, again):
    kept = OUT / f"peers-{name}.json"
    if again:
        OUT.mkdir(exist_ok=True)
        kept.write_text(json.dumps(in_child("time_peers", name)))
    return json.loads(kept.read_text()) if kept.exists() else {}


def targets(measured, peers, imports, help_seconds):
    """(what, measured, comparison, target) for each target that what was run allows."""

    def figure(league, job, column="warm"):
        return measured.get(league, {}).get(job, {}).get(column, float("nan"))

    yield "--help / imports", help_seconds / imports, "<=", 0.5
    yield "NBA rank / imports", figure("nba", "rank") / imports, "<=", 2
    yield "NBA rank, MB", figure("nba", "rank", "megabytes"), "<=", 300
    yield "ATP rank / NBA rank", figure("atp", "rank") / figure("nba", "rank"), "<=", 4
    yield "ATP rank, MB", figure("atp", "rank", "megabytes"), "<=", 1000
    growth = figure("internationals", "history") / figure("internationals", "rank")
    yield "internationals history / rank", growth, "<=", 3
    yield (
        "NBA report weekly / rank",
        figure("nba", "report weekly") / figure("nba", "rank"),
        "<=",
        3,
    )
    yield "NBA weekly report, kB", figure("nba", "report weekly", "kB"), "<=", 500
    yield "ATP report season, MB", figure("atp", "report season", "megabytes"), "<=", 1000
    for league in measured:
        growth = figure(league, "report season") / figure(league, "rank")
        yield f"{league} report season / rank", growth, "<=", 10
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
    parser.add_argument("--first", action="store_true")
    parser.add_argument("--peers", action="store_true")
    options = parser.parse_args()
    formats = dict.fromkeys(("first", "warm"), ".2f") | {"megabytes": ".0f"}

    imports, _ = process("-c", IMPORTS, repeats=7)
    print(f"{IMPORTS}: {imports:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        commands = OTHER_COMMANDS[: 1 if options.job or options.league else None]
        others = time_others(commands, Path(folder), first=options.first)
    show("Seconds", [{"command": name, **row} for name, row in others.items()], formats)

    measured, peers = {}, {}
    for name in options.league or CASES:
        with tempfile.TemporaryDirectory() as folder:
            rows = time_league(name, options.job or JOBS, Path(folder), first=options.first)
        measured[name] = rows
        show(f"{name}: seconds", [{"job": j, **rows[j]} for j in JOBS if j in rows], formats)
        if name in PEER_LEAGUES and (times := peer_seconds(name, again=options.peers)):
            peers[name] = times
        if ratings := rows.get("weekly ratings", {}) | peers.get(name, {}):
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
