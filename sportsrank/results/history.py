"""History: everything known about a league, as frozen, date-ordered NumPy columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from sportsrank.arrays import Bools, Dates, Floats, Ints
from sportsrank.errors import NotEnoughDataError, SportsrankError
from sportsrank.names import find_by_part, find_competition, find_name, find_season
from sportsrank.results.codes import WITH_RESULT, DecidedBy, Stage, Status
from sportsrank.results.days import DateLike, Days, on_or_after, to_date, to_day
from sportsrank.settings.configuration import Configuration

NO_TIME = NO_PLAYER = -1
LINE_UP = " "
"""The group of all who are listed for a season. It has no table, and no user can so name one."""
LABELS = {
    "competition": "competitions",
    "group": "group_labels",
    "round": "rounds",
    "ground": "grounds",
}
"""The columns that hold positions in a tuple of texts, each with the field that holds the texts."""
EXTRAS = ("home_extras", "away_extras")

# Each column's type, and its value where the source says nothing.
_COLUMNS: dict[str, tuple[Any, Any]] = {
    "id": (np.int64, 0),
    "date": ("datetime64[D]", "NaT"),
    "time": (np.int32, NO_TIME),
    "season": (np.int32, 0),
    "season_named": (np.bool_, True),
    "competition": (np.int32, 0),
    "group": (np.int32, 0),
    "round": (np.int32, 0),
    "ground": (np.int32, 0),
    **dict.fromkeys(EXTRAS, (np.int32, 0)),
    "stage": (np.int8, Stage.REGULAR),
    "home": (np.int32, None),
    "away": (np.int32, None),
    "home_score": (np.float64, np.nan),
    "away_score": (np.float64, np.nan),
    "outcome": (np.float64, np.nan),
    "decided_by": (np.int8, DecidedBy.REGULATION),
    "neutral": (np.bool_, False),
    "status": (np.int8, Status.SCHEDULED),
}
_RESULT_COLUMNS = ("home_score", "away_score", "outcome", "decided_by", "status")


@dataclass(frozen=True)
class Adjustment:
    """Points given to a team, or taken from it, in one season's table."""

    team: str
    season: str
    points: float
    since: date | None = None
    reason: str = ""
    competition: str = ""


class Membership(NamedTuple):
    """A team's place in a group. With no season or competition, it holds in any."""

    team: str
    group: str
    season: str | None = None
    competition: str | None = None


