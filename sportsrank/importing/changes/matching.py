"""Which stored match each row of a file is, if any.

A wrong pairing loses a result and a missed one doubles it. So the rules go from the surest to the
least sure, and those that cross days need evidence that the file would have listed the match.
"""

from typing import Literal, TypeAlias

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools, Ints
from sportsrank.errors import SportsrankError
from sportsrank.importing.changes.pairs import Pairs
from sportsrank.importing.changes.rows import SCORES, SIDES, LeagueMatches, has_result
from sportsrank.results.codes import Stage, Status

Intent: TypeAlias = Literal["append", "update"] | None
"""What the user said of a file: that it holds only new results, or that it is a newer copy."""

STRAY_SEASON_DAYS = 7
"""A season this short may be a mistyped year, so every file is compared with it."""

_SAME_DAY = ["date", *SIDES]
_SAME_SEASON = ["season_id", "stage", *SIDES]
_RESULT_AS_LISTED = ["host_score", "guest_score", "host_outcome"]
_EITHER_SIDE = (("host", "guest"), ("guest", "host"))
# How far a date is wrong, or a match is moved, for it to be the same match with little else known.
_A_FEW_DAYS = 3
# This many results that agree in teams and scores are no coincidence, if the scores vary.
_CONVINCING_RESULTS, _CONVINCING_SCORES = 5, 3


