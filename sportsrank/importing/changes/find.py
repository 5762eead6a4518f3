"""What loading a file's rows would change in a league."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sportsrank.arrays import Bools
from sportsrank.errors import SportsrankError
from sportsrank.importing.changes.matching import Intent, Matching
from sportsrank.importing.changes.pairs import UNPAIRED
from sportsrank.importing.changes.rows import (
    RESULT,
    SCORES,
    SIDES,
    LeagueMatches,
    facing,
    has_result,
    same,
    taking,
    versions,
)
from sportsrank.results.codes import DecidedBy, Stage, Status

_DEFAULTS = {"stage": Stage.REGULAR.value, "neutral": False}
_PLAIN: dict[str, list[int]] = {
    "decided_by": [DecidedBy.REGULATION],
    "status": [Status.SCHEDULED, Status.PLAYED],
}
_UNPLAYED = dict.fromkeys([*SCORES, "outcome"], np.nan) | {
    "decided_by": DecidedBy.REGULATION.value,
    "status": Status.SCHEDULED.value,
}


@dataclass(frozen=True)
class Changes:
    """From ``before`` on, each field has a row for each stored match that the file lists."""

    added: pd.DataFrame
    dropped: LeagueMatches
    """Results that an earlier copy had and this one lacks. They stay."""
    is_older: bool
    """The file lacks stored results and brings none, so it corrects nothing."""
    may_be_new: bool
    renamed: Sequence[tuple[int, int]]

    before: LeagueMatches
    listed: pd.DataFrame
    """What the file says, with what it leaves unsaid filled in."""
    after: pd.DataFrame
    restored: Bools
    """Removed by hand, and to be added again."""
    outdated: Bools
    """The file has an earlier state of the match, which is not taken."""

    @property
    def updated(self) -> Bools:
        return ~same(self.before.now, self.after) & ~self.before.removed

    @property
    def corrected(self) -> Bools:
        """Where the file changes a result that a file gave."""
        before = self.before
        from_a_file = has_result(before.filed) & ~before.removed & ~before.in_no_file
        return from_a_file & ~same(before.filed, self.listed, ["date", *RESULT])

    @property
    def stays_removed(self) -> Bools:
        return self.before.removed & ~self.restored

    @property
    def stays_by_hand(self) -> Bools:
        return self.before.by_hand & ~same(self.after, self.listed)


def find_changes(
    rows: pd.DataFrame,
    stored: LeagueMatches,
    *,
    stated: Collection[str],
    superseded: Callable[[], Collection[tuple[int, str]]],
    intent: Intent = None,
    overwrite: bool = False,
    double_headers: bool = False,
) -> Changes:
    """``stated`` names the columns that the file gave, with ``season`` only if it was not inferred.

    ``superseded`` gives the match id and version of each result that a file has since corrected.
    With ``overwrite`` the file also beats what was done by hand, though it erases no result.
    ``double_headers`` says that two sides often meet twice in a day.
    """
    if stored.now.empty:
        nothing = np.zeros(0, bool)
        return Changes(
            rows, stored, False, False, (), stored, stored.now, stored.now, nothing, nothing
        )
    matching = Matching(rows, stored, intent, seasons_named="season" in stated)
    found = matching.partner != UNPAIRED
    added, before = rows[~found], stored.take(matching.partner[found])
    filed = _last_filed(before)
    listed = _filled_in(rows[found].reset_index(drop=True), filed, stated)

    would_erase = has_result(filed) & ~has_result(listed)
    played_after_all = has_result(listed) & ~has_result(filed)
    is_older = False
    if has_result(rows).any() and not (has_result(added).any() or played_after_all.any()):
        # It has as fixtures what has been played, or it stops early and has mistakes since mended.
        is_older = bool((would_erase & listed["status"].ne(Status.CANCELLED).to_numpy()).any())
        differs = has_result(listed) & ~same(listed, filed)
        if differs.any() and not is_older and matching.lacks_later_results:
            had = zip(before.id[differs].tolist(), versions(listed[differs]), strict=True)
            is_older = not set(had).isdisjoint(superseded())
    is_older &= not overwrite and intent != "update"
    outdated = ~same(listed, filed) if is_older else would_erase
    listed = taking(listed, filed, outdated)
    if intent is None and not overwrite:
        _refuse_second_games(rows.index[found], listed, before, stored, double_headers)

    if overwrite:
        after = taking(listed, before.now, has_result(before.now) & ~has_result(listed))
    else:
        after = _with_corrections(listed, filed, before.now)
    return Changes(
        added=added,
        dropped=stored.take(np.flatnonzero(matching.dropped & (not is_older))),
        is_older=is_older,
        may_be_new=matching.may_be_new,
        renamed=matching.renamed,
        before=before,
        listed=listed,
        after=after,
        restored=before.removed & (played_after_all | overwrite),
        outdated=outdated,
    )


def _refuse_second_games(
    numbers: "pd.Index[int]",
    listed: pd.DataFrame,
    before: LeagueMatches,
    stored: LeagueMatches,
    usual: bool,
) -> None:
    """A file that repeats no result is no copy, so its other score may be another game's."""
    filed = before.filed
    both = has_result(listed) & has_result(filed) & same(listed, filed, ["date"])
    both &= listed["date"].notna().to_numpy()
    score = [*SIDES, *SCORES, "outcome"]
    repeated = same(listed, filed, score) | same(listed, before.now, score)
    if not both.any() or (both & repeated).any():
        return
    results = stored.now[has_result(stored.now) & ~stored.removed].dropna(subset="date")
    meetings = np.column_stack([results["date"], np.sort(results[SIDES])])
    if usual or pd.DataFrame(meetings).duplicated().any():
        raise SportsrankError(
            f"row {numbers[both][0]} has another result for two sides that have already met that "
            "day, and the file repeats no stored result. Give --append if it is a second game, "
            "or --update if it is a correction."
        )


