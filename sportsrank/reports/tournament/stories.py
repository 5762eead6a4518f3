"""What opens a tournament's page: who has the places, how far it has got, and how sure it is."""

from typing import Any

from sportsrank.names import list_names
from sportsrank.reports.stories.grammar import Bulletin, Who
from sportsrank.reports.words import capitalised, counted, ordinal, spelled
from sportsrank.tournament.event import messages
from sportsrank.tournament.event.round_sheet import RoundSheet
from sportsrank.tournament.event.verdicts import Verdict
from sportsrank.tournament.rules import CLASSIC
from sportsrank.tournament.scheduler import TournamentScheduler

_MOST_LISTED = 8


def tournament_bulletin(
    scheduler: TournamentScheduler,
    sheet: RoundSheet,
    rows: list[dict[str, Any]],
    groups: dict[Verdict, list[str]],
) -> Bulletin:
    headline, standfirst = _headline(scheduler, rows, groups), ""
    first, top = Who([rows[0]["entrant"]], "entrant"), scheduler.rules.top
    # Under the other policies the order is an estimate, and nobody has won anything.
    is_won = scheduler.finished and scheduler.rules.policy in CLASSIC and not scheduler.ledger.ended
    if is_won and not rows[0]["is_level_with_next"] and rows[0]["verdict"] is Verdict.SELECTED:
        is_knockout = scheduler.rules.policy == "knockout"
        if top == 1 and not (is_knockout and Verdict.NOT_SELECTED in groups):
            headline = first.do("win the tournament")
        elif not is_knockout:
            standfirst = first.do("finish first.")
    stories = {"Progress": _progress(scheduler, sheet)}
    for verdict, names in groups.items():
        is_told = scheduler.finished and len(names) == top and not Who(names, "").are_many
        if (
            verdict.short in ("in", "in doubt")
            and verdict is not Verdict.YET_TO_PLAY
            and not is_told
        ):
            listed = "Everyone" if len(names) == len(rows) else list_names(names, _MOST_LISTED)
            stories[verdict] = f"{listed}."
    return Bulletin(headline, standfirst, stories | {"How sure": _assurance(scheduler)})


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
        uneven = " Some have already played in this round." * bool(sheet.played)
        return (
            f"{played} {capitalised(counted(len(ledger.open), 'match'))} to be played now.{uneven}"
        )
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
