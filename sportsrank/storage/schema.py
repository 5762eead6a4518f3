"""Which revision of the schema a database has, and bringing it up to date."""

from importlib.resources import files
from pathlib import Path

from sqlalchemy import Connection

from sportsrank.errors import SportsrankError
from sportsrank.storage.backend import Backend

VERSION_TABLE = "sportsrank_version"
MIGRATIONS = Path(str(files("sportsrank.migrations")))


def revisions() -> list[str]:
    """The revisions, oldest first. Reading file names spares every command importing Alembic."""
    return sorted(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*_*.py"))


def revision_of(backend: Backend, connection: Connection) -> str | None:
    """The database's revision, or None if it is empty. A foreign or newer one is refused."""
    tables = backend.tables(connection)
    if not tables:
        return None
    if VERSION_TABLE not in tables:
        raise backend.foreign()
    revision = connection.exec_driver_sql(f"SELECT version_num FROM {VERSION_TABLE}").scalar()
    if revision not in revisions():
        raise SportsrankError(
            f"{backend.name} was made by a newer sportsrank (schema {revision}), and was left as "
            "it is. Upgrade sportsrank to open it."
        )
    return str(revision)


def upgrade(connection: Connection, to: str = "head") -> None:
    """Run the revisions that are due, inside the connection's transaction."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, to)