@dataclass(frozen=True, eq=False, repr=False)
class History:
    """Results and fixtures, one row for each match. Make one with :meth:`from_columns`.

    Teams are in order of name and rows in order of day, then of the teams, so the order of a
    file's rows never reaches a calculation.
    """

    teams: tuple[str, ...]
    """In doubles, both the players and the sides that they make, such as ``Ann/Bo``."""
    members: Ints
    """For each team, a row of its players' positions, filled up with ``NO_PLAYER``. A team that is
    not a side of several players is its own only member."""
    seasons: tuple[str, ...]
    """Labels, earliest first."""
    competitions: tuple[str, ...]
    """Names in order. The competition that has no name is the empty text."""
    group_labels: tuple[str, ...]
    rounds: tuple[str, ...]
    grounds: tuple[str, ...]
    extra_texts: tuple[str, ...]
    """What ``home_extras`` and ``away_extras`` index. :mod:`.extras` reads them."""

    id: Ints
    """The match's id in a database, or its row in a file."""
    date: Dates
    """NaT where there is none."""
    day: Ints
    """The date as a day number. Without one, a result takes its season's first day and a fixture
    its last, so that results with no dates at all are all simultaneous."""
    time: Ints
    """Seconds after midnight, or ``NO_TIME``."""
    season: Ints
    season_named: Bools
    """False where the season was guessed from the date."""
    competition: Ints
    group: Ints
    round: Ints
    ground: Ints
    home_extras: Ints
    away_extras: Ints
    stage: Ints
    home: Ints
    away: Ints
    home_score: Floats
    away_score: Floats
    outcome: Floats
    """1 if the home side won, 0 if it lost, 1/2 for a draw, and NaN with no result."""
    decided_by: Ints
    neutral: Bools
    status: Ints

    league: str | None = None
    configuration: Configuration = field(default_factory=Configuration)
    source_ids: Mapping[str, str] = field(default_factory=dict)
    """The id that the source gave a team, by the team's name."""
    memberships: tuple[Membership, ...] = ()
    adjustments: tuple[Adjustment, ...] = ()
    byes: Self | None = None
    """Rounds that earned a team points with no opponent. They are kept apart from the matches."""
    hidden_after: int | None = None
    """The day after which :meth:`until` has hidden results, if it has hidden any."""

    def __post_init__(self) -> None:
        for name in (*_COLUMNS, "day"):
            getattr(self, name).flags.writeable = False
        if self.configuration.has_doubles != self.has_doubles:
            fitting = replace(self.configuration, has_doubles=self.has_doubles)
            object.__setattr__(self, "configuration", fitting)

    @classmethod
    def from_columns(
        cls,
        teams: Sequence[str],
        seasons: Sequence[str],
        columns: Mapping[str, ArrayLike],
        labels: Mapping[str, Sequence[str]] | None = None,
        lineups: Mapping[str, Sequence[str]] | None = None,
        **context: Any,
    ) -> Self:
        """Sort columns whose ``home``, ``away`` and ``season`` index ``teams`` and ``seasons``.

        Only ``home`` and ``away`` are required. The outcome defaults to what the scores say, and
        the status to played where there is an outcome. ``labels`` has the texts that any of
        ``competition``, ``group``, ``round``, ``ground`` and the ``extras`` index. ``lineups`` has
        the players, who are among ``teams`` too, of each side of several. ``context`` is ``league``
        and the fields after it.
        """
        rows = _filled(columns)
        if len(set(teams)) < len(teams):
            raise SportsrankError("Two teams have the same name. Give each its own.")
        is_bye = rows["decided_by"] == DecidedBy.BYE
        if (rows["home"] == rows["away"])[~is_bye].any():
            raise SportsrankError("A team cannot play itself.")
        rows["day"] = _days(rows, len(seasons))

        first_days, _ = _spans(rows["season"], rows["day"], len(seasons))
        by_start = sorted(range(len(seasons)), key=lambda s: (first_days[s], seasons[s]))
        rows["season"] = np.argsort(by_start).astype(np.int32)[rows["season"]]
        texts = {"seasons": tuple(seasons[season] for season in by_start)}
        texts["teams"], (rows["home"], rows["away"]) = _sorted(teams, [rows["home"], rows["away"]])
        for name, field_name in LABELS.items():
            texts[field_name], rows[name] = _sorted((labels or {}).get(name, [""]), rows[name])

        pairing = (rows["day"] * len(teams) + rows["home"]) * len(teams) + rows["away"]
        in_order = np.lexsort((rows["time"], pairing))
        fields: dict[str, Any] = {name: column[in_order] for name, column in rows.items()} | texts
        fields["members"] = _members(texts["teams"], lineups or {})
        fields["extra_texts"] = tuple((labels or {}).get("extras", [""]))
        history, is_bye = cls(**fields, **context), is_bye[in_order]
        if is_bye.any():
            return replace(history.select(~is_bye), byes=history.select(is_bye))
        return history

    def __len__(self) -> int:
        return len(self.day)

    def __repr__(self) -> str:
        return (
            f"<History of {self.league or self.configuration.sport}: {len(self):,} matches, "
            f"{len(self.teams):,} teams, {len(self.seasons)} seasons>"
        )

    def until(self, when: DateLike) -> Self:
        """What was known at the end of that day: later matches are fixtures, never results.

        Who meets in a later knockout match would give hidden results away, so that is neither.
        """
        day = to_day(when)
        later = self.day > day
        hides_results = (later & self.has_result).any()
        # With no later result the day is the present, and what has been called off is known.
        hidden = {
            name: np.where(later, _COLUMNS[name][1], getattr(self, name)).astype(_COLUMNS[name][0])
            for name in (_RESULT_COLUMNS if hides_results else ())
        }
        known = (a for a in self.adjustments if a.since is None or a.since <= to_date(day))
        return replace(
            self,
            **hidden,
            hidden_after=day if hides_results else self.hidden_after,
            configuration=self.configuration.until(to_date(day)),
            adjustments=tuple(known),
            byes=self.byes and self.byes.select(self.byes.day <= day),
        )

    def select(self, rows: Bools | slice) -> Self:
        """Only those matches. Teams and seasons keep their numbers."""
        return replace(self, **{name: getattr(self, name)[rows] for name in (*_COLUMNS, "day")})

    def with_byes(self) -> Self:
        """With the byes as rows after the matches, to list or store."""
        if not self.byes:
            return self
        both: dict[str, Any] = {
            name: np.append(getattr(self, name), getattr(self.byes, name))
            for name in (*_COLUMNS, "day")
        }
        return replace(self, **both, byes=None)

    def with_sport(self, sport: str) -> Self:
        """The same matches under another sport's preset."""
        return replace(self, configuration=replace(self.configuration, sport=sport))

    def with_settings(
        self,
        settings: Mapping[str, object],
        *,
        season: str | None = None,
        competition: str | None = None,
    ) -> Self:
        """The same matches with some settings changed, keyed as ``config set`` takes them."""
        label, name = self._scope(season, competition)
        configuration = self.configuration
        for key, value in settings.items():
            configuration = configuration.set(key, value, season=label, competition=name)
        return replace(self, configuration=configuration)

    def with_groups(
        self,
        groups: Mapping[str, Iterable[str]],
        *,
        season: str | None = None,
        competition: str | None = None,
    ) -> Self:
        """The same matches with these conferences or divisions, in place of any in that scope."""
        scope = self._scope(season, competition)
        others = (each for each in self.memberships if (each.season, each.competition) != scope)
        members = (
            Membership(self.teams[find_name(team, self.teams, "team")], group, *scope)
            for group, teams in groups.items()
            for team in teams
        )
        return replace(self, memberships=(*others, *members))

    def _scope(self, season: str | None, competition: str | None) -> tuple[str | None, str | None]:
        return (
            None if season is None else self.seasons[self.find_season(season)],
            None if competition is None else find_competition(competition, self.competitions),
        )

    @property
    def has_doubles(self) -> bool:
        return bool(self.members.shape[1] > 1)

    @cached_property
    def lineups(self) -> dict[str, tuple[str, ...]]:
        """The players of each side of several."""
        return {
            self.teams[side]: self.players_of(side)
            for side, row in enumerate(self.members.tolist() if self.has_doubles else ())
            if row[1] != NO_PLAYER
        }

    def players_of(self, side: int) -> tuple[str, ...]:
        return tuple(self.teams[at] for at in self.members[side].tolist() if at != NO_PLAYER)

    def players(self, sides: Ints) -> tuple[Ints, Ints]:
        """The members of all those sides, and for each the first index of its side in ``sides``."""
        if not self.has_doubles:
            return sides.ravel(), np.arange(len(sides)).repeat(np.prod(sides.shape[1:], dtype=int))
        members = self.members[sides]
        places = np.nonzero(members != NO_PLAYER)
        return members[places], places[0]

    @cached_property
    def played(self) -> Self:
        """The matches that ratings learn from."""
        return self.select(self.status == Status.PLAYED)

    @property
    def has_result(self) -> Bools:
        """Which matches were played or awarded."""
        return self._has_status(*WITH_RESULT)

    @property
    def is_fixture(self) -> Bools:
        """Which matches are known to be still to come."""
        return self._has_status(Status.SCHEDULED, Status.POSTPONED) & ~self.is_hidden_pairing

    @property
    def is_hidden_pairing(self) -> Bools:
        """Which knockout matches follow a day after which results are hidden."""
        if self.hidden_after is None:
            return np.zeros(len(self), bool)
        return np.asarray((self.stage == Stage.PLAYOFF) & (self.day > self.hidden_after))

    @property
    def is_dated(self) -> bool:
        """False where no match has a date, so that only a static ranking makes sense."""
        return not np.isnat(self.date).all()

    @cached_property
    def last_result_day(self) -> int:
        days = self.day[self.has_result]
        if not len(days):
            raise NotEnoughDataError("There are no results yet. Load some, or ask for a later day.")
        return int(days[-1])

    def as_of_day(self, as_of: DateLike | None) -> int:
        """The day that an ``as_of`` option means: by default, that of the last result."""
        return self.last_result_day if as_of is None else to_day(as_of)

    def week_end(self, day: Days) -> Days:
        """The last day of the week in which a day falls, by the league's ``week_ends``."""
        return on_or_after(day, self.configuration.settings().week_ends)

    @cached_property
    def season_spans(self) -> tuple[Ints, Ints]:
        """Each season's first and last day, counting fixtures."""
        return _spans(self.season, self.day, len(self.seasons))

    def season_at(self, day: float) -> int:
        """The season in progress on that day, else the last before it, else the first."""
        return int(self.seasons_at(np.array([day]))[0])

    def seasons_at(self, days: Floats | Ints) -> Ints:
        """:meth:`season_at` for each day."""
        first = self.season_spans[0]
        # A season that has no matches is passed over: it begins when the next one does.
        starts = np.minimum.accumulate(first[::-1])[::-1]
        return np.maximum(np.searchsorted(starts, days, "right") - 1, 0)

    def find_season(self, label: str) -> int:
        return find_season(label, self.seasons)

    def find_team(self, name: str) -> int:
        """The team that has that name, or the only one that has it as part of its name."""
        return find_by_part(name, self.teams, "team")

    def _has_status(self, one: Status, other: Status) -> Bools:
        either: Bools = (self.status == one.value) | (self.status == other.value)
        return either


