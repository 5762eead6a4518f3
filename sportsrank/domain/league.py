"""League: its seasons, teams, matches and settings."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from typing import Unpack

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Mapped, mapped_column, relationship, validates

from sportsrank.domain.base import IDS_NEVER_REUSED, Base
from sportsrank.domain.groups import GroupMember, StoredGroups
from sportsrank.domain.match import Match
from sportsrank.domain.named import Named
from sportsrank.domain.open_fixture import open_fixture
from sportsrank.domain.partner import Partner
from sportsrank.domain.result import Details
from sportsrank.domain.season import Season
from sportsrank.domain.setting import Setting
from sportsrank.domain.team import Alias, Team
from sportsrank.domain.text import clean_name, storable
from sportsrank.errors import NotEnoughDataError, SportsrankError, UnknownNameError
from sportsrank.names import (
    find_competition,
    find_name,
    find_season,
    name_key,
    players_in,
    season_key,
    side_name,
)
from sportsrank.results import listings
from sportsrank.results.calendar import UNDATED, infer_seasons
from sportsrank.results.competitions import default_competition
from sportsrank.results.days import DateLike, to_date, to_day
from sportsrank.results.history import History
from sportsrank.results.table import Table
from sportsrank.settings.configuration import Configuration, find_setting
from sportsrank.settings.presets import find_sport, preset
from sportsrank.settings.rules import parse_names, written_names

HISTORY_READER = "read_history"
"""The key under which a Store leaves, in its session, the function that reads a league in bulk."""


class League(Named, Base):
    """Teams that are ranked together. Get one from :meth:`Store.league`."""

    noun = "league"
    __tablename__ = "leagues"
    __table_args__ = IDS_NEVER_REUSED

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
        history: History = self.session.info[HISTORY_READER](self)
        return history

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
        """Those that have matches, earliest first."""
        return [
            each for each, (first, _) in self.season_spans().items() if first or each.match_count
        ]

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
        seasons = list(self.season_spans())
        if label is None:
            history = self.history()
            if not len(history):
                raise NotEnoughDataError(f"{self.name} has no matches yet. Load some.")
            day = history.as_of_day(as_of) if as_of or history.has_result.any() else history.day[0]
            label = history.seasons[history.season_at(day)]
        return seasons[find_season(label, [season.label for season in seasons])]

    def open_season(self, label: str, first_day: int | None = None) -> Season:
        """The season with that label, made if need be.

        A new season that begins after the latest one takes the rules that one has of its own, and
        its groups too unless the league has some for every season.
        """
        spans = self.season_spans()
        for season in spans:
            if season_key(season.label) == season_key(label):
                return season
        season = Season(league=self, label=label)
        self.session.add(season)
        latest = list(spans)[-1] if spans else None
        began = spans[latest][0] if latest else None
        if latest and (first_day is None or began is None or first_day > began):
            self._inherit(season, latest)
        self.session.flush()
        return season

    def _inherit(self, season: Season, latest: Season) -> None:
        rules = [setting for setting in self.settings if setting.season is latest]
        rules = [rule for rule in rules if rule.key != "withdrawn"]
        self.settings += [
            Setting(season=season, key=rule.key, value=rule.value, competition=rule.competition)
            for rule in rules
        ]
        self.session.flush()
        grouped = select(GroupMember.competition).filter_by(season_id=latest.id).distinct()
        for competition in self.session.scalars(grouped).all():
            groups = StoredGroups(self, competition)
            if not groups.of(None):
                groups.replace(season.id, groups.members(latest.id))
        if rules:
            taken = ", ".join(rule.key for rule in rules)
            season.remark = f"{season.label} takes these rules from {latest.label}: {taken}."

    # Competitions

    def competitions(self) -> list[str]:
        """Their names. The one that has no name is the empty text."""
        names = select(Match.competition).join(Season).where(Season.league_id == self.id)
        with self.session.no_autoflush:
            return sorted(self.session.scalars(names.distinct()))

    def competition_spelt(self, name: str) -> str:
        """The stored spelling of a competition's name, or the name itself if it is new."""
        return next(
            (each for each in self.competitions() if name_key(each) == name_key(name)), name
        )

    def _competition(self, name: str | None) -> str | None:
        return None if name is None else find_competition(name, self.competitions())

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
        team = self.session.scalar(named) or next(lasting, None)
        if team or len(players_in(name)) == 1:
            return team
        players = [*filter(None, map(self.team_called, players_in(name)))]
        return self.side_of(players) if len(players) == len(players_in(name)) else None

    @property
    def has_doubles(self) -> bool:
        return self.session.scalar(Partner.of_league(self.id).limit(1)) is not None

    def single_names(self) -> set[str]:
        """The keys of every name that means one team or player, and not a side of several."""
        own = select(Team.key).filter_by(league_id=self.id)
        own = own.where(Team.id.not_in(select(Partner.side_id)))
        return {*self.session.scalars(own), *(alias.key for alias in self.aliases())}

    def side_of(self, players: Sequence[Team]) -> Team | None:
        """The side that just these players make, if they have played together."""
        return next((side for side in players[0].sides if {*side.players} == {*players}), None)

    def add_side(self, players: Sequence[Team]) -> Team:
        side = Team(league=self, name=side_name(player.name for player in players))
        if len({*players}) < len(players):
            raise SportsrankError(f"{side.name} names one player twice.")
        self.session.add(side)
        self.session.flush()
        self.session.add_all(Partner(side_id=side.id, player_id=each.id) for each in players)
        self.session.flush()
        return side

    def sides(self, home: str, away: str, *, new_teams: bool = False) -> tuple[Team, Team]:
        """The two sides of a match. ``Ann/Bo`` is two players, unless a team has that name."""
        is_doubles = self.has_doubles or all("/" in name for name in (home, away))

        def side(name: str) -> Team:
            if is_doubles and len(players_in(name)) > 1 and not self.team_called(name):
                return self.add_side([side(player) for player in players_in(name)])
            return self.team(name, create=new_teams)

        return side(home), side(away)

    def aliases(self, name: str | None = None) -> list[Alias]:
        """The other names of its teams, or only those spelt like ``name``."""
        aliases = select(Alias).join(Team).where(Team.league_id == self.id).order_by(Alias.id)
        if name is not None:
            aliases = aliases.where(Alias.key == storable(name_key(name)))
        return list(self.session.scalars(aliases))

    def group(
        self,
        name: str,
        teams: Iterable[str],
        *,
        season: str | None = None,
        competition: str | None = None,
        past_seasons: bool = False,
    ) -> list[Team]:
        """Make these teams the members of a conference or division. With none, it is dissolved.

        Without ``season``, a new group holds in every season, and a change to a group holds from
        the latest season on, unless ``past_seasons`` asks for it to hold in those too.
        """
        name = clean_name(name, "group")
        members = list(dict.fromkeys(map(self.team, teams)))
        ids = [team.id for team in members]
        groups = StoredGroups(self, self._competition(competition))
        *past, latest = [each.id for each in self.seasons] or [0]
        if season is not None:
            groups.regroup(self.season(season).id, name, ids)
            return members
        concerned = [*past, latest] if past_seasons else [latest]
        changed = [each for each in concerned if groups.of(each)]
        if groups.of(None) or not changed:
            groups.regroup(None, name, ids, () if past_seasons else past)
        for each in changed:
            groups.regroup(each, name, ids)
        return members

    # Matches

    def match(self, id: int) -> Match:
        """The match with that id, as ``matches`` lists it."""
        match = Match.find(self.session, id)
        if match.season.league_id != self.id:
            raise UnknownNameError(f"{self.name} has no match {id}. `matches` lists their ids.")
        return match

    def add_match(
        self,
        home: str,
        away: str,
        *,
        new_teams: bool = False,
        extra: bool = False,
        **details: Unpack[Details],
    ) -> Match:
        """Store a result or, with no score, winner or draw, a fixture.

        A result goes to the open fixture of these sides that is nearest in time, if the season has
        one, unless it is an ``extra`` match.
        """
        when = details.get("date")
        day = None if when is None else to_day(when)
        with self.session.begin_nested():
            try:
                sides = self.sides(home, away, new_teams=new_teams)
            except UnknownNameError as error:
                raise UnknownNameError(f"{error} If it is a new team, give --new-teams.") from None
            label = details.get("season")
            season = self.open_season(label, day) if label else self.season_of(day)
            if not extra and (fixture := open_fixture(season, *sides, details)):
                fixture.correct(home=home, away=away, **details)
                return fixture
            if "competition" not in details:
                settings = self.configuration.settings()
                shared = season.competitions(*sides) if settings.calendar == "seasons" else []
                names = shared or season.competitions()
                details["competition"] = default_competition(names, settings.competition)
            match = Match(by_hand=True)
            match.fill(season, *sides, details)
            self.session.add(match)
        return match

    def season_of(self, day: int | None) -> Season:
        """The season that a match on that day belongs to, made if need be."""
        spans = {season.label: span for season, span in self.season_spans().items()}
        if day is None:
            return self.open_season(next(reversed(spans), UNDATED))
        year_round = self.configuration.settings().calendar == "year-round"
        return self.open_season(infer_seasons([day], spans, year_round=year_round)[day], day)

    # Settings

    @property
    def configuration(self) -> Configuration:
        return Configuration(self.sport, tuple(setting.override for setting in self.settings))

    def show_settings(
        self, *keys: str, season: str | None = None, competition: str | None = None
    ) -> Table:
        """Those settings, or all of them, and where each value comes from."""
        label = None if season is None else self.season(season).label
        chosen = self._competition(competition)
        configuration = replace(self.configuration, has_doubles=self.has_doubles)
        return listings.settings(configuration, keys, season=label, competition=chosen)

    def configure(
        self,
        key: str,
        value: object,
        season: str | None = None,
        since: DateLike | None = None,
        competition: str | None = None,
    ) -> str:
        """Set a value for the league, or for a season or a competition. Returns the stored key.

        A tuned value comes with ``since``, and applies only from that day. Any other replaces
        all that the key had, tuned or not.
        """
        if name_key(key) == "sport":
            if season is not None or competition is not None:
                raise SportsrankError(
                    "sport is set for the whole league: leave out the season and the competition."
                )
            replace(self.configuration, sport=str(value)).settings()
            self.sport = str(value)
            self.session.flush()
            return "sport"
        if name_key(key) == "competition" and value:
            value = self._competition(str(value))
        scope = None if season is None else self.season(season)
        table = self._competition(competition)
        day = None if since is None else to_date(to_day(since))
        label = scope.label if scope else None
        changed = self.configuration.set(key, value, season=label, since=day, competition=table)
        new = changed.overrides[-1]
        self._drop_settings(new.key, scope, table, day)
        self.settings.append(
            Setting(
                season=scope, competition=table, key=new.key, value=storable(new.value), since=day
            )
        )
        self.session.flush()
        return new.key

    def unset(self, key: str, season: str | None = None, competition: str | None = None) -> str:
        """Go back to the value that a wider scope or the preset has. Returns the key."""
        key = find_setting(key, preset(self.sport))
        scope = None if season is None else self.season(season)
        self._drop_settings(key, scope, self._competition(competition))
        self.session.flush()
        return key

    def follow_renaming(self, old: str, new: str) -> None:
        """Keep a team withdrawn when it takes another name."""
        for setting in self.settings:
            if setting.key == "withdrawn":
                names = parse_names(setting.value)
                setting.value = written_names(
                    new if name_key(name) == name_key(old) else name for name in names
                )

    def _drop_settings(
        self, key: str, season: Season | None, competition: str | None, since: date | None = None
    ) -> None:
        self.settings = [
            each
            for each in self.settings
            if (each.key, each.season, each.competition) != (key, season, competition)
            or since not in (None, each.since)
        ]
