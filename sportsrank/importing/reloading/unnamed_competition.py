"""The competition of new matches whose file names none."""

from dataclasses import replace

import numpy as np
import pandas as pd

from sportsrank.arrays import Ints
from sportsrank.importing.reloading.frames import SIDES, IncomingFile, column, take
from sportsrank.importing.reloading.matching import Matching
from sportsrank.importing.reloading.pairing import UNPAIRED
from sportsrank.importing.reloading.stored import StoredMatches


def with_likely_competition(
    incoming: IncomingFile, stored: StoredMatches, matching: Matching, *, by_teams: bool
) -> IncomingFile:
    """That of the file's earlier copy or else, ``by_teams``, the one division of both sides."""
    rows, versions = incoming.rows, stored.versions
    if "competition" in incoming.stated or not versions["competition"].any():
        return incoming
    if matching.copied:
        places = np.concatenate([earlier.places for earlier in matching.copied])
        named = np.unique(column(versions, "competition")[places])
        likely = np.full(len(rows), named[0] if len(named) == 1 else 0)
    elif by_teams:
        likely = _shared_division(rows, take(versions, column(versions, "current")))
    else:
        return incoming
    is_new = matching.pairing.partner == UNPAIRED
    return replace(incoming, rows=rows.assign(competition=np.where(is_new, likely, 0)))


def _shared_division(rows: pd.DataFrame, matches: pd.DataFrame) -> Ints:
    edition = ["season_id", "competition"]
    entries = matches.melt(edition, SIDES, value_name="team")
    teams = entries.groupby(edition)["team"]
    # A knockout has fewer matches than teams, and a file of a few weeks fewer than its division.
    is_division = teams.transform("size") / 2 > np.maximum(teams.transform("nunique"), len(rows))
    entries = entries[is_division | entries["competition"].eq(0)][
        [*edition, "team"]
    ].drop_duplicates()
    shared = rows[["season_id", *SIDES]].reset_index(names="place")
    for side in SIDES:
        shared = shared.merge(entries.rename(columns={"team": side}))
    only = shared.drop_duplicates("place", keep=False).set_index("place")["competition"]
    return only.reindex(rows.index, fill_value=0).to_numpy()
