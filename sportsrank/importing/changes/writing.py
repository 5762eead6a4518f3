"""Stores what a file changes."""

from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import bindparam, column, delete, table, update

from sportsrank.domain.match import FACTS, Match, MatchBeforeEdit, Superseded
from sportsrank.importing.changes.find import Changes
from sportsrank.importing.changes.rows import SCORES, versions
from sportsrank.progress import track
from sportsrank.storage.store import Store

_ROWS_IN_MEMORY = 20_000


def write_changes(store: Store, changes: Changes, season_ids: Mapping[int, int]) -> None:
    """``season_ids`` has the real id of each season that the changes know by a provisional one."""

    def settled(rows: pd.DataFrame, **more: Any) -> pd.DataFrame:
        provisional = pd.Index(season_ids).get_indexer(pd.Index(rows["season_id"]))
        real = np.array([*season_ids.values(), 0])[provisional]
        return rows[list(FACTS)].assign(
            season_id=np.where(provisional < 0, rows["season_id"], real), **more
        )

    before, by_hand = changes.before, changes.stays_by_hand
    rewritten = changes.updated | (before.by_hand & ~by_hand)
    _update(store, settled(changes.after, by_hand=by_hand, match_id=before.id)[rewritten])

    if stale := before.original_id[before.original_id > 0].tolist():
        originals = table(MatchBeforeEdit.__tablename__, column("id"))
        store.session.execute(
            delete(originals).where(originals.c.id == bindparam("stale")),
            [{"stale": each} for each in stale],
        )
    match_id = np.where(before.removed, np.nan, before.id)
    kept = settled(changes.listed, match_id=match_id)[by_hand | changes.stays_removed]
    _insert(store, MatchBeforeEdit.__tablename__, kept)

    if (corrected := changes.corrected).any():
        replaced = zip(
            before.id[corrected].tolist(), versions(before.filed[corrected]), strict=True
        )
        store.insert(Superseded.__tablename__, ("match_id", "version"), replaced, corrected.sum())

    for new in (changes.listed[changes.restored], changes.added):
        _insert(store, Match.__tablename__, settled(new, by_hand=False))


def _insert(store: Store, name: str, rows: pd.DataFrame) -> None:
    if not rows.empty:
        store.insert(name, list(rows.columns), _values(rows, booleans_as=int), len(rows))


def _update(store: Store, rows: pd.DataFrame) -> None:
    if rows.empty:
        return
    matches = table(Match.__tablename__, *map(column, ("id", "by_hand", *FACTS)))
    statement = update(matches).where(matches.c.id == bindparam("match_id"))
    for start in range(0, len(rows), _ROWS_IN_MEMORY):
        values = _values(rows.iloc[start : start + _ROWS_IN_MEMORY], booleans_as=bool)
        store.session.execute(
            statement, [dict(zip(rows.columns, row, strict=True)) for row in values]
        )


def _values(rows: pd.DataFrame, booleans_as: type) -> Iterator[tuple[Any, ...]]:
    """Rows as the driver takes them, made a part at a time."""

    def cells(part: pd.DataFrame, name: str) -> Any:
        values = part[name].to_numpy()
        if values.dtype.kind != "f":
            return (values.astype(booleans_as) if values.dtype == bool else values).tolist()
        missing = np.isnan(values)
        numbers = values if name in SCORES else np.nan_to_num(values).astype(np.int64)
        plain = numbers.astype(object)
        plain[missing] = None
        return plain.tolist()

    starts = track(range(0, len(rows), _ROWS_IN_MEMORY), "Storing matches")
    parts = (rows.iloc[start : start + _ROWS_IN_MEMORY] for start in starts)
    return chain.from_iterable(
        zip(*(cells(part, name) for name in rows.columns), strict=True) for part in parts
    )
