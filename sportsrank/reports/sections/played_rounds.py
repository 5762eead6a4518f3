"""Knockout rounds that no structure describes, as far as their results show them."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from sportsrank.reports.sections.bracket import Round, Side, Tie
from sportsrank.reports.sections.matches import PlayedMatch
from sportsrank.reports.words import plain, short_date

_MOST_ROUNDS, _MOST_TIES = 5, 16
_CODES = {"F": "Final", "SF": "Semi-finals", "QF": "Quarter-finals", "BR": "Third place"}
_CODES |= {f"R{size}": f"Round of {size}" for size in (16, 32)}


def played_rounds(results: Sequence[PlayedMatch]) -> list[Round]:
    """The last few, from knockout matches in order of day. Unnamed ones go by their dates.

    Ties are in the order of those that they lead to.
    """
    is_named = all(match.round for match in results)
    ties = defaultdict(list)
    for match in results:
        ties[match.round * is_named, frozenset((match.home, match.away))].append(match)
    rounds: defaultdict[str | int, list[list[PlayedMatch]]] = defaultdict(list)
    number, in_round = 0, set[str]()
    for (name, pair), matches in ties.items():
        if in_round & pair:
            number, in_round = number + 1, set()
        in_round |= pair
        rounds[name or number].append(matches)
    # A tour files a whole event under one date, and there the larger rounds came first.
    order = sorted(
        rounds.values(), key=lambda own: (own[0][0].date or date.min, -len(own), own[0][0].is_final)
    )
    found: list[Round] = []
    later: list[str] = []
    for own in reversed(order[-_MOST_ROUNDS:]):
        sides = [side for first, *_ in own for side in (first.home, first.away)]
        if len(own) > _MOST_TIES or len(set(sides)) < len(sides):
            break
        own.sort(
            key=lambda tie: [*map({tie[0].home, tie[0].away}.__contains__, later)], reverse=True
        )
        is_series = max(map(len, own)) > 2
        label = _CODES.get(name := own[0][0].round, name) if is_named else _dates(own)
        shown = [_tie(matches, later, is_series=is_series) for matches in own]
        found.insert(0, Round(label, "matches won" * is_series, shown))
        later = [side for first, *_ in own for side in (first.home, first.away)] + later
    return found


def _tie(matches: Sequence[PlayedMatch], later: Sequence[str], *, is_series: bool) -> Tie:
    """Of several matches, only a ``later`` round shows who went through."""
    first = matches[0]
    seen, teams = (
        [each.seen_by(first.home_players[0]) for each in matches],
        (first.home, first.away),
    )
    wins = [sum(each.home_share == 1 for each in seen), sum(each.away_share == 1 for each in seen)]
    won = [team in later and not {*teams} <= {*later} for team in teams]
    scores, remark = ["", ""], ""
    if is_series:
        scores = [*map(str, wins)]
    elif len(seen) > 1:
        remark = f"Matches: {', '.join(each.score or each.letter for each in seen)}."
    else:
        won = won if any(won) else [*map(bool, wins)]
        scores = [plain(first.home_score), plain(first.away_score)] if first.score else scores
        remark = first.remark and f"{first.remark.capitalize()}."
    sides = (
        Side((team,), None, own, has_won)
        for team, own, has_won in zip(teams, scores, won, strict=True)
    )
    return Tie(tuple(sides), "", remark, last_date=matches[-1].date)


def _dates(ties: Sequence[Sequence[PlayedMatch]]) -> str:
    days = sorted(match.date for matches in ties for match in matches if match.date)
    return " to ".join(dict.fromkeys(map(short_date, days[:1] + days[-1:])))
