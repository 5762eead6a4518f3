"""Ctrl-C at chosen moments of a real process."""

import signal
import subprocess
import sys

import pytest

from tests.databases import HEADER

pytest_plugins = ["tests.databases"]

SCRIPT = """
import signal, sys
from sportsrank.__main__ import start

def press(*_):
    signal.raise_signal(signal.SIGINT)

def on_import(module, action):
    sys.addaudithook(lambda event, args: event == "import" and args[0] == module and action())

def press_and_fail():
    try:
        press()
    except KeyboardInterrupt:
        raise ImportError("an extension did not load") from None

class PressesWhenFreed:
    __del__ = press

def after(owner, name):
    method = getattr(owner, name)
    setattr(owner, name, lambda *args: (method(*args), press()))

{moment}
start()
"""


@pytest.fixture
def interrupted(tmp_path):
    (tmp_path / "r.csv").write_text(f"{HEADER}\n2024-09-01,Ayr,Bude,2,1\n")

    def load(moment, database="test.db", inherited=signal.SIG_DFL):
        arguments = ["--db", database, "load", "r.csv", "--league", "L", "--format", "json"]
        return subprocess.run(
            [sys.executable, "-c", SCRIPT.format(moment=moment), *arguments],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, inherited),
        )

    return load


@pytest.mark.parametrize(
    "moment",
    [
        "on_import('click', press)",
        "on_import('numpy', press_and_fail)",
        "on_import('numpy', PressesWhenFreed)",
        "from sportsrank import Store; after(Store, 'lock')",
    ],
)
def test_before_the_commit_it_stops_and_stores_nothing(interrupted, tmp_path, moment):
    ended = interrupted(moment)
    assert (ended.returncode, ended.stderr) == (130, "\nStopped.\n")
    assert not (tmp_path / "test.db").exists()


def test_during_the_commit_the_load_finishes_and_reports(interrupted, database):
    moment = "from sqlalchemy.engine.default import DefaultDialect as D; after(D, 'do_commit')"
    ended = interrupted(moment, database)
    assert (ended.returncode, '"added": 1' in ended.stdout) == (0, True), ended.stderr


def test_a_second_press_does_not_wait_for_the_commit(interrupted, cli):
    twice = "after(commits, 'begin');" * 2
    ended = interrupted(f"from sportsrank.storage.commits import commits; {twice}")
    assert (ended.returncode, ended.stderr) == (130, "\nStopped.\n")
    assert "There is no database" in cli("matches", status=1).stderr


def test_after_the_commit_it_says_that_the_changes_were_stored(interrupted, cli):
    ended = interrupted("from sportsrank import Store; after(Store, 'close')")
    assert ended.returncode == 130
    assert ended.stderr == "\nStopped. The command's changes were already stored.\n"
    assert len(cli.json("matches")) == 1


def test_while_the_process_exits_it_is_ignored(interrupted):
    ended = interrupted("import atexit; atexit.register(press)")
    assert (ended.returncode, "KeyboardInterrupt" in ended.stderr) == (0, False)


def test_a_background_job_goes_on(interrupted):
    assert interrupted("on_import('click', press)", inherited=signal.SIG_IGN).returncode == 0
