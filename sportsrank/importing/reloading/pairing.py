"""Pairs a file's rows with stored matches, one to one, by whichever columns agree."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sportsrank.arrays import Bools, Ints
from sportsrank.domain.result import Outcome
from sportsrank.importing.reloading.frames import column, take

UNPAIRED = -1

# Keys. The team with the lower id is "low", so that the order of the sides does not matter.
PAIR = ["low", "high"]
HOSTED = [*PAIR, "host"]
SCORE = ["low_score", "high_score", "low_outcome"]
# One team and its result, with any opponent.
EITHER_SIDE = (["low", *SCORE], ["high", "high_score", "low_score", "high_outcome"])


class RowPairing:
    """A match can have several versions. Once a row has one of them, the match is taken."""

    def __init__(self, rows: pd.DataFrame, versions: pd.DataFrame) -> None:
        self.rows, self.versions = rows, versions
        self.row_keys, self.version_keys = _keys(rows), _keys(versions)
        self._match, matches = pd.factorize(versions["match_id"])
        self._row_of_match = np.full(len(matches), UNPAIRED)
        self.partner = np.full(len(rows), UNPAIRED)
        """For each row, the place of its version."""

    @property
    def partners(self) -> Ints:
        """The versions that rows have, in the order of the rows."""
        return self.partner.compress(self.partner != UNPAIRED)

    def row_of(self, versions: Ints) -> Ints:
        """The row that has each version's match."""
        return self._row_of_match.take(self._match[versions])

    def is_free(self, versions: Ints) -> Bools:
        return np.less(self.row_of(versions), 0)

    def agree(self, key: str, versions: Ints) -> Bools:
        """Where a version is paired, with a row that has the same value of that key."""
        agree: Bools = self.row_keys[key][self.row_of(versions)] == self.version_keys[key][versions]
        return agree & ~self.is_free(versions)

    def side_by_side(self, versions: Ints) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The rows of some paired versions, and those versions."""
        return take(self.rows, self.row_of(versions)), take(self.versions, versions)

    def pair(
        self,
        key: Sequence[str],
        versions: Ints,
        rows: Bools | bool = True,
        version_key: Sequence[str] | None = None,
    ) -> None:
        """Where several rows share a key, they take its versions in the order given."""
        left, right = (
            np.flatnonzero(rows & (self.partner == UNPAIRED)),
            versions[self.is_free(versions)],
        )
        if not (len(left) and len(right)):
            return
        mine = pd.DataFrame({"row": left, "key": hashed(self.row_keys, key, left)})
        keys = hashed(self.version_keys, version_key or key, right)
        theirs = pd.DataFrame({"version": right, "key": keys, "match": self._match[right]})
        theirs = theirs[theirs["key"].isin(mine["key"])].drop_duplicates(["key", "match"])
        mine, theirs = (each.assign(nth=each.groupby("key").cumcount()) for each in (mine, theirs))
        found = mine.merge(theirs).drop_duplicates("match")
        self.join(column(found, "row"), column(found, "version"))

    def pair_in_turn(self, rows: Ints, versions: Ints) -> None:
        """Take each of these pairs whose row and match are both still free."""
        for row, version in zip(rows, versions, strict=True):
            if self.partner[row] == UNPAIRED and self.is_free(version):
                self.join(row, version)

    def join(self, rows: Ints, versions: Ints) -> None:
        self.partner[rows], self._row_of_match[self._match[versions]] = versions, rows

    def release(self, versions: Ints) -> None:
        rows = self.row_of(versions)
        self.partner[rows[rows != UNPAIRED]] = self._row_of_match[self._match[versions]] = UNPAIRED


def hashed(keys: dict[str, NDArray[Any]], names: Sequence[str], places: Ints | slice) -> Ints:
    """One number for each row, which is the same where those columns are."""
    chosen = (np.nan_to_num(keys[name][places].astype(float), nan=-1) for name in names)
    frame = pd.DataFrame(dict(enumerate(chosen)), copy=False)
    return pd.util.hash_pandas_object(frame, index=False).to_numpy()


def _keys(rows: pd.DataFrame) -> dict[str, NDArray[Any]]:
    keys = {str(name): column(rows, name) for name in rows.columns}
    low_first = keys["home_id"] <= keys["away_id"]
    keys["away_outcome"], keys["home_outcome"] = Outcome.HOME - keys["outcome"], keys["outcome"]
    for name, part in (("", "_id"), ("_score", "_score"), ("_outcome", "_outcome")):
        home, away = keys[f"home{part}"], keys[f"away{part}"]
        keys[f"low{name}"] = np.where(low_first, home, away)
        keys[f"high{name}"] = np.where(low_first, away, home)
    keys["host"] = np.where(keys["neutral"], 0, keys["home_id"])
    days = keys["date"].astype("datetime64[D]")
    months = days.astype("datetime64[M]")
    keys["day_and_month"] = (days - months).astype(int) * 12 + months.astype(int) % 12
    return keys
