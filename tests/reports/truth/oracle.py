"""One competition's table, ties and certainties on a day, counted naively from its matches."""

from collections import Counter
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

_MOST_ENDINGS = 729


def record(matches, team):
    """Counts of W, D, L and O (a defeat in overtime), with what was scored and conceded."""
    own = [match for match in matches if team in match.players]
    counts = Counter(match.letter(team) for match in own)
    scores = [match.score_of(team) for match in own if match.score]
    counts["played"], counts["wins"] = len(own), counts["W"]
    counts["scored"] = sum(ours for ours, _ in scores)
    counts["difference"] = sum(ours - theirs for ours, theirs in scores)
    return counts


class Prize(NamedTuple):
    """What some places in the table bring, or else winning a round of the playoffs does."""

    places: range
    hopeful: range
    """The places from which it can be had at all."""
    round: str = ""
    overall: bool = False
    """Whether places are counted across the groups."""


class Tie(NamedTuple):
    round: tuple
    results: list
    winner: str | None

    @property
    def sides(self):
        return set(self.results[0].sides)

    @property
    def loser(self):
        return self.winner and self.results[0].against(self.winner)

    def total(self, team):
        """The score of a single match, the aggregate, or the matches won in a series."""
        if self.round.length > 1 and not self.round.on_aggregate:
            return sum(match.winner == team for match in self.results)
        return record(self.results, team)["scored"]


