"""The files that --output and --predictions write, and those that they must not."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from sportsrank import Store
from sportsrank.reports.output.folder import write_files
from tests.conftest import Cli

RESULTS = """date,home,away,home_score,away_score
2024-01-01,Ayr,Bude,1,0
2024-01-09,Bude,Cork,2,0
2024-01-17,Cork,Ayr,1,3
"""
LOAD = ("load", "r.csv", "--league", "L")


@pytest.fixture(autouse=True)
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("r.csv").write_text(RESULTS)


@pytest.fixture
def league(cli):
    cli(*LOAD)
    return cli


def no_space(*_):
    raise OSError(errno.ENOSPC, "No space left on device")


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [
        ("club.xlsx", 1, "club.xlsx is already there"),
        ("absent/out.csv", 1, "There is no folder absent"),
        ("out.txt", 2, "End it with .csv"),
    ],
)
def test_a_refusal_comes_before_anything_is_stored(cli, name, status, cause):
    openpyxl.Workbook().save("club.xlsx")
    before = files()
    assert cause in cli(*LOAD, "--output", name, status=status).stderr
    assert files() == before


def test_a_read_only_place_is_refused_before_anything_is_stored(cli, monkeypatch):
    Path("kept").mkdir()
    monkeypatch.setattr(os, "access", lambda path, _: Path(path).name != "kept")
    assert "read-only" in cli(*LOAD, "--output", "kept/out.csv", "--force", status=1).stderr
    assert not cli.db.exists()


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_a_saved_table_is_replaced_until_someone_changes_it(league, ending):
    path = Path(f"out.{ending}")
    league("matches", "--output", path)
    first = path.read_bytes()
    league("teams", "--output", path)
    assert path.read_bytes() != first

    path.write_bytes(edited := path.read_bytes() + b"mine")
    assert "has changed since" in league("teams", "--output", path, status=1).stderr
    assert path.read_bytes() == edited
    league("teams", "--output", path, "--force")
    assert not path.read_bytes().endswith(b"mine")
    assert not list(Path().glob("*backup*"))


@pytest.mark.parametrize("name", ["r.csv", "inner/../r.csv", "link.csv", "hard-link.csv"])
def test_even_force_spares_a_file_that_the_command_reads(cli, name):
    Path("inner").mkdir()
    Path("link.csv").symlink_to("r.csv")
    Path("hard-link.csv").hardlink_to("r.csv")
    assert "also uses" in cli(*LOAD, "--dry-run", "--output", name, "--force", status=1).stderr
    assert Path("r.csv").read_text() == RESULTS


def test_even_force_spares_standard_input():
    command = "-m sportsrank --db l.db load - --league L --output r.csv --force"
    with Path("r.csv").open() as source:
        ended = subprocess.run([sys.executable, *command.split()], stdin=source, check=False)
    assert (ended.returncode, Path("r.csv").read_text()) == (1, RESULTS)


@pytest.mark.parametrize("database", ["db.json", "sqlite:///db.json"])
def test_even_force_spares_the_database(database):
    cli = Cli(database)
    assert "also uses" in cli(*LOAD, "--output", "db.json", "--force", status=1).stderr
    cli(*LOAD)
    assert "also uses" in cli("matches", "--output", "db.json", "--force", status=1).stderr
    assert len(cli.json("matches")) == 3


def test_even_force_spares_what_is_not_a_file(league):
    os.mkfifo("pipe.csv")
    assert "ordinary file" in league("teams", "--output", "pipe.csv", "--force", status=1).stderr
    assert Path("pipe.csv").is_fifo()


def test_a_table_and_a_report_share_a_folder_but_not_a_file(league):
    write_files("week", "weekly", {"ranking.csv": "the report's"})
    report = files()
    league("teams", "--output", "week/teams.csv")
    league("teams", "--output", "week/ranking.csv", status=1)
    assert report.items() <= files().items()
    write_files("week", "weekly", {"index.html": "new"})
    assert sorted(path.name for path in Path("week").glob("[!.]*")) == ["index.html", "teams.csv"]


def test_a_load_whose_output_fails_is_reported_in_full(cli, monkeypatch):
    usual = Cli("other.db")(*LOAD, "--format", "json")
    monkeypatch.setattr(Path, "replace", no_space)
    failed = cli(*LOAD, "--format", "json", "--output", "out.csv", status=1)
    assert failed.stdout == usual.stdout
    assert failed.stderr == (
        f"{usual.stderr}Error: Could not write out.csv: No space left on device. "
        "The command's changes were already stored.\n"
    )
    assert len(cli.json("matches")) == 3


@pytest.mark.parametrize("command", [("matches",), (*LOAD, "--dry-run")])
def test_a_failed_write_leaves_the_old_file_and_claims_nothing(league, monkeypatch, command):
    league("teams", "--output", "out.csv")
    before = files()
    monkeypatch.setattr(Path, "replace", no_space)
    failed = league(*command, "--output", "out.csv", status=1)
    assert (failed.stdout, "already stored" in failed.stderr) == ("", False)
    assert files() == before


def test_a_workbook_that_runs_out_of_room_leaves_the_old_one(league):
    league("teams", "--output", "out.xlsx")
    before = Path("out.xlsx").read_bytes()
    script = (
        "import resource; from sportsrank import Table;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000));"
        "Table({'n': range(5_000)}).save('out.xlsx')"
    )
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "SportsrankError: Could not make the workbook" in ended.stderr
    assert Path("out.xlsx").read_bytes() == before


def test_the_ending_gives_the_format_of_predictions(league):
    league("backtest", "--predictions", "p.xlsx")
    league("backtest", "--predictions", "p.json")
    header, *rows = openpyxl.load_workbook("p.xlsx").active.values
    saved = json.loads(Path("p.json").read_text())
    assert (list(header), len(rows)) == (list(saved[0]), len(saved))


def test_predictions_are_guarded_like_output(league):
    assert "already there" in league("backtest", "--predictions", "r.csv", status=1).stderr
    twice = ("--predictions", "p.csv", "--output", "p.csv")
    assert "also uses" in league("backtest", *twice, status=1).stderr
    league("backtest", "--predictions", "r.csv", "--force")
    assert Path("r.csv").read_text().startswith("model,")


def test_an_old_version_that_the_user_put_back_is_theirs(league):
    league("matches", "--output", "out.csv")
    old = Path("out.csv").read_bytes()
    league("teams", "--output", "out.csv")
    Path("out.csv").write_bytes(old)
    assert "has changed since" in league("teams", "--output", "out.csv", status=1).stderr


def test_a_file_that_appears_while_the_command_runs_is_spared(cli, monkeypatch):
    lock = Store.lock

    def write_and_lock(store):
        Path("out.csv").write_text("mine")
        lock(store)

    monkeypatch.setattr(Store, "lock", write_and_lock)
    failed = cli(*LOAD, "--output", "out.csv", status=1)
    assert (Path("out.csv").read_text(), "r.csv" in failed.stdout) == ("mine", True)


def test_a_load_that_cannot_print_still_gives_its_notes(cli, monkeypatch):
    monkeypatch.setattr("sportsrank.cli.output.say", no_space)
    errors = cli(*LOAD, status=1).stderr
    assert "L is a new league" in errors
    assert "already stored" in errors
