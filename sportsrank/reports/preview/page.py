"""Everything that a preview says: strength carried over, odds, and the opening fixtures."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np

from sportsrank.arrays import Ints, Seed
from sportsrank.errors import NotEnoughDataError
from sportsrank.forecasting.presentation import thin_evidence
from sportsrank.names import find_competition
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.preview.coming import ComingSeason, coming_season
from sportsrank.reports.scope import WEEK, ReportScope
from sportsrank.reports.season import sentences
from sportsrank.reports.sections.fixtures import Fixture, forecasts, season_fixtures
from sportsrank.reports.sections.matches import Listing
from sportsrank.reports.sections.method import league_method
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.sections.race import Race
from sportsrank.reports.sections.race_days import Races
from sportsrank.reports.stories.grammar import Bulletin, Story
from sportsrank.reports.stories.state_of_play import StateOfPlay, likeliest
from sportsrank.results.active import appearances
from sportsrank.results.competitions import groups_of, in_competition
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History

_NO_RESULTS = "There are not yet enough results for a ranking or for odds."


@dataclass(frozen=True, eq=False)
class Preview:
    scope: ReportScope
    coming: ComingSeason
    power: PowerRanking | None
    why_no_ranking: str = ""
    """A note for whoever runs the league."""

    @classmethod
    def of(
        cls,
        ranker: Ranker,
        season: str | None,
        competition: str | None,
        as_of: DateLike | None,
        top: int | None,
        seed: Seed,
    ) -> Self | None:
        """None unless the report is about a season that has no result yet."""
        results = ranker.results
        if competition is not None and len(results):
            competition = find_competition(competition, results.competitions)
        if (coming := coming_season(results, season, competition, as_of)) is None:
            return None
        if as_of is None and not results.has_result.any():
            as_of = to_date(coming.opening - 1)
        ranker = ranker if coming.has_fixtures else Ranker(coming.league)
        scope = ReportScope.of(ranker, competition, as_of, top, seed)
        scope = replace(scope, season=coming.label)
        # Only from the opening day are the season's own teams the ones that are ranked.
        day = to_date(max(coming.opening, scope.day))
        opening = replace(scope, ranker=Ranker(scope.known), as_of=day)
        try:
            ranking = opening.ranker.rank(day, competition=competition, seed=seed)
        except NotEnoughDataError as error:
            return cls(scope, coming, None, f"There is no ranking. {error}")
        # The page has its own notice on those who have met nobody yet.
        rated = _with_results(scope.known)
        met = tuple(group for group in ranking.strangers if rated.intersection(group))
        ranking = replace(ranking, strangers=met)
        return cls(scope, coming, PowerRanking.with_moves(opening, ranking, {}))

    @property
    def title(self) -> str:
        return f"{self.scope.title} {self.scope.season} preview"

    @cached_property
    def _matches(self) -> History:
        league = in_competition(self.scope.known, self.scope.competition)
        return league.select(league.season == league.find_season(self.scope.season))

    @cached_property
    def teams(self) -> list[str]:
        return [self._matches.teams[team] for team in np.flatnonzero(appearances(self._matches))]

    @property
    def groups(self) -> Mapping[str, Sequence[str]]:
        """The teams by group, or all under "" unless each is in just one."""
        groups = groups_of(self._matches)
        return groups if sorted(chain(*groups.values())) == sorted(self.teams) else {"": self.teams}

    @cached_property
    def newcomers(self) -> list[str]:
        rated = _with_results(self.scope.known)
        return [team for team in self.teams if team not in rated]

    @cached_property
    def races(self) -> list[Race]:
        """With no week before, and no second caveat on the newcomers."""
        known, races = self.scope.known, []
        for race in Races().of(self.scope) if self.power else ():
            teams = np.array([*map(known.find_team, race.table.seeds)])
            told = thin_evidence(known, teams) if {*self.newcomers} & {*race.table.seeds} else ()
            odds = race.odds and replace(
                race.odds, caveats=[c for c in race.odds.caveats if c not in told]
            )
            races.append(replace(race, odds=odds, find_before=lambda: None))
        return races

    @cached_property
    def bulletin(self) -> Bulletin:
        """A guess about a newcomer is not news."""
        if self.power is None:
            return Bulletin(sentences.line_up_headline(len(self.teams), self.scope.noun))
        state = StateOfPlay(self.scope, self.power, self.races)
        aims = [(race, race.title) for race in self.races]
        aims += [(race, at) for race in self.races for at in race.charted if at.is_bad]
        odds = [
            None if likeliest(*aim) in self.newcomers else state.favourite(*aim) for aim in aims
        ]
        return Bulletin.of([*odds[:1], state.strongest(), *odds[1:], self._holders()])

    @property
    def notice(self) -> str:
        if self.power is None:
            return _NO_RESULTS
        return sentences.no_results_yet(self.newcomers) if self.newcomers else ""

    @property
    def notes(self) -> list[str]:
        """For whoever runs the league."""
        notes = [self.why_no_ranking] if self.why_no_ranking else []
        notes += [note for race in self.races for note in race.notes]
        league = in_competition(self.scope.known, self.scope.competition)
        if league.has_result.any() and league.is_dated:
            last = league.select(league.has_result)
            notes.append(
                f"{self.scope.season} has no results yet, so this is its preview. For a report on "
                f"{last.seasons[last.season[-1]]}, give --as-of {to_date(last.day[-1])}."
            )
        return notes

    def page(self, downloads: Mapping[str, str]) -> str:
        scope, power = self.scope, self.power
        method = MethodNote({"Data": f"The fixtures of {scope.season}."}, {})
        return render(
            "preview.html",
            title=self.title,
            bulletin=self.bulletin,
            method=league_method(scope) if power else method,
            scope=scope,
            preview=self,
            power=power,
            races=[race for race in self.races if race.odds and race.odds.remaining],
            fixtures=self._fixtures(),
            charts={},
            links={},
            downloads=downloads,
        )

    def _holders(self) -> Story | None:
        """The last champions of the first competition, if they are still in it."""
        seasons = self.scope.known.seasons
        if not (self.races and (at := seasons.index(self.scope.season))):
            return None
        race, last = self.races[0], seasons[at - 1]
        earlier = Races().of(replace(self.scope, season=last, competition=race.competition))
        champion = next((each.champion for each in earlier if each.is_over), None)
        if champion not in race.table.seeds:
            return None
        return Story("The holders", sentences.holders(champion, last))

    def _fixtures(self) -> Listing:
        """The opening week's with their chances, or in a league with no results all of them."""
        scope, league = self.scope, self.scope.known
        rows: Ints = season_fixtures(scope)[: None if self.coming.has_fixtures else 0]
        if self.power is None:
            sides = zip(league.home[rows].tolist(), league.away[rows].tolist(), strict=True)
            unknown: list[Any] = [np.nan] * 5
            listed = [
                Fixture(date, league.teams[home], league.teams[away], *unknown)
                for date, (home, away) in zip(league.date[rows].tolist(), sides, strict=True)
            ]
            return Listing(listed, [])
        rows = rows[league.day[rows] < league.day[rows[:1]].sum() + WEEK]
        ranks = {row.team: row.rank for row in self.power.everyone}
        return Listing.of(forecasts(scope, rows, scope.day), ranks)


def _with_results(league: History) -> set[str]:
    return {league.teams[team] for team in np.flatnonzero(appearances(league.played))}
