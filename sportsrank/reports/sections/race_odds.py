"""The odds on how a competition will end, and the coming matches that move them most."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple, Self

from sportsrank.reports.sections.outcomes import Outcome
from sportsrank.reports.words import chance, plain, possessive


@dataclass(frozen=True, eq=False)
class RaceOdds:
    by_team: dict[str, dict[str, Any]]
    """The rows of ``odds``, in its order."""
    runs: int
    remaining: int
    """How many matches the table has left."""
    caveats: list[str]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """By expected points."""
        return sorted(self.by_team.values(), key=lambda row: -row["expected_points"])

    def chances(self, outcome: Outcome) -> dict[str, float]:
        """Empty if there are no odds on it."""
        column = outcome.column
        return {team: row[column] for team, row in self.by_team.items() if column in row}

    def has_certainty(self, outcomes: Sequence[Outcome]) -> bool:
        return any({0, 1} & {*self.chances(each).values()} for each in outcomes)

    def likely(self, team: str) -> str:
        """The range of its final points."""
        row = self.by_team[team]
        return "–".join(dict.fromkeys(plain(row[end]) for end in ("points_low", "points_high")))


class Stake(NamedTuple):
    """A coming match, and what it means to the side that has more riding on it."""

    home: str
    away: str
    date: date | None
    sentence: str

    @classmethod
    def of(cls, row: Mapping[str, Any], outcome: Outcome, draw: str) -> Self:
        """From a row of ``stakes``. ``draw`` is the sport's word, or empty to leave those out."""
        results = {"p_if_win": "a win", "p_if_draw": draw, "p_if_loss": "a defeat"}
        *others, last = (
            f"{chance(row[column])} with {result}"
            for column, result in results.items()
            if result and row[column] is not None
        )
        whose = possessive(row["team"])
        sentence = f"{whose} chance of {outcome.gerund} is {', '.join(others)} and {last}."
        return cls(row["home"], row["away"], row["date"], sentence)