def _filled(columns: Mapping[str, ArrayLike]) -> dict[str, Any]:
    """Every column, typed, with defaults for those not given."""
    size = np.size(columns["home"])
    rows = {
        name: np.broadcast_to(np.asarray(columns.get(name, default), dtype=dtype), size)
        for name, (dtype, default) in _COLUMNS.items()
    }
    if "outcome" not in columns:
        rows["outcome"] = (np.sign(rows["home_score"] - rows["away_score"]) + 1) / 2
    if "status" not in columns:
        status = np.where(np.isnan(rows["outcome"]), Status.SCHEDULED, Status.PLAYED)
        rows["status"] = status.astype(np.int8)
    return rows


def _sorted(texts: Sequence[str], codes: ArrayLike) -> tuple[tuple[str, ...], Ints]:
    """The texts in order, and the codes as positions among those."""
    order = sorted(range(len(texts)), key=texts.__getitem__)
    return tuple(texts[at] for at in order), np.argsort(order).astype(np.int32)[np.asarray(codes)]


def _members(teams: Sequence[str], lineups: Mapping[str, Sequence[str]]) -> Ints:
    members = np.full((len(teams), max(map(len, lineups.values()), default=1)), NO_PLAYER, np.int32)
    members[:, 0] = np.arange(len(teams))
    place = {name: at for at, name in enumerate(teams if lineups else ())}
    for side, players in lineups.items():
        members[place[side], : len(players)] = sorted(place[name] for name in players)
    return members


def _spans(season: Ints, day: Ints, count: int) -> tuple[Ints, Ints]:
    """The first and last day of each season. One with no matches begins after it ends."""
    never = np.iinfo(np.int32).max
    first, last = np.full(count, never, np.int64), np.full(count, -never, np.int64)
    day = day.astype(np.int64)  # ufunc.at is many times slower if it has to cast.
    np.minimum.at(first, season, day)
    np.maximum.at(last, season, day)
    return first, last


def _days(rows: Mapping[str, Any], season_count: int) -> Ints:
    day: Ints = rows["date"].astype(np.int64)
    undated = np.isnat(rows["date"])
    if undated.any():
        first, last = _spans(rows["season"][~undated], day[~undated], season_count)
        no_dates = first > last
        first[no_dates] = last[no_dates] = 0 if no_dates.all() else first.min()
        season, is_result = rows["season"][undated], ~np.isnan(rows["outcome"][undated])
        day[undated] = np.where(is_result, first[season], last[season])
    return day
