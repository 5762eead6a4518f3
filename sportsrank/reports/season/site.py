"""The season report: a front page, a page for each team, and an archive of every week."""

from dataclasses import replace
from pathlib import Path

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.errors import NotEnoughDataError
from sportsrank.parallel import one_blas_thread
from sportsrank.progress import track
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.output.folder import check_free, check_same_report, file_names
from sportsrank.reports.output.report import INDEX, Report
from sportsrank.reports.preview.page import Preview
from sportsrank.reports.scope import WEEK, ReportScope
from sportsrank.reports.season import stories
from sportsrank.reports.season.archive import archive
from sportsrank.reports.season.front_page import front_page, season_method
from sportsrank.reports.season.review import SeasonReview
from sportsrank.reports.season.team_page import TeamPages
from sportsrank.reports.sections.competitions import left_out
from sportsrank.reports.sections.race_days import Races
from sportsrank.reports.weekly.page import Week
from sportsrank.results.days import DateLike


@one_blas_thread()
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
    ``top`` is how many teams have a row and a page: by default, all. A season that has no result
    yet gets a preview, which is the default once the season before it is over.
    """
    check_free(out, [INDEX])
    if preview := Preview.of(ranker, season, competition, as_of, top, seed):
        subject, files = f"{preview.scope.title} {preview.scope.season}", {INDEX: preview.page({})}
        return Report.write(out, "season", subject, files, preview.bulletin, {}, preview.notes)
    scope = _season_scope(ReportScope.of(ranker, competition, as_of, top, seed), season)
    subject = f"{scope.title} {scope.season}"
    check_same_report(out, "season", subject)
    last = Week.of(scope, Races(archived_before=scope.last_week))
    names = file_names(row.team for row in (last.power.shown if top else last.power.everyone))
    links = {team: f"teams/{name}.html" for team, name in names.items()}
    inner_links = {team: f"../{path}" for team, path in links.items()}
    weeks, files = archive(last, inner_links)
    review = SeasonReview(last, weeks)

    bulletin = stories.bulletin(review)
    method = season_method(review)
    files[INDEX], figures = front_page(review, links, bulletin=bulletin, method=method)
    pages = TeamPages.of(review, inner_links, method)
    for team in track(list(links), f"Writing each {scope.noun}'s page"):
        files[links[team]], charts = pages.page(team)
        figures |= {f"{name}: {team}": chart for name, chart in charts.items()}
    notes = [note for race in review.races for note in race.notes] + left_out(scope)
    if review.races and review.played_rounds:
        notes.append("To follow the playoffs to their winner, use `config set structure`.")
    return Report.write(out, "season", subject, files, bulletin, figures, notes)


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
        scope = scope.moved_to(last_day)
    return replace(scope, week_length=last_day - results.week_end(last_day - WEEK))
