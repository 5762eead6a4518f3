"""How the chances of the title, and of relegation or the playoffs, moved through a season."""

from collections.abc import Sequence

import numpy as np

from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import chances_chart
from sportsrank.reports.sections.outcomes import Outcome
from sportsrank.reports.sections.race import Race

_LINES = 4
# A team whose chance never moved by this much was not in the race.
_LEAST_MOVE = 0.05


def odds_charts(weeks: Sequence[Sequence[Race]]) -> dict[str, Chart]:
    """By ``Race.chart_key``, from the races of each week in order."""
    charts = {}
    for last in weeks[-1] if weeks else ():
        own = [race for races in weeks for race in races if race.name == last.name and race.odds]
        for outcome in last.charted if len(own) > 2 else ():
            if chart := _chart(own, outcome):
                charts[last.chart_key(outcome)] = chart
    return charts


def _chart(races: Sequence[Race], outcome: Outcome) -> Chart | None:
    weekly = [race.odds.chances(outcome) for race in races if race.odds]
    lines = {team: np.array([week.get(team, np.nan) for week in weekly]) for team in weekly[-1]}
    moved = {team: np.nanmax(line) - np.nanmin(line) for team, line in lines.items()}
    # Where one can have it, the favourite belongs in the chart even if it was never in doubt.
    favourite = max(weekly[-1], key=weekly[-1].__getitem__) if outcome == races[-1].title else None
    teams = sorted(lines, key=lambda team: (team != favourite, -moved[team]))
    teams = [team for team in teams[:_LINES] if team == favourite or moved[team] >= _LEAST_MOVE]
    if not teams:
        return None
    days = np.array([race.day for race in races])
    return chances_chart(f"Chance of {outcome.gerund}", days, lines, teams)
