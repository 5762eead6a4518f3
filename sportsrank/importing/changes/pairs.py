"""Pairs a file's rows with stored matches, one to one, by whichever columns a rule names."""

from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.importing.changes.rows import LeagueMatches, turned

Which: TypeAlias = Bools | bool
Choice: TypeAlias = Which | Callable[[pd.DataFrame], Which]
"""Stored matches, or a test that is put to each version of them in turn."""

How: TypeAlias = Literal["in order", "if as many", "nearest"]

UNPAIRED = -1
_AS_LISTED = {
    "host": "home_id",
    "guest": "away_id",
    "host_score": "home_score",
    "guest_score": "away_score",
    "host_outcome": "outcome",
}
_ROUNDS_OF_NEAREST = 8


class Pairs:
    """Its frames have the lower id at home, so that ``home_id`` and ``away_id`` name the pair and
    the scores line up. ``host`` and ``guest`` are the teams as they were listed.
    """

    def __init__(self, rows: pd.DataFrame, stored: LeagueMatches) -> None:
        self.stored = stored
        self.rows = _lower_id_first(rows)
        self.now = _lower_id_first(stored.now)
        self.filed = self.now if stored.filed is stored.now else _lower_id_first(stored.filed)
        self.partner: Ints = np.full(len(rows), UNPAIRED)
        """For each row, its place in ``stored``."""
        self.taken: Bools = np.zeros(len(self.now), bool)

    @property
    def unpaired(self) -> Bools:
        return np.equal(self.partner, UNPAIRED)

    def pair(
        self,
        on: Sequence[str],
        rows: Which = True,
        stored: Choice = True,
        *,
        how: How = "in order",
        within_days: float = np.inf,
    ) -> None:
        """Pair what is still free and agrees on those columns.

        A match corrected by hand is tried as the file last had it, and then as it is now.
        """
        for version, open_to in ((self.filed, True), (self.now, self.stored.original_id > 0)):
            chosen = stored(version) if callable(stored) else stored
            left = np.flatnonzero(self.unpaired & rows)
            right = np.flatnonzero(~self.taken & open_to & chosen)
            if not (len(left) and len(right)):
                continue
            keys = _keys(self.rows, left, version, right, on)
            if how == "nearest":
                days = (self.rows["date"].to_numpy()[left], version["date"].to_numpy()[right])
                mine, theirs = _nearest(*keys, *days, within_days)
            else:
                mine, theirs = _in_order(*keys, only_if_as_many=how == "if as many")
            self.partner[left[mine]] = right[theirs]
            self.taken[right[theirs]] = True

    def pair_hosted(
        self,
        on: Sequence[str],
        rows: Which,
        stored: Choice,
        *,
        how: How = "in order",
        within_days: float = np.inf,
    ) -> None:
        """As :meth:`pair`, with the same team at home unless the ground is neutral."""
        self.pair([*on, "host"], rows, stored, how=how, within_days=within_days)
        neutral = rows & self.rows["neutral"].to_numpy()
        self.pair(on, neutral, stored, how=how, within_days=within_days)

    def count(self, on: Sequence[str], rows: Bools, stored: Bools) -> int:
        """How many of these could be paired on those columns."""
        return len(self.twins(on, rows, stored)[0])

    def twins(self, on: Sequence[str], rows: Bools, stored: Bools) -> tuple[Ints, Ints]:
        """The rows and the stored matches that could be paired on those columns."""
        left, right = np.flatnonzero(rows), np.flatnonzero(stored)
        if not (len(left) and len(right)):
            return left[:0], right[:0]
        mine, theirs = _in_order(*_keys(self.rows, left, self.filed, right, on))
        return left[mine], right[theirs]


def _lower_id_first(rows: pd.DataFrame) -> pd.DataFrame:
    higher_first = (rows["home_id"] > rows["away_id"]).to_numpy()
    as_listed = {listed: rows[name] for listed, name in _AS_LISTED.items()}
    frame = turned(rows, higher_first).assign(
        **as_listed, day_and_month=_without_year(rows["date"])
    )
    return frame.reset_index(drop=True)


def _without_year(days: "pd.Series[float]") -> Ints:
    dates = days.fillna(0).to_numpy(np.int64).astype("datetime64[D]")
    months = dates.astype("datetime64[M]")
    code: Ints = (dates - months).astype(np.int64) * 12 + months.astype(np.int64) % 12
    return code


def _keys(
    one: pd.DataFrame, left: Ints, other: pd.DataFrame, right: Ints, on: Sequence[str]
) -> tuple[Ints, Ints]:
    """Small numbers that are equal where the columns are."""
    key, size = np.zeros(len(left) + len(right), np.int64), 1
    for name in on:
        values = np.append(one[name].to_numpy()[left], other[name].to_numpy()[right])
        codes, distinct = pd.factorize(values, use_na_sentinel=False)
        if size * len(distinct) >= 1 << 62:
            key, size = pd.factorize(key)[0], len(key)
        key, size = key * len(distinct) + codes, size * len(distinct)
    key = pd.factorize(key)[0]
    return key[: len(left)], key[len(left) :]


def _in_order(left: Ints, right: Ints, only_if_as_many: bool = False) -> tuple[Ints, Ints]:
    """Pair the first with the first of the same key, the second with the second, and so on."""
    size = max(left.max(initial=0), right.max(initial=0)) + 1
    left_count, right_count = (np.bincount(side, minlength=size) for side in (left, right))
    shared = np.minimum(left_count, right_count)
    if only_if_as_many:
        shared[left_count != right_count] = 0

    def firsts(keys: Ints, count: Ints) -> Ints:
        order = np.argsort(keys, kind="stable")
        turn = np.arange(len(keys)) - (np.cumsum(count) - count)[keys[order]]
        return order[turn < shared[keys[order]]]

    return firsts(left, left_count), firsts(right, right_count)


def _nearest(
    left: Ints, right: Ints, left_day: Floats, right_day: Floats, within_days: float
) -> tuple[Ints, Ints]:
    """Pair each with the nearest in time of the same key, the closest pairs first."""
    mine = pd.DataFrame({"key": left, "day": left_day, "mine": np.arange(len(left))})
    theirs = pd.DataFrame({"key": right, "day": right_day, "theirs": np.arange(len(right))})
    mine = mine[np.isin(left, right)].dropna().sort_values("day", kind="stable")
    theirs = theirs[np.isin(right, left)].dropna().sort_values("day", kind="stable")
    found = [np.empty((0, 2), np.int64)]
    for _ in range(_ROUNDS_OF_NEAREST):
        if mine.empty or theirs.empty:
            break
        near = pd.merge_asof(
            mine, theirs.assign(their_day=theirs["day"]), on="day", by="key", direction="nearest"
        )
        near["gap"] = (near["day"] - near["their_day"]).abs()
        near = near[near["gap"] <= within_days].sort_values("gap", kind="stable")
        best = near.drop_duplicates("theirs")
        found.append(best[["mine", "theirs"]].to_numpy(np.int64))
        mine = mine[mine["mine"].isin(near["mine"]) & ~mine["mine"].isin(best["mine"])]
        theirs = theirs[~theirs["theirs"].isin(best["theirs"])]
    if within_days == np.inf:
        first, second = _in_order(mine["key"].to_numpy(), theirs["key"].to_numpy())
        rest = (mine["mine"].to_numpy()[first], theirs["theirs"].to_numpy()[second])
        found.append(np.column_stack(rest))
    pairs = np.concatenate(found)
    return pairs[:, 0], pairs[:, 1]
