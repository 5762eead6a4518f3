"""Knockout rounds that no structure describes, as far as their results show them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.bracket import Round, Side, Tie
from sportsrank.reports.sections.competitions import could_be_knockout
from sportsrank.reports.sections.matches import PlayedMatch, names_a_final, played_matches
from sportsrank.reports.sections.race import Race
from sportsrank.reports.words import plain, short_date
from sportsrank.results.bracket.marking import marked_around
from sportsrank.results.codes import DecidedBy, Stage, Status
from sportsrank.results.competitions import is_in

_MOST_ROUNDS, _MOST_TIES = 5, 16
_CODES = {"F": "Final", "SF": "Semi-finals", "QF": "Quarter-finals", "BR": "Third place"}
_CODES |= {f"R{size}": f"Round of {size}" for size in (16, 32, 64, 128)}
_PHASE = re.compile(r".*(play-?offs?|finals|knockouts?), ", re.IGNORECASE)
_PLAYOFFS = re.compile(r"(^| )(play-?offs?|finals|knockouts?|post-?season)$", re.IGNORECASE)
# The longest series in common use is the best of seven.
_WINS_ANY_SERIES = 4


class PlayedTie(NamedTuple):
    matches: Sequence[PlayedMatch]
    """Its results so far."""
    kind: str
    """Either "legs" or "series", or empty for one match and any replay."""
    winner: str = ""
    """Empty while that is not known."""
    is_sure: bool = False
    """Whether it is plainly over. One match may be a first leg whose second is not loaded."""

    @property
    def teams(self) -> tuple[str, str]:
        return self.matches[0].home, self.matches[0].away

    def total(self, team: str) -> float:
        """Its matches won in a series, and otherwise its score."""
        seen = [each if each.home == team else each.reversed() for each in self.matches]
        if self.kind == "series":
            return sum(each.home_share == 1 for each in seen)
        return sum(each.home_score for each in (seen if self.kind else seen[-1:]))


class PlayedRound(NamedTuple):
    name: str
    """Empty where it has none, or only a number."""
    ties: list[PlayedTie]

    @property
    def final(self) -> PlayedTie | None:
        return self.ties[0] if len(self.ties) == 1 and names_a_final(self.name) else None


def played_rounds(scope: ReportScope, races: Sequence[Race]) -> dict[str, list[PlayedRound]]:
    """By the name of the race, or under "" those of a report's one competition with no table."""
    league = scope.ranker.results
    own = (league.season == league.find_season(scope.season)) & (league.status != Status.CANCELLED)
    marked = league if scope.is_year_round else marked_around(league, own)
    playoffs = own & (marked.stage == Stage.PLAYOFF)
    wanted = {
        at.name: playoffs & is_in(league, at.competition) for at in races if not at.table.layout
    }
    if not (races or scope.mixes_competitions):
        is_cup = could_be_knockout(scope.season_results)
        wanted[""] = (own if is_cup else playoffs) & is_in(league, scope.competition)
    found = {}
    for name, rows in wanted.items():
        if rows.any() and (results := played_matches(scope, rows)):
            rest = league.select(rows & ~(league.has_result & (league.day <= scope.day)))
            to_come = [
                (league.rounds[round_], {league.teams[home], league.teams[away]})
                for round_, home, away in zip(rest.round, rest.home, rest.away, strict=True)
            ]
            has_draws = bool((league.home_score == league.away_score).any())
            found[name] = _rounds(results, to_come, has_draws=has_draws)
    return found


