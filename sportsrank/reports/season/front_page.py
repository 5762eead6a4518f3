"""What a season's front page says, looking back from its last day."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from sportsrank.forecasting.evaluation.backtest import Backtest, backtest
from sportsrank.forecasting.season.luck import luck
from sportsrank.names import list_names
from sportsrank.reports.charts.lines import TeamLines
from sportsrank.reports.output.rendering import MethodNote
from sportsrank.reports.scope import ReportScope, if_known
from sportsrank.reports.sections.method import league_method
from sportsrank.reports.sections.power_ranking import RankingRow
from sportsrank.reports.sections.trends import Trends
from sportsrank.reports.weekly.headlines import surely_within
from sportsrank.reports.weekly.page import Week
from sportsrank.reports.words import ordinal, signed
from sportsrank.results.competitions import in_competition

# Less luck than this, in points or wins, is not news.
_NOTABLE_LUCK = 1.0
# A team that varied, but whose rating changed by less than this overall, "rose and fell".
_CLEAR_TREND = 0.05
_LINE_COLUMNS = ("rating",)


@dataclass(frozen=True, eq=False)
class SeasonReview:
    """Each part is None, or empty, where the results cannot give it."""

    last: Week
    weeks: Sequence[Week]
    """Each week as it stood at the time. Empty for results with no dates."""

    @property
    def scope(self) -> ReportScope:
        return self.last.scope

    @cached_property
    def teams(self) -> list[str]:
        """The teams that are shown, best first."""
        return [row.team for row in self.last.power.shown]

    @cached_property
    def is_over(self) -> bool:
        results, last = self.scope.ranker.results, self.last
        if last.table and not last.why_no_odds:
            return last.odds is None
        _, last_days = in_competition(results, self.scope.competition).season_spans
        last_day = last_days[results.find_season(self.scope.season)]
        return bool(last_day <= self.scope.day < results.last_result_day)

    @cached_property
    def luck(self) -> dict[str, dict[str, Any]]:
        table = if_known(lambda: luck(self.scope.ranker, **self._period))
        return {row["team"]: row for row in table or ()}

    @cached_property
    def lines(self) -> dict[str, TeamLines]:
        """Each shown team through the season."""
        trends = self._hindsight(joint=False)
        if trends is None:
            return {}
        columns = {column: trends.lines(column) for column in _LINE_COLUMNS}
        return {
            team: TeamLines(
                team,
                trends.days,
                **{column: lines[team] for column, lines in columns.items()},
                at_the_time={week.scope.day: row.rating for week, row in self.ranked(team)},
            )
            for team in self.teams
            if team in columns["rating"]
        }

    def ranked(self, team: str) -> list[tuple[Week, RankingRow]]:
        """The weeks in which the team was ranked, each with its row."""
        rows = ((week, week.power.by_team.get(team)) for week in self.weeks)
        return [(week, row) for week, row in rows if row]

    @cached_property
    def rating_limits(self) -> tuple[float, float]:
        """One scale for every team's small chart."""
        lows, highs = zip(*(lines.limits for lines in self.lines.values()), strict=True)
        return min(lows), max(highs)

    @cached_property
    def worst_ranks(self) -> dict[str, int]:
        """The worst rank that each team can have held, by a band for all teams and all weeks."""
        trends = self._hindsight(joint=True)
        lines = trends.lines("band_worst") if trends else {}
        throughout = (team for team in self.teams if not np.isnan(lines.get(team, np.nan)).any())
        worst = {team: int(lines[team].max()) for team in throughout}
        return dict(sorted(worst.items(), key=lambda item: item[1]))

    @cached_property
    def kept_places(self) -> list[tuple[str, int, int]]:
        """Those whose own band stays near the top, with their worst rank by each band."""
        trends = self._hindsight(joint=False)
        own = trends.lines("band_worst") if trends else {}
        rows = ((team, int(own[team].max()), worst) for team, worst in self.worst_ranks.items())
        return [
            (team, min(own, worst), worst) for team, own, worst in rows if own <= self._near_top
        ]

    @cached_property
    def variation(self) -> list[dict[str, Any]] | None:
        """The variation test's rows for the shown teams, smallest p-value first."""
        scope = self.scope
        if not self.lines:
            return None
        table = if_known(lambda: scope.ranker.test_variation(**self._period, seed=scope.seed))
        if table is None:
            return None
        rows = (row for row in table if row["team"] in self.lines and row["p_value"] is not None)
        return sorted(rows, key=lambda row: (row["p_value"], -row["statistic"]))

    @cached_property
    def forecasts(self) -> Backtest | None:
        ranker = self.scope.ranker
        if self.scope.date is None:
            return None
        return if_known(
            lambda: backtest(ranker, season=self.scope.season, market=False, as_of=self.scope.as_of)
        )

    @property
    def headline(self) -> str:
        scope, table = self.scope, self.last.table
        strongest, verb = self.teams[0], scope.verb
        if table is None:
            return f"{strongest} {verb('top')} the power ranking for {scope.season}"
        first = [row["team"] for row in table.whole if row["position"] == 1]
        if len(first) > 1:
            return f"{list_names(first, 3)} share first place"
        stands = f"{first[0]} {verb('top' if self.is_over else 'lead')} the {scope.table_name}"
        if strongest == first[0]:
            return f"{stands} and the power ranking"
        return f"{stands}, but {strongest} {verb('rate')} higher"

    @property
    def stories(self) -> dict[str, str]:
        return {
            "The strongest": self._strongest(),
            "Luck": self._luck(),
            "Real change": self.change_in_words,
            "What is sure": self.top_in_words,
        }

    @property
    def change_in_words(self) -> str:
        if self.variation is None:
            return ""
        varied = [row for row in self.variation if row["varies"]]
        if not varied:
            return f"No {self.scope.noun}'s ups and downs went clearly beyond chance."
        ways: dict[str, list[str]] = {"grew stronger": [], "grew weaker": [], "rose and fell": []}
        for row in varied:
            way = "grew stronger" if row["change"] > 0 else "grew weaker"
            ways[way if abs(row["change"]) >= _CLEAR_TREND else "rose and fell"].append(row["team"])
        clauses = [f"{list_names(teams, 4)} {way}" for way, teams in ways.items() if teams]
        return f"{', while '.join(clauses)}, by more than chance can explain."

    @property
    def top_in_words(self) -> str:
        if not self.lines:
            return ""
        claim = surely_within(self.worst_ranks, self._near_top)
        if claim is None:
            return (
                f"With every {self.scope.noun} tested at once, the results cannot prove that "
                "any stayed near the top."
            )
        place = claim.place("top", "the strongest")
        return f"At least 95% sure to have been {place} throughout: {claim.named}."

    @property
    def method(self) -> MethodNote:
        return league_method(
            self.scope,
            hindsight=(
                "Lines through the season use results from both before and after each week, so "
                "they are smoother than the rankings of the time. Their bands hold for all weeks."
            ),
            luck=(
                "Points won in play, less those expected from both sides' ratings. Schedule is "
                "the mean rating of the opponents faced."
            ),
            change=(
                "A test of constant strength for each entrant, against simulated seasons on the "
                "same schedule, with false discoveries held to 5% (Benjamini-Yekutieli)."
            ),
        )

    @property
    def _near_top(self) -> int:
        """The worst rank that is still worth a claim."""
        return 2 * len(self.last.power.everyone) // 3

    @property
    def _period(self) -> dict[str, Any]:
        scope = self.scope
        return {"season": scope.season, "competition": scope.competition, "as_of": scope.as_of}

    def _hindsight(self, *, joint: bool) -> Trends | None:
        scope = self.scope
        if scope.date is None:
            return None
        history = partial(scope.ranker.history, self.teams, bands=True, seed=scope.seed)
        return Trends.of(if_known(lambda: history(joint=joint, **self._period)))

    def _strongest(self) -> str:
        first, *others = self.last.power.everyone
        rated = f"{first.team}, rated {signed(first.rating)}"
        if not others:
            return ""
        if first.likely_worst == len(others) + 1:
            return f"{rated}, but it is too early to tell."
        if first.likely_worst == 1:
            return f"{rated}, well clear of {others[0].team}."
        return (
            f"{rated}, ahead of {others[0].team} on {signed(others[0].rating)}. "
            f"The likely rank is 1st to {ordinal(first.likely_worst)}."
        )

    def _luck(self) -> str:
        if not self.luck or self.last.table is None:
            return ""
        unit = self.last.table.unit
        by_luck = sorted(self.luck.values(), key=lambda row: row["luck"])
        most, least = by_luck[-1], by_luck[0]
        if min(most["luck"], -least["luck"]) < _NOTABLE_LUCK:
            return ""
        return (
            f"{most['team']} had {most['luck']:.1f} more {unit} than expected, "
            f"and {least['team']} {-least['luck']:.1f} fewer."
        )
