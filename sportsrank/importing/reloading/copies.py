"""How the file being loaded stands to an earlier one: what it repeats, mends, and lacks."""

from collections.abc import Callable
from itertools import product

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools, Ints
from sportsrank.domain.load import ResultsFile
from sportsrank.importing.reloading.frames import (
    SCORES,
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
    UNPAIRED,
    RowPairing,
)

EXPORT = "export"
"""Stands among the roles of a file that ``matches`` wrote."""

# So many rows beyond a file's days may be slips. More of them were cut off.
_A_FEW = 3
# How many repeated rows outweigh one that differs, where rows are often alike by chance.
_WEIGHT_OF_A_DIFFERENCE, _UNDER_ANOTHER_NAME = 3, 10
# A row that was mended still has some of its day, teams and result. The more, the surer.
_MENDED = [
    *((key, key) for key in (["date", *PAIR], ["day_and_month", *PAIR, *SCORE], [*HOSTED, *SCORE])),
    *((["date", *mine], ["date", *theirs]) for mine, theirs in product(EITHER_SIDE, repeat=2)),
    *((key, key) for key in ([*PAIR, *SCORE], HOSTED, PAIR)),
]


class EarlierFile:
    """Each mask has an entry for each of the earlier file's rows."""

    def __init__(
        self, file: ResultsFile, places: Ints, incoming: IncomingFile, pairing: RowPairing
    ) -> None:
        self.file, self.places = file, places
        self._incoming, self._pairing = incoming, pairing
        self._rows = rows = take(pairing.versions, places)
        self._same_name = file.name == incoming.name != ""
        self._apart_at_first = self.lacking
        self.is_result = has_result(rows)
        self._moment, theirs = incoming.moments(rows), incoming.moments(incoming.rows)
        self._early: Bools = self._moment < np.fmin.reduce(theirs)
        self._late: Bools = self._moment > np.fmax.reduce(theirs)
        self._on_first_day: Bools = self._moment == np.fmin.reduce(theirs)
        self._sides_listed: Ints = np.isin(rows[SIDES], incoming.rows[SIDES]).sum(axis=1)
        named = incoming.rows["competition"].unique()
        self._in_competitions: Bools = (
            rows["competition"].isin([0, *named]) | (not named.any())
        ).to_numpy()
        self._in_scope = self._find_scope()
        self.covered: Bools = ~self._early & ~self._late & self._in_scope
        """The rows that a copy would list, given the days, teams and competitions that it has."""
        self._maybe_misdated = np.zeros(len(places), bool)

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
        return self.paired(self._incoming.contradicts) & ~self.moved

    @property
    def repeated(self) -> Bools:
        return self.paired(same_result) & ~self.moved & ~self.changed

    @property
    def found(self) -> Bools:
        """Paired with a row that has its day and teams, or its result and one of its teams."""
        shares_a_team: Bools = self._sides_listed > 0
        return ~self.lacking & (~self.moved | self.paired(same_result) & shares_a_team)

    @property
    def blanked(self) -> Bools:
        return self.paired(lambda new, old: has_result(old) & ~has_result(new))

    def paired(self, test: Callable[[pd.DataFrame, pd.DataFrame], Bools]) -> Bools:
        """Where a row is paired, and the new row and it pass the test."""
        found = ~self.lacking
        found[found] = test(*self._pairing.side_by_side(self.places[found]))
        return found

    def pair_mended_rows(self, *, results: bool) -> None:
        """Pair whatever could be one match, for now. Without ``results``, only fixtures."""
        rows = self._incoming.rows
        free = np.where(self.is_result, results, ~column(self._rows, "played"))
        if rows["season_named"].all() and not self._same_name:
            # With no dates, only the season tells one year's results from the next's.
            free &= np.isin(self._rows["season_id"], rows["season_id"]) | ~is_blank(
                self._rows, "date"
            )
        places = np.append(self.places[free & self.covered], self.places[free & ~self.covered])
        dated = ~is_blank(rows, "date")
        for key, own_key in _MENDED:
            self._pairing.pair(key, places, dated | (key[0] != "date"), own_key)
        # A lone first result may have been misdated, and mended in a name at the same time.
        first = self.places[free & self._early & has_score(self._rows)]
        if len(first) == 1 and not self._incoming.double_headers:
            for key, own_key in product(EITHER_SIDE, repeat=2):
                self._pairing.pair(key, first, dated, own_key)
        # Another publisher may spell every name in its own way.
        strangers = free & (self._sides_listed == 0) & has_score(self._rows)
        self._pairing.pair(["date", *SCORES], self.places[strangers], dated)

    def unpair(self, where: Bools | bool = True) -> None:
        """Let go of pairs that only this comparison made."""
        self._pairing.release(self.places[self._apart_at_first & where])

    def unpair_coincidences(self) -> None:
        """Keep a moved result only where the same match is likelier than a new one like it."""
        moved, alike = self.moved & self.is_result, self.paired(same_result)
        same_day = self.paired(lambda new, old: same(new, old, ["date"])) & (self._sides_listed > 0)
        other_year = (
            alike & self._pairing.agree("day_and_month", self.places) & (self._early | self._late)
        )
        outside = self._apart_at_first & self.is_result & ~other_year
        late, early = (
            side & bool(side.sum() <= _A_FEW)
            for side in (outside & self._late, outside & self._early)
        )
        # A file of the latest weeks drops its first results, and its new ones can resemble them.
        latest = np.fmax.reduce(self._moment[self.is_result], initial=-np.inf)
        is_new = self.paired(lambda new, _: self._incoming.moments(new) >= latest)
        believed = same_day & ~self._early | other_year | late
        believed |= alike & (self.covered & ~self._on_first_day | ~is_new & (self.covered | early))
        if (moved & (alike | (early.sum() == 1)))[early].all():
            self._maybe_misdated = early & ~believed & (has_score(self._rows) | ~is_new)
        self.unpair(moved & ~believed)

    def agrees(self) -> bool:
        """Whether the incoming file repeats most of this one, where the two overlap."""
        undated, found, weight = self.undated, self.found, 1
        differing = self.changed | ~found & self.is_result & undated & ~self._early
        if self._incoming.double_headers or undated.any():
            renamed = self.file.name and self._incoming.name and not self._same_name
            weight = _UNDER_ANOTHER_NAME if renamed else _WEIGHT_OF_A_DIFFERENCE
            differing |= self.moved & found & self.covered & self.is_result
        # A sheet whose fixtures have all been played since repeats none of its rows.
        filled = (~self.is_result & ~self._apart_at_first).any() and self._same_name
        enough = self.repeated.sum() >= max(differing.sum() * weight, not filled)
        return bool(enough and (self.covered & ~found).sum() <= found.sum())

    def lookalikes(self) -> Bools:
        """Rows that come again with another day, competition or names, too many for chance."""
        alike, scored = self.moved & self.paired(same_result), has_score(self._rows)
        same_day = alike & self.paired(lambda new, old: same(new, old, ["date"]))
        size = self.is_result.sum() or len(self.places)
        overlap = min(size, has_result(self._incoming.rows).sum() or size)
        if self._incoming.double_headers:
            alike = same_day & self.paired(
                lambda new, old: same(new, old, SIDES) & ~differ(new, old, "time")
            )
        elif (same_day & scored).sum() >= max(0.9 * overlap, 20):
            return same_day
        alike &= (self._sides_listed > 0) & (scored | same_day | ~self.is_result & self.covered)
        many = alike.sum() >= (size / 2 if self._same_name else max(0.75 * size, 2))
        return alike & bool(many or (alike & same_day).sum() >= max(0.75 * overlap, 2))

    def is_copied(self) -> bool:
        """Whether the incoming file has its name, or else its headers and half of its rows."""
        roles, own = frozenset((self.file.roles or "").split()), self._incoming.roles
        same_kind = (
            self.file.roles is not None and roles <= own and (EXPORT in roles) == (EXPORT in own)
        )
        return self._same_name or (same_kind and self._is_half_found())

    def cut_off(self) -> Bools:
        """The results that a file of the latest matches has dropped, perhaps in mid-day."""
        early = self._early & self.lacking & self.is_result
        no_longer = len(self._incoming.rows) <= len(self.places)
        is_window = bool(early.any()) or (self._incoming.double_headers and no_longer)
        return early | self._on_first_day & self.lacking & self.is_result & is_window

    def too_recent(self) -> Bools:
        """The results that it lacks, with no later one for either team, as an older copy would."""
        rows, is_new = self._incoming.rows, self._new_results()
        moment = np.where(is_new, np.inf, np.nan_to_num(self._incoming.moments(rows), nan=-np.inf))
        latest = (
            rows[SIDES]
            .assign(moment=moment)[has_result(rows)]
            .melt("moment")
            .groupby("value")["moment"]
            .max()
        )
        of_either = np.fmax(*(self._rows[side].map(latest).to_numpy(float) for side in SIDES))
        lost = self.blanked | self.is_result & self.lacking & self._in_scope & ~self.cut_off()
        played_on: Bools = of_either > np.nan_to_num(self._moment)
        return lost & (self._late | ~played_on)

    def in_doubt(self) -> Bools:
        """What a copy lacks, and may lack only because it is older or shorter."""
        cut_off, has_news = self.cut_off(), self._has_news()
        gone, beyond = (
            self.lacking & self.covered & ~cut_off,
            self.lacking & ~self.covered & ~self._early,
        )
        doubt: Bools = self.too_recent() | self._maybe_misdated
        # The first rows of a file may have been deleted, or only cut off.
        doubt |= gone & np.logical_and.accumulate(self.lacking) & self._on_first_day & has_news
        # A few results that are alone in an earlier season may have had the wrong year.
        doubt |= cut_off & ~self._in_its_seasons() & bool(cut_off.sum() <= _A_FEW)
        if self._same_name:
            return doubt | beyond | (self.lacking & self._early & (not has_news))
        # Under another name, a file that is shorter and otherwise unedited is an extract.
        is_edited = has_news or bool(
            (gone | self.moved | self.changed).any() or beyond.sum() == 1 < self.found.sum()
        )
        beyond &= (
            self._in_competitions
            & is_edited
            & ((self._sides_listed > 0) | (beyond.sum() <= _A_FEW))
        )
        # One that lacks more than the odd result may be a selection of the matches.
        gone &= self.is_result
        return doubt | beyond | gone & bool(gone.sum() > max(1, self.found.sum() / 20))

    def superseded(self) -> Bools:
        """What it lacks and withdraws, if the user says that it is the latest copy."""
        # Even so, a file of the latest weeks alone takes nothing from the weeks before.
        in_seasons = self._in_its_seasons() & (self._is_half_found() | ~self.is_result)
        in_reach = (in_seasons | ~self._early) & (self._in_competitions | self._same_name)
        return self.lacking & (in_reach | self.in_doubt() & bool(self.cut_off().sum() <= _A_FEW))

    def _find_scope(self) -> Bools:
        """Of its teams and competitions. One team's own file covers only that team's matches."""
        theirs = self._incoming.rows
        in_scope: Bools = (self._sides_listed == 2) & self._in_competitions
        teams, rows_each = np.unique(theirs[SIDES], return_counts=True)
        if len(owner := teams[rows_each == len(theirs)]) == 1:
            in_scope &= np.isin(self._rows[SIDES], owner).any(axis=1)
        # A file of results alone says nothing about another's fixtures.
        return in_scope & (self.is_result | self._same_name | bool((~has_result(theirs)).any()))

    def _in_its_seasons(self) -> Bools:
        return self._rows["season_id"].isin(self._incoming.rows["season_id"]).to_numpy()

    def _is_half_found(self) -> bool:
        """The fixtures of a team that has left do not count."""
        return bool(2 * self.found.sum() >= (self.is_result | (self._sides_listed == 2)).sum())

    def _new_results(self) -> Bools:
        """Which of the incoming file's rows have a result that the league does not."""
        is_new, old = (
            has_result(self._incoming.rows),
            take(self._pairing.versions, self._pairing.partners),
        )
        had: Bools = self._pairing.partner != UNPAIRED
        had[had] = has_result(old) | column(old, "played")
        return is_new & ~had

    def _has_news(self) -> bool:
        return bool(self._new_results().any())
