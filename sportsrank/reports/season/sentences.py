"""The sentences that only a season's pages have, each from plain values."""

from collections.abc import Sequence

from sportsrank.names import list_names
from sportsrank.reports.words import chance, counted, ordinal, plain, plural, spelled

_MOST_NAMED = 5


def line_up_headline(count: int, noun: str) -> str:
    return f"{count:,} {plural(noun)} are ready to start"


def points_tally(points: float, unit: str) -> str:
    return f"with {plain(points)} {unit.removesuffix('s') if points == 1 else unit}"


def wins_tally(won: int, played: int) -> str:
    return f"with {counted(won, 'win')} from {counted(played, 'match')}"


def in_places(teams: Sequence[str], zone: str, is_over: bool) -> str:
    named = list_names(teams, _MOST_NAMED + 1)
    places, go = ("places", "go") if len(teams) > 1 else ("place", "goes")
    if is_over:
        return f"{named} finished in the {zone} {places}."
    return f"As the table stands, the {zone} {places} {go} to {named}."


def last_in_table(teams: Sequence[str], table: str, is_over: bool) -> str:
    named = list_names(teams, _MOST_NAMED)
    if is_over:
        return f"{named} finished last in the {table}."
    return f"Last in the {table} for now: {named}."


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


def restated(withdrawn: Sequence[str]) -> str:
    named = list_names(withdrawn)
    return f"The tables of all weeks now leave out the matches of {named}, who withdrew."


def holders(champion: str, season: str) -> str:
    return f"{champion} won the title in {season}"


def no_results_yet(teams: Sequence[str]) -> str:
    return (
        f"There is no result yet for {list_names(teams, 2 * _MOST_NAMED)}, so what this page says "
        "of them is a guess."
    )
