"""Each kind of sentence on a season's pages, from plain values.

``verb`` gives a verb's form for one entrant. ``table`` is a table's name, such as "East table".
A headline has no full stop.
"""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from sportsrank.names import list_names
from sportsrank.reports.words import chance, counted, ordinal, plain, plural, spelled

Verb: TypeAlias = Callable[[str], str]

_MOST_NAMED = 5


def champion_headline(team: str, competition: str, verb: Verb) -> str:
    return f"{team} {verb('win')} the {f'{competition} title'.lstrip()}"


def table_headline(leaders: Sequence[str], table: str, is_over: bool, verb: Verb) -> str:
    if len(leaders) > 1:
        return f"{list_names(leaders, 3)} share first place in the {table}"
    return f"{leaders[0]} {verb('top' if is_over else 'lead')} the {table}"


def favourite_headline(team: str, aim: str, verb: Verb) -> str:
    return f"{team} {verb('have')} the best chance to {aim}"


def strength_headline(leaders: Sequence[str], verb: Verb) -> str:
    if len(leaders) > 1:
        return f"{list_names(leaders, 3)} share first place by strength"
    return f"{leaders[0]} {verb('rank')} first by strength"


def line_up_headline(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun)} are ready to start"


def final_won(winner: str, loser: str, score: str, match: str) -> str:
    """``match`` is "final", "playoff final" or "latest playoff match"."""
    return f"{winner} beat {f'{loser} {score}'.rstrip()} in the {match}."


def first_in_table(
    leaders: Sequence[str], table: str, is_over: bool, tally: str, verb: Verb
) -> str:
    """``tally`` is from :func:`points_tally` or :func:`wins_tally`."""
    stands = "finished first in" if is_over else verb("lead")
    if len(leaders) > 1:
        stands = f"{'shared' if is_over else 'share'} first place in"
    return f"{list_names(leaders, _MOST_NAMED)} {stands} the {f'{table} {tally}'.rstrip()}."


def points_tally(points: float, unit: str, runner_up: str = "", lead: float = 0) -> str:
    total = f"with {plain(points)} {unit.removesuffix('s') if points == 1 else unit}"
    if not runner_up:
        return total
    if lead > 0:
        return f"{total}, {plain(lead)} ahead of {runner_up}"
    return f"{total}, ahead of {runner_up} on a tie-break"


def wins_tally(won: int, played: int) -> str:
    return f"with {counted(won, 'win')} from {counted(played, 'match')}"


def in_places(teams: Sequence[str], zone: str, is_over: bool) -> str:
    named = list_names(teams, _MOST_NAMED + 1)
    if is_over:
        return f"{named} finished in the {zone} places."
    return f"As the table stands, the {zone} places go to {named}."


def last_in_table(teams: Sequence[str], table: str, is_over: bool) -> str:
    named = list_names(teams, _MOST_NAMED)
    if is_over:
        return f"{named} finished last in the {table}."
    return f"Last in the {table} for now: {named}."


def best_chance(team: str, aim: str, probability: float, verb: Verb) -> str:
    return f"{favourite_headline(team, aim, verb)}: {chance(probability)}."


def greatest_risk(team: str, fate: str, probability: float) -> str:
    return f"The likeliest to {fate}: {team}, at {chance(probability)}."


def strongest(leaders: Sequence[str], second: str, is_clear: bool, verb: Verb) -> str:
    """``is_clear`` says that the leader's likely rank is first and nothing else."""
    stands = strength_headline(leaders, verb)
    if len(leaders) > 1 or not second:
        return f"{stands}."
    if is_clear:
        return f"{stands}, well clear of {second}."
    return f"{stands}, ahead of {second}, though it is too close to be sure."


def strongest_alone(leaders: Sequence[str], verb: Verb) -> str:
    return f"On this season's matches alone, {strength_headline(leaders, verb)}."


def luckiest(lucky: str, gained: float, unlucky: str, lost: float, unit: str) -> str:
    return (
        f"{lucky} took {gained:.1f} more {unit} than this season's play would usually bring, "
        f"and {unlucky} {lost:.1f} fewer."
    )


def real_change(
    stronger: Sequence[str], weaker: Sequence[str], uneven: Sequence[str], noun: str
) -> str:
    ways = {"grew stronger": stronger, "grew weaker": weaker, "rose and fell": uneven}
    clauses = [f"{list_names(teams, 4)} {way}" for way, teams in ways.items() if teams]
    if not clauses:
        return f"No {noun}'s ups and downs went clearly beyond chance."
    return f"{', while '.join(clauses)}, by more than chance can explain."


def forecast_record(right: float, matches: int, right_without: float) -> str:
    return (
        f"The result with the best chance happened in {chance(right)} of "
        f"{counted(matches, 'match')}. A guess that knew nothing of the two sides would have been "
        f"right in {chance(right_without)}."
    )


def stayed_within(teams: Sequence[str], within: int) -> str:
    place = "first" if within == 1 else f"in the top {spelled(within)}"
    return (
        f"Looking back, it is at least 95% sure that {list_names(teams, _MOST_NAMED)} stayed "
        f"{place} by strength in every week."
    )


def likely_place(best: int, worst: int, ranked: int) -> str:
    """A range that covers nearly everyone tells a reader nothing, so it is not given."""
    if worst - best + 1 > max(0.8 * ranked, 1):
        return "too close to tell"
    return f"likely {' to '.join(map(ordinal, sorted({best, worst})))}"


def no_results_yet(teams: Sequence[str]) -> str:
    return (
        f"There is no result yet for {list_names(teams, 2 * _MOST_NAMED)}, so what this page says "
        "of them is a guess."
    )
