"""A stored league as a History."""

from collections import defaultdict
from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from sqlalchemy import select

from sportsrank.arrays import Ints
from sportsrank.domain.columns import read_columns
from sportsrank.domain.match import Match
from sportsrank.domain.season import PointsAdjustment, Season
from sportsrank.domain.team import GroupMember, Team
from sportsrank.results.history import Adjustment, History

if TYPE_CHECKING:
    from sportsrank.domain.league import League


def snapshot(league: "League") -> History:
    """A team or a season that has no match is left out."""
    session = league.session
    of_league = select(Season.id, Season.label).filter_by(league_id=league.id)
    labels = {row.id: row.label for row in session.execute(of_league)}
    columns = read_columns(session, Match, list(labels))
    season_ids, season = _renumbered(columns["season_id"])
    team_ids, (home, away) = _renumbered(np.stack((columns["home_id"], columns["away_id"])))

    rows = session.execute(
        select(Team.id, Team.name, Team.source_id).filter_by(league_id=league.id)
    )
    known = {team: (name, source_id) for team, name, source_id in rows}
    playing = dict(known[team] for team in team_ids)
    seasons = [labels[each] for each in season_ids]
    return History.from_columns(
        list(playing),
        seasons,
        columns | {"season": season, "home": home, "away": away, "outcome": columns["outcome"] / 2},
        league=league.name,
        configuration=league.configuration,
        source_ids={name: source_id for name, source_id in playing.items() if source_id},
        groups=_groups(league, playing),
        adjustments=_adjustments(league, playing, seasons),
    )


def _renumbered(ids: Ints) -> tuple[list[int], Ints]:
    """The distinct ids, and each id's position among them. Faster than ``np.unique``'s sort."""
    lowest = ids.min() if ids.size else 0
    present = np.bincount((ids - lowest).ravel()) > 0
    positions = np.cumsum(present, dtype=np.int32) - 1
    return (np.flatnonzero(present) + lowest).tolist(), positions[ids - lowest]


def _groups(league: "League", teams: Collection[str]) -> dict[str, tuple[str, ...]]:
    members = select(GroupMember.group, Team.name).join(Team).filter_by(league_id=league.id)
    groups = defaultdict(list)
    for group, team in sorted(map(tuple, league.session.execute(members))):
        if team in teams:
            groups[group].append(team)
    return {group: tuple(names) for group, names in groups.items()}


def _adjustments(
    league: "League", teams: Collection[str], seasons: Collection[str]
) -> tuple[Adjustment, ...]:
    stored = PointsAdjustment
    rows = league.session.execute(
        select(Team.name, Season.label, stored.points, stored.since, stored.reason)
        .join_from(stored, Team)
        .join(Season, Season.id == stored.season_id)
        .where(Season.league_id == league.id)
        .order_by(stored.id)
    )
    return tuple(Adjustment(*row) for row in rows if row.name in teams and row.label in seasons)
