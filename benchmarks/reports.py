"""How long reports take beside ``rank``, each as a whole process, and what a page weighs.

python -m benchmarks.reports
"""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import league_files, process, show

_DAY, _SEASON = "2016-01-18", "2015-16"
_ROUNDS = 3


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        sportsrank = ("-m", "sportsrank", "--db", folder / "nba.db")
        process(
            *sportsrank, "load", *league_files("nba"), "--league", "NBA", "--sport", "basketball"
        )
        commands = {
            "rank": ("rank", "--as-of", _DAY),
            "report weekly": ("report", "weekly", "--as-of", _DAY, "--out", folder / "week"),
            "report season": ("report", "season", "--season", _SEASON, "--out", folder / "site"),
        }
        # In turn, so that a busy moment on the machine does not fall on one command alone.
        rounds = [
            {label: process(*sportsrank, *command) for label, command in commands.items()}
            for _ in range(_ROUNDS)
        ]
        page = (folder / "week/index.html").stat().st_size / 1000
        whole = sum(path.stat().st_size for path in (folder / "week").iterdir()) / 1000

    fastest = {label: min(each[label] for each in rounds) for label in commands}
    targets = {"rank": None, "report weekly": 3, "report season": 20}
    rows = [
        {
            "command": label,
            "seconds": seconds,
            "peak MB": megabytes,
            "times rank": seconds / fastest["rank"][0],
            "at most": targets[label],
        }
        for label, (seconds, megabytes) in fastest.items()
    ]
    show("Reports on the NBA", rows, {"seconds": ".2f", "peak MB": ".0f", "times rank": ".1f"})
    sizes = {"index.html": page, "with its Markdown, card and CSV": whole}
    rows = [{"weekly report": part, "kB": size, "under": 500} for part, size in sizes.items()]
    show("Weight", rows, {"kB": ".0f"})


if __name__ == "__main__":
    main()
