"""Which database a path or a URL names."""

import re

from sqlalchemy import make_url
from sqlalchemy.exc import ArgumentError

from sportsrank.errors import UsageError
from sportsrank.storage.backend import Backend
from sportsrank.storage.postgres import Postgres
from sportsrank.storage.sqlite import SQLite


def backend_for(database: str) -> Backend:
    if re.search(r"(^|\s)password\s*=", database):
        raise UsageError("Give the database as a URL, such as postgresql://user@host/name.")
    if not re.search(r"^[\w+]{2,}:/|://", database):
        return SQLite(database)
    try:
        url = make_url(database)
    except (ArgumentError, ValueError):
        url = None
    # A bare @ in a password makes the rest of it look like the host, which messages show.
    if url is None or ("@" in f"{url.host}{url.database}" and url.password):
        raise UsageError(
            "The database's URL is malformed. Write it like postgresql://user:password@host/name, "
            "with any @ or / in the password as %40 or %2F."
        )
    if url.get_backend_name() == "sqlite":
        return SQLite(url.database or ":memory:")
    if url.get_backend_name() in ("postgresql", "postgres"):
        return Postgres(url)
    raise UsageError(f"Cannot use a {url.get_backend_name()} database. Use SQLite or PostgreSQL.")
