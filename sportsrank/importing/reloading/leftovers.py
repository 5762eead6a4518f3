"""Deleting the teams, seasons and files that a load has left with nothing in them."""

from collections.abc import Collection

from sqlalchemy import delete, exists, select

from sportsrank.domain.groups import GroupMember
from sportsrank.domain.league import League
from sportsrank.domain.load import ResultsFile
from sportsrank.domain.partner import Partner
from sportsrank.domain.season import Season
from sportsrank.domain.setting import Setting
from sportsrank.domain.team import Team
from sportsrank.results.history import LINE_UP
from sportsrank.storage.journal import in_parts, unused


def remove_leftovers(
    league: League, team_ids: Collection[int], new_seasons: Collection[int]
) -> None:
    """Whatever has an alias, a group, a rule or a deduction of the user's stays, out of sight."""
    session = league.session
    session.flush()
    for season_id in new_seasons:
        season = session.get(Season, season_id)
        is_listed = exists().where(GroupMember.season_id == season_id, GroupMember.group == LINE_UP)
        if (
            season
            and season.remark
            and not (season.match_count or session.scalar(select(is_listed)))
        ):
            session.execute(delete(Setting).filter_by(season_id=season_id))
    for stored in (Season, ResultsFile):
        table = stored.table()
        session.execute(delete(table).where(table.c.league_id == league.id, *unused(table)))
    partners, players = Partner.table(), set[int]()
    for part in in_parts(team_ids):
        emptied = (Partner.side_id.in_(part), *unused(partners))
        players.update(session.scalars(select(Partner.player_id).where(*emptied)))
        session.execute(delete(partners).where(*emptied))
    for part in in_parts({*team_ids, *players}):
        session.execute(delete(Team.table()).where(Team.id.in_(part), *unused(Team.table())))
    session.expire_all()
