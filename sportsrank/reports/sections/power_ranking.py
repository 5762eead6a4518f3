"""The power ranking as a page shows it: each team's rank, with its move, record and form."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self, TypeAlias

from sportsrank.names import list_names
from sportsrank.ranking.questions.power_ranking import LikelyRanks, Ranking
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.scope import ReportScope, if_known, leading
from sportsrank.reports.sections.race import Race
from sportsrank.reports.sections.records import record_note, result_letters
from sportsrank.reports.words import long_date, plural, span, spelled
from sportsrank.results.advice import caveats
from sportsrank.results.table import Table
from sportsrank.results.wording import record_counts, record_letters

_FORM_MATCHES = 5
_SHORTEST_SCALE = 40
_MOST_STRANGERS = 4

Places: TypeAlias = Mapping[str, tuple[int, float]]
"""Each team's rank and rating."""


class RankingRow(NamedTuple):
    """One team's row. The fields up to ``tier`` are the columns of ``rank``."""

    rank: int
    team: str
    rating: float
    rating_se: float
    likely_best: int
    likely_worst: int
    band_best: int | None
    """Like the tier, it is None in an archive's earlier weeks."""
    band_worst: int | None
    played: int
    tier: int | None
    move: int | None
    """Places gained in a week. None for a team that was not ranked then."""
    rating_change: float | None
    won: int
    drawn: int
    lost: int
    form: str
    """The last few results, latest last."""
    overtime_lost: int
    """How many of the defeats."""

    @property
    def likely(self) -> str:
        return span(self.likely_best, self.likely_worst)

    @property
    def band(self) -> str:
        return span(self.band_best, self.band_worst) if self.band_best and self.band_worst else ""

    @property
    def move_text(self) -> str:
        if self.move is None:
            return "new"
        return f"{'▲' if self.move > 0 else '▼'}{abs(self.move)}" if self.move else "–"


_RANK_COLUMNS = RankingRow._fields[: RankingRow._fields.index("move")]


