"""Builds the demo with the calls that a user would make."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sportsrank.demo import league, tournament
from sportsrank.errors import SportsrankError
from sportsrank.importing.load import load
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.output.folder import check_free, write_files
from sportsrank.reports.output.report import INDEX, csv_text
from sportsrank.reports.season.site import report_season
from sportsrank.reports.tournament.page import report_tournament
from sportsrank.reports.weekly.report import report_weekly
from sportsrank.storage.store import Store
from sportsrank.tournament.live import load_tournament, save_tournament

RESULTS = "results.csv"
DATABASE = "sportsrank.db"
_REPORTS = ("weekly", "season", "tournament")


def build_demo(out: str | Path) -> dict[str, Path]:
    """Write the results, their database and all three reports, and say where each is."""
    places = {"Results": RESULTS, "Database": DATABASE}
    places |= {f"{report.capitalize()} report": f"{report}/{INDEX}" for report in _REPORTS}
    check_free(out, places.values())
    with _staged(out) as folder:
        _load_league(folder)
        _write_reports(folder)
    return {label: Path(out) / name for label, name in places.items()}


def build_database(out: str | Path) -> None:
    """Write only the results and their database."""
    with _staged(out) as folder:
        _load_league(folder)


@contextmanager
def _staged(out: str | Path) -> Iterator[Path]:
    """An empty folder to work in, so that a database already in ``out`` is never even opened."""
    log = Path(out) / f"{DATABASE}-wal"
    if log.is_file() and log.stat().st_size:
        raise SportsrankError(
            f"{log} holds recent changes to the database beside it, so nothing was written. "
            "Choose another --out."
        )
    with TemporaryDirectory() as name:
        folder = Path(name)
        yield folder
        made = sorted(path for path in folder.rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in made}
    write_files(out, "demo", files)


def _load_league(folder: Path) -> None:
    (folder / RESULTS).write_bytes(csv_text(league.simulate_results()).encode())
    with Store(folder / DATABASE) as store:
        load(store, folder / RESULTS, league=league.NAME, sport=league.SPORT)
        configure = store.league(league.NAME).configure
        for key, value in league.SETTINGS.items():
            configure(key, value)
        configure("structure", league.PLAYOFFS)
        for season in league.SEASONS_WITHOUT_PLAYOFFS:
            configure("structure", "none", season=season)
        save_tournament(store, tournament.NAME, tournament.play_tournament())


def _write_reports(folder: Path) -> None:
    with Store(folder / DATABASE, mode="read") as store:
        ranker = Ranker(store.history(league.NAME))
        scheduler = load_tournament(store, tournament.NAME)
    weekly, season, darts = (folder / report for report in _REPORTS)
    report_weekly(ranker, weekly)
    report_season(ranker, season)
    report_tournament(scheduler, darts, name=tournament.NAME)