def _last_filed(stored: LeagueMatches) -> pd.DataFrame:
    """A match that was added by hand counts as a plain fixture whose result was typed in."""
    plain = stored.filed.assign(**_UNPLAYED, **_DEFAULTS)
    return taking(stored.filed, plain, stored.in_no_file)


def _filled_in(rows: pd.DataFrame, filed: pd.DataFrame, stated: Collection[str]) -> pd.DataFrame:
    """A file changes only what it speaks of."""
    for name, default in _DEFAULTS.items():
        if name not in stated:
            rows = taking(rows, filed, rows[name].eq(default).to_numpy(), [name])
    rows = taking(rows, filed, rows["date"].isna().to_numpy(), ["date"])
    same_day = same(rows, filed, ["date"])
    if "season" not in stated:
        rows = taking(rows, filed, same_day, ["season_id"])

    known = facing(filed, rows)
    unscored = rows["home_score"].isna().to_numpy() & ("home_score" not in stated)
    rows = taking(rows, known, unscored & same(rows, known, ["outcome"]), SCORES)
    same_result = same(rows, known, [*SCORES, "outcome"]) & (same_day | has_result(rows))
    for name, values in _PLAIN.items():
        if name not in stated:
            rows = taking(rows, known, same_result & rows[name].isin(values).to_numpy(), [name])
    # On neutral ground, who is listed first is no change.
    only_turned = rows["neutral"].to_numpy() & same(rows, known, [*SIDES, *RESULT])
    return taking(rows, filed, only_turned, [*SIDES, *RESULT])


def _with_corrections(listed: pd.DataFrame, filed: pd.DataFrame, now: pd.DataFrame) -> pd.DataFrame:
    """What the file says, except in the parts that were changed by hand."""
    newly_played = has_result(listed) & ~has_result(filed)
    # A postponement noted by hand gives way to the result, and to the day it was played.
    overtaken = newly_played & ~has_result(now)
    after = listed
    for name in ("season_id", "stage", "neutral"):
        after = taking(after, now, ~same(now, filed, [name]), [name])
    redated = overtaken & ~same(listed, filed, ["date"])
    after = taking(after, now, ~same(now, filed, ["date"]) & ~redated, ["date"])

    sides_by_hand = ~same(now, filed, SIDES)
    after = taking(taking(after, facing(after, now), sides_by_hand), now, sides_by_hand, SIDES)
    typed = facing(now, after)
    only_a_winner = typed["home_score"].isna().to_numpy() & same(typed, after, ["outcome"])
    result_by_hand = ~same(now, facing(filed, now), RESULT)
    gives_way = overtaken | (newly_played & only_a_winner)
    return taking(after, typed, result_by_hand & ~gives_way, RESULT)
