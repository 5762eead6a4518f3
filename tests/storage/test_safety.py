"""Real processes that are killed, run out of room, or meet each other."""

import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from sqlalchemy import text

from sportsrank import SportsrankError, Store, load
from tests.conftest import Cli
from tests.databases import HEADER, load_rows

pytest_plugins = ["tests.databases"]
resource = pytest.importorskip("resource")

MATCHES = 20_000
FIRST = "1999-01-01,Ayr,Bude,2,1"
# A small cache makes SQLite write to the disk before it commits, as it does in a very large load.
HELD_LOAD = """
import sys
from sportsrank import Store, load
from sportsrank.storage import sqlite

sqlite._CACHE_KIB = 100
with Store(sys.argv[1]) as store:
    load(store, sys.argv[2], league="L")
    print("written", flush=True)
    sys.stdin.readline()
"""


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("results") / "many.csv"
    rows = (
        f"{2000 + n // 1000}-03-01,H{n % 40},A{n % 1000 // 40},{n % 5},1" for n in range(MATCHES)
    )
    path.write_text("\n".join([HEADER, *rows]))
    return path


@contextmanager
def held_load(database, file):
    """A load that has written everything, and commits when it is sent a line."""
    arguments = [sys.executable, "-c", HELD_LOAD, database, file]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"written\n"
            yield process
        finally:
            process.kill()


def start_load(database, file, **options):
    arguments = ["-m", "sportsrank", "--db", database, "load", file, "--league", "L"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, *arguments], **pipes, **options)


def stored_count(database):
    with Store(database, "read") as store:
        if "://" not in database:
            assert store.session.scalar(text("PRAGMA integrity_check")) == "ok"
        return len(store.history())


def test_readers_work_during_a_load_and_a_kill_leaves_what_was_there(database, file):
    load_rows(database, FIRST)
    with held_load(database, file):
        assert len(Cli(database).json("matches")) == 1
    assert stored_count(database) == 1
    load(database, file)
    assert stored_count(database) == 1 + MATCHES


def test_a_killed_first_load_leaves_no_league_and_can_be_run_again(database, file):
    with held_load(database, file):
        pass
    with pytest.raises(SportsrankError, match="There is no database"):
        Store(database, "read")
    load(database, file, league="L")
    assert stored_count(database) == MATCHES


@pytest.mark.parametrize("delay", [0.0005, 0.004])
def test_a_kill_during_the_commit_leaves_before_or_after(database, file, delay):
    load_rows(database, FIRST)
    with held_load(database, file) as process:
        process.stdin.write(b"\n")
        process.stdin.flush()
        time.sleep(delay)
    assert stored_count(database) in (1, 1 + MATCHES)


@pytest.mark.parametrize("exists", [True, False])
def test_two_writers_take_turns(database, file, exists):
    if exists:
        load_rows(database, FIRST)
    writers = [start_load(database, file) for _ in range(2)]
    outputs = [writer.communicate() for writer in writers]
    assert [writer.returncode for writer in writers] == [0, 0], outputs
    assert stored_count(database) == exists + MATCHES


def test_a_writer_that_waits_too_long_says_so(database, file, monkeypatch):
    load_rows(database, FIRST)
    for engine in ("sqlite", "postgres"):
        monkeypatch.setattr(f"sportsrank.storage.{engine}.WAIT_SECONDS", 0.05)
    with held_load(database, file) as process:
        assert "still writing" in Cli(database)("team", "rename", "Ayr", "Air", status=1).stderr
        process.communicate(b"\n")
    assert stored_count(database) == 1 + MATCHES


@pytest.mark.parametrize("exists", [True, False])
def test_a_full_disk_changes_nothing(tmp_path, file, exists):
    database = str(tmp_path / "small.db")
    if exists:
        load_rows(database, FIRST)
    process = start_load(
        database, file, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (400_000,) * 2)
    )
    _, errors = process.communicate()
    assert (process.returncode, "full" in errors, "Traceback" in errors) == (1, True, False)
    assert stored_count(database) == 1 if exists else not Path(database).exists()
