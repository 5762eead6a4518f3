"""Opening, refusing and upgrading a database."""

import importlib
import os
import pkgutil
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import CheckConstraint, inspect, make_url, text

import sportsrank.domain
from sportsrank import SportsrankError, Store
from sportsrank.domain.base import Base
from sportsrank.storage import schema
from tests.databases import load_rows, stored_rows

pytest_plugins = ["tests.databases"]

ROW = "2024-09-01,Ayr,Bude,2,1"
# On SQLite this copies the table and drops the old one, which must not take the matches with it.
NEXT_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{head}"

def upgrade():
    with op.batch_alter_table("teams") as teams:
        teams.add_column(sa.Column("colour", sa.Text))
        teams.create_unique_constraint("uq_teams_colour", ["colour"])
    op.execute("{statement}")
"""


@contextmanager
def next_release(tmp_path, statement):
    folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
    revision = NEXT_REVISION.format(head=schema.revisions()[-1], statement=statement)
    (folder / "versions/9000_colours.py").write_text(revision)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(schema, "MIGRATIONS", folder)
        yield


def bytes_of(database):
    return None if "://" in database else Path(database).read_bytes()


def test_the_revisions_make_what_the_classes_describe(store, monkeypatch):
    # A large load drops indexes and makes them again.
    monkeypatch.setattr("sportsrank.storage.sqlite._ROWS_WORTH_REINDEXING", 0)
    load_rows(store, ROW)
    for module in pkgutil.iter_modules(sportsrank.domain.__path__):
        importlib.import_module(f"sportsrank.domain.{module.name}")
    connection = store.session.connection()
    context = MigrationContext.configure(connection, opts={"version_table": schema.VERSION_TABLE})
    assert compare_metadata(context, Base.metadata) == []
    for table in Base.metadata.tables.values():
        checks = {c.name for c in table.constraints if isinstance(c, CheckConstraint)}
        assert {c["name"] for c in inspect(connection).get_check_constraints(table.name)} == checks


def test_an_upgrade_keeps_the_data_and_is_then_too_new(database, tmp_path):
    load_rows(database, ROW)
    with next_release(tmp_path, "UPDATE teams SET colour = name"), Store(database, "read") as store:
        assert stored_rows(store) == [ROW]
        assert store.session.scalar(text("SELECT min(colour) FROM teams")) == "Ayr"
    before = bytes_of(database)
    with pytest.raises(SportsrankError, match="newer sportsrank"):
        load_rows(database, ROW)
    assert bytes_of(database) == before


@pytest.mark.parametrize("statement", ["SELECT * FROM nowhere", "UPDATE matches SET home_id = 99"])
def test_a_failing_upgrade_changes_nothing(database, tmp_path, statement):
    load_rows(database, ROW)
    before = bytes_of(database)
    with next_release(tmp_path, statement), pytest.raises(SportsrankError, match="left as it is"):
        Store(database)
    assert bytes_of(database) == before
    with Store(database) as store:
        assert stored_rows(store) == [ROW]
        assert "colour" not in store.session.execute(text("SELECT * FROM teams")).mappings().first()


@pytest.mark.parametrize("kind", ["text", "one byte", "sqlite", "sqlite in use"])
def test_a_file_that_is_not_ours_is_untouched(tmp_path, kind):
    path = tmp_path / "other.db"
    if kind.startswith("sqlite"):
        with closing(sqlite3.connect(tmp_path / "live.db")) as other:
            other.execute(f"PRAGMA journal_mode = {'WAL' if 'use' in kind else 'DELETE'}")
            other.execute("CREATE TABLE leagues (name)")
            for file in list(tmp_path.iterdir()):
                shutil.copy(file, tmp_path / file.name.replace("live", "other"))
    else:
        path.write_text("date,home,away\n" * 100 if kind == "text" else "x")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(SportsrankError, match="not a sportsrank database"):
        load_rows(path, ROW)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_server_database_with_other_tables_is_refused(postgres):
    with Store(postgres) as store:
        store.session.execute(text(f"DROP TABLE {schema.VERSION_TABLE}"))
    with pytest.raises(SportsrankError, match="not a sportsrank database"):
        Store(postgres)


def test_a_damaged_file_is_named(tmp_path):
    path = tmp_path / "cut.db"
    load_rows(path, ROW)
    path.write_bytes(path.read_bytes()[:9000])
    with pytest.raises(SportsrankError, match="damaged"):
        Store(path)


def test_only_storing_something_makes_a_database(database, tmp_path):
    load_rows(database, ROW, dry_run=True)
    with pytest.raises(SportsrankError, match="row 2"):
        load_rows(database, "2024-09-01,Ayr,Bude,two,1")
    for mode in ("read", "write"):
        with pytest.raises(SportsrankError, match="There is no database"):
            Store(database, mode)
    assert list(tmp_path.iterdir()) == []


def test_an_error_in_the_block_keeps_nothing(database):
    load_rows(database, ROW)

    def rename_and_fail():
        with Store(database) as store:
            store.league().team("Ayr").rename("Air")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rename_and_fail()
    with Store(database, "read") as store:
        assert stored_rows(store) == [ROW]
        with pytest.raises(SportsrankError, match="mode='read'"):
            store.league().remove()
        league = store.league()
    with pytest.raises(SportsrankError, match="no open store"):
        league.history()


def test_an_open_store_sees_one_moment_and_holds_no_one_up(database):
    load_rows(database, ROW)
    with Store(database) as store:
        load_rows(database, "2024-09-08,Ayr,Bude,0,0")
        assert stored_rows(store) == [ROW]


def test_a_database_in_a_read_only_folder_can_be_read(tmp_path, monkeypatch):
    path = tmp_path / "kept ?#%.db"
    load_rows(path, ROW)
    tmp_path.chmod(0o555)
    if os.access(tmp_path, os.W_OK):
        # Permissions do not hold root back.
        monkeypatch.setattr(os, "access", lambda *_: False)
    try:
        with Store(path) as store:
            assert stored_rows(store) == [ROW]
            assert list(tmp_path.iterdir()) == [path]
        with pytest.raises(SportsrankError, match="read-only"):
            load_rows(path, ROW)
    finally:
        tmp_path.chmod(0o755)


def test_reading_imports_neither_alembic_nor_pandas(database):
    load_rows(database, ROW)
    script = (
        "import sys; from sportsrank import Store; Store(sys.argv[1]).history();"
        "print({'alembic', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, database], text=True) == "set()\n"


@pytest.mark.parametrize(
    "url",
    [
        "mysql://user:hunter2@/x",
        "postgresql://user:hunter2@:port/x",
        "postgresql://user:a@hunter2@/x",
        "postgresql:/user:hunter2@/x",
        "user=me password=hunter2",
    ],
)
def test_a_bad_url_is_refused_without_its_password(url):
    with pytest.raises(SportsrankError) as refusal:
        Store(url)
    assert "hunter2" not in str(refusal.value)


def test_no_message_from_a_server_holds_the_password(postgres):
    url = make_url(postgres).set(username="nobody_at_all", password="hunter2")
    for each in (url, url.set(query={"password": "hunter2"})):
        with pytest.raises(SportsrankError, match="nobody_at_all") as refusal:
            Store(each.render_as_string(hide_password=False))
        assert "hunter2" not in str(refusal.value)


def test_a_missing_driver_is_named(postgres, monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(SportsrankError, match=r"psycopg\[binary\]"):
        Store(postgres)
