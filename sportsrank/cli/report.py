"""``report``: weekly, season and tournament pages."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sportsrank.cli import options
from sportsrank.cli.database import open_store, read_history
from sportsrank.cli.output import note, say

if TYPE_CHECKING:
    from sportsrank.reports.output.report import Report

_out = click.option(
    "--out",
    required=True,
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. Only a report's own files there are ever replaced.",
)
_competition = click.option(
    "--competition",
    metavar="NAME",
    help="Only its teams and matches. Default: the whole league, with the table of `standings`.",
)
_top = click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="Show this many teams. Default: all, or the leading 50 of more than 64.",
)


@click.group()
def report() -> None:
    """Write pages to publish: weekly, season or tournament.

    \b
    Example:
      sportsrank report weekly --out week/
    """


@report.command()
@options.league
@_competition
@options.as_of
@_out
@_top
@options.model
@options.seed
def weekly(league: str | None, model: str | None, **asked: Any) -> None:
    """The news, table, power ranking, results and forecasts of one week.

    Without --as-of it is the week of the last result, to the day that the `week_ends` setting
    names. Beside index.html it writes Markdown, a picture to share and CSV.

    \b
    Example:
      sportsrank report weekly --as-of 2016-01-18 --out week/
    """
    from sportsrank.ranking.ranker import Ranker
    from sportsrank.reports.weekly.report import report_weekly

    _announce(report_weekly(Ranker(read_history(league), model=model), **asked))


@report.command()
@options.league
@options.season
@_competition
@options.as_of
@_out
@_top
@options.model
@options.seed
def season(league: str | None, model: str | None, **asked: Any) -> None:
    """A season's site, with a page for each team and each week.

    \b
    Example:
      sportsrank report season --season 2015-16 --out site/
    """
    from sportsrank.ranking.ranker import Ranker
    from sportsrank.reports.season.site import report_season

    _announce(report_season(Ranker(read_history(league), model=model), **asked))


@report.command()
@click.argument("name")
@_out
def tournament(name: str, out: Path) -> None:
    """Who plays whom, the standings and the results.

    \b
    Example:
      sportsrank report tournament "Darts Open" --out darts/
    """
    from sportsrank.reports.tournament.page import report_tournament
    from sportsrank.tournament.live import find_tournament, load_tournament

    with open_store() as store:
        scheduler, stored = load_tournament(store, name), find_tournament(store, name)
        name, sport = stored.name, stored.league.sport if stored.league else None
    _announce(report_tournament(scheduler, out, name=name, sport=sport))


def _announce(written: "Report") -> None:
    say(str(written.path))
    for remark in written.notes:
        note(remark)
