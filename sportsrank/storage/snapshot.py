"""A stored league as a History."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

import numpy as np
from sqlalchemy import select

from sportsrank.arrays import Ints
from sportsrank.domain.groups import GroupMember
from sportsrank.domain.league import League
from sportsrank.domain.match import LABEL_COLUMNS, Match
from sportsrank.domain.partner import Partner
from sportsrank.domain.season import PointsAdjustment, Season
from sportsrank.domain.team import Team
from sportsrank.results.history import EXTRAS, NO_TIME, Adjustment, History, Membership
from sportsrank.storage.columns import Texts, read_columns


def snapshot(league: League) -> History:
    """A team or a season that has no match is left out."""
    session, texts = league.session, Texts()
    of_league = select(Season.id, Season.label).filter_by(league_id=league.id)
    labels = {row.id: row.label for row in session.execute(of_league)}
    stored = read_columns(session.connection(), Match.table(), Match.season_id.in_(labels), texts)
    by_id = np.argsort(stored["id"], kind="stable")
    columns: dict[str, Any] = {name: values[by_id] for name, values in stored.items()}

    season_ids, columns["season"] = _renumbered(columns["season_id"])
    sides = np.stack((columns["home_id"], columns["away_id"]))
    team_ids, (columns["home"], columns["away"]) = _renumbered(sides)
    words, used = texts.values, {}
    for name, stored_as in LABEL_COLUMNS.items():
        codes, columns[name] = _renumbered(columns[stored_as])
        used[name] = words[codes].tolist()
    codes, extras = _renumbered(np.stack([columns[name] for name in EXTRAS]))
    columns |= dict(zip(EXTRAS, extras, strict=True))
    used["extras"] = words[codes].tolist()
    columns["date"] = columns["date"].astype("datetime64[D]")
    columns["time"] = np.nan_to_num(columns["time"], nan=NO_TIME)
    columns["outcome"] /= 2

    rows = session.execute(
        select(Team.id, Team.name, Team.source_id).filter_by(league_id=league.id)
    )
    known = {team: (name, source_id) for team, name, source_id in rows}
    playing = dict(known[team] for team in team_ids)
    lineups = defaultdict(list)
    for side, player in session.execute(Partner.of_league(league.id)):
        if known[side][0] in playing:
            lineups[known[side][0]].append(known[player][0])
            playing.setdefault(*known[player])
    seasons = [labels[each] for each in season_ids]
    return History.from_columns(
        list(playing),
        seasons,
        columns,
        labels=used,
        lineups=lineups,
        league=league.name,
        configuration=league.configuration,
        source_ids={name: source_id for name, source_id in playing.items() if source_id},
        memberships=_memberships(league, playing, seasons),
        adjustments=_adjustments(league, playing, seasons),
    )


def _renumbered(ids: Ints) -> tuple[list[int], Ints]:
    """The distinct ids, and each id's position among them."""
    distinct = np.unique(ids)
    return distinct.tolist(), np.searchsorted(distinct, ids)


def _memberships(
    league: League, teams: Collection[str], seasons: Collection[str]
) -> tuple[Membership, ...]:
    """Those of teams that have a match, or are listed for a season that has none yet."""
    rows = league.session.execute(
        select(Team.name, GroupMember.group, Season.label, GroupMember.competition)
        .join_from(GroupMember, Team)
        .outerjoin(Season, Season.id == GroupMember.season_id)
        .where(Team.league_id == league.id)
    ).all()
    listed = {row.name for row in rows if row.label and row.label not in seasons}
    return tuple(Membership(*row) for row in rows if row.name in teams or row.name in listed)


def _adjustments(
    league: League, teams: Collection[str], seasons: Collection[str]
) -> tuple[Adjustment, ...]:
    stored = PointsAdjustment
    rows = league.session.execute(
        select(
            Team.name, Season.label, stored.points, stored.since, stored.reason, stored.competition
        )
        .join_from(stored, Team)
        .join(Season, Season.id == stored.season_id)
        .where(Season.league_id == league.id)
        .order_by(stored.id)
    )
    return tuple(Adjustment(*row) for row in rows if row.name in teams and row.label in seasons)
