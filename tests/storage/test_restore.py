"""Databases that were restored from an SQL dump."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest
from sqlalchemy import make_url

from sportsrank import SportsrankError, Store
from tests.databases import load_rows, stored_rows

pytest_plugins = ["tests.databases"]

ROWS = ["2024-09-01,Ayr,Bude,2,1", "2024-09-08,Bude,Cork,0,0"]


@pytest.fixture
def restored(tmp_path):
    load_rows(tmp_path / "first.db", ROWS[0])
    path = tmp_path / "restored.db"
    with closing(sqlite3.connect(tmp_path / "first.db")) as old:
        dump = "\n".join(old.iterdump())
    with closing(sqlite3.connect(path)) as new:
        new.executescript(dump)
    return path


def assert_reads_and_loads(database):
    with Store(database, "read") as store:
        assert stored_rows(store) == ROWS[:1]
    load_rows(database, ROWS[1])
    with Store(database, "read") as store:
        assert stored_rows(store) == ROWS


def test_a_restored_file_works(restored):
    assert_reads_and_loads(restored)


def test_a_file_that_another_program_has_marked_is_untouched(restored):
    with closing(sqlite3.connect(restored)) as other:
        other.execute("PRAGMA application_id = 7")
    before = restored.read_bytes()
    with pytest.raises(SportsrankError, match="not a sportsrank database"):
        load_rows(restored, ROWS[1])
    assert restored.read_bytes() == before


@pytest.mark.skipif(not shutil.which("pg_dump"), reason="pg_dump is not on the path")
def test_a_restored_server_database_works(postgres):
    load_rows(postgres, ROWS[0])
    url = make_url(postgres).set(drivername="postgresql").render_as_string(hide_password=False)
    dump = subprocess.check_output(["pg_dump", "--clean", url])
    subprocess.run(["psql", "-q", "-v", "ON_ERROR_STOP=1", url], input=dump, check=True)
    assert_reads_and_loads(postgres)
