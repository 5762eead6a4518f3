"""A database on a PostgreSQL server."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import URL, Connection, NullPool, create_engine
from sqlalchemy.exc import ArgumentError

from sportsrank.errors import SportsrankError, UsageError
from sportsrank.storage.backend import WAIT_SECONDS, Backend

_WRITERS_LOCK = int.from_bytes(b"SpRk")
_CONNECT_SECONDS = "10"
_LOCK_NOT_AVAILABLE = "55P03"


class Postgres(Backend):
    """The server's database must exist. Its tables are made by the first load."""

    def __init__(self, url: URL) -> None:
        # The query can hold a password too, so messages leave it out.
        self.name = url.set(query={}).render_as_string(hide_password=True)
        self._url = url.set(
            drivername="postgresql+psycopg",
            query={"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8", **url.query},
        )

    def _connect(self, create: bool) -> Connection:
        try:
            engine = create_engine(self._url, poolclass=NullPool, isolation_level="AUTOCOMMIT")
        except ImportError:
            raise SportsrankError(
                "PostgreSQL needs the psycopg driver: pip install 'psycopg[binary]'"
            ) from None
        except ArgumentError:
            raise UsageError("The host or port after the ? in the URL is malformed.") from None
        return engine.connect()

    def begin(self, connection: Connection, *, writing: bool) -> None:
        driver = _driver(connection)
        if writing:
            driver.execute("BEGIN ISOLATION LEVEL READ COMMITTED")
            driver.execute(f"SET LOCAL lock_timeout = '{WAIT_SECONDS}s'")
            driver.execute(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")
        else:
            driver.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")

    def tables(self, connection: Connection) -> list[str]:
        listing = "SELECT tablename FROM pg_tables WHERE schemaname = current_schema()"
        return [name for (name,) in _driver(connection).execute(listing)]

    def insert(
        self,
        connection: Connection,
        table: str,
        names: Sequence[str],
        rows: Iterable[Any],
        count: int,
    ) -> None:
        statement = f"COPY {table} ({', '.join(names)}) FROM STDIN"
        with _driver(connection).cursor() as cursor, cursor.copy(statement) as copy:
            for row in rows:
                copy.write_row(row)

    def explain(self, error: BaseException) -> SportsrankError:
        if getattr(error, "sqlstate", None) == _LOCK_NOT_AVAILABLE:
            return self.busy()
        said = str(error).strip().partition("\n")[0].rstrip(".")
        if "password" in self._url.query and said.startswith("invalid connection option"):
            # The option that the driver quotes may be the rest of a password.
            said = "an option in the URL is unknown. Write any & in the password as %26"
        return SportsrankError(f"Could not use {self.name}, and nothing was changed: {said}.")


def _driver(connection: Connection) -> Any:
    return connection.connection.driver_connection
