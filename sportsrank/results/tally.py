"""Adding up a season's results, for one run (the real one) or for thousands at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, Self, TypeAlias

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.results.codes import DecidedBy
from sportsrank.results.history import History
from sportsrank.settings.rules import Points

Statistic: TypeAlias = Literal[
    "played",
    "points",
    "wins",
    "draws",
    "overtime-losses",
    "regulation-wins",
    "away-wins",
    "scored",
    "conceded",
    "difference",
    "away-scored",
    "share",
]


class Scorelines(NamedTuple):
    """Ways in which a match can end. Scores are 0 where there are none."""

    outcome: Floats
    home_score: Floats
    away_score: Floats
    overtime: Bools

    @classmethod
    def of(cls, results: History) -> Self:
        unscored = np.isnan(results.home_score + results.away_score)
        return cls(
            results.outcome,
            np.where(unscored, 0, results.home_score),
            np.where(unscored, 0, results.away_score),
            np.isin(results.decided_by, (DecidedBy.OVERTIME, DecidedBy.SHOOTOUT)),
        )

    def worth(self, statistic: Statistic, points: Points) -> Floats:
        """What each adds to that statistic: a row for the home side, and one for the visitors."""
        share = np.array([self.outcome, 1 - self.outcome])
        scored = np.array([self.home_score, self.away_score])
        won, lost, away = share == 1, share == 0, np.array([[False], [True]])
        win = np.where(self.overtime, points.overtime_win, points.win)
        loss = np.where(self.overtime, points.overtime_loss, points.loss)
        worth = {
            "played": lambda: np.ones_like(share),
            "points": lambda: np.where(won, win, np.where(lost, loss, points.draw)),
            "wins": lambda: won,
            "draws": lambda: ~won & ~lost,
            "overtime-losses": lambda: lost & self.overtime,
            "regulation-wins": lambda: won & ~self.overtime,
            "away-wins": lambda: won & away,
            "scored": lambda: scored,
            "conceded": lambda: scored[::-1],
            "difference": lambda: scored - scored[::-1],
            "away-scored": lambda: scored * away,
            "share": lambda: share,
        }
        return np.asarray(worth[statistic](), float)


@dataclass(frozen=True, eq=False)
class Matches:
    """Some matches of a season, and the ways in which they can end."""

    sides: Ints
    """A row of home teams and a row of visitors, numbered within the season."""
    scorelines: Scorelines
    points: Points

    def worth(self, statistic: Statistic) -> Floats:
        if statistic not in self._worth:
            self._worth[statistic] = self.scorelines.worth(statistic, self.points)
        return self._worth[statistic]

    @cached_property
    def _worth(self) -> dict[Statistic, Floats]:
        return {}


class Runs(NamedTuple):
    """How some matches ended in each run."""

    matches: Matches
    endings: Ints
    """Matches by runs, indexing the scorelines. One column stands for every run alike."""

    @classmethod
    def real(cls, results: History, teams: Ints, points: Points) -> Self:
        """Matches that were really played, among ``teams`` (ascending)."""
        sides = np.searchsorted(teams, [results.home, results.away])
        matches = Matches(sides, Scorelines.of(results), points)
        return cls(matches, np.arange(len(results))[:, None])


class Tally:
    """The totals of each team in each run."""

    def __init__(self, parts: Sequence[Runs], adjustments: Floats) -> None:
        self.parts = parts
        self.adjustments = adjustments
        self.shape = (len(adjustments), max(part.endings.shape[1] for part in parts))
        self._totals: dict[Statistic, Floats] = {}

    def total(self, statistic: Statistic) -> Floats:
        """Teams by runs."""
        if statistic not in self._totals:
            total = np.zeros(self.shape)
            for matches, endings in self.parts:
                for side, worth in zip(matches.sides, matches.worth(statistic), strict=True):
                    total += self._by_team(side, worth[endings])
            if statistic == "points":
                total += self.adjustments[:, None]
            self._totals[statistic] = total
        return self._totals[statistic]

    def opponents_points(self, weight: Statistic) -> Floats:
        """Teams by runs: each opponent's points, times what the match added to ``weight``."""
        total, points = np.zeros(self.shape), self.total("points")
        for matches, endings in self.parts:
            sides = zip(matches.sides, matches.sides[::-1], matches.worth(weight), strict=True)
            for side, opponent, worth in sides:
                total += self._by_team(side, worth[endings] * points[opponent])
        return total

    def _by_team(self, side: Ints, values: Floats) -> Floats:
        teams, runs = self.shape[0], values.shape[1]
        cells = side[:, None] * runs + np.arange(runs)
        return np.bincount(cells.ravel(), values.ravel(), teams * runs).reshape(teams, runs)


class MiniLeagues:
    """The matches that teams played against those with which they are level."""

    def __init__(self, tally: Tally, team: Ints, run: Ints, tie: Ints) -> None:
        """One entry for each team that is level in a run. Within a run, ``tie`` names its set."""
        runs, column = np.unique(run, return_inverse=True)
        size = tally.shape[0]
        ties = np.repeat(-1 - np.arange(size)[:, None], len(runs), axis=1)
        ties[team, column] = tie
        entries = np.empty(ties.shape, np.intp)
        entries[team, column] = np.arange(len(team))
        self._size = len(team)
        self._found = []
        for matches, endings in tally.parts:
            home, away = matches.sides
            match, column = np.divmod(np.flatnonzero(ties[home] == ties[away]), len(runs))
            ending = endings[match, runs[column] if endings.shape[1] > 1 else 0]
            self._found.append((matches, entries[matches.sides[:, match], column], ending))

    def total(self, statistic: Statistic) -> Floats:
        """One for each entry."""
        total = np.zeros(self._size)
        for matches, entries, ending in self._found:
            worth = matches.worth(statistic)[:, ending]
            total += np.bincount(entries.ravel(), worth.ravel(), self._size)
        return total
