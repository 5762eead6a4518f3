"""What an organiser is told. No sentence may suggest a guarantee that has not been earned."""

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.names import list_names
from sportsrank.tournament.event.ledger import Ledger, Pairing
from sportsrank.tournament.event.round_sheet import RoundSheet
from sportsrank.tournament.event.verdicts import UNEARNED, Placings, Verdict
from sportsrank.tournament.rules import CLASSIC, TournamentRules

FIGURES = ("points", "buchholz", "net", "opponents_net", "tests_won")
"""The criteria that are columns of the status, besides the score."""
TIEBREAKERS = {
    "buchholz": "on opponents’ points",
    "opponents_net": "on opponents’ wins less losses",
    "head-to-head": "on head-to-head results",
    "seeding": "on seeding",
    "lot": "by lot",
    "entry": "by order of entry",
}
_GOES_BY = {
    "points": "The order goes by points: one for a win or a bye, and a half for a draw.",
    "net": "The order goes by wins less losses, however many matches those took.",
    "stage": "One loss and out. The order goes by who is still in, and how far each has got.",
    "proof": "Those whose place is proved come first.",
    "score": (
        "The order goes by score, which is the estimated chance of beating another entrant picked "
        "at random. It allows for whom each has met, so fewer wins against strong opponents can "
        "stand above more wins against weak ones."
    ),
    "tests_won": (
        "Each match tests one of its two sides against an opponent picked at random. The order "
        "goes by the share of its own tests that each has won, and not by all of its matches."
    ),
}


def progress(ledger: Ledger) -> str:
    rules = ledger.rules
    matches = f"{len(ledger.results):,}" + (f" of {rules.budget:,}" if rules.budget else "")
    rounds = f"{ledger.last_round:,}" + (f" of {rules.rounds:,}" if rules.rounds else "")
    waiting = f", {len(ledger.open):,} open" if ledger.open else ""
    return (
        f"Top {rules.top} of {ledger.count} by {rules.policy}: "
        f"round {rounds}, {matches} played{waiting}"
    )


def outlook(ledger: Ledger) -> str:
    """What a new tournament will cost, and what it will give."""
    rules, count = ledger.rules, ledger.count
    most = rules.most_matches(count)
    if not rules.stops_when_sure:
        limit = f"It plays at most {most:,} match{'es' * (most > 1)}. " if most else ""
        least = rules.minimum(count)
        owed = f"Everyone who turns up gets at least {least}. " if least else ""
        return f"{limit}{owed}The picks will have no guarantee."
    least, level = rules.likely_cost(count)
    cost = (
        f"about {least:,} matches if the field is well spread, and about {level:,} if it is level"
    )
    if not rules.gives_guarantee:
        return f"It stops when its model is sure, after {cost}. That is no guarantee."
    if rules.epsilon == 0:
        cost = "more matches the closer the field is, and no number is enough if two are equal"
    cap = f" If it is still unearned after {most:,}, play stops without it." if most else ""
    return f"The guarantee: {_promise(rules)}. That will take {cost}.{cap}"


def by_verdict(names: list[str], verdicts: list[Verdict]) -> list[str]:
    if Verdict.YET_TO_PLAY in verdicts:
        return ["No match has been played yet."]
    groups: dict[Verdict, list[str]] = {}
    for name, verdict in zip(names, verdicts, strict=True):
        groups.setdefault(verdict, []).append(name)
    return [
        f"{verdict}: {list_names(group, 30 if verdict.short == 'in' else 14)}."
        for verdict, group in groups.items()
    ]


def order(ledger: Ledger, placed: Placings) -> str:
    """What the standing goes by, in a player's words."""
    sentences = [_GOES_BY[name] for name in placed.criteria if name in _GOES_BY]
    if "score" in placed.criteria and any(entry.rating is not None for entry in ledger.entries):
        sentences.append("Results from before this tournament count towards it too.")
    if any(match.home_score is not None for match in ledger.results):
        sentences.append("Only who won a match counts, and not its score.")
    steps = [TIEBREAKERS[name] for name in placed.criteria if name in TIEBREAKERS]
    return " ".join([*sentences, f"Ties are split {', then '.join(steps)}."])


def about_picks(
    ledger: Ledger, placed: Placings, verdicts: list[Verdict], played: Ints
) -> list[str]:
    """Who owes a place to a tie-break, a bye, or the little that is known of them."""
    names, least = ledger.names, ledger.rules.minimum(ledger.count)
    picks, others = np.split(placed.order, [placed.top])
    lines = []
    for step, how in TIEBREAKERS.items():
        level = [names[pick] for at, pick in enumerate(picks) if placed.across_the_cut(at) == step]
        if level:
            # Those whom the last pick is ahead of by no more than this step.
            steps = list(placed.criteria)
            close = steps[steps.index(step) :]
            beaten = [names[at] for at in others if placed.between(picks[-1], at) in close]
            lines.append(
                f"{list_names(level)} finished level with {list_names(beaten)}, and got in {how}"
                f"{', not on results' * (step in UNEARNED)}."
            )
    if walked := [
        names[pick]
        for at, pick in enumerate(picks)
        if verdicts[at] is Verdict.SELECTED_WITHOUT_A_WIN
    ]:
        how = TIEBREAKERS["seeding" if "seeding" in placed.criteria else "lot"]
        lines.append(f"{list_names(walked)} got in without knocking anyone out. Byes go {how}.")
    if short := [f"{names[pick]} ({played[pick]})" for pick in picks if played[pick] < least]:
        lines.append(
            f"Picked on fewer than {least} match{'es' * (least > 1)}: {list_names(short)}."
        )
    return lines


