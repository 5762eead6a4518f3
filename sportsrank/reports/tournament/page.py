"""The tournament report: who is selected, how sure that is, and what is still to play."""

from itertools import groupby
from pathlib import Path
from typing import Any

from sportsrank.names import list_names
from sportsrank.reports.charts.svg import inline_svg
from sportsrank.reports.charts.wrong_picks import wrong_picks_chart
from sportsrank.reports.output.rendering import MethodNote, Story, render
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.words import capitalised, counted, spelled
from sportsrank.results.table import Table
from sportsrank.tournament.event import messages
from sportsrank.tournament.scheduler import TournamentScheduler

# How each of the status's verdicts reads beside a name.
_GUARANTEED = {"withdrawn": "withdrawn"}
_LIKELY = {"in": "likely in", "in doubt": "in doubt", "out": "likely out", **_GUARANTEED}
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
    headline = _headline(scheduler, len(results))
    stories = _stories(scheduler, status, len(results), len(pairings))
    page = render(
        "tournament.html",
        title=name,
        headline=headline,
        stories=stories,
        method=_method(scheduler, status, len(results)),
        top=scheduler.rules.top,
        finished=scheduler.finished,
        verdicts=_GUARANTEED if scheduler.guaranteed else _LIKELY,
        entrants=list(status),
        pairings=list(pairings),
        rounds=_by_round(list(results)[-_MOST_RESULTS:][::-1]),
        listed=min(len(results), _MOST_RESULTS),
        played=len(results),
        charts={key: inline_svg(chart, key) for key, chart in figures.items()},
        download=_CSV,
    )
    files = {INDEX: page, _CSV: csv_text(results)}
    return Report.write(out, "tournament", files, headline, stories, figures)


def _by_round(results: list[dict[str, Any]]) -> list[tuple[str, list[dict[str, Any]]]]:
    rounds = [(number, list(rows)) for number, rows in groupby(results, lambda row: row["round"])]
    if len(rounds) > len(results) / 2:
        # On one court every match is a round, and headings would only be in the way.
        return [("", results)]
    return [(f"Round {number}" if number else "Unscheduled", rows) for number, rows in rounds]


def _headline(scheduler: TournamentScheduler, played: int) -> str:
    top, selected = scheduler.rules.top, scheduler.selected
    places = counted(top, "place")
    if not played:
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


def _stories(scheduler: TournamentScheduler, status: Table, played: int, open_: int) -> list[Story]:
    progress = f"{capitalised(counted(played, 'match'))} played"
    if budget := scheduler.rules.budget:
        progress += f", of at most {budget:,}"
    waiting = f", with {counted(open_, 'pairing')} open." if open_ else "."
    stories = [Story("Progress", progress + waiting)]
    if played:
        for verdict, label in (("in", "Likely in"), ("in doubt", "In doubt")):
            if names := [row["entrant"] for row in status if row["verdict"] == verdict]:
                title = "Selected" if scheduler.guaranteed else label
                stories.append(Story(title, f"{list_names(names, _MOST_LISTED)}."))
    assurance = messages.assurance(scheduler.ledger, scheduler.finished, scheduler.guaranteed)
    return [*stories, Story("How sure", assurance)]


def _method(scheduler: TournamentScheduler, status: Table, played: int) -> MethodNote:
    rules = scheduler.rules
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
        "Data": (
            f"{capitalised(counted(played, 'match'))} among {counted(len(status), 'entrant')}."
        ),
    }
    details = {
        "The columns": " ".join(messages.column_notes(rules, p_top="The last column")),
        "Doubt": "The number of the current picks that are expected not to belong among the best.",
    }
    return MethodNote(summary, details)
