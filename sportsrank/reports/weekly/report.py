"""The weekly report: one page, and its ranking as Markdown, a picture and CSV."""

from pathlib import Path

from sportsrank.arrays import DEFAULT_SEED, Seed
from sportsrank.ranking.ranker import Ranker
from sportsrank.reports.charts.card import CARD_DPI, ranking_card
from sportsrank.reports.charts.figures import png
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.preview.page import Preview
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.weekly.newsletter import newsletter
from sportsrank.reports.weekly.page import Week
from sportsrank.results.days import DateLike

_MARKDOWN, _CARD, _CSV = "ranking.md", "card.png", "ranking.csv"
_DOWNLOADS = {"Markdown": _MARKDOWN, "Picture": _CARD, "CSV": _CSV}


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
        return _write_preview(preview, out)
    scope = ReportScope.of(ranker, competition, as_of, top, seed).to_end_of_week()
    week = Week.of(scope)
    page, charts = week.page(downloads=_DOWNLOADS, site=None, links={})
    bulletin, power = week.bulletin, week.power
    card = ranking_card(week.title, bulletin.headline, power, scope.last_week_date)
    incomplete = week.schedule.incomplete
    files: dict[str, str | bytes] = {
        INDEX: page,
        _MARKDOWN: newsletter(scope, week.title, bulletin, power, week.races, incomplete),
        _CARD: png(card, CARD_DPI),
        _CSV: csv_text(power.to_table()),
    }
    notes = [note for race in week.races for note in race.notes]
    if incomplete:
        notes.append(
            f"The week runs to {scope.date} and has matches still to come. The next report will "
            "not list them, so write this one again once they are loaded. For the week before, "
            f"give --as-of {scope.last_week_date}. `config set week_ends DAY` moves the week's end."
        )
    figures = charts | {"card": card}
    return Report.write(out, "weekly", scope.title, files, bulletin, figures, notes)


def _write_preview(preview: Preview, out: str | Path) -> Report:
    scope, title, bulletin = preview.scope, preview.title, preview.bulletin
    files: dict[str, str | bytes] = {INDEX: preview.page(_DOWNLOADS)}
    figures = {}
    if power := preview.power:
        figures["card"] = ranking_card(title, bulletin.headline, power)
        files[_MARKDOWN] = newsletter(scope, title, bulletin, power, notice=preview.notice)
        files[_CARD], files[_CSV] = png(figures["card"], CARD_DPI), csv_text(power.to_table())
    return Report.write(out, "weekly", scope.title, files, bulletin, figures, preview.notes)
