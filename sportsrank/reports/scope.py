"""What a report covers: one league or competition, on one day, through one model."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Self, TypeVar

import numpy as np

from sportsrank.arrays import Seed
from sportsrank.errors import CompetitionNeededError, NotEnoughDataError, UsageError
from sportsrank.names import find_competition
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.bracket.marking import known_on
from sportsrank.results.competitions import in_competition, is_in
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History
from sportsrank.results.wording import entrant_word
from sportsrank.settings.configuration import Configuration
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
    competition: str | None
    """The one that was asked for, as it is stored. None means the whole league."""
    top: int | None
    seed: Seed
    week_length: int = WEEK
    """Shorter for an archive's last week, which ends with the season."""
    is_latest: bool = False
    """Whether the week is that of the last result, so that its later days may be yet to come."""

    @classmethod
    def of(
        cls,
        ranker: Ranker,
        competition: str | None,
        as_of: DateLike | None,
        top: int | None,
        seed: Seed,
    ) -> Self:
        if top is not None and top < 1:
            raise UsageError(f"top cannot be {top}. Show at least one.")
        results = ranker.results
        day = results.as_of_day(as_of)
        if not len(results):
            raise NotEnoughDataError("There are no matches yet. Load some first.")
        season = results.season_at(day)
        if competition is not None:
            competition = find_competition(competition, results.competitions)
            # As in `rank`, a season that lacks the competition is given its latest edition.
            editions = in_competition(results, competition).season
            season = max(editions[editions <= season], default=season)
        until = None if as_of is None else to_date(day)
        return cls(ranker, until, results.seasons[season], competition, top, seed)

    def to_end_of_week(self) -> Self:
        """Where no day was asked for, the one that ends the week of the last result."""
        results = self.ranker.results
        if self.as_of is not None or not results.is_dated:
            return self
        return replace(self.moved_to(int(results.week_end(self.day))), is_latest=True)

    def moved_to(self, day: int) -> Self:
        """As of that day, except that points which are known to be deducted later still count."""
        results, ranker, end = self.ranker.results, self.ranker, to_date(day)
        given = tuple(
            replace(each, since=end)
            if each.season == self.season
            and each.since
            and end < each.since <= (self.as_of or date.max)
            else each
            for each in results.adjustments
        )
        if given != results.adjustments:
            ranker = Ranker(replace(results, adjustments=given))
        return replace(self, ranker=ranker, as_of=end)

    @cached_property
    def day(self) -> int:
        return self.ranker.results.as_of_day(self.as_of)

    @property
    def last_week(self) -> int:
        """The day that moves and changes are measured from."""
        return self.day - self.week_length

    @property
    def last_week_date(self) -> date:
        return to_date(self.last_week)

    @cached_property
    def date(self) -> date | None:
        """None where the results have no dates."""
        return to_date(self.day) if self.ranker.results.is_dated else None

    @cached_property
    def known(self) -> History:
        """The league as it was known on the day. It is a copy, so ask only if need be."""
        return (
            self.ranker.results if self.as_of is None else known_on(self.ranker.results, self.as_of)
        )

    def results_since(self, first_day: int) -> History:
        """The results from that day to the report's, of the competition if one was asked for."""
        matches = self.ranker.results
        span = matches.select(slice(*np.searchsorted(matches.day, (first_day, self.day + 1))))
        return span.select(span.has_result & is_in(span, self.competition))

    @cached_property
    def results(self) -> History:
        return self.results_since(self.ranker.results.day[0])

    @cached_property
    def season_results(self) -> History:
        season = self.ranker.results.seasons.index(self.season)
        results = self.results_since(self.ranker.results.season_spans[0][season])
        return results.select(results.season == season)

    def forget_matches(self) -> None:
        """Free the copies of the league's matches, since an archive keeps each week's scope."""
        for name in ("known", "results", "season_results"):
            vars(self).pop(name, None)

    @property
    def has_earlier_seasons(self) -> bool:
        results = self.ranker.results
        return bool((results.played.season[:1] < results.find_season(self.season)).any())

    @cached_property
    def mixes_competitions(self) -> bool:
        """Whether the season's results, and so the ranking's records, come from several."""
        return len(set(self.season_results.competition.tolist())) > 1

    @cached_property
    def configuration(self) -> Configuration:
        """Without the settings that were tuned later."""
        configuration = self.ranker.results.configuration
        return configuration if self.as_of is None else configuration.until(self.as_of)

    @cached_property
    def settings(self) -> Settings:
        return self.configuration.settings(self.season, self.competition)

    @property
    def is_year_round(self) -> bool:
        return self.settings.calendar == "year-round"

    @property
    def title(self) -> str:
        """The league's name, and that of the competition if one was asked for."""
        return " ".join(filter(None, [self.ranker.results.league, self.competition])) or "League"

    @cached_property
    def noun(self) -> str:
        return entrant_word(self.ranker.results)

    def shown(self, entrants: int) -> int:
        """How many of that many entrants have a row."""
        return min(entrants, self.top or leading(entrants))

    def is_crowd(self, entrants: int) -> bool:
        """Whether they are a tour or an open field, for which a table of points means nothing."""
        return self.is_year_round and entrants > _LARGEST_SHOWN_WHOLE


def leading(entrants: int) -> int:
    """How many of a field the news is about: all of a league, or the leading few of a crowd."""
    return _LEADING if entrants > _LARGEST_SHOWN_WHOLE else entrants


def if_known(question: Callable[[], Answer]) -> Answer | None:
    """The answer, or None where the results cannot give one and its section is left out."""
    try:
        return question()
    except (NotEnoughDataError, CompetitionNeededError):
        return None
