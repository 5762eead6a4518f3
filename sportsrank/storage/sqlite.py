"""A database in one SQLite file."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import closing, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, create_engine

from sportsrank.errors import SportsrankError
from sportsrank.storage.backend import WAIT_SECONDS, Backend
from sportsrank.storage.schema import VERSION_TABLE

# This number in a file's header marks the database as ours, even before it has any tables.
_APPLICATION_ID = int.from_bytes(b"SpRk")
# SQLite takes this memory only as it needs it. With a smaller cache, a large load writes the same
# index pages again and again.
_CACHE_KIB = 400_000
_ROWS_IN_A_STATEMENT = 1_000
_ROWS_WORTH_REINDEXING = 10_000
_MEMORY = ":memory:"


class SQLite(Backend):
    """Once it holds something the file is in write-ahead mode, so readers never wait."""

    def __init__(self, path: str) -> None:
        self.name = path
        self._in_memory = path == _MEMORY
        self.path = Path(path).expanduser().resolve()
        self._made_here = False
        self._frozen_at: int | None = None

    def _connect(self, create: bool) -> Connection:
        if not self._in_memory:
            self._check_file(create)
        return create_engine("sqlite://", creator=self._open, poolclass=NullPool).connect()

    def begin(self, connection: Connection, *, writing: bool) -> None:
        if writing and not self._is_writable():
            raise self._read_only()
        driver = _driver(connection)
        driver.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
        if writing and _application_id(driver) != _APPLICATION_ID:
            if not (self._in_memory or self.path.exists()):
                # The command that made the file failed, and removed it while this one waited.
                raise self.busy()
            driver.execute(f"PRAGMA application_id = {_APPLICATION_ID}")

    def tables(self, connection: Connection) -> list[str]:
        return [name for (name,) in _driver(connection).execute("SELECT name FROM sqlite_master")]

    def insert(
        self,
        connection: Connection,
        table: str,
        names: Sequence[str],
        rows: Iterable[Any],
        count: int,
    ) -> None:
        marks = f"({', '.join('?' * len(names))})"
        start = f"INSERT INTO {table} ({', '.join(names)}) VALUES "
        driver, rest = _driver(connection), iter(rows)
        indexes = []
        (stored,) = driver.execute(f"SELECT coalesce(max(id), 0) FROM {table}").fetchone()
        if count > max(stored, _ROWS_WORTH_REINDEXING):
            # Sorting once at the end is several times faster than keeping the indexes in order.
            listing = "SELECT name, sql FROM sqlite_master WHERE tbl_name = ? AND sql LIKE ?"
            indexes = driver.execute(listing, (table, "CREATE INDEX %")).fetchall()
        for index, _ in indexes:
            driver.execute(f"DROP INDEX {index}")
        while batch := list(islice(rest, _ROWS_IN_A_STATEMENT)):
            driver.execute(start + ", ".join([marks] * len(batch)), [*chain.from_iterable(batch)])
        for _, definition in indexes:
            driver.execute(definition)

    def turn_to_copy(self, connection: Connection) -> bool:
        if self._is_writable():
            return False
        content = bytearray(_driver(connection).serialize())
        # SQLite's manual says to set these bytes so, since memory has no write-ahead mode.
        content[18:20] = 1, 1
        _driver(connection).deserialize(content)
        return True

    def enforce_keys(self, connection: Connection, enforced: bool) -> None:
        # SQLite alters a table by copying and dropping it, which would delete its dependants.
        _driver(connection).execute(f"PRAGMA foreign_keys = {int(enforced)}")

    def check_keys(self, connection: Connection) -> None:
        if broken := _driver(connection).execute("PRAGMA foreign_key_check").fetchone():
            raise SportsrankError(f"A row of {broken[0]} refers to nothing in {broken[2]}")

    def close(self, connection: Connection, *, stored: bool) -> None:
        # If another command has the file open, this tidying is left to that command.
        with suppress(sqlite3.Error, OSError):
            if not (connection.invalidated or self._in_memory):
                driver = _driver(connection)
                driver.execute("PRAGMA busy_timeout = 0")
                if stored:
                    driver.execute("PRAGMA journal_mode = WAL")
                elif self._made_here:
                    self._remove_if_empty(connection)
        super().close(connection, stored=stored)
        if self._frozen_at not in (None, self._changed_at()):
            raise SportsrankError(f"{self.name} changed while it was being read. Try again.")

    def explain(self, error: BaseException) -> SportsrankError:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
            return self.busy()
        if code == sqlite3.SQLITE_NOTADB:
            return self.foreign()
        if code == sqlite3.SQLITE_READONLY:
            return self._read_only() if self.path.exists() else self.busy()
        cause = {
            sqlite3.SQLITE_FULL: "The disk is full. Free some space and try again.",
            sqlite3.SQLITE_IOERR: "The disk refused, perhaps because it is full.",
            sqlite3.SQLITE_CORRUPT: "The file is damaged. Restore a copy, or load into a new one.",
            sqlite3.SQLITE_CANTOPEN: "Check that you may read the file and write in its folder.",
        }.get(code, f"SQLite said: {error}.")
        return SportsrankError(f"Could not use {self.name}, and nothing was changed. {cause}")

    def _check_file(self, create: bool) -> None:
        """Refuse what is not ours before SQLite has any chance to write to it."""
        path = self.path
        if not path.exists():
            if not create:
                raise self.missing()
            if not path.parent.is_dir():
                raise SportsrankError(f"There is no folder {path.parent}. Make it first.")
            if not self._is_writable():
                raise self._read_only()
            self._made_here = True
        elif not path.is_file():
            raise SportsrankError(f"{self.name} is not a file. Give --db a name such as league.db.")
        elif path.stat().st_size and not self._is_ours():
            raise self.foreign()

    def _is_ours(self) -> bool:
        unfinished = self._beside("-journal").exists()
        with closing(sqlite3.connect(f"{self.path.as_uri()}?immutable=1", uri=True)) as peek:
            try:
                # This connection takes no lock, so the header may count pages that a writer has
                # yet to add. The pragma stops SQLite from calling that damage.
                peek.execute("PRAGMA writable_schema = ON")
                mark = _application_id(peek)
            except sqlite3.DatabaseError:
                # A first load writes the header last, so an unfinished one has only its journal.
                if unfinished:
                    return True
                raise
            if mark:
                return mark == _APPLICATION_ID
            # An SQL dump leaves out the header, so a restored database is known by its tables.
            listing = "SELECT 1 FROM sqlite_master WHERE name = ?"
            return peek.execute(listing, (VERSION_TABLE,)).fetchone() is not None

    def _open(self) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?mode={'rwc' if self._made_here else 'rw'}"
        if self._in_memory:
            address = _MEMORY
        elif not self._is_writable() and not self._beside("-wal").exists():
            # Write-ahead mode needs to make files beside the database, even to read it.
            address, self._frozen_at = f"{self.path.as_uri()}?immutable=1", self._changed_at()
        driver = sqlite3.connect(address, uri=True, timeout=WAIT_SECONDS, isolation_level=None)
        driver.execute("PRAGMA foreign_keys = ON")
        driver.execute(f"PRAGMA cache_size = -{_CACHE_KIB}")
        return driver

    def _remove_if_empty(self, connection: Connection) -> None:
        if self.tables(connection):
            return
        # Holding the write lock keeps others from storing meanwhile. The journal stays in memory,
        # since one on disk could be mistaken for that of a new database with the same name.
        driver = _driver(connection)
        driver.execute("PRAGMA journal_mode = MEMORY")
        driver.execute("BEGIN IMMEDIATE")
        if not self.tables(connection):
            if os.name == "nt":
                driver.close()
            self.path.unlink()

    def _is_writable(self) -> bool:
        places = (self.path, self.path.parent)
        return self._in_memory or all(os.access(p, os.W_OK) for p in places if p.exists())

    def _changed_at(self) -> int | None:
        return self.path.stat().st_mtime_ns if self.path.exists() else None

    def _beside(self, ending: str) -> Path:
        return self.path.with_name(self.path.name + ending)

    def _read_only(self) -> SportsrankError:
        return SportsrankError(
            f"Cannot write to {self.name}: it or its folder is read-only. Work on a copy elsewhere."
        )


def _application_id(driver: sqlite3.Connection) -> int:
    return int(driver.execute("PRAGMA application_id").fetchone()[0])


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver
