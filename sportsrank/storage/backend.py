"""What a Store needs from a kind of database."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, event

from sportsrank.errors import SportsrankError
from sportsrank.storage.commits import commits

WAIT_SECONDS = 120
"""How long a writer waits for another to finish."""


class Backend(ABC):
    """One database. Its connection begins no transaction until :meth:`begin` is called."""

    name: str
    """The database as messages call it. It never holds a password."""

    def connect(self, *, create: bool) -> Connection:
        connection = self._connect(create)
        event.listen(connection, "commit", lambda _: commits.begin())
        return connection

    @abstractmethod
    def _connect(self, create: bool) -> Connection: ...

    @abstractmethod
    def begin(self, connection: Connection, *, writing: bool) -> None:
        """A reader sees one moment of the database. A writer waits until it is the only one."""

    @abstractmethod
    def tables(self, connection: Connection) -> list[str]: ...

    @abstractmethod
    def insert(
        self,
        connection: Connection,
        table: str,
        names: Sequence[str],
        rows: Iterable[Any],
        count: int,
    ) -> None:
        """Add ``count`` rows by the driver's fastest way."""

    @abstractmethod
    def explain(self, error: BaseException) -> SportsrankError:
        """A driver's error in the user's terms."""

    def turn_to_copy(self, connection: Connection) -> bool:
        """Before an upgrade, go on with a copy in memory if the database is read-only."""
        return False

    def enforce_keys(self, connection: Connection, enforced: bool) -> None:  # noqa: B027
        """Switch foreign keys off for an upgrade, or on again. No transaction is open."""

    def check_keys(self, connection: Connection) -> None:  # noqa: B027
        """Refuse to commit an upgrade that broke a foreign key."""

    def close(self, connection: Connection, *, stored: bool) -> None:
        """Disconnect after the transaction. ``stored`` says whether it committed as the writer."""
        commits.end(stored)
        connection.close()

    def missing(self) -> SportsrankError:
        return SportsrankError(
            f"There is no database at {self.name}. "
            "Make one with `sportsrank load FILE --league NAME`, or name another with --db."
        )

    def foreign(self) -> SportsrankError:
        return SportsrankError(
            f"{self.name} is not a sportsrank database, and was left as it is. "
            "Name another with --db."
        )

    def busy(self) -> SportsrankError:
        return SportsrankError(
            f"Another command is still writing to {self.name}. "
            "Nothing was changed. Try again when it has finished."
        )
