"""Builds the demo with the calls that a user would make."""

from pathlib import Path
from tempfile import TemporaryDirectory

from sportsrank.demo import league, tournament
from sportsrank.importing.load import load
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.folder import check_free, write_files
from sportsrank.reports.report import INDEX
from sportsrank.reports.season import report_season
from sportsrank.reports.tournament import report_tournament
from sportsrank.reports.weekly import report_weekly
from sportsrank.results.export import save
from sportsrank.storage.store import Store
from sportsrank.tournament.live import load_tournament, save_tournament

RESULTS = "results.csv"
DATABASE = "sportsrank.db"
_REPORTS = ("weekly", "season", "tournament")


def build_demo(out: str | Path) -> dict[str, Path]:
    """Write the results, their database and all three reports, and say where each is."""
    folder = Path(out)
    for report in _REPORTS:
        check_free(folder / report, [INDEX])
    build_database(folder)
    with Store(folder / DATABASE, mode="read") as store:
        ranker = Ranker(store.history(league.NAME))
        scheduler = load_tournament(store, tournament.NAME)
    weekly, season, darts = (folder / report for report in _REPORTS)
    return {
        "Results": folder / RESULTS,
        "Database": folder / DATABASE,
        "Weekly report": report_weekly(ranker, weekly).path,
        "Season report": report_season(ranker, season).path,
        "Tournament report": report_tournament(scheduler, darts, name=tournament.NAME).path,
    }


def build_database(out: str | Path) -> None:
    """Write only the results and their database.

    Both are made elsewhere first, so that a database that is already there is never even opened.
    """
    check_free(out, [RESULTS, DATABASE])
    with TemporaryDirectory() as name:
        scratch = Path(name)
        save(league.simulate_results(), scratch / RESULTS)
        with Store(scratch / DATABASE) as store:
            load(store, scratch / RESULTS, league=league.NAME, sport=league.SPORT)
            for key, value in league.SETTINGS.items():
                store.league(league.NAME).configure(key, value)
            save_tournament(store, tournament.NAME, tournament.play_tournament())
        write_files(
            out, "demo", {file: (scratch / file).read_bytes() for file in (RESULTS, DATABASE)}
        )
