"""The competition of a match that names none: the division that its two teams play in."""

from collections.abc import Collection

import numpy as np
import pandas as pd
from sqlalchemy import select, update

from sportsrank.arrays import Floats, Ints
from sportsrank.domain.league import League
from sportsrank.domain.load import FileRow, ResultsFile
from sportsrank.domain.match import Match
from sportsrank.domain.season import PointsAdjustment
from sportsrank.importing.reloading.frames import SIDES, column, take
from sportsrank.storage.columns import Texts, read_columns
from sportsrank.storage.journal import Journal, in_parts


def likely_competitions(league: League, rows: pd.DataFrame, texts: Texts) -> Ints:
    """For each row, its teams' division this season or last, or else the league's setting."""
    settings = league.configuration.settings()
    likely = np.full(len(rows), np.nan)
    if settings.calendar == "seasons":
        own = set(rows["season_id"].tolist())
        begun = [each.id for each in league.seasons]
        last = begun[-1:] if own.isdisjoint(begun) else []
        matches = _matches(league, [*own, *last], texts)
        home, away = _divisions(matches, max(len(rows) // 2, 1), rows)
        # A newcomer plays in its opponent's division.
        likely = np.where(np.isnan(home), away, np.where(np.isnan(away) | (home == away), home, 0))
    usual = (
        pd.Series(likely).mode().max()
        if not settings.competition
        else texts.codes([settings.competition])[0]
    )
    return pd.Series(likely).fillna(usual).fillna(0).to_numpy(np.int32)


def join_divisions(
    league: League, journal: Journal, seasons: Collection[int], texts: Texts, *, are_divisions: bool
) -> int:
    """Once a season's competitions are named, move what no file can name into its teams' division.

    That is deductions, matches added by hand, and those from before files were recorded. Unless the
    competitions ``are_divisions`` for certain, they must have most of the matches.
    Returns how many matches moved.
    """
    session, moved = league.session, 0
    recorded = select(FileRow.match_id).join(ResultsFile).where(ResultsFile.roles.is_not(None))
    for season_id in seasons:
        matches = _matches(league, [season_id], texts)
        named = take(matches, column(matches, "competition") != 0)
        loose = (
            select(Match.id)
            .filter_by(season_id=season_id, competition="")
            .where(Match.id.not_in(recorded))
        )
        unnamed = take(matches, np.isin(matches["id"], session.scalars(loose).all()))
        if not are_divisions and len(unnamed) > len(named):
            continue
        least = 0 if are_divisions else 1
        home, away = _divisions(named, least, unnamed)
        for code in np.unique(home[home == away]):
            for ids in in_parts(column(unnamed, "id")[(home == code) & (away == code)].tolist()):
                moved += len(ids)
                for table, key in ((Match.table(), "id"), (FileRow.table(), "match_id")):
                    journal.watch(table, table.c[key].in_(ids))
                    session.execute(
                        update(table)
                        .where(table.c[key].in_(ids))
                        .values(competition=texts.values[int(code)])
                    )
        given = select(PointsAdjustment).filter_by(season_id=season_id, competition="")
        for each in session.scalars(given).all():
            (code,), _ = _divisions(named, least, pd.DataFrame([[each.team_id] * 2], columns=SIDES))
            each.competition = "" if np.isnan(code) else texts.values[int(code)]
    return moved


def _matches(league: League, seasons: Collection[int], texts: Texts) -> pd.DataFrame:
    where = Match.season_id.in_(seasons)
    return pd.DataFrame(read_columns(league.session.connection(), Match.table(), where, texts))


def _divisions(matches: pd.DataFrame, least: int, rows: pd.DataFrame) -> tuple[Floats, Floats]:
    """The competition in which each row's home and away team play most, or NaN.

    With ``least`` above 0, a competition needs that many matches, and as many as it has teams,
    which no knockout has. Matches added by hand, such as a tournament's, do not count.
    """
    entries = matches[~matches["by_hand"]].melt(["competition"], SIDES, value_name="team")
    teams = entries.groupby("competition")["team"]
    needed = np.maximum(teams.transform("nunique"), least) if least else 0
    entries = entries[(teams.transform("size") / 2 >= needed) | entries["competition"].eq(0)]
    most = entries.value_counts(["team", "competition"]).reset_index().drop_duplicates("team")
    division = most.set_index("team")["competition"]
    home, away = (rows[side].map(division).to_numpy(float) for side in SIDES)
    return home, away
