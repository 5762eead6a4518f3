"""Which database a path or a URL names."""

import re
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from sportsrank.errors import UsageError
from sportsrank.passwords import PASSWORD_SETTING, is_mistyped_url
from sportsrank.storage.backend import Backend
from sportsrank.storage.postgres import Postgres
from sportsrank.storage.sqlite import SQLite

_MEANT_AS_URL = re.compile(r"^[\w+]{2,}:/|://|^postgres(ql)?(\+\w+)?:", re.IGNORECASE)
_MALFORMED = (
    "The database's URL is malformed. Write it like postgresql://user:password@host/name, "
    "with any @ in the password as %40, or give the path of a SQLite file."
)


def backend_for(database: str) -> Backend:
    """No refusal quotes the address, since a typo can put the password in any part of it."""
    if not _MEANT_AS_URL.search(database):
        return _sqlite(database)
    try:
        url = make_url(database)
    except (ArgumentError, ValueError):
        url = None
    kind = url.get_backend_name() if url else None
    if (
        url
        and kind == "sqlite"
        and not (url.username or url.host or "@" in database.partition("?")[2])
    ):
        return _sqlite(url.database or ":memory:")
    if url and kind in ("postgresql", "postgres") and not _has_stray_password(url, database):
        return Postgres(url)
    if kind in (None, "sqlite", "postgresql", "postgres"):
        raise UsageError(_MALFORMED)
    raise UsageError(f"Cannot use a {kind} database. Use SQLite or PostgreSQL.")


def database_file(database: str) -> Path | None:
    """The file that holds the database, or None if a server does."""
    backend = backend_for(database)
    return backend.path if isinstance(backend, SQLite) else None


def _sqlite(path: str) -> SQLite:
    if is_mistyped_url(path):
        raise UsageError(_MALFORMED)
    return SQLite(path)


def _has_stray_password(url: URL, typed: str) -> bool:
    """Whether a typo has put some of the password where our messages or the server's show it."""
    parts = (url.username, url.password, url.host, url.database, *url.query.values())
    return bool(
        any(PASSWORD_SETTING.search(str(part)) for part in parts)
        or re.search("[:@=]", url.database or "")
        or "@" in (url.host or "")
        # A bare @ in a password ends it early, and leaves a second @ before any option's value.
        or re.search(r"://[^:]*:[^@]*@[^=]*@", typed)
    )