def uncounted(ledger: Ledger, placed: Placings) -> list[str]:
    """Where the entrants' records and their order are made from different matches."""
    lines, gone = [], {at for at, entry in enumerate(ledger.entries) if entry.withdrawn}
    if "net" in placed.criteria and any(match.involves(gone) for match in ledger.results):
        lines.append("Matches against those who withdrew do not count towards the order.")
    if "net" in placed.criteria and placed.field.bye.any():
        lines.append("A bye counts as a win.")
    is_scheduled_only = placed.criteria.keys() & {"stage", "tests_won"}
    if is_scheduled_only and any(match.round is None for match in ledger.results):
        lines.append("Unscheduled matches do not count towards the order.")
    return lines


def assurance(ledger: Ledger, finished: bool, guaranteed: bool) -> str:
    """What is guaranteed of the picks, or why nothing is."""
    rules = ledger.rules
    if guaranteed:
        return f"Guaranteed: {_promise(rules)}."
    if ledger.lapse:
        return f"There is no guarantee: it ended when {ledger.lapse}."
    if rules.policy in CLASSIC:
        return "There is no guarantee that the best get the places: results have luck in them."
    if not rules.gives_guarantee:
        return "There is no guarantee: the scores and chances are estimates."
    if finished:
        return "There is no guarantee: play stopped before it was earned."
    return "The guarantee has not been earned yet: the scores and chances are estimates."


def _promise(rules: TournamentRules) -> str:
    return (
        f"with at least {100 * (1 - rules.delta):.10g}% confidence, no pick's score is more than "
        f"{rules.epsilon:g} below that of the true number {rules.top}"
    )


def columns(rules: TournamentRules) -> str:
    return (
        "Score is the estimated chance of beating a random entrant, with a 90% range from low to "
        f"high. p_top is the chance of truly being one of the best {rules.top}."
    )


def seeding(ledger: Ledger, league: str) -> str:
    """What a new tournament takes from its league."""
    unrated = [entry.name for entry in ledger.entries if entry.rating is None]
    if len(unrated) == ledger.count:
        return f"Results will be stored in {league}, which has too few of theirs to start from."
    new = f" It has no results for {list_names(unrated)}: check the spelling." if unrated else ""
    return f"Ratings start from {league}, and results will be stored in it.{new}"


def last_result(ledger: Ledger) -> str:
    match, rules = ledger.results[-1], ledger.rules
    home, away = ledger.entries[match.home].name, ledger.entries[match.away].name
    result = {1: f"{home} beat {away}", 0.5: f"{home} and {away} drew", 0: f"{away} beat {home}"}
    text = f"Match {match.number}: {result[match.outcome or 0]}"
    if match.home_score is not None and match.away_score is not None:
        text += " {:g}-{:g}".format(*sorted((match.home_score, match.away_score), reverse=True))
    text += "."
    if match.round is None and rules.gives_guarantee:
        text += " It was not scheduled, so it does not count towards the guarantee."
    elif match.round is None and rules.policy == "knockout":
        text += " It was not scheduled, so it knocks nobody out."
    waiting = list_names([str(number) for number in ledger.open_numbers])
    return f"{text} {f'Still open: {waiting}.' if waiting else 'No match is open.'}"


def byes(ledger: Ledger) -> tuple[str, ...]:
    had = sorted((e.bye_in, e.name) for e in ledger.entries if ledger.has_scored_bye(e))
    listed = list_names([f"{name} (round {round_})" for round_, name in had], len(had))
    return (f"Byes, which score as wins: {listed}.",) if had else ()


def undone(ledger: Ledger, pairing: Pairing) -> str:
    if pairing.round is None:
        return f"Undid {pairing}. It was not scheduled."
    text, latest = f"Undid {pairing}. It is open again.", ledger.last_round
    if pairing.round < latest and ledger.rules.policy in ("swiss", "bayes"):
        can_redraw = not ledger.has_results_in(latest)
        text += f" Round {latest} stays as drawn{', unless you run `next --redraw`' * can_redraw}."
    return text


def called_off(ledger: Ledger, open_before: list[int]) -> str:
    """Which of the matches that were open before a change no longer are. Empty if they all are."""
    gone = [str(number) for number in open_before if number not in ledger.open_numbers]
    return f"Called off: match {list_names(gone)}." if gone else ""


def about_round(
    ledger: Ledger, sheet: RoundSheet, finished: bool, open_before: list[int]
) -> tuple[str, ...]:
    if finished:
        return ("The tournament is finished: `status` shows the picks.",)
    remarks = [called_off(ledger, open_before)]
    remarks += [f"{reason}: {list_names(names)}." for reason, names in sheet.resting.items()]
    if not ledger.open:
        remarks.append("Every match that can be played next needs someone who is absent.")
    elif ledger.open_numbers == open_before:
        remarks.append("The next round is drawn once these have results.")
    return tuple(filter(None, remarks))
