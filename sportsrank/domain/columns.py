"""Reads a league's matches as NumPy columns, without making an object for any of them."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Integer,
    Text,
    case,
    cast,
    func,
    select,
    type_coerce,
)
from sqlalchemy.orm import Session

from sportsrank.arrays import Floats, Ints
from sportsrank.domain.match import Match, MatchBeforeEdit

Columns: TypeAlias = dict[str, NDArray[Any]]
"""Keyed by stored column. Dates are datetime64, and a missing score or outcome is NaN."""

_WORD_BITS = 62
_SCORE_BITS = 20
_DATE_BITS = 23
# Added to make every date from the year 1 positive, so that 0 can stand for none.
_DATE_OFFSET = 1 << 20
_NO_OUTCOME = 3
# A score is packed as twice itself plus two. These two codes stand for the ones that do not fit.
_NO_SCORE, _OTHER_SCORE = 0, 1


def read_columns(
    session: Session, table: type[Match | MatchBeforeEdit], season_ids: Sequence[int]
) -> Columns:
    """Every match in those seasons, in order of id.

    Fetching rows costs a Python object for each cell. Instead, the database packs a match into
    four integers and joins each of the four into one string, which NumPy parses.
    """
    link = (
        cast(Match.by_hand, Integer)
        if table is Match
        else func.coalesce(MatchBeforeEdit.match_id, 0)
    )
    fields: dict[str, tuple[Any, int]] = {
        "id": (table.id, 31),
        "season_id": (table.season_id, 31),
        "home_id": (table.home_id, 31),
        "away_id": (table.away_id, 31),
        "home_score": (_packed_score(table.home_score), _SCORE_BITS),
        "away_score": (_packed_score(table.away_score), _SCORE_BITS),
        "outcome": (func.coalesce(_number(table.outcome), _NO_OUTCOME), 2),
        "decided_by": (_number(table.decided_by), 4),
        "status": (_number(table.status), 4),
        "stage": (_number(table.stage), 4),
        "neutral": (cast(table.neutral, Integer), 1),
        "date": (func.coalesce(_number(table.date) + _DATE_OFFSET, 0), _DATE_BITS),
        "by_hand" if table is Match else "match_id": (link, 31),
    }
    chosen = table.season_id.in_(season_ids)
    columns: Columns = _read_packed(session, fields, chosen)

    days = columns["date"]
    columns["date"] = (days - _DATE_OFFSET).astype("datetime64[D]")
    columns["date"][days == 0] = np.datetime64("NaT")
    columns["outcome"] = np.where(columns["outcome"] == _NO_OUTCOME, np.nan, columns["outcome"])
    columns["neutral"] = columns["neutral"].astype(bool)
    for name in ("home_score", "away_score"):
        columns[name] = _scores(session, table, name, columns, chosen)
    return columns


def _number(column: Any) -> ColumnElement[int]:
    return type_coerce(column, Integer)


def _packed_score(score: Any) -> ColumnElement[int]:
    doubled = cast(score * 2, BigInteger)
    fits = (doubled == score * 2) & score.between(0, (1 << _SCORE_BITS - 1) - 2)
    return case((score.is_(None), _NO_SCORE), (fits, doubled + 2), else_=_OTHER_SCORE)


def _read_packed(
    session: Session, fields: dict[str, tuple[Any, int]], chosen: ColumnElement[bool]
) -> dict[str, Ints]:
    words: list[list[str]] = [[]]
    for name, (_, bits) in fields.items():
        if bits + sum(fields[other][1] for other in words[-1]) > _WORD_BITS:
            words.append([])
        words[-1].append(name)

    def joined(names: list[str]) -> ColumnElement[str]:
        word: ColumnElement[int] = cast(fields[names[0]][0], BigInteger)
        for name in names[1:]:
            word = word * (1 << fields[name][1]) + fields[name][0]
        return func.aggregate_strings(cast(word, Text), ",")

    texts = session.execute(select(*map(joined, words)).where(chosen)).one()
    columns: dict[str, Ints] = {}
    for names, text in zip(words, texts, strict=True):
        word = np.fromstring(text or "", dtype=np.int64, sep=",")
        for name in reversed(names):
            bits = fields[name][1]
            columns[name] = (word & (1 << bits) - 1).astype(np.int32 if bits > 7 else np.int8)
            word >>= bits
    by_id = np.argsort(columns["id"], kind="stable")
    return {name: column[by_id] for name, column in columns.items()}


def _scores(
    session: Session,
    table: type[Match | MatchBeforeEdit],
    name: str,
    columns: Columns,
    chosen: ColumnElement[bool],
) -> Floats:
    packed, score = columns[name], getattr(table, name)
    scores = np.where(packed == _NO_SCORE, np.nan, packed / 2 - 1)
    if (other := packed == _OTHER_SCORE).any():
        unpacked = select(score).where(chosen, _packed_score(score) == _OTHER_SCORE)
        scores[other] = session.scalars(unpacked.order_by(table.id)).all()
    return scores
