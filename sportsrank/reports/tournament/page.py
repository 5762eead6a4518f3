"""The tournament report: who plays whom, who is selected and why, and how sure that is."""

from itertools import groupby
from pathlib import Path
from typing import Any

from sportsrank.errors import SportsrankError
from sportsrank.reports.charts.wrong_picks import wrong_picks_chart
from sportsrank.reports.output.folder import earlier_rows
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.tournament.standings import MEANINGS, figures, table_rows
from sportsrank.reports.tournament.stories import tournament_bulletin
from sportsrank.reports.words import capitalised, counted
from sportsrank.results.wording import record_letters
from sportsrank.settings.configuration import Configuration
from sportsrank.tournament.event.round_sheet import RoundSheet
from sportsrank.tournament.event.verdicts import Verdict
from sportsrank.tournament.scheduler import TournamentScheduler

_CSV = "matches.csv"
_MOST_RESULTS = 240
_DOUBT_EFFORT, _FEWEST_POINTS, _MOST_POINTS = 4000, 10, 60
_STAGES = {1: "the final", 2: "the semi-finals", 4: "the quarter-finals"}


def report_tournament(
    scheduler: TournamentScheduler,
    out: str | Path,
    *,
    name: str = "Tournament",
    sport: str | None = None,
) -> Report:
    """Write a tournament's page into the folder ``out``. No pairing is issued by doing so.

    Records read as they do in ``sport``, and by default as wins, draws and losses.
    """
    ledger, finished = scheduler.ledger, scheduler.finished
    standing, sheet, results = scheduler.standing(), scheduler.sheet(), scheduler.results()
    scoring = (Configuration(sport) if sport else Configuration()).settings().points
    letters = record_letters(scoring, has_draws=any(standing.table["drawn"]))
    # A tournament's results do not say whether there was overtime.
    letters = [letter for letter in letters if letter != "OTL"]
    rows = table_rows(standing, ledger, letters)
    groups: dict[Verdict, list[str]] = {}
    for row in rows:
        groups.setdefault(row["verdict"], []).append(row["entrant"])
    _check_same_tournament(out, name, ledger.names)
    # Each point of the curve costs the cube of the field.
    points = min(max(_DOUBT_EFFORT // len(ledger.names), _FEWEST_POINTS), _MOST_POINTS)
    charts = {"doubt": wrong_picks_chart(scheduler.doubt(points))} if len(results) else {}
    bulletin = tournament_bulletin(scheduler, sheet, rows, groups)
    page = render(
        "tournament.html",
        title=name,
        bulletin=bulletin,
        method=_method(scheduler),
        top=scheduler.rules.top,
        finished=finished,
        standing=standing,
        entrants=rows if results or finished else sorted(rows, key=lambda row: row["entrant"]),
        record_heading="–".join(letters),
        figures=figures(standing),
        meanings={verdict: text for verdict, text in MEANINGS.items() if verdict in groups},
        sheet=sheet,
        stage=_stage(scheduler, sheet),
        pairings=sorted(scheduler.pairings(), key=lambda row: row["court"] or 0),
        over=list(map(ledger.pairing, sheet.played)),
        rounds=_by_round(list(results)[-_MOST_RESULTS:][::-1]),
        listed=min(len(results), _MOST_RESULTS),
        played=len(results),
        charts=charts,
        download=_CSV,
    )
    files = {INDEX: page, _CSV: csv_text(results)}
    advice = "No match is open. To have a round on the page, run `tournament next` first."
    notes = [] if finished or ledger.open else [advice]
    return Report.write(out, "tournament", name, files, bulletin, charts, notes)


def _check_same_tournament(out: str | Path, name: str, entrants: list[str]) -> None:
    """Two may have one name, as they do by default, so their entrants tell them apart."""
    earlier = {row.get(side, "") for row in earlier_rows(out, _CSV) for side in ("home", "away")}
    if 2 * len(earlier.intersection(entrants)) < len(earlier):
        raise SportsrankError(
            f"{Path(out, _CSV)} has the results of a tournament among other entrants, so nothing "
            f"was written. Choose another --out, or delete that file to put {name} in its place."
        )


def _stage(scheduler: TournamentScheduler, sheet: RoundSheet) -> str:
    """What a knockout's round is called, where all who are left play in it for one place."""
    is_whole = (scheduler.rules.policy, scheduler.rules.top) == (
        "knockout",
        1,
    ) and not sheet.resting
    return _STAGES.get(len(scheduler.ledger.open) + len(sheet.played), "") * is_whole


def _by_round(results: list[dict[str, Any]]) -> list[tuple[str, list[dict[str, Any]]]]:
    rounds = [(number, list(rows)) for number, rows in groupby(results, lambda row: row["round"])]
    if len(rounds) > len(results) / 2:
        # On one court every match is a round, and headings would only be in the way.
        return [("", results)]
    return [(f"Round {number}" if number else "Unscheduled", rows) for number, rows in rounds]


def _method(scheduler: TournamentScheduler) -> MethodNote:
    rules, ledger = scheduler.rules, scheduler.ledger
    keys = ["policy", "top", "courts", "budget", "rounds"]
    if rules.stops_when_sure:
        keys += ["epsilon", "delta"]
    settings = (f"{key} {value}" for key in keys if (value := getattr(rules, key)) is not None)
    field = counted(len(ledger.entries), "entrant")
    summary = {
        "Aim": f"To fill {counted(rules.top, 'place')} with the best of the entrants.",
        "Data": f"{capitalised(counted(len(ledger.results), 'match'))} among {field}.",
    }
    details = {
        "Settings": f"{capitalised('; '.join(settings))}.",
        "Estimates": (
            "Scores, their 90% ranges and the chances come from a Bradley–Terry model with a "
            "random term for each pair, under every policy. They are never a guarantee."
        ),
    }
    return MethodNote(summary, details)
