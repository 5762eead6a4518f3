"""Adding up a season's results, for one run (the real one) or for thousands at once."""

from collections.abc import Sequence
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

    @classmethod
    def joined(cls, parts: Sequence["Scorelines"]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints | Bools) -> Self:
        return self._make(column[rows] for column in self)

    def swapped(self, where: Bools | bool) -> Self:
        """With the sides' fortunes exchanged in those rows."""
        return self._replace(
            outcome=np.where(where, 1 - self.outcome, self.outcome),
            home_score=np.where(where, self.away_score, self.home_score),
            away_score=np.where(where, self.home_score, self.away_score),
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


class Matches:
    """Some matches of a season, and the ways in which they can end.

    ``sides`` is a row of home teams and a row of visitors, numbered within the season.
    """

    def __init__(self, sides: Ints, scorelines: Scorelines, points: Points) -> None:
        self.sides, self.scorelines, self.points = sides, scorelines, points
        self._worth: dict[Statistic, Floats] = {}

    def worth(self, statistic: Statistic) -> Floats:
        """:meth:`Scorelines.worth`, in single precision wherever that adds up exactly."""
        if statistic not in self._worth:
            worth = self.scorelines.worth(statistic, self.points)
            largest_total = np.abs(worth).max(initial=0) * self.sides.size
            exact = largest_total < 2**22 and not (worth % 0.25).any()
            self._worth[statistic] = worth.astype(np.float32) if exact else worth
        return self._worth[statistic]

    @cached_property
    def of_each_team(self) -> list[list[tuple[int, Ints]]]:
        """For the home side and then the visitors: each team, with its matches on that side."""
        return [
            [(team, np.flatnonzero(side == team)) for team in np.unique(side)]
            for side in self.sides
        ]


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

    def add_to(self, total: Floats, statistic: Statistic, times: Floats | None = None) -> None:
        """Add to ``total``, which is teams by runs, each match ``times`` its opponent's value."""
        matches, endings = self
        for side, worth in enumerate(matches.worth(statistic)):
            if endings.shape[1] == 1 and (times is None or times.shape[1] == 1):
                values = worth[endings[:, 0]]
                if times is not None:
                    values = values * times[matches.sides[1 - side], 0]
                total += np.bincount(matches.sides[side], values, len(total))[:, None]
                continue
            # A team at a time, since its matches in all runs fit the processor's cache.
            for team, rows in matches.of_each_team[side]:
                values = worth.take(endings[rows], mode="wrap")
                if times is not None:
                    values = values * times[matches.sides[1 - side, rows]]
                total[team] += values.sum(axis=0)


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
            for part in self.parts:
                part.add_to(total, statistic)
            if statistic == "points":
                total += self.adjustments[:, None]
            self._totals[statistic] = total
        return self._totals[statistic]

    def opponents_points(self, weight: Statistic) -> Floats:
        """Teams by runs: each opponent's points, times what the match added to ``weight``."""
        total = np.zeros(self.shape)
        for part in self.parts:
            part.add_to(total, weight, times=self.total("points"))
        return total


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
