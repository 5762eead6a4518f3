"""The tournament report: who plays whom, who is selected and why, and how sure that is."""

from itertools import groupby
from pathlib import Path
from typing import Any

from sportsrank.names import list_names
from sportsrank.reports.charts.wrong_picks import wrong_picks_chart
from sportsrank.reports.output.rendering import MethodNote, render
from sportsrank.reports.output.report import INDEX, Report, csv_text
from sportsrank.reports.stories.grammar import Bulletin, Who
from sportsrank.reports.tournament.standings import MEANINGS, figures, table_rows
from sportsrank.reports.words import capitalised, counted, ordinal, spelled
from sportsrank.results.wording import record_letters
from sportsrank.settings.configuration import Configuration
from sportsrank.tournament.event import messages
from sportsrank.tournament.event.round_sheet import RoundSheet
from sportsrank.tournament.event.verdicts import Verdict
from sportsrank.tournament.scheduler import TournamentScheduler

_CSV = "matches.csv"
_MOST_RESULTS = 240
_MOST_LISTED = 8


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
    points = (Configuration(sport) if sport else Configuration()).settings().points
    letters = record_letters(points, has_draws=any(standing.table["drawn"]))
    # A tournament's results do not say whether there was overtime.
    letters = [letter for letter in letters if letter != "OTL"]
    rows = table_rows(standing, ledger, letters)
    groups: dict[Verdict, list[str]] = {}
    for row in rows:
        groups.setdefault(row["verdict"], []).append(row["entrant"])
    charts = {"doubt": wrong_picks_chart(scheduler.doubt())} if len(results) else {}
    stories = {"Progress": _progress(scheduler, sheet)} | {
        str(verdict): f"{list_names(names, _MOST_LISTED)}."
        for verdict, names in groups.items()
        if verdict.short in ("in", "in doubt") and verdict is not Verdict.YET_TO_PLAY
    }
    stories["How sure"] = _assurance(scheduler)
    bulletin = Bulletin(_headline(scheduler, rows, groups), stories=stories)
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


def _by_round(results: list[dict[str, Any]]) -> list[tuple[str, list[dict[str, Any]]]]:
    rounds = [(number, list(rows)) for number, rows in groupby(results, lambda row: row["round"])]
    if len(rounds) > len(results) / 2:
        # On one court every match is a round, and headings would only be in the way.
        return [("", results)]
    return [(f"Round {number}" if number else "Unscheduled", rows) for number, rows in rounds]


def _headline(
    scheduler: TournamentScheduler, rows: list[dict[str, Any]], groups: dict[Verdict, list[str]]
) -> str:
    top = scheduler.rules.top
    places, who = counted(top, "place"), Who([row["entrant"] for row in rows[:top]], "entrant")
    if scheduler.finished:
        headline = who.do("be selected")
        for verdict, names in groups.items():
            if how := verdict.partition(f"{Verdict.SELECTED} ")[2]:
                headline += f" {how}" if len(names) == top else f", {spelled(len(names))} {how}"
        return headline
    if not scheduler.ledger.results:
        field = counted(scheduler.ledger.count, "entrant")
        return f"{capitalised(field)}, {places}, and all to play for"
    if still_in := groups.get(Verdict.STILL_IN):
        return f"{capitalised(spelled(len(still_in)))} are still in, for {places}"
    if who.are_many or rows[top - 1]["is_level_with_next"]:
        return f"The race for {places}"
    return who.do(f"lead the race for {places}")


def _progress(scheduler: TournamentScheduler, sheet: RoundSheet) -> str:
    ledger, budget = scheduler.ledger, scheduler.rules.budget
    played = f"{capitalised(counted(len(ledger.results), 'match'))} played"
    if scheduler.finished:
        rounds = f", in {counted(sheet.round, 'round')}" if sheet.round else ""
        return f"{played}{rounds}.{' Play was stopped early.' * ledger.ended}"
    played += f", of at most {budget:,}." if budget else "."
    if ledger.open:
        return f"{played} {capitalised(counted(len(ledger.open), 'match'))} to be played now."
    if not sheet.round:
        return f"{played} The first round has not been drawn yet."
    return f"{played} {sheet.title} is over, and the next has not been drawn yet."


def _assurance(scheduler: TournamentScheduler) -> str:
    rules = scheduler.rules
    if not scheduler.guaranteed:
        return messages.assurance(scheduler.ledger, scheduler.finished, guaranteed=False)
    best = "best" if rules.top == 1 else f"{ordinal(rules.top)} best"
    behind = f"more than {100 * rules.epsilon:g} percentage points " if rules.epsilon else ""
    return (
        f"It is at least {100 * (1 - rules.delta):.10g}% sure that nobody selected is {behind}"
        f"worse than the true {best} at beating an opponent picked at random."
    )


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