@dataclass(frozen=True, eq=False)
class PowerRanking:
    ranking: LikelyRanks
    everyone: list[RankingRow]
    shown: list[RankingRow]
    """Those whom the page shows in full."""
    record_parts: list[str]
    leaders_before: list[str]
    """Those who were first on the day that moves are measured from."""
    ranks_alone: Mapping[str, int] = field(default_factory=dict)
    """On the season's own matches. Empty if there were none before it to carry over."""

    alone_meaning: ClassVar[str] = "The place by strength on this season’s matches alone."
    range_meaning: ClassVar[str] = (
        "Results involve luck, so the real place by strength could be anywhere in this range, "
        "which is right about 19 times in 20."
    )

    @classmethod
    def of(cls, scope: ReportScope) -> Self:
        ranking = scope.ranker.rank(scope.as_of, competition=scope.competition, seed=scope.seed)
        power = cls.with_moves(scope, ranking, _last_week(scope))
        return replace(power, ranks_alone=_ranks_alone(scope))

    @classmethod
    def archived(cls, scope: ReportScope, week_before: Self | None) -> Self:
        """Without bands, which are most of the work. ``week_before`` saves ranking it again."""
        ask = scope.ranker.likely_ranks
        ranking = ask(scope.as_of, competition=scope.competition, seed=scope.seed)
        before = _places(week_before.ranking) if week_before else _last_week(scope)
        return cls.with_moves(scope, ranking, before)

    @classmethod
    def with_moves(cls, scope: ReportScope, ranking: LikelyRanks, before: Places) -> Self:
        letters = result_letters(scope)
        everyone = [
            _row(row, before.get(row["team"]), letters.get(row["team"], ""), bool(scope.date))
            for row in ranking
        ]
        has_draws = any(row.drawn for row in everyone)
        return cls(
            ranking,
            everyone,
            everyone[: scope.shown(len(everyone))],
            record_letters(scope.settings.points, has_draws=has_draws),
            [team for team, (rank, _) in before.items() if rank == 1],
        )

    @cached_property
    def by_team(self) -> dict[str, RankingRow]:
        return {row.team: row for row in self.everyone}

    @property
    def leaders(self) -> list[str]:
        return [row.team for row in self.everyone if row.rank == 1]

    @cached_property
    def has_moves(self) -> bool:
        return any(row.move is not None for row in self.everyone)

    @property
    def has_bands(self) -> bool:
        return isinstance(self.ranking, Ranking)

    @property
    def has_form(self) -> bool:
        return any(row.form for row in self.everyone)

    @cached_property
    def last_rank(self) -> int:
        """The last rank on the bars' scale. In a large field, bars pass it."""
        return min(max(2 * len(self.shown), _SHORTEST_SCALE), len(self.everyone))

    @cached_property
    def caution(self) -> str:
        """A warning if no chain of matches links some of the leaders with the rest."""
        return self.caution_for([row.team for row in self.everyone[: leading(len(self.everyone))]])

    def caution_for(self, teams: Sequence[str]) -> str:
        """Empty unless the place of one of those teams is a guess."""
        main, *others = sorted(self.ranking.strangers or [()], key=len, reverse=True)
        if 2 * len(main) <= len(self.everyone) and others:
            return (
                f"The field falls into {spelled(1 + len(others))} sets that have not met, even "
                "through common opponents, so the order by strength between sets is a guess."
            )
        outsiders = [team for group in others for team in group]
        if {*teams}.isdisjoint(outsiders):
            return ""
        outsiders.sort(key=lambda team: team not in teams)
        return (
            f"No chain of matches links {list_names(outsiders, _MOST_STRANGERS)} with the rest, "
            "so where they stand by strength is a guess."
        )

    @property
    def left_out(self) -> list[str]:
        """Sentences on those whom a fan might look for in vain."""
        return caveats(self.ranking.left_out)

    def deck(self, scope: ReportScope, races: Sequence[Race], *, of_week: bool) -> str:
        """What the table covers. A season's has no moves, and no records beside a league table."""
        earlier = ", in earlier seasons too" * scope.has_earlier_seasons
        told = [f"Places by strength, judged from results and opponents{earlier}."]
        if races:
            told.append("They can differ from those in the table.")
        if any(races[0].table.seeds.keys().isdisjoint(race.table.seeds) for race in races[1:]):
            told.append("Different divisions seldom meet, so places across them are rough.")
        rules = (scope.configuration.settings(scope.season, race.competition) for race in races)
        if gone := [team for each in rules for team in each.withdrawn if team in self.by_team]:
            told.append(f"The matches of {list_names(gone)} count here, though not in the table.")
        if of_week and self.has_moves:
            told.append(f"Moves are since {long_date(scope.last_week_date)}.")
        if len(self.shown) < len(self.everyone):
            field = f"{len(self.everyone):,} active {plural(scope.noun)}"
            told.append(f"These are the leading {len(self.shown)} of {field}.")
        if len(scope.ranker.results.competitions) > 1:
            told.append("Ratings come from all competitions.")
        told.append(record_note(scope) if of_week or not races else "")
        return " ".join(filter(None, told))

    @property
    def record_heading(self) -> str:
        return "–".join(self.record_parts)

    def record(self, row: RankingRow) -> str:
        counts = record_counts(self.record_parts, row.won, row.drawn, row.lost, row.overtime_lost)
        return "–".join(map(str, counts))

    def to_table(self) -> Table:
        """Every ranked team, shown or not."""
        columns = dict(zip(RankingRow._fields, zip(*self.everyone, strict=True), strict=True))
        del columns["overtime_lost"]
        return Table(columns)


def _row(
    ranked: dict[str, Any], before: tuple[int, float] | None, letters: str, is_dated: bool
) -> RankingRow:
    columns: dict[str, Any] = {name: ranked.get(name) for name in _RANK_COLUMNS}
    return RankingRow(
        **columns,
        move=before[0] - ranked["rank"] if before else None,
        rating_change=ranked["rating"] - before[1] if before else None,
        won=letters.count("W"),
        drawn=letters.count("D"),
        lost=letters.count("L") + letters.count("O"),
        overtime_lost=letters.count("O"),
        form=letters[-_FORM_MATCHES:].replace("O", "L") if is_dated else "",
    )


def _last_week(scope: ReportScope) -> Places:
    if scope.date is None:
        return {}
    day, ranker, league = scope.last_week_date, scope.ranker, scope.ranker.results
    if scope.is_latest and not scope.is_year_round and not league.is_fixture.any():
        # With no fixtures loaded, last week's report did not know who else would play this season.
        earlier = league.select(league.day <= scope.last_week)
        ranker = Ranker(earlier) if len(earlier) else ranker
    table = if_known(
        lambda: ranker.history(at=[day], as_of=day, competition=scope.competition, hindsight=False)
    )
    return _places(table) if table else {}


def _ranks_alone(scope: ReportScope) -> dict[str, int]:
    if not scope.has_earlier_seasons:
        return {}
    alone = scope.ranker.season_alone(scope.season)
    table = if_known(lambda: alone.likely_ranks(scope.as_of, competition=scope.competition))
    return {row["team"]: row["rank"] for row in table or ()}


def _places(table: Table) -> Places:
    return dict(zip(table["team"], zip(table["rank"], table["rating"], strict=True), strict=True))
