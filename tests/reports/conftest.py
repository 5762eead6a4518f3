"""Reports that several test modules read, each written once."""

import shutil
from dataclasses import replace

import pytest

from sportsrank import (
    Ranker,
    Store,
    TournamentScheduler,
    report_season,
    report_tournament,
    report_weekly,
)
from sportsrank.demo.build import build_demo
from tests.leagues import history_of, simulated_rows
from tests.reports.leagues import ODD_NAMES, cup_with_long_names, with_long_names


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """The folder of the demo, with its three reports."""
    folder = tmp_path_factory.mktemp("demo")
    build_demo(folder)
    return folder


@pytest.fixture
def demo_ranker(demo):
    with Store(demo / "sportsrank.db", mode="read") as store:
        return Ranker(store.history())


@pytest.fixture
def demo_cli(demo, cli):
    shutil.copy(demo / "sportsrank.db", cli.db)
    return cli


@pytest.fixture(scope="session")
def odd(tmp_path_factory):
    """The folder of all three reports for a league whose names are awkward."""
    rows = [
        (day, ODD_NAMES[int(home[1:])], ODD_NAMES[int(away[1:])], *scores)
        for day, home, away, *scores in simulated_rows(len(ODD_NAMES), rounds=14, spread=12)
    ]
    ranker = Ranker(replace(history_of(rows, "basketball"), league="<b>Cup</b> & $more$"))
    folder = tmp_path_factory.mktemp("odd")
    report_weekly(ranker, folder / "weekly", as_of=rows[-15][0])
    report_season(ranker, folder / "season")
    entrants = [name for name in ODD_NAMES if name != "a/b"]
    _report_four_rounds(entrants, folder / "tournament", ranker.results.league)
    return folder


@pytest.fixture(scope="session")
def long_names(demo, tmp_path_factory):
    """Every kind of report with names of up to 40 letters: the demo with three zones, and a cup."""
    with Store(demo / "sportsrank.db", mode="read") as store:
        history = store.history()
    history = with_long_names(history)
    zones = "champions_league=1-3, championship_playoff=4-6, relegation=14-16"
    ranker = Ranker(history.with_settings({"zones": zones}))
    folder = tmp_path_factory.mktemp("long")
    report_weekly(ranker, folder / "weekly")
    report_season(ranker, folder / "season")
    report_weekly(ranker, folder / "preview", as_of="2025-08-10")
    report_weekly(Ranker(cup_with_long_names()), folder / "cup")
    _report_four_rounds(history.teams[:10], folder / "tournament", "Long names")
    return folder


def _report_four_rounds(entrants, folder, name):
    scheduler = TournamentScheduler(entrants, top=2, budget=40, courts=3)
    for _ in range(4):
        for pairing in scheduler.next_round():
            scheduler.record(pairing, winner=min(pairing.home, pairing.away))
    scheduler.next_round()
    report_tournament(scheduler, folder, name=name)
