"""How the file being loaded stands to an earlier one: what it repeats, mends, and lacks."""

from collections.abc import Callable
from functools import cached_property
from itertools import product

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools, Ints
from sportsrank.domain.load import ResultsFile
from sportsrank.importing.reloading.frames import (
    SIDES,
    IncomingFile,
    column,
    differ,
    has_result,
    has_score,
    is_blank,
    same,
    same_result,
    take,
)
from sportsrank.importing.reloading.pairing import (
    EITHER_SIDE,
    HOSTED,
    PAIR,
    SCORE,
    RowPairing,
)

EXPORT = "export"
"""Stands among the roles of a file that ``matches`` wrote."""

_A_FEW = 3
_MOST = 0.75
# A row that was mended still has some of its day, teams and result. The more, the surer.
_MENDED = [
    *((key, key) for key in (["date", *PAIR], ["day_and_month", *PAIR, *SCORE], [*HOSTED, *SCORE])),
    *((["date", *mine], ["date", *theirs]) for mine, theirs in product(EITHER_SIDE, repeat=2)),
    *((key, key) for key in ([*PAIR, *SCORE], HOSTED, PAIR)),
]


class EarlierFile:
    """Making one pairs its mended rows. Each mask has an entry for each of its rows."""

    def __init__(
        self, file: ResultsFile, places: Ints, incoming: IncomingFile, pairing: RowPairing
    ) -> None:
        self.file, self.places = file, places
        self._incoming, self._pairing = incoming, pairing
        self._rows = rows = take(pairing.versions, places)
        self._same_name = file.name == incoming.name != ""
        self.is_result = has_result(rows)
        self._moment, theirs = incoming.moments(rows), incoming.moments(incoming.rows)
        first, last = np.fmin.reduce(theirs), np.fmax.reduce(theirs)
        last_result = np.fmax.reduce(theirs[has_result(incoming.rows)], initial=-np.inf)
        self._since_last_result = ~(self._moment < last_result)
        self._sides_listed = np.isin(rows[SIDES], incoming.rows[SIDES]).sum(axis=1)
        self._early: Bools = self._moment < first
        self._late: Bools = self._moment > last
        self._apart_at_first = self.lacking
        self._pair_mended_rows()

        same_date = self.paired(lambda new, old: same(new, old, ["date"]))
        self._other_year = (
            self.paired(same_result) & pairing.agree("day_and_month", places) & ~same_date
        )
        self._on_first_day: Bools = (self._moment == first) & self._apart_at_first
        # A file of the latest matches can begin in the middle of a day.
        cut_off = self._early & self.is_result & ~self._other_year
        self._early |= self._on_first_day & self.is_result & cut_off.any()
        self._unsure = np.zeros(len(places), bool)
        self.lookalikes = self._lookalikes()
        """Rows that come again with another day or competition, too many of them for chance."""

    @property
    def covered(self) -> Bools:
        """The rows that a copy would list, given the days, teams and competitions that it has."""
        return ~self._early & ~self._late & self._in_scope

    @property
    def lacking(self) -> Bools:
        return self._pairing.is_free(self.places)

    @property
    def undated(self) -> Bools:
        return is_blank(self._rows, "date") | self.paired(lambda new, _: is_blank(new, "date"))

    @property
    def moved(self) -> Bools:
        """Paired with a row that has another day, time, competition or team."""
        return self._apart_at_first & ~self.lacking & ~self.undated

    @property
    def changed(self) -> Bools:
        return self.paired(self._incoming.differs) & ~self.moved

    @property
    def repeated(self) -> Bools:
        return self.paired(same_result) & ~self.moved & ~self.changed

    @property
    def found(self) -> Bools:
        """Paired on more than its two teams."""
        return ~self.lacking & (~self.moved | self.paired(same_result))

    @property
    def blanked(self) -> Bools:
        return self.paired(lambda new, old: has_result(old) & ~has_result(new))

    @property
    def may_be_older(self) -> bool:
        """Whether it lacks the latest results, and brings fewer than it loses."""
        lost = self._lost()
        return bool((lost & self._since_last_result).any() and self._new_results() < lost.sum())

    def paired(self, test: Callable[[pd.DataFrame, pd.DataFrame], Bools]) -> Bools:
        """Where a row is paired, and the new row and it pass the test."""
        found = ~self.lacking
        found[found] = test(*self._pairing.side_by_side(self.places[found]))
        return found

    def unpair(self, where: Bools | bool = True) -> None:
        """Let go of pairs that only this comparison made."""
        self._pairing.release(self.places[self._apart_at_first & where])

    def unpair_chance_likenesses(self) -> None:
        """Outside the days and teams that the file covers, a likeness needs more to be believed."""
        moved, alike = self.moved & self.is_result, self.paired(same_result)
        same_day = self.paired(lambda new, old: same(new, old, ["date"])) & ~self._early
        believed = (self.covered | same_day) & (alike | ~column(self._rows, "edited"))
        outside = self._apart_at_first & self.is_result & ~self._other_year
        late, early = (
            side & bool(side.sum() <= _A_FEW)
            for side in (outside & self._late, outside & self._early)
        )
        # A file of the latest weeks drops its first results, and its new ones can resemble them.
        latest = np.fmax.reduce(self._moment[self.is_result], initial=-np.inf)
        not_new = self.paired(lambda new, _: self._incoming.moments(new) < latest)
        believed |= self._other_year | late | (early & alike & (not_new | self._is_stray()))
        all_return = alike | bool(moved[early].all())
        self._unsure = early & ~believed & (not_new | (all_return & has_score(self._rows)))
        self.unpair(moved & ~believed)

    def agrees(self) -> bool:
        """Whether the incoming file repeats most of this one, where the two overlap."""
        undated, found = self.undated, self.found
        differing = (self.changed | ~found & self.is_result & undated & ~self._early).sum()
        # Where rows can be alike by chance, it takes more of them to outweigh one that differs.
        weight = _A_FEW if self._incoming.double_headers or undated.any() else 1
        fills_it = (
            self._same_name and not differing and (~self.is_result & ~self._apart_at_first).any()
        )
        enough = fills_it or self.repeated.sum() >= max(differing * weight, 1)
        return bool(enough and (self.covered & ~found).sum() <= found.sum())

    def is_copied(self) -> bool:
        """Whether the incoming file has its name, or half of its rows and no fewer columns."""
        roles, own = frozenset((self.file.roles or "").split()), self._incoming.roles
        same_kind = (
            self.file.roles is not None and roles <= own and (EXPORT in roles) == (EXPORT in own)
        )
        return self._same_name or (same_kind and self._is_half_found())

    def in_doubt(self) -> Bools:
        """What a copy lacks, and may lack only because it is older or shorter."""
        beyond, has_news = self.lacking & ~self.covered, self._new_results() > 0
        latest: Bools = self._lost() & self._since_last_result & (self._late | self.may_be_older)
        first_rows = np.logical_and.accumulate(self.lacking) & self._on_first_day & self.covered
        latest |= first_rows & has_news | self._unsure
        if self._same_name:
            return latest | beyond & ~(self._early & has_news)
        # Under another name, a file that differs only by being shorter is an extract.
        gone = self.lacking & self.covered
        is_edited = has_news or bool((gone | self.moved | self.changed).any())
        beyond &= ~self._early & self._in_competitions() & is_edited
        # Many matches among teams that it never names are another division's.
        beyond &= (self._sides_listed > 0) | (beyond.sum() <= _A_FEW)
        gone &= self.is_result
        return latest | beyond | gone & bool(gone.sum() > _A_FEW)

    def in_its_seasons(self) -> Bools:
        """The rows that the incoming file replaces if the user says that it is the latest copy."""
        in_season: Bools = np.isin(self._rows["season_id"], self._incoming.rows["season_id"])
        # Even so, a file of the latest weeks alone takes nothing from the weeks before.
        in_season &= self._is_half_found() | ~self.is_result
        return (in_season | ~self._early) & (self._in_competitions() | self._same_name)

    def _pair_mended_rows(self) -> None:
        rows = self._incoming.rows
        # A fixture whose match has been played is settled, and so is an undated season of its own.
        free = self.is_result | ~column(self._rows, "played")
        if rows["season_named"].all() and not self._same_name:
            free &= np.isin(self._rows["season_id"], rows["season_id"]) | ~is_blank(
                self._rows, "date"
            )
        covered_first = np.argsort(~self.covered, kind="stable")
        places = self.places[covered_first][free[covered_first]]
        dated = ~is_blank(rows, "date")
        for key, own_key in _MENDED:
            self._pairing.pair(key, places, dated | (key[0] != "date"), own_key)

    def _lookalikes(self) -> Bools:
        alike: Bools = self.moved & self.paired(same_result)
        same_time = self.paired(
            lambda new, old: ~(differ(new, old, "date") | differ(new, old, "time"))
        )
        if not self._incoming.double_headers:
            same_time |= has_score(self._rows) | (~self.is_result & self.covered)
        alike &= same_time
        size = self.is_result.sum() or len(self.places)
        needed = size / 2 if self._same_name else max(_MOST * size, 2)
        return alike & bool(alike.sum() >= needed)

    def _is_half_found(self) -> bool:
        return bool(2 * self.found.sum() >= len(self.places))

    def _lost(self) -> Bools:
        return self.is_result & (self.blanked | self.lacking & self._in_scope & ~self._early)

    def _new_results(self) -> int:
        """How many of the incoming file's results the league does not have."""
        new, old = self._pairing.side_by_side(self._pairing.partners)
        had = has_result(new) & (has_result(old) | column(old, "played"))
        return int(has_result(self._incoming.rows).sum() - had.sum())

    @cached_property
    def _in_scope(self) -> Bools:
        """Of its teams and competitions. One team's own file covers only that team's matches."""
        theirs = self._incoming.rows
        in_scope: Bools = (self._sides_listed == 2) & self._in_competitions()
        teams, rows_each = np.unique(theirs[SIDES], return_counts=True)
        if len(owner := teams[rows_each == len(theirs)]) == 1:
            in_scope &= np.isin(self._rows[SIDES], owner).any(axis=1)
        # A file of results alone says nothing about another's fixtures.
        return in_scope & (self.is_result | self._same_name | bool((~has_result(theirs)).any()))

    def _in_competitions(self) -> Bools:
        theirs = self._incoming.rows["competition"].unique()
        listed = self._rows["competition"].isin([0, *theirs]) | (not theirs.any())
        return listed.to_numpy()

    def _is_stray(self) -> bool:
        """Whether its early rows lie far before the rest, as a mistyped month puts them."""
        rest = np.unique(self._moment[~self._early & ~np.isnan(self._moment)])
        if len(rest) < 2 or not self._early.any():
            return False
        return bool(rest[0] - self._moment[self._early].max() > 2 * np.diff(rest).max())
