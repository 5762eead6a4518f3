"""Each competition on a day: its table, odds and bracket, and what changed in the week."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sportsrank.reports.sections.bracket import Round
from sportsrank.reports.sections.league_table import LeagueTable
from sportsrank.reports.sections.outcomes import Outcome
from sportsrank.reports.sections.race_odds import RaceOdds, Stake
from sportsrank.results.advice import Advice


class Swing(NamedTuple):
    team: str
    outcome: Outcome
    before: float
    now: float


@dataclass(frozen=True, eq=False)
class Race:
    """It holds no matches, so that a season's worth takes little memory."""

    competition: str
    """As it is stored."""
    name: str
    """The competition's, where the league has several."""
    day: int
    table: LeagueTable
    outcomes: list[Outcome]
    """In the order of the columns of ``odds``."""
    find_before: Callable[[], "Race | None"]
    odds: RaceOdds | None = None
    """Once it is over, each chance is 0 or 1, unless teams cannot be parted."""
    advice: str = ""
    """For whoever runs the league: why there are no odds, or what they take for granted."""
    is_over: bool = False
    cancelled: int = 0
    """How many matches, if that is what ended the table."""
    rounds: list[Round] = field(default_factory=list)
    stakes: list[Stake] = field(default_factory=list)

    @property
    def before(self) -> "Race | None":
        """On the day that changes are measured from."""
        return self.find_before()

    @property
    def notes(self) -> list[str]:
        """For whoever runs the league."""
        notes = [
            self.advice,
            *(n for n in self.table.whole.notes if isinstance(n, Advice) and n.needs_action),
        ]
        return [f"{self.name}: {note}" if self.name else note for note in notes if note]

    @property
    def leaders(self) -> dict[str, list[str]]:
        """Those who are first in each group that has had a result."""
        return {
            part: [row["team"] for row in rows if row["position"] == 1]
            for part, rows in self.table.groups.items()
            if any(row["played"] for row in rows)
        }

    @property
    def title(self) -> Outcome:
        """What fans care for most: the title, or a prize such as promotion."""
        layout = self.table.layout
        if layout and layout.prize:
            return next(each for each in self.outcomes if each.column == f"p_{layout.prize}")
        return self.outcomes[-1 if layout else 0]

    @property
    def champion(self) -> str | None:
        """As soon as that is certain."""
        sure = (self.certain(each) for each in self.outcomes if each.label == "Title")
        return next(iter(next(sure, ())), None)

    @property
    def table_outcomes(self) -> list[Outcome]:
        """What the table decides. The best record of several groups wins nothing in itself."""
        layout, own = self.table.layout, [each for each in self.outcomes if not each.is_knockout]
        if layout is None:
            return own
        skipped = len(self.table.groups) > 1 and not self.table.has_groups
        return own[skipped:] + ([] if layout.prize else self.knockout_outcomes[:1])

    @property
    def knockout_outcomes(self) -> list[Outcome]:
        return [each for each in self.outcomes if each.is_knockout]

    @property
    def open_rounds(self) -> list[Outcome]:
        """Those that someone may or may not reach, and that the table's odds do not show."""
        odds = self.odds
        shown = self.table_outcomes if odds and odds.remaining else []
        return [
            each
            for each in self.knockout_outcomes
            if odds
            and not self.is_over
            and each not in shown
            and {*odds.chances(each).values()} - {0, 1}
        ]

    @property
    def contenders(self) -> list[dict[str, Any]]:
        """The odds of those who can still win the last round, likeliest first.

        While the table goes on, they need a 1% chance of reaching the first.
        """
        if self.odds is None:
            return []
        columns = [each.column for each in self.knockout_outcomes]
        least = 0.01 if self.odds.remaining else 0
        rows = (row for row in self.odds.rows if row[columns[-1]] and row[columns[0]] >= least)
        return sorted(rows, key=lambda row: [-round(row[column], 3) for column in columns[::-1]])

    @property
    def charted(self) -> list[Outcome]:
        """The title, and relegation, or else the playoffs, or else the first zone."""
        own, layout = self.table_outcomes, self.table.layout
        playoffs = self.knockout_outcomes[:1] if layout and not layout.prize else []
        zones = [each.stretched or each for each in own[1:2]]
        others = [each for each in own if each.is_bad][-1:] or playoffs or zones
        odds = self.odds
        return [
            self.title,
            *(at for at in others if odds and odds.chances(at) != odds.chances(self.title)),
        ]

    def chart_key(self, outcome: Outcome) -> str:
        return " ".join(filter(None, ["odds:", self.name, outcome.column.removeprefix("p_")]))

    def charts_among(self, charts: Mapping[str, str]) -> list[tuple[str, str]]:
        """Each of its own, after its outcome's label."""
        keys = {self.chart_key(each): each.label for each in self.charted}
        return [(label, charts[key]) for key, label in keys.items() if key in charts]

    def certain(self, outcome: Outcome) -> list[str]:
        """Those who are sure of it."""
        chances = self.odds.chances(outcome) if self.odds else {}
        return [team for team, own in chances.items() if own == 1]

    @property
    def newly_certain(self) -> dict[Outcome, list[str]]:
        """Weightiest first."""
        titles = [each for each in self.outcomes if each.label == "Title"]
        bad = [each for each in self.outcomes if each.is_bad]
        ordered = [*titles, self.title, *bad, *self.knockout_outcomes[::-1], *self.table_outcomes]
        before, found = self.before, {}
        for outcome in ordered:
            sure, known = self.certain(outcome), before.certain(outcome) if before else []
            # What everyone is sure of was never in doubt.
            if len(sure) < len(self.table.whole) and (new := [t for t in sure if t not in known]):
                found[outcome] = new
        return found

    @property
    def swings(self) -> list[Swing]:
        """The week's changes in the title and in what the table decides, largest first."""
        found = [
            Swing(team, outcome, before, now)
            for outcome in dict.fromkeys(
                at.stretched or at for at in [self.title, *self.table_outcomes]
            )
            for team, (before, now) in self._changes(outcome).items()
            if before != now
        ]
        return sorted(found, key=lambda swing: -abs(swing.now - swing.before))

    def moves(self, outcomes: Sequence[Outcome]) -> dict[Outcome, dict[str, int]]:
        """Percentage points gained in the week, between the figures as they were printed."""
        return {
            outcome: {
                team: round(100 * now) - round(100 * before)
                for team, (before, now) in self._changes(outcome).items()
                if abs(now - before) >= 0.01
            }
            for outcome in outcomes
        }

    def _changes(self, outcome: Outcome) -> dict[str, tuple[float, float]]:
        if not (self.odds and (before := self.before) and before.odds):
            return {}
        earlier = before.odds.chances(outcome)
        now = self.odds.chances(outcome).items()
        return {team: (earlier[team], chance) for team, chance in now if team in earlier}
