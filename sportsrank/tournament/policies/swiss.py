"""The Swiss system, by the basic rules in section C.04.1 of FIDE's handbook.

Each round is the matching of least cost. It is the one policy that is not compiled.
"""

import copy
import math
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.tournament.policies.base import (
    DONE,
    Criteria,
    Records,
    StartingField,
    enqueue,
    in_order,
)
from sportsrank.tournament.rules import TournamentRules

# One unit of a cost outweighs any sum of the costs that come after it.
_TIER = 1 << 20
# The urge of someone who may not have the other colour again.
_ABSOLUTE = 100
# Where courts are short, this many more than fit are considered for them.
_SPARE_CANDIDATES = 10
# A larger field runs out of lawful rounds only in a far longer event than a Swiss is meant for.
_LARGEST_FOR_LOOKAHEAD = 16


class SwissRound(NamedTuple):
    matches: list[tuple[int, int]]
    benched: list[int]
    is_lawful: bool


class Swiss(NamedTuple):
    """Home stands for white."""

    by_points: bool
    """Whether all can play at once. If not, there are no byes, and wins less losses count."""
    games: int
    """How many matches each entrant plays at most."""
    rounds: int
    """How many rounds the event has, if all can play at once."""
    entered: Bools
    seed: Ints
    """Each entrant's place in the seeding, from 0."""
    bye: Bools
    met: Ints
    won: Floats
    """The row's points against the column."""
    balance: Ints
    """Matches at home less matches away."""
    run: Ints
    """How many matches running were at home or, if negative, away."""

    @classmethod
    def start(cls, rules: TournamentRules, field: StartingField) -> Self:
        count = len(field)
        return cls(
            rules.scores_byes(field.count),
            rules.most_matches(field.count) or math.ceil(math.log2(field.count)),
            math.ceil((rules.most_matches(field.count) or 0) / (field.count // 2)),
            field.entered,
            np.argsort(field.seeds),
            field.bye.copy(),
            np.zeros((count, count), np.int64),
            np.zeros((count, count)),
            np.zeros(count, np.int64),
            np.zeros(count, np.int64),
        )

    def observe(self, match: Records) -> None:
        self._add(int(match.home), int(match.away), match.outcome)

    def plan(
        self,
        queue: Records,
        size: int,
        free: Bools,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
    ) -> int:
        played, merit = self.met @ self.entered, self._merit()
        has_more = self.entered & (played < self.games)
        if has_more.sum() < 2:
            return DONE
        turn = np.lexsort((self.seed, -merit, played, ~due))
        players = turn[(free & has_more)[turn]][: 2 * courts + _SPARE_CANDIDATES]
        if len(players) < 2:
            return size
        best, is_replacement = self._pair(players, due, courts, rng), size > 0
        if self.by_points:
            if not is_replacement and len(players) <= min(2 * courts + 1, _LARGEST_FOR_LOOKAHEAD):
                best = self._avoid_dead_end(best, players, rng)
            self.bye[best.benched] |= len(best.benched) == 1
        for home, away in best.matches:
            if not (is_replacement and self.by_points and self._breaks_a_rule(home, away)):
                size = enqueue(queue, size, home, away, 1)
        return size

    def matches_left(self) -> int:
        return int(np.maximum(self.games - self.met @ self.entered, 0)[self.entered].sum()) // 2

    def criteria(self) -> Criteria:
        if self.by_points:
            return {"points": self.points(), "buchholz": self.buchholz(), "seed": -self.seed}
        net = 2 * self._merit()
        return {"net": net, "opponents_net": self._counted(self.met) @ net, "seed": -self.seed}

    def standing(self) -> Ints:
        return in_order(self.criteria())

    def points(self) -> Floats:
        """One for a win or a bye, and a half for a draw."""
        points: Floats = self._counted(self.won).sum(axis=1) + self.bye
        return points

    def buchholz(self) -> Floats:
        """The sum of the opponents' points."""
        total: Floats = self._counted(self.met) @ self.points()
        return total

    def _counted(self, table: Records) -> Records:
        return table if self.by_points else table * self.entered

    def _merit(self) -> Floats:
        played: Ints = self._counted(self.met).sum(axis=1) + self.bye
        return self.points() if self.by_points else self.points() - played / 2

    def _add(self, home: int, away: int, outcome: float) -> None:
        for side, other, venue, share in ((home, away, 1, outcome), (away, home, -1, 1 - outcome)):
            self.met[side, other] += 1
            self.won[side, other] += share
            self.balance[side] += venue
            self.run[side] = venue + (self.run[side] if self.run[side] * venue > 0 else 0)

    def _urges(self) -> Ints:
        """How much each should be at home next or, if negative, away."""
        firm = (abs(self.run) >= 2) * np.sign(self.run) + (abs(self.balance) >= 2) * self.balance
        urges: Ints = -(_ABSOLUTE * np.sign(firm) + 2 * self.balance + np.sign(self.run))
        return urges

    def _breaks_a_rule(self, home: int, away: int) -> bool:
        urges = self._urges()
        return bool(self.met[home, away] or max(-urges[home], urges[away]) > _ABSOLUTE / 2)

    def _pair(
        self,
        players: Ints,
        due: Bools,
        courts: int,
        rng: np.random.Generator,
        barred: tuple[int, int] | None = None,
    ) -> SwissRound:
        """Match the players with each other, and with as many benches as there are left over."""
        players = players[np.lexsort((self.seed[players], -self._merit()[players]))]
        count, urges = len(players), self._urges()
        benches = count - 2 * min(courts, count // 2)
        one, other = np.triu_indices(count, 1)
        costs = self._match_costs(players, one, other)
        if barred:
            costs[0] += np.isin(players[one], barred) & np.isin(players[other], barred)
        sitter, bench = np.indices((count, benches)).reshape(2, -1)
        costs = np.hstack((costs, self._bench_costs(players, due)[:, sitter]))
        ends = np.column_stack((np.append(one, sitter), np.append(other, count + bench)))
        chosen = _cheapest_matching(ends, costs)
        matches, benched = [], []
        for higher, lower in ends[chosen]:
            if lower >= count:
                benched.append(int(players[higher]))
                continue
            home, away = int(players[higher]), int(players[lower])
            # Between equal claims the higher placed has its way, and with none a coin decides.
            if (urges[home] - urges[away] or urges[home] or rng.random() - 0.5) < 0:
                home, away = away, home
            matches.append((home, away))
        return SwissRound(matches, benched, not costs[:2, chosen].any())

    def _match_costs(self, players: Ints, one: Ints, other: Ints) -> Ints:
        """A row for each cost, the gravest first. The players are in order of standing."""
        merit, urges = self._merit()[players], self._urges()[players]
        same_colour = urges[one] * urges[other] > 0
        lesser_urge = np.minimum(abs(urges[one]), abs(urges[other])) * same_colour
        level = (merit[:, None] == merit).sum(axis=1)
        costs = (
            self.met[players[one], players[other]],
            lesser_urge > _ABSOLUTE / 2,
            np.zeros(len(one)),
            (2 * (merit[one] - merit[other])) ** 2,
            lesser_urge,
            # The top half of those who are level meets the bottom half.
            abs(other - one - level[one] // 2 * (merit[one] == merit[other])),
        )
        return np.array(costs, np.int64)

    def _bench_costs(self, players: Ints, due: Bools) -> Ints:
        """The same costs for sitting out, which goes to a low placed player with many matches."""
        merit, played = self._merit()[players], self.met[players].sum(axis=1)
        nothing = np.zeros(len(players))
        costs = (
            self.bye[players] & self.by_points,
            nothing,
            nothing if self.by_points else played.max() - played + 1000 * due[players],
            (2 * (merit - merit.min() + 1)) ** 2 * self.by_points,
            nothing,
            np.arange(len(players))[::-1],
        )
        return np.array(costs, np.int64)

    def _avoid_dead_end(
        self, best: SwissRound, players: Ints, rng: np.random.Generator
    ) -> SwissRound:
        """The first of the options from which the event goes on lawfully for longest.

        Each is tried by pairing the rest of the event without results, which make no round lawful
        or unlawful. So a way on that is found now is among the next round's options, whoever wins.
        """
        longest_lawful = len(players) - 1 + len(players) % 2
        played = int((self.met.sum(axis=1) + self.bye).max())
        wanted, furthest = min(self.rounds, longest_lawful) - played - 1, -1
        if wanted <= 0:
            return best
        blind = self._replace(won=0 * self.won)
        for option in chain(self._options(best, players, rng), blind._options(None, players, rng)):
            reach = blind._lawful_rounds_after(option, players, wanted, rng)
            if reach > furthest:
                best, furthest = option, reach
            if reach == wanted:
                break
        return best

    def _options(
        self, best: SwissRound | None, players: Ints, rng: np.random.Generator
    ) -> Iterator[SwissRound]:
        """The best round, and then the best without each of its matches, if they are lawful."""
        best = best or self._pair_all(players, rng)
        others = (self._pair_all(players, rng, barred) for barred in best.matches)
        yield from (option for option in chain([best], others) if option.is_lawful)

    def _lawful_rounds_after(
        self, round_: SwissRound, players: Ints, wanted: int, rng: np.random.Generator
    ) -> int:
        """How many lawful rounds running, up to ``wanted``, follow if no match gives points."""
        after = copy.deepcopy(self)
        for found in range(wanted):
            after.bye[round_.benched] = True
            for home, away in round_.matches:
                after._add(home, away, 0.5)
            after.won[:] = 0
            if not (round_ := after._pair_all(players, rng)).is_lawful:
                return found
        return wanted

    def _pair_all(
        self, players: Ints, rng: np.random.Generator, barred: tuple[int, int] | None = None
    ) -> SwissRound:
        return self._pair(players, np.zeros_like(self.entered), len(players) // 2, rng, barred)


def _cheapest_matching(ends: Ints, costs: Ints) -> list[int]:
    """The rows of ``ends`` that pair everyone off at the least cost."""
    import rustworkx

    total = _TIER ** np.arange(len(costs), dtype=object)[::-1] @ costs.astype(object)
    weights = (total.max() + 1 - total).tolist()
    graph: rustworkx.PyGraph[None, int] = rustworkx.PyGraph()
    graph.add_nodes_from([None] * (int(ends.max()) + 1))
    graph.add_edges_from([(one, other, row) for row, (one, other) in enumerate(ends.tolist())])
    pairs = rustworkx.max_weight_matching(graph, True, weights.__getitem__)
    return sorted(graph.get_edge_data(*pair) for pair in pairs)
