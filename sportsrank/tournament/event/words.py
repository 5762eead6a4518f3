"""What an organiser is told. Nothing here sounds like a guarantee unless it is one."""

from sportsrank.names import list_names
from sportsrank.tournament.event.ledger import Ledger
from sportsrank.tournament.rules import TournamentRules

_ORDERS = {
    "lucb": "the share of its own pulls that each has won",
    "kl-lucb": "the share of its own pulls that each has won",
    "round-robin": "wins less losses, then results between those who are level, then lot",
    "swiss": "wins less losses, then the opponents' results, then lot",
    "knockout": "how far each has got, then seed",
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
        least = rules.minimum(count) * (rules.policy == "bayes")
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


def picks(
    leaders: list[str], groups: dict[str, list[str]], finished: bool, has_results: bool
) -> list[str]:
    lines = [f"Selected: {list_names(leaders, 30)}."] if finished else []
    if not has_results:
        return [*lines, "No match has been played yet."]
    if "in doubt" in groups or not finished:
        for verdict, label in (
            ("in", "Likely in"),
            ("in doubt", "In doubt"),
            ("out", "Likely out"),
        ):
            if groups.get(verdict):
                lines.append(f"{label}: {list_names(groups[verdict], 14)}.")
    return lines


def untested(ledger: Ledger, played_by_picks: dict[str, int]) -> list[str]:
    """A warning about picks who were mostly absent, and so owe their place to the prior."""
    least = ledger.rules.minimum(ledger.count) * (ledger.rules.policy == "bayes")
    short = [f"{name} ({played})" for name, played in played_by_picks.items() if played < least]
    return [f"Picked on fewer than {least} matches: {list_names(short)}."] if short else []


def assurance(ledger: Ledger, finished: bool, guaranteed: bool) -> str:
    rules = ledger.rules
    if guaranteed:
        return f"Guaranteed: {_promise(rules)}."
    if ledger.lapse:
        return f"There is no guarantee: it ended when {ledger.lapse}."
    if not rules.gives_guarantee:
        return "There is no guarantee: the chances are a model's estimates."
    if finished:
        return "There is no guarantee: play stopped before it was earned."
    return "The guarantee has not been earned yet: the chances are a model's estimates."


def _promise(rules: TournamentRules) -> str:
    return (
        f"with at least {100 * (1 - rules.delta):.10g}% confidence, no pick's score is more than "
        f"{rules.epsilon:g} below that of the true number {rules.top}"
    )


def notes(rules: TournamentRules) -> tuple[str, ...]:
    meaning = (
        "Score is the estimated chance of beating a random entrant, with a 90% range from low to "
        f"high. p_top is the chance of being one of the best {rules.top}."
    )
    order = _ORDERS.get(rules.policy)
    return (meaning, f"Rank goes by {order}.") if order else (meaning,)


def choice(ledger: Ledger) -> str:
    """For someone who has not said how long a tournament is to last."""
    count, (least, _) = ledger.count, ledger.rules.likely_cost(ledger.count)
    guarantee = (
        f"or a guarantee, such as --epsilon 0.1 --delta 0.1, which takes about {least:,} or more"
        if ledger.rules.gives_guarantee
        else "or say how sure bayes must be, such as --epsilon 0.1 --delta 0.1"
    )
    return (
        f"Choose a budget, with --budget MATCHES or --rounds N (a round robin would take "
        f"{count * (count - 1) // 2:,} matches), {guarantee}."
    )


def seeding(ledger: Ledger, league: str) -> str:
    unrated = [entry.name for entry in ledger.entries if entry.rating is None]
    if len(unrated) == ledger.count:
        return f"Results will be stored in {league}, which has too few of theirs to start from."
    new = f" It has no results for {list_names(unrated)}: check the spelling." if unrated else ""
    return f"Ratings start from {league}, and results will be stored in it.{new}"


def last_result(ledger: Ledger) -> str:
    line, rules = ledger.results[-1], ledger.rules
    home, away = ledger.entries[line.home].name, ledger.entries[line.away].name
    result = {1: f"{home} beat {away}", 0.5: f"{home} and {away} drew", 0: f"{away} beat {home}"}
    text = f"Match {line.number}: {result[line.outcome or 0]}."
    if line.round is None and rules.gives_guarantee:
        text += " It was not scheduled, so it does not count towards the guarantee."
    elif line.round is None and rules.policy == "knockout":
        text += " It was not scheduled, so it knocks nobody out."
    waiting = list_names([str(other.number) for other in ledger.open])
    return f"{text} {f'Still open: {waiting}.' if waiting else 'No match is open.'}"


def about_round(ledger: Ledger, finished: bool, repeated: bool, called_off: list[int]) -> list[str]:
    if finished:
        return ["The tournament is finished: `status` shows the picks."]
    remarks = []
    if called_off:
        remarks.append(f"Called off: match {list_names([str(match) for match in called_off])}.")
    if not ledger.open:
        remarks.append("Every match that can be played next needs someone who is absent.")
    elif repeated:
        remarks.append("The next round is drawn once these have results.")
    return remarks
