"""Matches as DataFrames with the stored columns, in which a file and a league are compared.

``date`` is a day number, ``outcome`` is as it is stored, and whatever is missing is NaN.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from sqlalchemy.orm import Session

from sportsrank.arrays import Bools, Dates, Floats, Ints
from sportsrank.domain.columns import read_columns
from sportsrank.domain.match import FACTS, Match, MatchBeforeEdit
from sportsrank.domain.result import Outcome
from sportsrank.results.codes import DecidedBy
from sportsrank.results.history import History

SIDES = ["home_id", "away_id"]
SCORES = ["home_score", "away_score"]
RESULT = [*SCORES, "outcome", "decided_by", "status"]


@dataclass(frozen=True)
class LeagueMatches:
    """A league's matches, and after them the ones removed by hand."""

    now: pd.DataFrame
    filed: pd.DataFrame
    """Row for row, what a file last said. It differs where a match was corrected by hand."""
    id: Ints
    """0 for a removed match."""
    original_id: Ints
    """0 where no file's version is kept."""
    by_hand: Bools

    @classmethod
    def read(cls, session: Session, season_ids: Sequence[int], all_ids: Sequence[int]) -> Self:
        """The matches of ``season_ids``, whose originals may be in any of ``all_ids``."""
        matches = read_columns(session, Match, season_ids)
        originals = read_columns(session, MatchBeforeEdit, all_ids)
        removed = originals["match_id"] == 0
        now = _frame({name: np.append(matches[name], originals[name][removed]) for name in FACTS})
        none = np.zeros(removed.sum(), np.int32)
        original_id = np.append(np.zeros_like(matches["id"]), originals["id"][removed])

        corrected = np.isin(originals["match_id"], matches["id"])
        places = np.searchsorted(matches["id"], originals["match_id"][corrected])
        original_id[places] = originals["id"][corrected]
        filed = now.copy() if len(places) else now
        if len(places):
            filed.loc[places] = _frame(originals)[corrected].set_axis(places)
        by_hand = np.append(matches["by_hand"], none) > 0
        return cls(now, filed, np.append(matches["id"], none), original_id, by_hand)

    def take(self, places: Ints) -> Self:
        now, filed = (frame.take(places).reset_index(drop=True) for frame in (self.now, self.filed))
        ids = (self.id[places], self.original_id[places])
        return type(self)(now, filed, *ids, self.by_hand[places])

    @property
    def removed(self) -> Bools:
        return np.equal(self.id, 0)

    @property
    def in_no_file(self) -> Bools:
        """Added by hand, and never listed by a file."""
        return self.by_hand & np.equal(self.original_id, 0)


def file_rows(history: History, season_id: Ints, home_id: Ints, away_id: Ints) -> pd.DataFrame:
    """A file's matches in its own order, indexed by row number."""
    played = history.has_result
    columns = {name: getattr(history, name) for name in ("date", "stage", "neutral", "status")} | {
        "season_id": season_id,
        "home_id": home_id,
        "away_id": away_id,
        "home_score": np.where(played, history.home_score, np.nan),
        "away_score": np.where(played, history.away_score, np.nan),
        "outcome": np.where(played, history.outcome * Outcome.HOME.value, np.nan),
        "decided_by": np.where(played, history.decided_by, np.int8(DecidedBy.REGULATION)),
    }
    return _frame(columns).set_axis(pd.Index(history.id)).sort_index(kind="stable")


def has_result(rows: pd.DataFrame) -> Bools:
    return rows["outcome"].notna().to_numpy()


def same(one: pd.DataFrame, other: pd.DataFrame, columns: Sequence[str] = FACTS) -> Bools:
    """Row by row, whether those columns agree. Two missing values do."""
    agree = np.ones(len(one), bool)
    for name in columns:
        left, right = one[name].to_numpy(), other[name].to_numpy()
        agree &= (left == right) | ((left != left) & (right != right))
    return agree


def taking(
    rows: pd.DataFrame, other: pd.DataFrame, where: Bools, columns: Sequence[str] = FACTS
) -> pd.DataFrame:
    """``rows``, with those columns from ``other`` where told."""
    return rows.assign(**{name: np.where(where, other[name], rows[name]) for name in columns})


def turned(rows: pd.DataFrame, where: Bools) -> pd.DataFrame:
    """The same matches, with the sides the other way round where told."""
    other_way = rows.assign(
        home_id=rows["away_id"],
        away_id=rows["home_id"],
        home_score=rows["away_score"],
        away_score=rows["home_score"],
        outcome=Outcome.HOME.value - rows["outcome"],
    )
    return taking(rows, other_way, where, [*SIDES, *SCORES, "outcome"])


def facing(rows: pd.DataFrame, other: pd.DataFrame) -> pd.DataFrame:
    """``rows``, turned so that a team has the side that it has in ``other``."""
    home, away = (rows[side].to_numpy() for side in SIDES)
    return turned(
        rows, (home == other["away_id"].to_numpy()) | (away == other["home_id"].to_numpy())
    )


def versions(rows: pd.DataFrame) -> list[str]:
    """Each match's day and result as a text that changes when they do."""
    return [" ".join(map(str, row)) for row in rows[["date", *RESULT]].to_numpy(float).tolist()]


def day_numbers(dates: Dates) -> Floats:
    return np.where(np.isnat(dates), np.nan, dates.astype(np.int64))


def _frame(columns: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {name: columns[name] for name in FACTS} | {"date": day_numbers(columns["date"])}
    )
