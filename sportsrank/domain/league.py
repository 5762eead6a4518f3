"""League: its seasons, teams, matches and settings."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import date
from typing import Unpack

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from sportsrank.domain.base import Base
from sportsrank.domain.match import Match
from sportsrank.domain.named import Named
from sportsrank.domain.result import Details
from sportsrank.domain.season import Season
from sportsrank.domain.setting import Setting
from sportsrank.domain.snapshot import snapshot
from sportsrank.domain.team import Alias, GroupMember, Team
from sportsrank.domain.text import clean_name, storable
from sportsrank.errors import NotEnoughDataError, SportsrankError, UnknownNameError
from sportsrank.names import find_name, name_key
from sportsrank.results import listings
from sportsrank.results.calendar import UNDATED, infer_seasons
from sportsrank.results.days import DateLike, to_date, to_day
from sportsrank.results.history import History
from sportsrank.results.table import Table
from sportsrank.settings.configuration import Configuration
from sportsrank.settings.presets import find_sport, preset


class League(Named, Base):
    """Teams that are ranked together. Get one from :meth:`Store.league`."""

    noun = "league"
    __tablename__ = "leagues"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)
    sport: Mapped[str]

    teams: Mapped[list[Team]] = relationship(
        back_populates="league", order_by=Team.key, passive_deletes="all"
    )
    settings: Mapped[list[Setting]] = relationship(
        order_by=Setting.id, cascade="all, delete-orphan", passive_deletes=True
    )

    def __repr__(self) -> str:
        return f"<League {self.name}>"

    @validates("sport")
    def _check_sport(self, _: str, sport: str) -> str:
        return find_sport(sport)

    def history(self) -> History:
        """Every match as columns, with the league's settings, groups and adjustments."""
        return snapshot(self)

    @property
    def match_count(self) -> int:
        return sum(season.match_count for season in self.seasons)

    def rename(self, name: str) -> None:
        named = select(League).filter_by(key=name_key(clean_name(name, "league")))
        if self.session.scalar(named) not in (None, self):
            raise SportsrankError(f"There is already a league {name!r}. Choose another name.")
        self.name = name
        self.session.flush()

    def remove(self) -> None:
        """Delete the league and everything in it."""
        session = self.session
        session.execute(delete(Season).filter_by(league_id=self.id))
        session.execute(delete(League).filter_by(id=self.id))
        session.expire_all()

    # Seasons

    @property
    def seasons(self) -> list[Season]:
        """Earliest first."""
        return list(self.season_spans())

    def season_spans(self) -> dict[Season, tuple[int, int] | tuple[None, None]]:
        """The day numbers of each season's first and last dated match, earliest season first."""
        first, last = (
            select(end(Match.date)).where(Match.season_id == Season.id).scalar_subquery()
            for end in (func.min, func.max)
        )
        spans = select(Season, first, last).where(Season.league_id == self.id)
        return {
            season: (to_day(start), to_day(end)) if start and end else (None, None)
            for season, start, end in self.session.execute(
                spans.order_by(first.nulls_first(), Season.id)
            )
        }

    def season(self, label: str | None = None, *, as_of: DateLike | None = None) -> Season:
        """The season with that label. By default, the one in progress or the last before it."""
        seasons = self.seasons
        if label is None:
            history = self.history()
            if not len(history):
                raise NotEnoughDataError(f"{self.name} has no matches yet. Load some.")
            day = history.as_of_day(as_of) if as_of or history.has_result.any() else history.day[0]
            label = history.seasons[history.season_at(day)]
        return seasons[find_name(str(label), [season.label for season in seasons], "season")]

    def open_season(self, label: str, first_day: int | None = None) -> Season:
        """The season with that label, made if need be.

        A new season that begins after the latest one takes the rules that one has of its own.
        """
        spans = self.season_spans()
        for season in spans:
            if name_key(season.label) == name_key(label):
                return season
        season = Season(league=self, label=label)
        self.session.add(season)
        latest = list(spans)[-1] if spans else None
        began = spans[latest][0] if latest else None
        if latest and (first_day is None or began is None or first_day > began):
            rules = [setting for setting in self.settings if setting.season is latest]
            self.settings += [Setting(season=season, key=r.key, value=r.value) for r in rules]
            if rules:
                taken = ", ".join(rule.key for rule in rules)
                season.remark = f"{season.label} takes these rules from {latest.label}: {taken}."
        self.session.flush()
        return season

    # Teams

    def team(self, name: str, *, create: bool = False) -> Team:
        """The team with that name or former name. ``create`` makes it if there is none."""
        if team := self.team_called(name):
            return team
        if create:
            team = Team(league=self, name=name)
            self.session.add(team)
            self.session.flush()
            return team
        if len(once_called := {alias.team for alias in self.aliases(name)}) == 1:
            return once_called.pop()
        return self.teams[find_name(name, [team.name for team in self.teams], "team")]

    def team_called(self, name: str) -> Team | None:
        """The team that the name means at all times, if there is one."""
        named = select(Team).filter_by(league_id=self.id, key=storable(name_key(name)))
        lasting = (alias.team for alias in self.aliases(name) if not alias.is_dated)
        return self.session.scalar(named) or next(lasting, None)

    def aliases(self, name: str | None = None) -> list[Alias]:
        """The other names of its teams, or only those spelt like ``name``."""
        aliases = select(Alias).join(Team).where(Team.league_id == self.id).order_by(Alias.id)
        if name is not None:
            aliases = aliases.where(Alias.key == storable(name_key(name)))
        return list(self.session.scalars(aliases))

    def group(self, name: str, teams: Iterable[str]) -> list[Team]:
        """Make these teams the members of a conference or division. With none, it is dissolved."""
        name = clean_name(name, "group")
        members = list(dict.fromkeys(map(self.team, teams)))
        stored = self.session.scalars(select(GroupMember).join(Team).filter_by(league_id=self.id))
        memberships = stored.all()
        if not members:
            find_name(name, sorted({each.group for each in memberships}), "group")
        for membership in memberships:
            if name_key(membership.group) == name_key(name):
                self.session.delete(membership)
        self.session.flush()
        self.session.add_all(GroupMember(team_id=team.id, group=name) for team in members)
        self.session.flush()
        return members

    # Matches

    def match(self, id: int) -> Match:
        """The match with that id, as ``matches`` lists it."""
        match = Match.find(self.session, id)
        if match.season.league_id != self.id:
            raise UnknownNameError(f"{self.name} has no match {id}. `matches` lists their ids.")
        return match

    def add_match(
        self, home: str, away: str, *, new_teams: bool = False, **details: Unpack[Details]
    ) -> Match:
        """Store a result or, with no score, winner or draw, a fixture."""
        when = details.get("date")
        day = None if when is None else to_day(when)
        with self.session.begin_nested():
            sides = (self.team(home, create=new_teams), self.team(away, create=new_teams))
            season = self.open_season(details.get("season") or self._season_label(day), day)
            match = Match(by_hand=True)
            match.fill(season, *sides, details)
            self.session.add(match)
        return match

    def _season_label(self, day: int | None) -> str:
        spans = {season.label: span for season, span in self.season_spans().items()}
        if day is None:
            return next(reversed(spans), UNDATED)
        year_round = self.configuration.settings().calendar == "year-round"
        return infer_seasons([day], spans, year_round=year_round)[day]

    # Settings

    @property
    def configuration(self) -> Configuration:
        return Configuration(self.sport, tuple(setting.override for setting in self.settings))

    def show_settings(self, *keys: str, season: str | None = None) -> Table:
        """Those settings, or all of them, and where each value comes from."""
        label = None if season is None else self.season(season).label
        return listings.settings(self.configuration, keys, season=label)

    def configure(
        self, key: str, value: object, season: str | None = None, since: DateLike | None = None
    ) -> str:
        """Set a value for the league or one season. Returns the key as it is stored.

        A tuned value comes with ``since``, and applies only from that day. Any other replaces
        all that the key had, tuned or not.
        """
        if name_key(key) == "sport":
            if season is not None:
                raise SportsrankError("sport is set for the whole league: leave out the season.")
            replace(self.configuration, sport=str(value)).settings()
            self.sport = str(value)
            self.session.flush()
            return "sport"
        scope = None if season is None else self.season(season)
        day = None if since is None else to_date(to_day(since))
        label = scope.label if scope else None
        new = self.configuration.set(key, value, season=label, since=day).overrides[-1]
        self._drop_settings(new.key, scope, day)
        self.settings.append(
            Setting(season=scope, key=new.key, value=storable(new.value), since=day)
        )
        self.session.flush()
        return new.key

    def unset(self, key: str, season: str | None = None) -> str:
        """Go back to the preset's value or, for a season, the league's. Returns the key."""
        keys = list(preset(self.sport))
        key = keys[find_name(key.replace("-", "_"), keys, "setting")]
        self._drop_settings(key, None if season is None else self.season(season))
        self.session.flush()
        return key

    def _drop_settings(self, key: str, scope: Season | None, since: date | None = None) -> None:
        self.settings = [
            each
            for each in self.settings
            if each.key != key or each.season is not scope or since not in (None, each.since)
        ]
