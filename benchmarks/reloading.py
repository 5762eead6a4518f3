"""Whether a sheet that is loaded after every edit ends up as one fresh load of it would.

Run with ``python -m benchmarks.reloading [SEASONS] [FIRST_SEED]``. Where a load asks, the answer is
``--update``, since each copy is the latest.
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.kept_sheet import KeptSheet
from sportsrank import SportsrankError, Store, load, matches, read_results


def contents(history):
    """Every match, without the id that a database gives it."""
    return sorted(str(row | {"id": 0}) for row in matches(history))


def keep_season(store, folder, seed):
    """Counts the loads, the questions, and the loads that left anything but a fresh load would."""
    sheet, counts = KeptSheet(seed), Counter()
    with store.session.begin_nested() as season:
        for number, (text, ordinary) in enumerate(sheet):
            file = Path(folder, "results.csv" if sheet.same_name else f"week-{number}.csv")
            file.write_text(text)
            try:
                fresh = read_results(file, sport="football")
            except SportsrankError:
                counts["unreadable"] += 1
                continue
            counts.update(loads=1, ordinary=ordinary)
            try:
                load(store, file, league="L", sport="football")
            except SportsrankError:
                counts.update({"asked": 1, "asked in an ordinary week": ordinary})
                load(store, file, intent="update")
            seasons = tuple(each.label for each in store.league().seasons)
            differs = (contents(store.history()), seasons) != (contents(fresh), fresh.seasons)
            counts["differed"] += differs
        season.rollback()
    return counts


def main(seasons=2000, first_seed=0):
    totals = Counter()
    with Store(":memory:") as store, tempfile.TemporaryDirectory() as folder:
        for seed in range(first_seed, first_seed + seasons):
            counts = keep_season(store, folder, seed)
            totals.update(counts, seasons=1)
            if counts["differed"] or counts["asked in an ordinary week"]:
                print(f"Seed {seed}: {dict(counts)}")
    print(dict(totals))
    return bool(totals["differed"] or totals["asked in an ordinary week"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
