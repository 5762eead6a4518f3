"""What a day's matches teach besides strength: about newcomers, venues and openness."""

import math

from sportsrank.arrays import Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import Record, Records, strength_variance
from sportsrank.ranking.models.state_space.evidence import damp_outlier, expected_goals, goal_slope
from sportsrank.ranking.models.state_space.matchday import even_goals

# The share of a team's own home advantage that changes from one match day to the next.
_VENUE_TURNOVER = 0.001


@compiled
def learn_newcomers(playing: Ints, teams: Records, league: Record) -> None:
    """Update the newcomers' level from each team, as far as its own level rests on that prior."""
    gradient = information = 0.0
    for k in range(len(playing)):
        team = teams[playing[k]]
        share = 1 / (1 + team.precision * strength_variance(team))
        out_of_date = team.prior_share * league.newcomer - team.prior_level
        gradient += share * team.prior_share * (team.gradient - team.precision * out_of_date)
        information += share * team.prior_share**2 * team.precision
        left = 1 - share * team.precision * (team.level_variance + team.covariance)
        left = left if team.prior_share > 1e-6 else 0.0
        team.prior_share *= left
        team.prior_level *= left
    league.newcomer_variance /= 1 + league.newcomer_variance * information
    league.newcomer += league.newcomer_variance * gradient


@compiled
def learn_venues(
    matches: Records, sites: Records, playing: Ints, teams: Records, league: Record
) -> None:
    """A home side that does better than expected suggests that venue matters to both sides."""
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        weight = matches[k].at_home * sites[k].weight
        gradient = weight * (sites[k].gap - (home.level + home.form - away.level - away.form))
        home.precision, home.gradient = home.precision + weight, home.gradient + gradient
        away.precision, away.gradient = away.precision + weight, away.gradient + gradient
    for k in range(len(playing)):
        team = teams[playing[k]]
        team.venue_variance += 2 * _VENUE_TURNOVER * (league.venue_variance - team.venue_variance)
        team.venue_variance /= 1 + team.venue_variance * team.precision
        team.venue += team.venue_variance * team.gradient - _VENUE_TURNOVER * team.venue
        team.precision = team.gradient = 0


@compiled
def learn_openness(matches: Records, playing: Ints, teams: Records, league: Record) -> None:
    """Strength is attack plus defence. Openness, attack less defence, shows in the total goals."""
    for k in range(len(matches)):
        match = matches[k]
        if not math.isnan(match.goals):
            home, away = teams[match.home], teams[match.away]
            edge = home.level + home.form - away.level - away.form + match.at_home * league.home
            even = even_goals(league, home.openness + away.openness)
            home_goals, away_goals = expected_goals(edge, goal_slope(league.goals), even)
            goals = home_goals + away_goals
            for team, other in ((home, away), (away, home)):
                share = 1 / (1 + goals * other.openness_variance)
                team.precision += share * goals
                team.gradient += share * damp_outlier(match.goals - goals, goals)
    for k in range(len(playing)):
        team = teams[playing[k]]
        team.openness_variance /= 1 + team.openness_variance * team.precision
        team.openness += team.openness_variance * team.gradient
        team.precision = team.gradient = 0
