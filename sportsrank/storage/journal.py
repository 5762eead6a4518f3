"""A record of every row that a load adds, changes or deletes, from which it can be taken back."""

import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

from sqlalchemy import (
    ColumnElement,
    Table,
    bindparam,
    column,
    delete,
    exists,
    false,
    func,
    insert,
    select,
    true,
    update,
)
from sqlalchemy.orm import Session

from sportsrank.domain.base import USED_THROUGH, Base
from sportsrank.domain.groups import GroupMember
from sportsrank.domain.league import League
from sportsrank.domain.load import FileRow, RememberedLayout, ResultsFile
from sportsrank.domain.match import Match
from sportsrank.domain.partner import Partner
from sportsrank.domain.season import PointsAdjustment, Season
from sportsrank.domain.setting import Setting
from sportsrank.domain.team import Alias, Team
from sportsrank.storage.columns import untyped

Rows: TypeAlias = dict[int, Sequence[Any]]

# A row refers only to rows of the tables before its own.
_SMALL = (
    League,
    Season,
    Team,
    Alias,
    Partner,
    GroupMember,
    PointsAdjustment,
    Setting,
    RememberedLayout,
    ResultsFile,
)
_TABLES = {each.__tablename__: each.table() for each in (*_SMALL, Match, FileRow)}
_IDS_AT_ONCE = 10_000


class Journal:
    """Small tables are compared whole. In the two large ones, rows must be watched."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._last_id = {
            name: session.scalar(select(func.max(table.c.id))) or 0
            for name, table in _TABLES.items()
        }
        self._before: dict[str, Rows] = {name: {} for name in _TABLES}
        for stored in _SMALL:
            self.watch(stored.table(), true())

    def watch(self, table: Table, where: ColumnElement[bool]) -> None:
        """Note how these rows stand, unless they are new or were noted earlier."""
        rows = _read(self._session, table, where & (table.c.id <= self._last_id[table.name]))
        self._before[table.name] = rows | self._before[table.name]

    def update(self, table: Table, where: ColumnElement[bool], **values: object) -> None:
        self.watch(table, where)
        self._session.execute(update(table).where(where).values(**values))

    def delete(self, table: Table, where: ColumnElement[bool]) -> None:
        self.watch(table, where)
        self._session.execute(delete(table).where(where))

    def close(self) -> bytes:
        """For each table, the first and last new id, and each changed row before and after."""
        entries = {}
        for name, table in _TABLES.items():
            before, ids = self._before[name], table.c.id
            after = _read_ids(self._session, table, before)
            new = select(func.min(ids), func.max(ids)).where(ids > self._last_id[name])
            entries[name] = {
                "columns": table.columns.keys(),
                "added": list(self._session.execute(new).one()),
                "changed": [
                    [row, after.get(id)] for id, row in before.items() if row != after.get(id)
                ],
            }
        return zlib.compress(json.dumps(entries).encode(), level=1)


def take_back(session: Session, journal: bytes) -> tuple[list[int], set[int]]:
    """Put back what a journal records, except what has been changed or built upon since.

    Returns the ids of the matches that stay for that reason, and of those that come back.
    """
    entries = json.loads(zlib.decompress(journal))
    kept = {name: _restore(session, table, entries[name]) for name, table in _TABLES.items()}
    for name, table in reversed(_TABLES.items()):
        first, last = entries[name]["added"]
        added = false() if first is None else table.c.id.between(first, last)
        untouched = [~Match.by_hand] if table is Match.table() else unused(table)
        session.execute(delete(table).where(added, *untouched))
        kept[name] += session.scalars(select(table.c.id).where(added))
    changed = entries[Match.__tablename__]["changed"]
    return kept[Match.__tablename__], {before[0] for before, after in changed if after is None}


def unused(table: Table) -> list[ColumnElement[bool]]:
    """The conditions under which no other table refers to a row, or to what it is used through."""
    id = next((column for column in table.c if column.info.get(USED_THROUGH)), table.c.id)
    target = next((key.column for key in id.foreign_keys), id)
    others = (other for other in Base.metadata.tables.values() if other is not table)
    keys = [key for other in others for key in other.foreign_keys if key.column is target]
    return [~exists().where(key.parent == id) for key in keys]


def in_parts(ids: Iterable[int]) -> Iterator[list[int]]:
    """As many ids at a time as one statement can hold."""
    listed = list(map(int, ids))
    return (listed[at : at + _IDS_AT_ONCE] for at in range(0, len(listed), _IDS_AT_ONCE))


def _restore(session: Session, table: Table, entry: dict[str, Any]) -> list[int]:
    """Bring back the rows that were deleted or changed. Returns those that were edited since."""
    names, plain = entry["columns"], untyped(table)
    changed = [
        [row and dict(zip(names, row, strict=True)) for row in pair] for pair in entry["changed"]
    ]
    if deleted := [before for before, after in changed if after is None]:
        session.execute(insert(plain), deleted)
    current = _read_ids(session, table, (after["id"] for _, after in changed if after))
    references = {key.parent.name for key in table.foreign_keys}
    restored, edited = [], []
    for before, after in changed:
        if after and (row := current.get(after["id"])):
            now = dict(zip(table.columns.keys(), row, strict=True))
            # A reference that the load left alone may have followed a merge of teams.
            own = [n for n in names if n not in references or before[n] != after[n]]
            if all(now[name] == after[name] for name in own):
                restored.append(now | {name: before[name] for name in own} | {"old": now["id"]})
            else:
                edited.append(now["id"])
    if restored:
        session.execute(update(plain).where(plain.c.id == bindparam("old")), restored)
    return edited


def _read(session: Session, table: Table, where: ColumnElement[bool]) -> Rows:
    query: Any = select(*map(column, table.columns.keys())).select_from(table).where(where)
    return {row.id: tuple(row) for row in session.execute(query)}


def _read_ids(session: Session, table: Table, ids: Iterable[int]) -> Rows:
    parts = (_read(session, table, table.c.id.in_(part)) for part in in_parts(ids))
    return {id: row for part in parts for id, row in part.items()}
