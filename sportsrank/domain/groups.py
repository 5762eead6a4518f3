"""Which teams make up a conference or a division, and in which seasons."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from sqlalchemy import select
from sqlalchemy.orm import Mapped, mapped_column

from sportsrank.domain.base import IDS_NEVER_REUSED, Base, part_of
from sportsrank.names import find_name, name_key
from sportsrank.results.history import LINE_UP

if TYPE_CHECKING:
    from sportsrank.domain.league import League

NO_GROUP = ""
"""A season's only member has this group if the season has none, though the league has some."""


class GroupMember(Base):
    """With no season or competition, it holds in those that have no groups of their own."""

    __tablename__ = "memberships"
    __table_args__ = IDS_NEVER_REUSED

    id: Mapped[int] = mapped_column(primary_key=True)
    team_id: Mapped[int] = part_of("teams", index=True)
    group: Mapped[str] = mapped_column("group_name")
    season_id: Mapped[int | None] = part_of("seasons", index=True)
    competition: Mapped[str | None]


class StoredGroups:
    """A league's groups in one competition or, with None, in all of them.

    With ``line_up`` it is their lists of teams instead, so that neither disturbs the other.
    """

    def __init__(self, league: "League", competition: str | None, *, line_up: bool = False) -> None:
        self._league, self._competition = league, competition
        self._kind = GroupMember.group == LINE_UP if line_up else GroupMember.group != LINE_UP

    def of(self, season_id: int | None) -> list[GroupMember]:
        """That season's own members or, with None, those that hold in every other season."""
        scope = select(GroupMember).filter_by(season_id=season_id, competition=self._competition)
        scope = scope.where(self._kind)
        teams = {team.id for team in self._league.teams}
        return [each for each in self._league.session.scalars(scope) if each.team_id in teams]

    def members(self, season_id: int | None) -> list[tuple[int, str]]:
        """Each team id and group that holds in that season."""
        return [(each.team_id, each.group) for each in self.of(season_id) or self.of(None)]

    def keep_for(self, season_ids: Iterable[int]) -> None:
        """Make the groups that hold in those seasons their own, ahead of a change."""
        for season_id in season_ids:
            self.replace(season_id, self.members(season_id))

    def replace(self, season_id: int | None, members: Iterable[tuple[int, str]]) -> int:
        """Make these team ids and groups the only members. Returns how many of them are new."""
        session, wanted = self._league.session, dict.fromkeys(members)
        stored = {(each.team_id, each.group): each for each in self.of(season_id)}
        for gone in stored.keys() - wanted.keys():
            session.delete(stored[gone])
        scope = {"season_id": season_id, "competition": self._competition}
        new = [GroupMember(team_id=t, group=g, **scope) for t, g in wanted if (t, g) not in stored]
        session.add_all(new)
        session.flush()
        return len(new)

    def regroup(
        self, season_id: int | None, name: str, team_ids: Sequence[int], past: Iterable[int] = ()
    ) -> None:
        """Give one group new members. If it had others, the ``past`` seasons keep their groups."""
        before = self.members(season_id)
        if not team_ids:
            find_name(name, sorted({group for _, group in before}), "group")
        others = [(team, group) for team, group in before if name_key(group) != name_key(name)]
        had = {team for team, _ in set(before) - set(others)}
        if had and had != set(team_ids):
            self.keep_for(past)
        after = [*others, *((team, name) for team in team_ids)]
        if not after and season_id and self.of(None):
            any_team, _ = before[0]
            after = [(any_team, NO_GROUP)]
        self.replace(season_id, after)
