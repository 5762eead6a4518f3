"""The ways in which a match can end, and what each is worth in a table."""

from collections.abc import Sequence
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
    """NaN where both sides forfeited, so that neither has any share of the match."""
    home_score: Floats
    away_score: Floats
    overtime: Bools

    @classmethod
    def of(cls, results: History) -> Self:
        unscored = np.isnan(results.home_score + results.away_score)
        return cls(
            np.where(results.decided_by == DecidedBy.DOUBLE_FORFEIT, np.nan, results.outcome),
            np.where(unscored, 0, results.home_score),
            np.where(unscored, 0, results.away_score),
            np.isin(results.decided_by, (DecidedBy.OVERTIME, DecidedBy.SHOOTOUT)),
        )

    @classmethod
    def joined(cls, parts: Sequence["Scorelines"]) -> Self:
        return cls._make(map(np.concatenate, zip(*parts, strict=True)))

    def take(self, rows: Ints | Bools) -> Self:
        return type(self)._make(column[rows] for column in self)

    def swapped(self, where: Bools | bool) -> Self:
        """With the home and away sides' results and scores exchanged in those rows."""
        return self._replace(
            outcome=np.where(where, 1 - self.outcome, self.outcome),
            home_score=np.where(where, self.away_score, self.home_score),
            away_score=np.where(where, self.home_score, self.away_score),
        )

    def worth(self, statistic: Statistic, points: Points) -> Floats:
        """What each adds to that statistic: a row for the home side, and one for the visitors."""
        share = np.nan_to_num([self.outcome, 1 - self.outcome])
        scored = np.array([self.home_score, self.away_score])
        won, lost, away = share == 1, share == 0, np.array([[False], [True]])
        win = np.where(self.overtime, points.overtime_win, points.win)
        loss = np.where(self.overtime, points.overtime_loss, points.loss)
        worth = {
            "played": np.ones_like(share),
            "points": np.where(won, win, np.where(lost, loss, points.draw)),
            "wins": won,
            "draws": ~won & ~lost,
            "overtime-losses": lost & self.overtime,
            "regulation-wins": won & ~self.overtime,
            "away-wins": won & away,
            "scored": scored,
            "conceded": scored[::-1],
            "difference": scored - scored[::-1],
            "away-scored": scored * away,
            "share": share,
        }
        return np.asarray(worth[statistic], np.float64)
