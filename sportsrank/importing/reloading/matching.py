"""Which stored match each row of a file is, under the three rules of reloading.

A newer copy of a file replaces that file's rows. Any other file adds matches and fills fixtures.
Where the rows cannot tell which it is, they are left in doubt for the user to settle.
"""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.importing.reloading.copies import EXPORT, EarlierFile
from sportsrank.importing.reloading.fixtures import pair_with_fixtures
from sportsrank.importing.reloading.frames import (
    IncomingFile,
    column,
    contradict,
    differ,
    has_result,
    has_score,
    is_blank,
    same,
    same_result,
    take,
)
from sportsrank.importing.reloading.pairing import HOSTED, PAIR, SCORE, UNPAIRED, RowPairing, hashed
from sportsrank.importing.reloading.stored import BY_HAND, StoredMatches, shown_rows

Intent: TypeAlias = Literal["append", "update"] | None
"""What the user said of a file: that it only adds matches, or that it is the latest copy."""
DoubtKind: TypeAlias = Literal["lacks", "differs", "resembles", "fixture"]

_EXACTLY = ["time", "competition", "round", "stage", "status", "decided_by", *HOSTED, *SCORE]
# Two sides can meet more than once in a day, so the rows that agree in most are paired first.
_ON_THE_DAY = (
    [*PAIR, *SCORE, "time"],
    [*HOSTED, "time", "competition"],
    [*PAIR, *SCORE],
    HOSTED,
    PAIR,
)


class Doubt(NamedTuple):
    kind: DoubtKind
    version: int
    row: int
    """The row that the stored version may be, or UNPAIRED."""


