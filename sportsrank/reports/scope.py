"""What a report covers: one league, on one day, through one model."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Self, TypeVar

from sportsrank.arrays import Seed
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History
from sportsrank.settings.schema import Settings

Answer = TypeVar("Answer")

WEEK = 7
_LARGEST_SHOWN_WHOLE = 64
# How many are shown of a league that is larger than that.
_LEADING = 50


@dataclass(frozen=True)
class ReportScope:
    ranker: Ranker
    as_of: date | None
    """None means the day of the last result, but also counts any later deduction of points."""
    season: str
    top: int | None
    seed: Seed
    week_length: int = WEEK
    """Shorter for an archive's last week, which begins on a Monday and ends with the season."""

    @classmethod
    def of(cls, ranker: Ranker, as_of: DateLike | None, top: int | None, seed: Seed) -> Self:
        if top is not None and top < 1:
            raise UsageError(f"top cannot be {top}. Show at least one.")
        results = ranker.results
        day = results.as_of_day(as_of)
        if not len(results):
            raise NotEnoughDataError("There are no matches yet. Load some first.")
        season = results.seasons[results.season_at(day)]
        return cls(ranker, None if as_of is None else to_date(day), season, top, seed)

    @cached_property
    def day(self) -> int:
        return self.ranker.results.as_of_day(self.as_of)

    @property
    def last_week(self) -> int:
        """The day that moves and changes are measured from."""
        return self.day - self.week_length

    @cached_property
    def date(self) -> date | None:
        """None where the results have no dates."""
        return to_date(self.day) if self.ranker.results.is_dated else None

    @cached_property
    def known(self) -> History:
        """The league as it was known on the day. A report reads matches from nowhere else."""
        return self.ranker.results if self.as_of is None else self.ranker.results.until(self.as_of)

    @cached_property
    def results(self) -> History:
        """Every match with a result so far."""
        return self.known.select(self.known.has_result)

    @cached_property
    def season_results(self) -> History:
        return self.results.select(self.results.season == self.known.find_season(self.season))

    @property
    def settings(self) -> Settings:
        return self.known.configuration.settings(self.season)

    @property
    def is_year_round(self) -> bool:
        return self.settings.calendar == "year-round"

    @property
    def league(self) -> str:
        return self.known.league or "League"

    @property
    def noun(self) -> str:
        return self.ranker.results.configuration.settings().entrant

    def verb(self, plural: str) -> str:
        """A verb for one entrant: a team "climb", and a player "climbs"."""
        if self.noun == "team":
            return plural
        return "has" if plural == "have" else f"{plural}s"

    def shown(self, entrants: int) -> int:
        """How many of that many entrants have a row."""
        return min(
            entrants, self.top or (_LEADING if entrants > _LARGEST_SHOWN_WHOLE else entrants)
        )

    def is_crowd(self, entrants: int) -> bool:
        """Whether they are a tour or an open field, for which a table of points means nothing."""
        return self.is_year_round and entrants > _LARGEST_SHOWN_WHOLE


def if_known(question: Callable[[], Answer]) -> Answer | None:
    """The answer, or None where the results cannot give one and its section is left out."""
    try:
        return question()
    except NotEnoughDataError:
        return None
