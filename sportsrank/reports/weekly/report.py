"""The weekly report: one page, and its ranking as Markdown, a picture and CSV."""

from pathlib import Path

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.charts.card import CARD_DPI, ranking_card
from sportsrank.reports.charts.figures import png
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.weekly.newsletter import newsletter
from sportsrank.reports.weekly.page import Week
from sportsrank.results.days import DateLike

_MARKDOWN, _CARD, _CSV = "ranking.md", "card.png", "ranking.csv"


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
    """
    week = Week.of(ReportScope.of(ranker, competition, as_of, top, seed).to_end_of_week())
    downloads = {"Markdown": _MARKDOWN, "Picture": _CARD, "CSV": _CSV}
    page, charts = week.page(downloads=downloads, site=None, links={})
    card = ranking_card(week.title, week.headline, week.power)
    files: dict[str, str | bytes] = {
        INDEX: page,
        _MARKDOWN: newsletter(week),
        _CARD: png(card, CARD_DPI),
        _CSV: csv_text(week.power.to_table()),
    }
    notes = week.scope.notes
    if week.why_no_odds and not week.scope.is_year_round:
        notes.append(week.why_no_odds)
    figures = charts | {"card": card}
    return Report.write(
        out, "weekly", week.scope.title, files, week.headline, week.stories, figures, notes
    )