class Table:
    def __init__(self, league, season, competition, day):
        self.league, self.season, self.competition, self.day = league, season, competition, day
        self.gone = league.withdrawn if season == league.seasons[-1] else ""
        own = [m for m in league.matches if (m.season, m.competition) == (season, competition)]
        entered = {player for m in own if m.status != "cancelled" for player in m.players}
        self.teams = sorted(entered - {self.gone})
        self.knockouts = [m for m in own if m.is_playoff and m.has_result and m.day <= day]
        own += [m for m in league.unlisted if (m.season, m.competition) == (season, competition)]
        own = [m for m in own if not m.is_playoff and {*m.players} <= {*self.teams}]
        self.results = [m for m in own if m.has_result and m.day <= day]
        # A match is called off on its day, which a report on an earlier day cannot know.
        off = [m for m in own if m.status == "cancelled" and m.day <= day]
        self.cancelled = len(off)
        self.remaining = [m for m in own if not (m in off or (m.has_result and m.day <= day))]
        self.records = {team: record(self.results, team) for team in self.teams}
        self.deductions = [
            each
            for each in league.deductions
            if (each.season, each.competition) == (season, competition) and each.since <= day
        ]
        self.points = {
            team: sum(worth * counts[letter] for letter, worth in league.sport.worth.items())
            + sum(each.points for each in self.deductions if each.team == team)
            for team, counts in self.records.items()
        }
        self.parts = league.groups or {"": self.teams}

    def merit(self, team):
        played = self.records[team]["played"]
        if self.league.sport.by_percentage:
            return self.points[team] / played if played else 0.5
        return self.points[team]

    def key(self, team):
        return self.merit(team), *(self.records[team][step] for step in self.league.tiebreakers)

    def places(self, teams):
        """Those who are level in everything share a place."""
        keys = {team: self.key(team) for team in teams}
        return {team: 1 + sum(key > own for key in keys.values()) for team, own in keys.items()}

    @cached_property
    def order(self):
        return sorted(self.teams, key=self.key, reverse=True)

    def part_of(self, team):
        return next(part for part, teams in self.parts.items() if team in teams)

    def place(self, team):
        return self.places(self.parts[self.part_of(team)])[team]

    def leaders(self, part):
        """With no ``part``, those of all the groups together."""
        teams = self.parts.get(part, self.teams)
        return {team for team, place in self.places(teams).items() if place == 1}

    def chasers(self, part):
        """The best of those who are not first."""
        others = self.places({*self.parts.get(part, self.teams)} - self.leaders(part))
        return {team for team, place in others.items() if place == 1}

    @property
    def zones(self):
        size = len(self.teams)
        return {
            name: range(first, last + 1) if first > 0 else range(size + first + 1, size + 1)
            for name, (first, last) in self.league.zones.get(self.competition, {}).items()
        }

    def in_zone(self, name):
        return {team for team in self.teams if self.place(team) in self.zones[name]}

    @property
    def rounds(self):
        """Those of the playoffs that the organiser has described."""
        playoffs = self.league.playoffs
        return playoffs.rounds if playoffs and playoffs.structure else ()

    @property
    def title(self):
        """The prize that makes a champion."""
        return "champion" if self.rounds and not self.league.playoffs.promotes else "first"

    @cached_property
    def prizes(self):
        """By the names of the columns of ``odds``."""
        playoffs, top = self.league.playoffs, range(1, 2)
        found = {"first": Prize(top, top, overall=not (playoffs and playoffs.within_groups))}
        found |= {name: Prize(places, places) for name, places in self.zones.items()}
        if not self.rounds:
            return found
        entries = [each.entering for each in self.rounds if each.entering]
        hopeful = range(entries[-1][0], entries[0][1] + 1)
        for at, round_ in enumerate(self.rounds):
            direct = range(hopeful.start, (round_.entering or (0, 0))[1] + 1)
            found[round_.name] = Prize(direct, hopeful, self.rounds[at - 1].name if at else "")
        found["champion"] = Prize(range(0), hopeful, "final")
        if playoffs.promotes:
            found["promoted"] = Prize(range(1, hopeful.start), range(1, hopeful.stop), "final")
        return found

    def pairings(self, round_, winners):
        """The best seed left meets the worst, within a conference or across two groups."""
        first, last = round_.entering or (0, 0)
        alive = [t for t in self.order if t in winners or first <= self.place(t) <= last]
        if len(self.parts) == 1 or len(alive) == 2:
            return list(zip(alive, alive[::-1], strict=True))[: len(alive) // 2]
        east, west = ([team for team in alive if team in part] for part in self.parts.values())
        if self.league.playoffs.within_groups:
            return [(east[0], west[1]), (west[0], east[1])]
        return [tuple(east), tuple(west)]

    @staticmethod
    def tie_winner(round_, results):
        sides, last = results[0].sides, results[-1]
        if not round_.on_aggregate:
            wins = Counter(match.winner for match in results)
            return next((side for side in sides if wins[side] > round_.length / 2), None)
        if len(results) < round_.length:
            return None
        if lead := record(results, sides[0])["difference"]:
            return sides[lead < 0]
        return last.winner if last.decided_by == "shootout" else None

    @cached_property
    def ties(self):
        """Those that have had a result."""
        found = {}
        for round_, match in product(self.rounds, self.knockouts):
            if match.round.lower() == round_.name:
                found.setdefault((round_, frozenset(match.sides)), []).append(match)
        return [Tie(key[0], legs, self.tie_winner(key[0], legs)) for key, legs in found.items()]

    def tie_won(self, team, round_name):
        return next((t for t in self.ties if (t.winner, t.round.name) == (team, round_name)), None)

    @property
    def is_over(self):
        finals = [tie for tie in self.ties if tie.round.name == "final" and tie.winner]
        return not self.remaining and bool(finals or not self.rounds)

    def can_miss(self, team, prize):
        """Whether some way for the season to end was found in which the team does not get it."""
        prize = self.prizes[prize]
        places = self._places_found(team, prize.overall)
        return not self.tie_won(team, prize.round) and bool(places - {*prize.places})

    def can_get(self, team, prize):
        if self.is_sure(team, prize):
            return True
        prize, is_out = self.prizes[prize], any(tie.loser == team for tie in self.ties)
        return not is_out and bool(self._places_found(team, prize.overall) & {*prize.hopeful})

    def is_sure(self, team, prize):
        """Whether the team is sure of it even if every rival could have its own best results."""
        prize = self.prizes[prize]
        bounds = (self._extreme(team, sign) for sign in (1, -1))
        ends = [self._place_range(team, prize.overall, merit) for merit in bounds]
        places = {*range(ends[0][0][0], ends[1][1][0] + 1)}
        return bool(self.tie_won(team, prize.round)) or places <= {*prize.places}

    def _extreme(self, team, sign):
        """The team wins all that it has left and its rivals lose all of theirs, or the reverse."""
        wins = [(other == team) == (sign > 0) for other in self.teams]
        gains = np.where(wins, self.league.sport.worth["W"], 0) * self._left
        return self._final_merit(gains[None])

    def _places_found(self, team, overall):
        best, worst = self._place_range(team, overall, self._endings)
        spans = set(zip(best.tolist(), worst.tolist(), strict=True))
        return {place for first, last in spans for place in range(first, last + 1)}

    def _place_range(self, team, overall, merit):
        """In each ending. A tie-breaker is settled between teams that have finished, or by wins."""
        own, rivals = self.teams.index(team), self.parts[self.part_of(team)]
        above = level = np.zeros(len(merit), int)
        for at, other in enumerate(self.teams):
            if other != team and (overall or other in rivals):
                gap = (merit[:, at] - merit[:, own]).round(9)
                if not (self._left[at] or self._left[own]):
                    gap = np.full(len(gap), self.places([team, other])[team] - 1)
                    gap -= self.key(other) < self.key(team)
                elif [*self.league.tiebreakers[:1]] == ["wins"]:
                    lead = self.records[other]["wins"] - self.records[team]["wins"]
                    gap[gap == 0] = int(lead > self._left[own]) - int(-lead > self._left[at])
                above, level = above + (gap > 0), level + (gap == 0)
        return 1 + above, 1 + above + level

    @cached_property
    def _left(self):
        return np.array([sum(team in m.sides for m in self.remaining) for team in self.teams])

    def _final_merit(self, gains):
        points = np.array([self.points[team] for team in self.teams]) + gains
        played = np.array([self.records[team]["played"] for team in self.teams]) + self._left
        return points / np.maximum(played, 1) if self.league.sport.by_percentage else points

    @cached_property
    def _endings(self):
        """Every combination of results, or else many in which some order of merit mostly holds."""
        sport, count, rng = self.league.sport, len(self.remaining), np.random.default_rng(0)
        kinds = ["WL", "LW", *["DD"] * sport.has_draws]
        worth = np.array([[sport.worth[letter] for letter in kind] for kind in kinds])
        sides = [[self.teams.index(side) for side in match.sides] for match in self.remaining]
        sides = np.array(sides, int).reshape(-1, 2).T
        if len(kinds) ** count <= _MOST_ENDINGS:
            results = np.array(list(product(range(len(kinds)), repeat=count)), int)
        else:
            form = rng.normal(size=(_MOST_ENDINGS, len(self.teams))) ** 3
            gap = form[:, sides[0]] - form[:, sides[1]] + rng.normal(size=(_MOST_ENDINGS, count))
            results = np.where(sport.has_draws & (abs(gap) < 0.3), 2, gap < 0)
        who = np.eye(len(self.teams))[sides]
        return self._final_merit(worth[results, 0] @ who[0] + worth[results, 1] @ who[1])
