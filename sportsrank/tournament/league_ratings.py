"""What a league's results say about a tournament's entrants."""

from collections.abc import Mapping

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.chances.link import logistic
from sportsrank.ranking.ranker import Ranker
from sportsrank.ranking.ratings import Ratings
from sportsrank.ranking.scope.ranked_teams import RankedTeams
from sportsrank.results.active import appearances
from sportsrank.results.history import History
from sportsrank.tournament.rules import MOST_ENTRANTS, check_count
from sportsrank.tournament.simulated.instances import Truth

# The standard deviation, in log-odds, of form on the day about an entrant's true rating.
_FORM_SD = 0.3


def past_ratings(history: History, teams: Mapping[str, str]) -> dict[str, tuple[float, float]]:
    """By entrant, a rating and its standard error, given each entrant's name in the league."""
    played = dict(zip(history.teams, appearances(history.played), strict=True))
    known = sorted((team, entrant) for entrant, team in teams.items() if played.get(team))
    if len(known) < 2:
        return {}
    ratings = _latest(Ranker(history), np.array([history.teams.index(team) for team, _ in known]))
    errors = np.hypot(next(ratings.standard_errors()), _FORM_SD)
    return {
        entrant: (float(rating), float(error))
        for (_, entrant), rating, error in zip(known, ratings.centred(0), errors, strict=True)
    }


def league_truth(ranker: Ranker) -> Truth:
    """Matches between the active teams on neutral ground, if their ratings were exactly right."""
    history = ranker.results
    ((teams, _),) = RankedTeams(history).on(np.array([history.last_result_day]), "at present")
    check_count("the number of active teams", len(teams), 2, MOST_ENTRANTS)
    rating: Floats = _latest(ranker, teams).centred(0)
    wins = logistic(rating[:, None] - rating - ranker.model().link(history.last_result_day).draw)
    draws = np.maximum(1 - wins - wins.T, 0)
    return Truth.of(wins + draws / 2, draws)


def _latest(ranker: Ranker, teams: Ints) -> Ratings:
    day = np.array([float(ranker.results.last_result_day)])
    return ranker.model().ratings(day, [teams], hindsight=False)
