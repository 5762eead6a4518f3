"""A made-up league as plain data, and the file and settings that its organiser would load."""

import csv
import io
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import NamedTuple

from sportsrank import read_results
from sportsrank.results.history import Adjustment

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
WEEK = timedelta(7)


class Sport(NamedTuple):
    name: str
    points: str
    """For a win, a draw, a defeat and perhaps a defeat in overtime."""
    usual_score: float
    """0 where only the winner is written down."""
    has_draws: bool = False
    noun: str = "team"
    week_ends: str = "sunday"

    @property
    def by_percentage(self):
        return self.points == "win-percentage"

    @property
    def worth(self):
        listed = "1-0.5-0" if self.by_percentage else self.points
        win, draw, loss, *late = map(float, listed.split("-"))
        return {"W": win, "D": draw, "L": loss, "O": late[0] if late else loss}


@dataclass(frozen=True)
class Match:
    day: date
    season: str
    competition: str
    home: str
    away: str
    score: tuple[int, int] | None = None
    winner: str | None = None
    status: str = "played"
    decided_by: str = ""
    round: str = ""
    is_playoff: bool = False
    neutral: bool = False

    @property
    def has_result(self):
        return self.status in ("played", "awarded")

    @property
    def is_called_off(self):
        return self.status in ("postponed", "cancelled")

    @property
    def sides(self):
        return self.home, self.away

    @property
    def players(self):
        return [*self.home.split("/"), *self.away.split("/")]

    @property
    def loser(self):
        return self.winner and self.against(self.winner)

    def side_of(self, player):
        return self.home if player in (self.home, *self.home.split("/")) else self.away

    def against(self, player):
        return self.sides[self.side_of(player) == self.home]

    def score_of(self, player):
        return self.score and self.score[:: 1 if self.side_of(player) == self.home else -1]

    def letter(self, player):
        """W, D or L, or O for a defeat in overtime outside the playoffs."""
        if self.winner is None:
            return "L" if self.decided_by == "double-forfeit" else "D"
        is_late = self.decided_by in ("overtime", "shootout") and not self.is_playoff
        return "W" if self.winner == self.side_of(player) else "O" if is_late else "L"

    def unplayed(self, status="scheduled"):
        return replace(self, score=None, winner=None, decided_by="", status=status)


class Round(NamedTuple):
    name: str
    entering: tuple[int, int] | None = None
    """The places in the table that come in at this round."""
    length: int = 1
    on_aggregate: bool = False


class Playoffs(NamedTuple):
    structure: str
    """Empty where the organiser has not described them."""
    rounds: tuple[Round, ...]
    promotes: bool = False
    within_groups: bool = False
    """Whether teams meet only their own group's in the table."""


@dataclass
class League:
    sport: Sport
    seasons: list[str] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)
    unlisted: list[Match] = field(default_factory=list)
    """The table's matches to come, where the file has no fixtures."""
    tables: list[str] = field(default_factory=lambda: [""])
    """The competitions that have one."""
    tiebreakers: tuple[str, ...] = ("difference", "scored")
    zones: dict[str, dict[str, tuple[int, int]]] = field(default_factory=dict)
    """By competition, the first and last place of each. -1 is the foot of the table."""
    groups: dict[str, list[str]] = field(default_factory=dict)
    playoffs: Playoffs | None = None
    deductions: list[Adjustment] = field(default_factory=list)
    withdrawn: str = ""
    """From the last season."""
    is_dated: bool = True
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def is_year_round(self):
        return self.sport.noun == "player"

    @property
    def competitions(self):
        return {match.competition for match in self.matches}

    def week_end(self, day):
        last = WEEKDAYS.index(self.settings.get("week_ends", self.sport.week_ends))
        return day + timedelta((last - day.weekday()) % 7)

    def history(self):
        history = read_results(io.StringIO(self.as_csv()), sport=self.sport.name)
        rules = {"points": self.sport.points, "tiebreakers": ",".join(self.tiebreakers) or "none"}
        if self.playoffs and self.playoffs.structure:
            rules["structure"] = self.playoffs.structure
        history = history.with_settings(rules | self.settings)
        for competition, zones in self.zones.items():
            written = ",".join(
                f"{name}={f'{first}-{last}' if first > 0 else f'bottom {-first}'}"
                + " per group" * bool(self.groups)
                for name, (first, last) in zones.items()
            )
            if competition in self.competitions:
                history = history.with_settings({"zones": written}, competition=competition or None)
        if self.withdrawn:
            history = history.with_settings({"withdrawn": self.withdrawn}, season=self.seasons[-1])
        if self.groups:
            history = history.with_groups(self.groups)
        return replace(history, adjustments=tuple(self.deductions))

    def as_csv(self):
        rows = [
            {
                "date": match.day if self.is_dated else "",
                "season": match.season,
                "competition": match.competition,
                "round": match.round,
                "playoff": "yes" if match.is_playoff else "no",
                "home": match.home,
                "away": match.away,
                "home_score": match.score[0] if match.score else "",
                "away_score": match.score[1] if match.score else "",
                "winner": match.winner or "draw" * (match.status == "played"),
                "status": match.status,
                "decided_by": match.decided_by,
                "neutral": "yes" if match.neutral else "no",
            }
            for match in self.matches
        ]
        sheet = io.StringIO()
        used = [key for key in rows[0] if any(row[key] != "" for row in rows)]
        writer = csv.DictWriter(sheet, used, extrasaction="ignore")
        writer.writeheader()
        writer.writerows(rows)
        return sheet.getvalue()
