"""The chances of each result where scores are goals, from each side's attack and defence."""

import math

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.compiled import compiled
from sportsrank.ranking.models.chances.link import logistic
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.inputs.running_estimates import running_total
from sportsrank.ranking.models.state_space.dynamics import Records
from sportsrank.ranking.models.state_space.evidence import expected_goals, goal_slope
from sportsrank.settings.link import LinkSettings

# Real margins scatter a little less than Poisson's, so a given edge wins a little more often.
_SHARPNESS = 1.07
_SHARPNESS_DEVIATION = 0.07
_PRIOR_DRAWS = 20
# With this many goals the margin is as good as normal, so more would not change the chances.
_MOST_GOALS = 100.0


class GoalChances:
    """Poisson's chances, corrected by how often draws and favourites have really come in."""

    def __init__(
        self, past: Pairings, answers: Records, outcome: Floats, link: LinkSettings
    ) -> None:
        """Learn the corrections from every past match, and the filter's answer before it."""
        self._day, self._link = past.day, link
        lead, draw = self._uncorrected(past, answers)
        drawn, chance = outcome == 0.5, logistic(lead)
        lead *= ~drawn
        gradient, information = lead * (outcome - chance), lead**2 * chance * (1 - chance)
        terms = (drawn, draw, ~drawn, 1 - draw, gradient, information)
        totals = running_total(np.column_stack(terms), past.day, link.half_life)
        self._totals = np.concatenate((np.zeros_like(totals[:1]), totals))

    def __call__(self, pairings: Pairings, answers: Records) -> Floats:
        """Rows of the chances of a home win, a draw and an away win."""
        totals = self._totals[np.searchsorted(self._day, pairings.known, "right")]
        drawn, draws_expected, won, wins_expected, gradient, information = totals.T
        lead, draw = self._uncorrected(pairings, answers)
        lead *= 1 + gradient / (information + _SHARPNESS_DEVIATION**-2)
        # Where level matches go to overtime, there are no draws to expect.
        draw_odds = draw / (1 - draw) * (drawn + _PRIOR_DRAWS * (self._link.draw > 0))
        draw_odds *= (wins_expected + _PRIOR_DRAWS) / (
            (draws_expected + _PRIOR_DRAWS) * (won + _PRIOR_DRAWS)
        )
        odds = np.column_stack((logistic(lead), draw_odds, logistic(-lead)))
        chances: Floats = odds / odds.sum(axis=1, keepdims=True)
        return chances

    def _uncorrected(self, pairings: Pairings, answers: Records) -> tuple[Floats, Floats]:
        home = (answers["home"] + answers["venue"]) * ~pairings.neutral
        edge = answers["gap"] + home + self._link.rest * pairings.rest
        edge *= _SHARPNESS / np.sqrt(1 + np.pi / 8 * answers["variance"])
        usual = np.minimum(answers["usual_goals"], _MOST_GOALS)
        return _poisson(edge, usual, usual * answers["openness"])


@compiled
def _poisson(edge: Floats, usual_goals: Floats, even_goals: Floats) -> tuple[Floats, Floats]:
    """The log-odds of a home win against an away win, and the chance of a draw."""
    lead, draw = np.empty(len(edge)), np.empty(len(edge))
    for k in range(len(edge)):
        home, away = expected_goals(edge[k], goal_slope(usual_goals[k]), even_goals[k])
        home, away = min(home, 5 * _MOST_GOALS), min(away, 5 * _MOST_GOALS)
        home_exactly, away_exactly = math.exp(-home), math.exp(-away)
        home_fewer = away_fewer = level = 0.0
        home_win = away_win = 1e-12
        for goals in range(1, int(max(home, away) + 7 * math.sqrt(max(home, away))) + 7):
            home_win += home_exactly * away_fewer
            away_win += away_exactly * home_fewer
            level += home_exactly * away_exactly
            home_fewer, away_fewer = home_fewer + home_exactly, away_fewer + away_exactly
            home_exactly, away_exactly = home_exactly * home / goals, away_exactly * away / goals
        lead[k], draw[k] = math.log(home_win / away_win), level / (level + home_win + away_win)
    return lead, draw
