"""The record of loads: listing them, and taking the latest back."""

from collections.abc import Sequence
from datetime import UTC

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError

from sportsrank.domain.league import League
from sportsrank.domain.load import Load
from sportsrank.domain.match import Match
from sportsrank.errors import SportsrankError
from sportsrank.results.table import Table
from sportsrank.storage.journal import take_back
from sportsrank.storage.store import Database, Store, opened

_COLUMNS = ("load", "when", "file", "added", "updated", "withdrawn", "league")


def loads(store: Store | Database, *, league: str | None = None) -> Table:
    """A row for each file of each load, oldest first, in one league or in all of them."""
    with opened(store, "read") as database:
        return _table(_loads(database, league))


def undo(
    store: Store | Database,
    *,
    league: str | None = None,
    only: int | None = None,
    dry_run: bool = False,
) -> Table:
    """Take back the latest load, or that league's latest, and list its files.

    What has been done by hand since then stays, and the notes name the matches concerned. With
    ``only``, nothing is taken back unless the latest load is still the one with that number.
    """
    with opened(store, "write") as database:
        database.lock()
        session, latest = database.session, _loads(database, league)[-1:]
        if not latest:
            raise SportsrankError("There is no load to undo. `sportsrank loads` lists them.")
        load, name = latest[0]
        if only not in (None, load.id):
            raise SportsrankError(f"Load {only} is not the latest, so nothing was taken back.")
        try:
            with session.begin_nested() as attempt:
                journal = load.journal
                session.delete(load)
                session.flush()
                kept, restored = take_back(session, journal)
                session.expire_all()
                notes = [
                    f"Match {id} was edited by hand, and stays: {database.match(id)}" for id in kept
                ]
                typed = select(Match).where(Match.by_hand, Match.id.not_in(kept))
                notes += [
                    f"Match {other.id} is back, and may be match {match.id}, added by hand: {match}"
                    for match in (session.scalars(typed).all() if restored else ())
                    for other in match.same_day()
                    if other.id in restored
                ]
                table = _table(latest, notes)
                if dry_run:
                    attempt.rollback()
        except IntegrityError:
            raise SportsrankError(
                f"Load {load.id} cannot be undone, since a team or a season of {name} that it "
                "changed has been merged, removed or made again by hand. Nothing was changed. "
                "Load the earlier copy of the file with --update instead."
            ) from None
        session.expire_all()
        return table


def _loads(store: Store, league: str | None) -> list[tuple[Load, str]]:
    query = select(Load, League.name).join(League).order_by(Load.id)
    if league is not None:
        query = query.where(League.id == store.league(league).id)
    return [(load, name) for load, name in store.session.execute(query)]


def _table(listed: list[tuple[Load, str]], notes: Sequence[str] = ()) -> Table:
    rows = [
        (load.id, f"{load.at.replace(tzinfo=UTC).astimezone():%Y-%m-%d %H:%M:%S}", *file, league)
        for load, league in listed
        for file in load.files
    ]
    columns = {name: [row[at] for row in rows] for at, name in enumerate(_COLUMNS)}
    return Table(columns, notes=tuple(notes))
