"""How long a large file takes to load, beside pandas, and how that grows.

Run with ``python -m benchmarks.load``. Each figure is for a whole new process.
"""

import sys
import tempfile
import time
from pathlib import Path

from benchmarks.common import league_files, process, show

PANDAS = (
    "import sqlite3, sys, pandas; "
    "pandas.read_csv(sys.argv[1]).to_sql('matches', sqlite3.connect(sys.argv[2]), index=False)"
)
# Ten tours side by side, each with players of its own.
TENFOLD = """
import sys, pandas
atp = pandas.read_csv(sys.argv[1])
def tour(n):
    names = {side: atp[side] + f" {n}" for side in ("winner_name", "loser_name")}
    ids = {side: atp[side] + n * 10**6 for side in ("winner_id", "loser_id")}
    return atp.assign(**names, **ids)
packing = {"method": "gzip", "compresslevel": 1}
pandas.concat(map(tour, range(10))).to_csv(sys.argv[2], index=False, compression=packing)
"""


def fresh(database, *arguments, repeats):
    """The fastest of several runs, each of which starts with no database."""
    runs = []
    for _ in range(repeats):
        database.unlink(missing_ok=True)
        runs.append(process(*arguments))
    return min(runs)


def history_seconds(database):
    from sportsrank import Store

    with Store(database, "read") as store:
        store.league()
        start = time.perf_counter()
        store.history()
        return time.perf_counter() - start


def main():
    (atp,) = league_files("atp")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        tenfold, plain = folder / "tenfold.csv.gz", folder / "pandas.db"
        # In a process of its own, since a child's peak memory starts from its parent's.
        process("-c", TENFOLD, atp, tenfold)
        figures = {"pandas read_csv + to_sql": fresh(plain, "-c", PANDAS, atp, plain, repeats=3)}
        databases = {"ATP": folder / "atp.db", "ATP x 10": folder / "tenfold.db"}
        for (size, database), file, repeats in zip(
            databases.items(), (atp, tenfold), (3, 1), strict=True
        ):
            load = ("-m", "sportsrank", "--db", database, "load", file, "--league", "ATP")
            figures[f"load {size}"] = fresh(database, *load, "--sport", "tennis", repeats=repeats)
            figures[f"load {size} again"] = process(*load)
        for size, database in databases.items():
            figures[f"store.history() of {size}, in process"] = (history_seconds(database), None)

    rows = [{"job": job, "seconds": s, "megabytes": mb} for job, (s, mb) in figures.items()]
    show("Loading", rows, {"seconds": ".2f", "megabytes": ".0f"})
    seconds, megabytes = figures["load ATP"]
    targets = [
        ("times as long as pandas", seconds / figures["pandas read_csv + to_sql"][0], 5),
        ("megabytes", megabytes, 1000),
        ("cost in time of ten times the rows", figures["load ATP x 10"][0] / seconds, 12),
        ("cost in memory of ten times the rows", figures["load ATP x 10"][1] / megabytes, 12),
    ]
    show(
        "Targets",
        [{"figure": f, "measured": m, "at most": most, "met": m <= most} for f, m, most in targets],
        {"measured": ".1f"},
    )
    return not all(measured <= most for _, measured, most in targets)


if __name__ == "__main__":
    sys.exit(main())
