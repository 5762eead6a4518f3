"""The tournament report: who is selected, how sure that is, and what is still to play."""

from itertools import groupby
from pathlib import Path
from typing import Any

from sportsrank.names import list_names
from sportsrank.reports.charts.wrong_picks import wrong_picks_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.words import capitalised, counted, spelled
from sportsrank.results.table import Table
from sportsrank.tournament.event import messages
from sportsrank.tournament.scheduler import TournamentScheduler

_CSV = "matches.csv"
_MOST_RESULTS = 240
_MOST_NAMED = 4
_MOST_LISTED = 8


def report_tournament(
    scheduler: TournamentScheduler, out: str | Path, *, name: str = "Tournament"
) -> Report:
    """Write a tournament's page into the folder ``out``. No pairing is issued by doing so."""
    status, results, pairings = scheduler.status(), scheduler.results(), scheduler.pairings()
    figures = {"doubt": wrong_picks_chart(scheduler.doubt())} if len(results) else {}
    headline = _headline(scheduler)
    stories = _stories(scheduler, status)
    page = render(
        "tournament.html",
        title=name,
        headline=headline,
        stories=stories,
        method=_method(scheduler),
        top=scheduler.rules.top,
        finished=scheduler.finished,
        verdicts={"withdrawn": "withdrawn"}
        | ({} if scheduler.guaranteed else messages.verdicts(scheduler.rules)),
        entrants=list(status),
        pairings=list(pairings),
        rounds=_by_round(list(results)[-_MOST_RESULTS:][::-1]),
        listed=min(len(results), _MOST_RESULTS),
        played=len(results),
        charts=figures,
        download=_CSV,
    )
    files = {INDEX: page, _CSV: csv_text(results)}
    return Report.write(out, "tournament", name, files, headline, stories, figures)


def _by_round(results: list[dict[str, Any]]) -> list[tuple[str, list[dict[str, Any]]]]:
    rounds = [(number, list(rows)) for number, rows in groupby(results, lambda row: row["round"])]
    if len(rounds) > len(results) / 2:
        # On one court every match is a round, and headings would only be in the way.
        return [("", results)]
    return [(f"Round {number}" if number else "Unscheduled", rows) for number, rows in rounds]


def _headline(scheduler: TournamentScheduler) -> str:
    top, selected = scheduler.rules.top, scheduler.selected
    places = counted(top, "place")
    if not scheduler.ledger.results:
        field = counted(len(scheduler.entrants), "entrant")
        return f"{capitalised(field)}, {places}, and all to play for"
    if len(selected) > _MOST_NAMED:
        return (
            f"The top {spelled(top)} are chosen" if scheduler.finished else f"The race for {places}"
        )
    named, ending = list_names(selected), "s" if len(selected) == 1 else ""
    if scheduler.finished:
        return f"{named} {'is' if ending else 'are'} selected"
    return f"{named} lead{ending} the race for {places}"


def _stories(scheduler: TournamentScheduler, status: Table) -> dict[str, str]:
    played, open_ = len(scheduler.ledger.results), len(scheduler.ledger.open)
    progress = f"{capitalised(counted(played, 'match'))} played"
    if budget := scheduler.rules.budget:
        progress += f", of at most {budget:,}"
    waiting = f", with {counted(open_, 'pairing')} open." if open_ else "."
    stories = {"Progress": progress + waiting}
    for verdict in ("in", "in doubt") if played else ():
        if names := [row["entrant"] for row in status if row["verdict"] == verdict]:
            label = (
                "Selected" if scheduler.guaranteed else messages.verdicts(scheduler.rules)[verdict]
            )
            stories[label] = f"{list_names(names, _MOST_LISTED)}."
    assurance = messages.assurance(scheduler.ledger, scheduler.finished, scheduler.guaranteed)
    return stories | {"How sure": assurance}


def _method(scheduler: TournamentScheduler) -> MethodNote:
    rules, played = scheduler.rules, counted(len(scheduler.ledger.results), "match")
    keys = ["policy", "top", "courts", "budget", "rounds"]
    if rules.stops_when_sure:
        keys += ["epsilon", "delta"]
    settings = (f"{key} {value}" for key in keys if (value := getattr(rules, key)) is not None)
    summary = {
        "Method": (
            f"The aim is to find the best {spelled(rules.top)}: those with the highest chance of "
            "beating an entrant picked at random. That chance is the score."
        ),
        "Settings": f"{capitalised('; '.join(settings))}.",
        "Data": f"{capitalised(played)} among {counted(len(scheduler.entrants), 'entrant')}.",
    }
    details = {
        "The columns": " ".join(messages.column_notes(scheduler.ledger, p_top="The last column")),
        "Doubt": "The number of the current picks that are expected not to belong among the best.",
    }
    return MethodNote(summary, details)
