"""The weekly report: one page, and its ranking as Markdown, a picture and CSV."""

from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.parallel import one_blas_thread
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.charts.card import CARD_DPI, card_notes, ranking_card
from sportsrank.reports.charts.chart import Chart
from sportsrank.reports.charts.figures import png
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.preview.page import Preview
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.stories.state_of_play import StateOfPlay
from sportsrank.reports.weekly.newsletter import newsletter
from sportsrank.reports.weekly.page import Week
from sportsrank.results.days import DateLike

_MARKDOWN, _CARD, _CSV = "ranking.md", "card.png", "ranking.csv"
_DOWNLOADS = {"Markdown": _MARKDOWN, "Picture": _CARD, "CSV": _CSV}


@one_blas_thread()
def report_weekly(
    ranker: Ranker,
    out: str | Path,
    *,
    competition: str | None = None,
    as_of: DateLike | None = None,
    top: int | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Report:
    """Write the report of the seven days up to ``as_of`` into the folder ``out``.

    Without ``as_of`` it is the week of the last result, which ends on the league's ``week_ends``.
    With a ``competition``, it has only that one's teams and matches, though all matches are rated.
    ``top`` is how many teams the page shows: by default all, or the leading 50 of a large field.
    Between two seasons it is the preview of the next, if its fixtures or teams are loaded.
    """
    if preview := Preview.of(ranker, None, competition, as_of, top, seed):
        return _write(out, preview, preview.page(_DOWNLOADS), {})
    scope = ReportScope.of(ranker, competition, as_of, top, seed).to_end_of_week()
    week = Week.of(scope)
    return _write(out, week, *week.page(downloads=_DOWNLOADS, site=None, links={}))


def _write(out: str | Path, told: Week | Preview, page: str, charts: Mapping[str, Chart]) -> Report:
    """The page, and beside it the files that share its ranking, if it has one."""
    files: dict[str, str | bytes] = {INDEX: page}
    figures: dict[str, Chart | Figure] = dict(charts)
    notes = told.notes
    if power := told.power:
        scope = told.scope
        before = () if power.caution else power.leaders_before
        headline = StateOfPlay(scope, power, ()).strongest(before).headline
        # The large words are about the rows, which are by strength, and the week's news is small.
        title = told.title + f" · {told.bulletin.headline}" * (told.bulletin.headline != headline)
        new = told.newcomers if isinstance(told, Preview) else ()
        figures["card"] = card = ranking_card(title, headline, power, scope.last_week_date, new)
        notes += card_notes(power)
        files[_MARKDOWN] = newsletter(told, power)
        files[_CARD], files[_CSV] = png(card, CARD_DPI), csv_text(power.to_table())
    return Report.write(out, "weekly", told.scope.title, files, told.bulletin, figures, notes)