def _rounds(
    results: Sequence[PlayedMatch], to_come: Sequence[tuple[str, set[str]]], *, has_draws: bool
) -> list[PlayedRound]:
    """``to_come`` are the round and sides of later matches, which show whether a tie is over."""
    # One name for several rounds, such as "Playoffs", tells none of them apart.
    is_named = all(match.round for match in results) and (
        len({match.round for match in results}) > 1 or _PLAYOFFS.search(results[0].round) is None
    )
    ties: list[list[PlayedMatch]] = []
    latest: dict[tuple[str, str], list[PlayedMatch]] = {}
    for match in results:
        home, away = ((match.round * is_named, side) for side in (match.home, match.away))
        # Two who meet again after either has met another begin a new tie.
        if latest.get(home, []) is not latest.get(away):
            latest[home] = latest[away] = []
            ties.append(latest[home])
        latest[home].append(match)
    rounds: defaultdict[str | int, list[list[PlayedMatch]]] = defaultdict(list)
    number, in_round = 0, set[str]()
    for matches in ties:
        name, pair = matches[0].round * is_named, {matches[0].home, matches[0].away}
        if in_round & pair:
            number, in_round = number + 1, set()
        in_round |= pair
        rounds[name or number].append(matches)
    # A tour files a whole event under one date, and there the larger rounds came first.
    order = sorted(
        rounds.values(), key=lambda own: (own[0][0].date or date.min, -len(own), own[0][0].is_final)
    )
    found: list[PlayedRound] = []
    for at, own in enumerate(order):
        name, pairs = own[0][0].round, [{first.home, first.away} for first, *_ in own]
        later = [{tie[0].home, tie[0].away} for ties_ in order[at + 1 :] for tie in ties_]
        left = [
            0 if pair & set[str]().union(*later) else _left(to_come, name, pair) for pair in pairs
        ]
        later += [pair for to, pair in to_come if to != name or pair not in pairs]
        plays_on = set[str]().union(*later)
        before = found[-1].ties if found else []
        kind = _kind(own, left, before, has_draws=has_draws)
        name = _PHASE.sub("", _CODES.get(name, name)) * (is_named and not name.isdigit())
        are_finalists = len(before) == 2 and pairs == [{tie.winner for tie in before}]
        if are_finalists and not (name or plays_on):
            name, found[-1] = "Final", PlayedRound("Semi-finals", before)
        # A final of one match is the whole of it, unless the ties before it were longer.
        is_whole = names_a_final(name) and (
            own[0][0].venue == "neutral" or not any(tie.kind for tie in before)
        )
        if sum(pair <= plays_on for pair in pairs) > max(2, len(pairs) // 2):
            plays_on = set()  # Where most losers play on, a later match shows nothing.
        played = [PlayedTie(matches, kind) for matches in own]
        played = [
            tie if more else _settled(tie, plays_on, is_whole=is_whole)
            for tie, more in zip(played, left, strict=True)
        ]
        found.append(PlayedRound(name, played))
    return found


def _left(to_come: Sequence[tuple[str, set[str]]], name: str, pair: set[str]) -> int:
    """How many more times those two meet in that round, before either meets another."""
    own = (match for match in to_come if match[1] & pair)
    return len([*takewhile((name, pair).__eq__, own)])


def _kind(
    ties: Sequence[Sequence[PlayedMatch]],
    left: Sequence[int],
    before: Sequence[PlayedTie],
    *,
    has_draws: bool,
) -> str:
    lengths = [len(matches) + more for matches, more in zip(ties, left, strict=True)]
    longer = [matches for matches, length in zip(ties, lengths, strict=True) if length > 1]
    if not longer:
        return "series" * any(tie.kind == "series" for tie in before) * (not has_draws)
    if 1 in lengths and all(first.home_share == 0.5 for first, *_ in longer):
        return ""
    are_legs = all(
        first.score
        and first.decided_by != DecidedBy.SHOOTOUT
        and all(m.away == first.home for m in rest)
        for first, *rest in longer
    )
    return "legs" if are_legs and has_draws and max(lengths) == 2 else "series"


def _settled(tie: PlayedTie, plays_on: set[str], *, is_whole: bool) -> PlayedTie:
    """With its winner, given that no more of it is listed."""
    last, through = tie.matches[-1], plays_on.intersection(tie.teams)
    if len(through) == 1:
        return tie._replace(winner=through.pop(), is_sure=True)
    behind, ahead = sorted(tie.teams, key=tie.total)
    won = last.winner_first.home * (last.winner_first.home_share == 1)
    by_shootout = last.decided_by == DecidedBy.SHOOTOUT
    if tie.kind == "series":
        return tie._replace(winner=ahead * (tie.total(ahead) >= _WINS_ANY_SERIES), is_sure=True)
    if tie.kind == "legs":
        winner = ahead if tie.total(ahead) > tie.total(behind) else won * by_shootout
        return tie._replace(winner=winner * (len(tie.matches) > 1), is_sure=True)
    return tie._replace(winner=won, is_sure=by_shootout or is_whole)


def last_rounds(rounds: Sequence[PlayedRound]) -> list[Round]:
    """Those that fit on a page, with ties in the order of those that they lead to."""
    found: list[Round] = []
    later: list[str] = []
    for name, ties in reversed(rounds[-_MOST_ROUNDS:]):
        sides = [side for tie in ties for side in tie.teams]
        if len(ties) > _MOST_TIES or len(set(sides)) < len(sides):
            break
        own = sorted(ties, key=lambda tie: [side in tie.teams for side in later], reverse=True)
        length = {"series": "matches won", "legs": "over two legs"}.get(own[0].kind, "")
        found.insert(0, Round(name or _dates(own), length, [*map(_shown, own)]))
        later = [side for tie in own for side in tie.teams] + later
    return found


def _shown(tie: PlayedTie) -> Tie:
    first, last, remarks = tie.matches[0], tie.matches[-1], []
    if tie.kind != "series":
        seen = (each.seen_by(first.home_players[0]) for each in tie.matches)
        listed = ", ".join(each.score or each.letter for each in seen)
        if len(tie.matches) > 1:
            remarks.append(f"{'Legs' if tie.kind else 'Matches'}: {listed}.")
        elif tie.kind and not tie.winner:
            remarks.append("After the first leg.")
        if last.decided_by == DecidedBy.SHOOTOUT and tie.winner:
            remarks.append(f"{tie.winner} won the shoot-out.")
        elif last.remark:
            remarks.append(f"{last.remark.capitalize()}.")
    totals = {team: tie.total(team) for team in tie.teams}
    sides = (
        Side((team,), None, "" if np.isnan(total) else plain(total), team == tie.winner)
        for team, total in totals.items()
    )
    return Tie(tuple(sides), "", " ".join(remarks), last_date=last.date)


def _dates(ties: Sequence[PlayedTie]) -> str:
    days = sorted(match.date for tie in ties for match in tie.matches if match.date)
    return " to ".join(dict.fromkeys(map(short_date, days[:1] + days[-1:])))
