"""The season report: a front page, a page for each team, and an archive of every week."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.errors import NotEnoughDataError
from sportsrank.progress import track
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.charts.calibration import calibration_chart
from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.lines import RATING_SCALE, lines_chart, small_chart
from sportsrank.reports.charts.svg import inline_svg
from sportsrank.reports.output.folder import check_free, check_same_report, file_names
from sportsrank.reports.output.rendering import render
from sportsrank.reports.output.report import INDEX, Report
from sportsrank.reports.scope import WEEK, ReportScope
from sportsrank.reports.season.archive import archive
from sportsrank.reports.season.front_page import SeasonReview
from sportsrank.reports.season.team_page import team_page
from sportsrank.reports.sections.league_table import LeagueTable
from sportsrank.reports.sections.matches import results_with_forecasts, upsets
from sportsrank.reports.weekly.page import LEADERS, Week
from sportsrank.reports.words import capitalised
from sportsrank.results.days import DateLike, to_date


def report_season(
    ranker: Ranker,
    out: str | Path,
    *,
    season: str | None = None,
    competition: str | None = None,
    as_of: DateLike | None = None,
    top: int | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Report:
    """Write a season's site into the folder ``out``. No result after the season is used.

    With a ``competition``, it has only that one's teams and matches, though all matches are rated.
    ``top`` is how many teams have a row and a page: by default all, or the leading 50 of a large
    field.
    """
    check_free(out, [INDEX])
    asked = ReportScope.of(ranker, competition, as_of, top, seed)
    scope = _season_scope(asked, season)
    subject = f"{scope.title} {scope.season}"
    check_same_report(out, "season", subject)
    last = Week.of(scope)
    names = file_names(row.team for row in last.power.shown)
    links = {team: f"teams/{name}.html" for team, name in names.items()}
    inner_links = {team: f"../{path}" for team, path in links.items()}
    weeks, files = archive(last, inner_links)
    # Points deducted after the last match still count in the final table.
    final_table = LeagueTable.of(replace(scope, as_of=asked.as_of))
    review = SeasonReview(replace(last, table=final_table), weeks)

    results = results_with_forecasts(
        scope, scope.known.season == scope.known.find_season(scope.season)
    )
    charts = _season_charts(review)
    figures, small = dict(charts), {}
    for team in track(review.teams, f"Writing each {scope.noun}'s page"):
        files[links[team]], own = team_page(review, team, results, inner_links)
        if team in review.lines:
            own["summary"] = small_chart(review.lines[team], review.rating_limits)
            small[team] = inline_svg(own["summary"])
        figures |= {f"{name}: {team}": chart for name, chart in own.items()}

    files[INDEX] = render(
        "season.html",
        title=f"{scope.title} {scope.season} in review",
        headline=review.headline,
        stories=review.stories,
        method=review.method,
        scope=scope,
        review=review,
        power=review.last.power,
        table=review.last.table,
        charts=charts,
        small_charts=small,
        upsets=upsets(results, set(review.teams)),
        weeks=weeks,
        links=links,
    )
    return Report.write(
        out, "season", subject, files, review.headline, review.stories, figures, scope.notes
    )


def _season_scope(scope: ReportScope, season: str | None) -> ReportScope:
    """Stop at the season's last result, so that loading later seasons never changes its report."""
    results = scope.results
    if season is not None:
        scope = replace(scope, season=results.seasons[results.find_season(season)])
    elif scope.competition is not None and len(results):
        scope = replace(scope, season=results.seasons[results.season[-1]])
    days = scope.season_results.day
    if not len(days):
        raise NotEnoughDataError(
            f"{scope.competition or 'Season'} {scope.season} has no results yet. "
            "Choose another --season."
        )
    last_day = int(days[-1])
    if scope.date and last_day < scope.day:
        scope = replace(scope, as_of=to_date(last_day))
    return replace(scope, week_length=last_day - results.week_end(last_day - WEEK))


def _season_charts(review: SeasonReview) -> dict[str, Chart]:
    charts, weeks, strongest = {}, review.weeks, review.teams[:LEADERS]
    if len(weeks) > 1:
        days = np.array([week.scope.day for week in weeks])
        lines = {team: np.full(len(weeks), np.nan) for team in strongest}
        for team, ratings in lines.items():
            for week, row in review.ranked(team):
                ratings[days == week.scope.day] = row.rating
        charts["race"] = lines_chart(RATING_SCALE, days, lines, strongest)
    if len(weeks) > 1 and review.last.table:
        charts["table"] = _table_race(weeks, strongest)
    if review.forecasts and len(review.forecasts.calibration):
        charts["calibration"] = calibration_chart(review.forecasts.calibration)
    return charts


def _table_race(weeks: Sequence[Week], beside: Sequence[str]) -> Chart:
    """Each team's points less those of an average team after as many matches."""
    tables = {week.scope.day: week.table for week in weeks if week.table}
    final = list(tables.values())[-1]
    lines = {team: np.full(len(tables), np.nan) for team in final.whole["team"]}
    for order, table in enumerate(tables.values()):
        points, played = np.array(table.whole["points"]), np.array(table.whole["played"])
        above = points - played * points.sum() / max(played.sum(), 1)
        for team, value in zip(table.whole["team"], above, strict=True):
            lines[team][order] = value
    scale = f"{capitalised(final.unit)} above an average pace"
    return lines_chart(scale, np.array(list(tables)), lines, list(lines)[:LEADERS], beside)
