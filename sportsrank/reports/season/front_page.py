"""A season's front page, and its charts."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sportsrank.reports.charts.calibration import calibration_chart
from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import RATING_SCALE, lines_chart, small_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.season import stories
from sportsrank.reports.season.review import SeasonReview
from sportsrank.reports.sections.matches import upsets
from sportsrank.reports.sections.method import league_method
from sportsrank.reports.sections.odds_charts import odds_charts
from sportsrank.reports.weekly.page import LEADERS
from sportsrank.reports.words import capitalised


def front_page(
    review: SeasonReview, links: Mapping[str, str], **told: Any
) -> tuple[str, dict[str, Chart]]:
    """The page and its charts. ``told`` is its bulletin and method."""
    scope = review.scope
    charts = _race_charts(review) | odds_charts([week.races for week in review.weeks])
    if review.forecasts and len(review.forecasts.calibration):
        charts["calibration"] = calibration_chart(review.forecasts.calibration)
    shown = [review.lines[row.team] for row in review.power.shown if row.team in review.lines]
    limits = [limit for lines in shown for limit in lines.limits]
    for lines in shown:
        charts[f"summary: {lines.team}"] = small_chart(lines, (min(limits), max(limits)))
    luck = list(review.luck.values())
    listed = scope.shown(len(luck))
    page = render(
        "season.html",
        title=f"{scope.title} {scope.season} {'in review' if review.is_over else 'so far'}",
        scope=scope,
        review=review,
        power=review.power,
        races=review.races,
        charts=charts,
        luck=luck[: listed - listed // 2] + luck[len(luck) - listed // 2 :],
        real_change=stories.real_change(review),
        stayed_near_top=stories.stayed_near_top(review),
        forecast_record=stories.forecast_record(review),
        upsets=upsets(review.results, set(review.power.by_team)),
        links=links,
        **told,
    )
    return page, charts


def season_method(review: SeasonReview) -> MethodNote:
    return league_method(
        review.scope,
        review.races[0].competition if review.races else None,
        hindsight=(
            "Ratings marked “looking back” use results from both before and after each week, so "
            "they are smoother than those given at the time."
        ),
        luck=(
            "Points won in play, less those expected from both sides' ratings in each match. These "
            "ratings look back over this season's matches alone, with any statistics such as shots."
        ),
        change=(
            "A test of constant strength for each entrant, against simulated seasons on the "
            "same schedule, with false discoveries held to 5% (Benjamini-Yekutieli)."
        ),
    )


def _race_charts(review: SeasonReview) -> dict[str, Chart]:
    """The leaders' ratings, and their points less an average team's after as many matches."""
    if len(review.weeks) < 2:
        return {}
    days = np.array([week.scope.day for week in review.weeks])
    strongest = [row.team for row in review.power.shown[:LEADERS]]
    ratings = {team: np.full(len(days), np.nan) for team in strongest}
    first = next(iter(review.races), None)
    leaders = first.table.whole["team"][:LEADERS] if first and not first.table.has_groups else []
    points = {team: np.full(len(days), np.nan) for team in leaders}
    for at, week in enumerate(review.weeks):
        for team in ratings.keys() & week.power.by_team.keys():
            ratings[team][at] = week.power.by_team[team].rating
        for race in week.races:
            if first and race.name == first.name and any((table := race.table.whole)["played"]):
                pace = sum(table["points"]) / sum(table["played"])
                for row in table:
                    if row["team"] in points:
                        points[row["team"]][at] = row["points"] - pace * row["played"]
    charts = {"race": lines_chart(RATING_SCALE, days, ratings, strongest)}
    if first and leaders and first.leaders:
        scale = f"{capitalised(first.table.unit)} above an average pace"
        charts["table"] = lines_chart(scale, days, points, leaders, strongest)
    return charts
