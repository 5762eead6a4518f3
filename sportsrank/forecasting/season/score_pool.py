"""Plausible scores for simulated matches, borrowed from the league's own recent results."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.results.codes import DecidedBy
from sportsrank.results.history import History
from sportsrank.results.scorelines import Scorelines

_RECENT = 3000


class ScorePool:
    """Recent wins, narrowest first and written as home wins, and recent draws."""

    def __init__(self, history: History, rng: np.random.Generator) -> None:
        played = history.played
        complete = played.select(played.decided_by != DecidedBy.RETIREMENT)
        recent = Scorelines.of(
            (complete if len(complete) else played).select(slice(-_RECENT, None))
        )
        recent = recent.take(rng.permutation(len(recent.outcome)))
        recent = recent.swapped(recent.outcome == 0)
        wins, draws = recent.take(recent.outcome == 1), recent.take(recent.outcome != 1)
        if not len(draws.outcome):
            low = wins.away_score
            draws = Scorelines(wins.outcome / 2, low, low, np.zeros(len(low), bool))
        if not len(wins.outcome):
            lead = float(not np.isnan(played.home_score).all())
            wins = draws._replace(outcome=draws.outcome * 2, home_score=draws.home_score + lead)
        self.wins = wins.take(np.lexsort((~wins.overtime, wins.home_score - wins.away_score)))
        self.draws = draws

    def for_performances(self, performance: Floats, draw: float, spread: float) -> Scorelines:
        """The ending of a match in which the home side outplays the visitors by so many log-odds.

        Performances are logistic with scale ``spread`` over all matches. A win at some quantile of
        those beyond ``draw`` gets the real win at that quantile, so strong teams win by more.
        """
        rarer = (1 + np.exp(draw / spread)) / (1 + np.exp(np.abs(performance) / spread))
        wins, draws = len(self.wins.outcome), len(self.draws.outcome)
        win: Ints = np.minimum(((1 - rarer) * wins).astype(np.intp), wins - 1)
        drawn = np.abs(performance) < draw
        rows = np.where(drawn, wins + np.arange(len(performance)) % draws, win)
        return Scorelines.joined([self.wins, self.draws]).take(rows).swapped(performance < 0)