class Matching:
    def __init__(self, incoming: IncomingFile, stored: StoredMatches, intent: Intent) -> None:
        self._incoming, self._stored, self._intent = incoming, stored, intent
        self.pairing = pairing = RowPairing(incoming.rows, stored.versions)
        self.replaces = np.full(len(incoming.rows), UNPAIRED)
        """For each row, the stored row whose place it takes."""
        self.copied: list[EarlierFile] = []
        self.dropped = np.zeros(len(stored.versions), bool)
        """The stored rows that are replaced or withdrawn."""
        self.left_out = np.zeros(len(stored.versions), bool)
        """The stored rows that a copy lacks, and does not withdraw."""
        self.doubts: list[Doubt] = []
        if stored.versions.empty or incoming.rows.empty:
            return

        versions, likeness = stored.versions, self._likeness()
        self._pair_on_the_day(np.lexsort((-likeness, versions["played"], versions["removed"])))
        any_undated = is_blank(incoming.rows, "date").any()
        by_file = versions.groupby("file_id").indices
        for file in sorted(
            stored.files.values(), key=lambda f: -likeness[by_file.get(f.id, [0])[0]]
        ):
            places = np.asarray(by_file.get(file.id, []), int)
            is_like = (likeness[places] > (0 if any_undated else 0.5)).any()
            if (
                is_like
                or not pairing.is_free(places).all()
                or (file.name == incoming.name != "" and len(places))
            ):
                self._compare(EarlierFile(file, places, incoming, pairing))
        unsure = pair_with_fixtures(pairing, ~self.dropped, incoming, intent)
        self.doubts += [Doubt("fixture", *pair) for pair in unsure]
        self._doubt("differs", self._contradicted())

    @property
    def match_ids(self) -> Ints:
        """Of the stored matches that the file lists, in the order of its rows."""
        return column(self._stored.versions, "match_id").take(self.pairing.partners)

    def _likeness(self) -> Floats:
        """For each version, the share of its file whose sides and results the incoming file has."""
        keys = (self.pairing.row_keys, self.pairing.version_keys)
        rows, versions = (hashed(each, [*PAIR, *SCORE], slice(None)) for each in keys)
        found = pd.Series(versions).isin(rows).groupby(self._stored.versions["file_id"])
        return found.transform("mean").to_numpy()

    def _pair_on_the_day(self, versions: Ints) -> None:
        pairing, stored = self.pairing, take(self._stored.versions, versions)
        dated, is_league = ~is_blank(pairing.rows, "date"), ~column(stored, "in_tournament")
        # Only a row that names the tournament, or was exported from it, is one of its matches.
        named = ~is_blank(stored, "competition") | (EXPORT in self._incoming.roles)
        pairing.pair(["date", *_EXACTLY], versions[is_league | named], dated)
        for key in _ON_THE_DAY:
            pairing.pair(["date", *key], versions[is_league], dated)

        new, old = pairing.side_by_side(paired := pairing.partners)
        # A fixture's own day says nothing once its match has been played on another.
        now = self._stored.as_filed(paired)
        apart = self._is_another_match(new, old) | (
            ~has_result(old) & differ(new, now, "date") & contradict(new, now)
        )
        if self._intent == "append":
            differs = pd.Series(self._incoming.differs(new, old) & ~apart)
            # On a day whose results are mostly new, one that is like a stored one is new too.
            new_day = differs.groupby(new["date"]).transform("mean") > 0.5
            apart |= (differs | new_day).to_numpy() & has_result(old)
        pairing.release(paired[apart])

    def _is_another_match(self, new: pd.DataFrame, old: pd.DataFrame) -> Bools:
        named = column(new, "season_named") & column(old, "season_named")
        elsewhere = ~same(new, old, ["stage"]) | (named & ~same(new, old, ["season_id"]))
        newly_named = is_blank(old, "competition") & ~is_blank(new, "competition")
        both_played = has_result(new) & has_result(old)
        apart: Bools = differ(new, old, "time") & (both_played | self._incoming.double_headers)
        apart |= differ(new, old, "competition") | (elsewhere & contradict(new, old))
        return apart | (newly_named & has_result(new) & (contradict(new, old) | ~has_result(old)))

    def _compare(self, earlier: EarlierFile) -> None:
        intent, places = self._intent, earlier.places
        if intent == "append":
            earlier.unpair(earlier.is_result)
        on_the_day = earlier.repeated | earlier.changed
        if not (
            earlier.agrees() or (intent == "update" and (on_the_day | earlier.lookalikes).any())
        ):
            if intent is None:
                undated = (
                    earlier.repeated
                    & earlier.is_result
                    & earlier.paired(lambda new, _: is_blank(new, "date"))
                )
                self._doubt("resembles", places[earlier.lookalikes | undated])
            earlier.unpair()
            return
        if not (intent == "update" and earlier.lookalikes.any()):
            earlier.unpair_chance_likenesses()
        if earlier.is_copied():
            self._replace(earlier)
        else:
            self._correct(earlier)

    def _replace(self, earlier: EarlierFile) -> None:
        """The first rule: the file's rows take the place of those of its earlier copy."""
        replaced, withdrawn = ~earlier.lacking, earlier.lacking
        if self._intent is None:
            self._doubt("lacks", earlier.places[earlier.in_doubt()])
            withdrawn &= earlier.covered
        elif self._intent == "update":
            withdrawn &= earlier.in_its_seasons()
        else:
            replaced, withdrawn = replaced & ~earlier.blanked, withdrawn & False
        self._take_over(earlier, replaced, withdrawn)
        self.left_out[earlier.places[~replaced & ~withdrawn]] = True
        self.copied.append(earlier)

    def _correct(self, earlier: EarlierFile) -> None:
        """A file that agrees with part of another corrects it only when told to.

        Matches from before files were recorded go to the first file that repeats them.
        """
        unrecorded = earlier.file.roles is None
        earlier.unpair(earlier.moved & ~(earlier.paired(same_result) & earlier.is_result))
        corrected = earlier.changed | earlier.moved
        if self._intent is None and (not unrecorded or earlier.may_be_older):
            self._doubt("differs", earlier.places[corrected])
        elif self._intent == "update" or unrecorded:
            no_poorer = earlier.paired(lambda new, old: has_score(new) | ~has_score(old))
            missing = earlier.lacking & earlier.covered
            replaced = (corrected | unrecorded & no_poorer) & ~earlier.blanked
            self._take_over(earlier, replaced, missing & (self._intent == "update"))
            self.left_out[earlier.places[missing]] = self._intent is None

    def _take_over(self, earlier: EarlierFile, replaced: Bools, withdrawn: Bools) -> None:
        places = earlier.places[replaced]
        rows = self.pairing.row_of(places)
        # Where a row replaces both a fixture and a result, it is compared with the result.
        first = (self.replaces[rows] == UNPAIRED) | earlier.is_result[replaced]
        self.replaces[rows[first]] = places[first]
        self.dropped[earlier.places[replaced | withdrawn]] = True

    def _contradicted(self) -> Ints:
        """The second rule: the stored results that a row differs from, with no right to."""
        pairing, versions = self.pairing, self._stored.versions
        shown: Ints = shown_rows(self._stored.rows).to_numpy()
        shown = shown[~pairing.is_free(shown) & ~column(versions, "removed")[shown]]
        new, old = pairing.side_by_side(shown)
        replaced = self.replaces[pairing.row_of(shown)]
        entitled = (replaced != UNPAIRED) & has_result(versions)[replaced]
        # A row that agrees with a correction made by hand contradicts nothing.
        typed = take(versions, pairing.partner[pairing.row_of(shown)])
        entitled |= (column(typed, "file_id") == BY_HAND) & same_result(new, typed)
        return np.extract(self._incoming.differs(new, old) & ~entitled, shown)

    def _doubt(self, kind: DoubtKind, versions: Ints) -> None:
        pairs = zip(versions.tolist(), self.pairing.row_of(versions).tolist(), strict=True)
        self.doubts += [Doubt(kind, *pair) for pair in pairs]