class Matching:
    """``partner`` holds each row's place in ``stored``, or UNPAIRED for a new match."""

    def __init__(
        self, rows: pd.DataFrame, stored: LeagueMatches, intent: Intent, seasons_named: bool
    ) -> None:
        self._pairs = pairs = Pairs(rows, stored)
        self._stored, self._intent = stored, intent
        self._played, self._was_played = has_result(rows), has_result(stored.filed)
        self._dated = rows["date"].notna().to_numpy()
        self._day = stored.filed["date"].to_numpy()
        self._first, self._last = rows["date"].min(), rows["date"].max()
        self._in_span = (self._day >= self._first) & (self._day <= self._last)
        self._in_its_seasons = stored.filed["season_id"].isin(rows["season_id"]).to_numpy()
        # A file of bare wins and losses can only be compared by its winners.
        self._scored = all(frame["home_score"].notna().any() for frame in (rows, stored.now))
        self._result = [*SCORES, "outcome"] if self._scored else ["outcome"]
        self.may_be_new = False
        """True if undated results were taken for stored ones that they may only resemble."""

        self._pair_on_the_same_day(seasons_named)
        self._pair_undated(seasons_named)
        self._under_new_name = np.zeros(len(self._day), bool)
        self.renamed = self._find_renamed()
        """Each team that has left the file, with the new one that has most of its results."""
        # Whether the file lists most of a match's season: over the file's days, or over all.
        self._covered = self._in_span & self._mostly_listed(self._in_span)
        self._copied = self._mostly_listed(~np.isnan(self._day))
        if pairs.unpaired.any() and not pairs.taken.all():
            self._pair_across_days()

    @property
    def partner(self) -> Ints:
        return self._pairs.partner

    @property
    def dropped(self) -> Bools:
        """The stored results that the file would be expected to list, and does not."""
        expected: Bools = self._covered & self._was_played & self._from_files
        return expected & ~self._pairs.taken

    @property
    def lacks_later_results(self) -> bool:
        """Whether stored results go on after the file's last."""
        last = self._pairs.rows["date"][self._played].max()
        return bool((self._was_played & ~self._pairs.taken & ~(self._day < last)).any())

    @property
    def _from_files(self) -> Bools:
        return ~self._stored.removed & ~self._stored.in_no_file

    def _mostly_listed(self, among: Bools) -> Bools:
        if self._intent == "update":
            return self._in_its_seasons
        season = self._stored.filed["season_id"].to_numpy()
        stored = np.bincount(season, among & self._from_files)
        listed = np.bincount(season, among & self._from_files & self._pairs.taken)
        renamed = np.bincount(season, among & self._under_new_name)
        mostly: Bools = ((listed > 0) & (2 * (listed + renamed) >= stored))[season]
        return mostly

    def _find_renamed(self) -> list[tuple[int, int]]:
        pairs = self._pairs
        rows, filed = pairs.rows, pairs.filed
        expected = self._in_span & self._was_played & self._from_files & ~pairs.taken
        if not (self._scored and expected.any()):
            return []
        twins = []
        for kept, changed in _EITHER_SIDE:
            is_new = ~np.isin(rows[changed], filed[SIDES])
            gone = ~np.isin(filed[changed], rows[SIDES])
            mine, theirs = pairs.twins(["date", kept, *_RESULT_AS_LISTED], is_new, expected & gone)
            twins.append(
                pd.DataFrame(
                    {
                        "old": filed[changed].to_numpy()[theirs],
                        "new": rows[changed].to_numpy()[mine],
                    },
                    theirs,
                )
            )
        found = pd.concat(twins)
        results = pd.Series(np.ravel(filed.loc[expected, SIDES])).value_counts()
        shared = found.groupby(["old", "new"])["new"].transform("size")
        found = found[2 * shared > found["old"].map(results)]
        self._under_new_name[found.index] = True
        return list(found.drop_duplicates().itertuples(index=False, name=None))

    def _pair_on_the_same_day(self, seasons_named: bool) -> None:
        pairs, dated, live = self._pairs, self._dated, ~self._stored.removed
        exactly = [*_SAME_DAY, *self._result]
        # A pair can meet twice in a day, so rows that are unchanged claim their matches first.
        pairs.pair([*exactly, "host", "status", "stage", "decided_by"], dated)
        pairs.pair([*exactly, "host"], dated)
        if self._intent == "append":
            pairs.pair_hosted(exactly, dated & self._played, True)
            pairs.pair_hosted(_SAME_DAY, dated, lambda stored: ~has_result(stored))
            return
        pairs.pair(exactly, dated & self._played)
        # Another score in another named season, or in a playoff, is more likely another match.
        on = [*_SAME_DAY, "season_id"] if seasons_named else _SAME_DAY
        staged = [*on, "stage"]
        pairs.pair_hosted(staged, dated, live, how="if as many")
        pairs.pair_hosted(staged, dated & self._played, live & ~self._was_played)
        pairs.pair_hosted(staged, dated, live)
        pairs.pair_hosted(on, dated & pairs.rows["stage"].eq(Stage.REGULAR).to_numpy(), live)
        pairs.pair_hosted(on, dated, ~live)

    def _pair_across_days(self) -> None:
        unplayed = ~self._was_played & (~has_result(self._stored.now) | self._covered)
        # The file lists most of their season, and not these.
        missed = unplayed & (self._covered | self._copied)
        self._pairs.pair_hosted(_SAME_SEASON, self._dated, missed, how="nearest")
        if self._intent == "append":
            return
        # On one day, a return match or a playoff is new, unless the file drops the first match.
        self._pairs.pair(_SAME_DAY, self._dated & self._played, self._covered & self._was_played)
        self._pair_corrected_years()
        self._pair_corrected_dates()
        self._pair_moved_fixtures(unplayed)
        # Only now, for the row may be a match of its own that has moved onto its reverse's day.
        self._pairs.pair(_SAME_DAY, self._dated, self._covered | ~has_result(self._stored.now))
        self._pairs.pair(_SAME_SEASON, self._dated, unplayed & self._covered, how="nearest")
        self._pair_corrected_teams()
        # Only with its moved matches may the file show itself to be a copy.
        missed = unplayed & self._mostly_listed(~np.isnan(self._day))
        self._pairs.pair_hosted(_SAME_SEASON, self._dated, missed, how="nearest")

    def _pair_corrected_years(self) -> None:
        """A mistyped year leaves a result in a season that is only a few days long."""
        days = pd.Series(self._day).groupby(self._pairs.filed["season_id"])
        stray = (days.transform("max") - days.transform("min") < STRAY_SEASON_DAYS).to_numpy()
        if self._scored and self._copied.any():
            alike = ["day_and_month", *SIDES, *self._result]
            self._pairs.pair_hosted(alike, self._played & self._dated, stray & self._from_files)

    def _pair_corrected_dates(self) -> None:
        pairs, stored = self._pairs, self._stored
        alike, results = [*SIDES, *self._result], self._played & self._dated
        left = results & pairs.unpaired
        right = self._was_played & self._from_files & ~pairs.taken & ~np.isnan(self._day)
        if not (left.any() and (~pairs.taken).any()):
            return
        if right.any() and pairs.count(alike, left, right) == right.sum():
            scores = len(stored.filed.loc[right, SCORES].drop_duplicates())
            days = self._day[right]
            convincing = len(days) >= _CONVINCING_RESULTS and scores >= _CONVINCING_SCORES
            convincing &= days.min() <= self._last and self._first <= days.max()
            nothing_else_new = self._scored and self._copied.any() and left.sum() == right.sum()
            if convincing or nothing_else_new or self._intent == "update":
                pairs.pair_hosted(alike, results, right, how="nearest")

        # Where most of what the file lacks has no twin in it, it is no copy, and twins are chance.
        expected = right & (self._covered | (self._copied & (self._day > self._last)))
        twins = pairs.count(alike, left & pairs.unpaired, expected & ~pairs.taken)
        explained = bool(2 * twins >= (expected & ~pairs.taken).sum())
        if explained:
            # A result later than every stored one is more likely new than moved.
            latest = np.nanmax(self._day[self._was_played], initial=-np.inf)
            not_new = results & (pairs.rows["date"].to_numpy() <= latest)
            pairs.pair_hosted(alike, not_new, expected, how="nearest")
            pairs.pair_hosted(alike, results, expected, how="nearest", within_days=_A_FEW_DAYS)
        if explained or self._scored:
            a_day_out = self._copied & (self._scored | ~stored.in_no_file)
            pairs.pair_hosted(alike, results, a_day_out, how="nearest", within_days=1)

    def _pair_corrected_teams(self) -> None:
        """One side differs, and either has left the file or was the other's only match that day."""
        pairs = self._pairs
        free = self._covered & ~pairs.taken & ~self._stored.by_hand & ~self._stored.removed
        if not free.any():
            return
        rows, filed = pairs.rows, pairs.filed
        outings = pd.DataFrame(
            {"date": np.tile(rows["date"], 2), "team": np.ravel(rows[SIDES], "F")}
        )
        only_outing = ~outings.duplicated(keep=False).to_numpy().reshape(2, -1)
        for kept, changed in _EITHER_SIDE:
            only_match = np.where(rows[kept] == rows["home_id"], only_outing[0], only_outing[1])
            gone = ~filed[changed].isin(outings["team"]).to_numpy()
            for chosen, stored in ((self._dated, free & gone), (self._dated & only_match, free)):
                pairs.pair(["date", kept, *_RESULT_AS_LISTED], chosen, stored)
                pairs.pair(["date", kept], chosen, stored & ~self._was_played)

    def _pair_moved_fixtures(self, fixture: Bools) -> None:
        pairs, stored = self._pairs, self._stored
        unplayed = ~has_result(stored.now)
        off = stored.now["status"].isin([Status.POSTPONED]).to_numpy()
        cancelled = stored.now["status"].isin([Status.CANCELLED]).to_numpy()
        results = (self._day[self._was_played], pairs.rows["date"].to_numpy()[self._played])
        overdue = self._day < np.nanmax(np.concatenate(results), initial=-np.inf)
        # A schedule that runs over the file's days would have had its matches, so they have moved.
        days = pd.Series(np.where(unplayed, self._day, np.nan)).groupby(pairs.filed["season_id"])
        first, last = (days.transform(end).to_numpy() for end in ("min", "max"))
        scheduled = (first - _A_FEW_DAYS <= self._first) & (self._first <= last + _A_FEW_DAYS)

        likely = fixture & ~cancelled & (off | overdue | self._in_span | scheduled)
        pairs.pair_hosted(_SAME_SEASON, self._dated, likely, how="nearest")
        # An older file's fixture, played since on another day.
        since = ~unplayed & (self._day >= self._first) & ~stored.removed
        pairs.pair_hosted(_SAME_SEASON, self._dated & ~self._played, since, how="nearest")

    def _pair_undated(self, seasons_named: bool) -> None:
        pairs, undated, no_day = self._pairs, ~self._dated, np.isnan(self._day)
        if not (undated.any() or no_day.any()):
            return
        in_season = ["season_id", *SIDES]
        # With no season named, a row was put in the latest, which may have been another last time.
        on = in_season if seasons_named else SIDES
        near = self._in_its_seasons | (no_day & (not seasons_named))
        copy = not seasons_named and self._pair_undated_results(undated, no_day, on, ask=False)
        copy |= self._pair_undated_results(undated, near, on, ask=True)
        dated_copy = self._pair_undated_results(self._dated, no_day, SIDES, ask=False)

        pairs.pair_hosted(on, undated & ~self._played, no_day & ~self._was_played)
        pairs.pair_hosted(on, undated, near & ~self._was_played)
        open_date = no_day & ~has_result(self._stored.now)
        pairs.pair_hosted(SIDES if dated_copy else on, self._dated, open_date)
        fixtures = undated & ~self._played & pairs.unpaired
        if copy or pairs.count([*on, "host"], fixtures, near & ~pairs.taken) == fixtures.sum():
            pairs.pair_hosted(on, fixtures, near & (self._intent != "append"))

    def _pair_undated_results(self, rows: Bools, stored: Bools, on: list[str], ask: bool) -> bool:
        """With no day to go by, a result is a stored one only if the file as a whole is a copy."""
        pairs = self._pairs
        rows = rows & self._played & pairs.unpaired
        among = stored & ~pairs.taken
        expected = among & self._was_played & ~self._stored.in_no_file
        if self._intent == "append" or not rows.any():
            return False
        alike = [*on, *self._result]
        found = pairs.count(alike, rows, expected)
        missing = int(expected.sum()) - found
        if self._scored and found and pairs.count(on, rows, expected) == expected.sum():
            is_copy = missing <= found
        else:
            is_copy = missing < found and missing <= max(1, found // 10)
        is_copy = is_copy or self._intent == "update"
        is_part = pairs.count(alike, rows, among) == rows.sum()
        if is_copy or (is_part and ask):
            pairs.pair([*alike, "host"], rows, among)
            pairs.pair(alike, rows, among)
            self.may_be_new |= not is_copy
        elif found and ask:
            raise SportsrankError(
                f"{found:,} of its {rows.sum():,} results with no date are like stored ones, and "
                "may be the same matches or new ones. Give --append if every row is a new match, "
                "or --update if the file is a newer copy."
            )
        if is_copy:
            pairs.pair_hosted(on, rows, expected & np.isnan(self._day))
        return is_copy
