"""One team's page in a season's site."""

from collections.abc import Mapping, Sequence

import numpy as np

from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import places_chart, rating_chart
from sportsrank.reports.output.rendering import render
from sportsrank.reports.season.front_page import SeasonReview
from sportsrank.reports.sections.matches import PlayedMatch


def team_page(
    review: SeasonReview,
    team: str,
    results: Sequence[PlayedMatch],
    links: Mapping[str, str],
) -> tuple[str, dict[str, Chart]]:
    """The page and its charts. ``results`` are all of the season's."""
    scope, power, table = review.scope, review.last.power, review.last.table
    charts = {}
    if lines := review.lines.get(team):
        charts["rating"] = rating_chart(lines)
        ranked = review.ranked(team)
        days = np.array([week.scope.day for week, _ in ranked])
        places = {"By strength": np.array([row.rank for _, row in ranked], float)}
        charts["rank"] = places_chart("Place", days, places, power.last_rank)
    standings = (row for rows in table.parts.values() for row in rows) if table else ()
    page = render(
        "team.html",
        title=f"{team}: {scope.title} {scope.season}",
        headline=team,
        stories={},
        method=review.method,
        scope=scope,
        review=review,
        power=power,
        table=table,
        row=power.by_team[team],
        standing=next((row for row in standings if row["team"] == team), None),
        luck=review.luck.get(team),
        charts=charts,
        results=[
            each.seen_by(team) for each in results if team in each.home_players + each.away_players
        ],
        weeks=review.ranked(team),
        links=links,
    )
    return page, charts
