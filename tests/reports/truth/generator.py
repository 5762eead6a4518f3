"""Small leagues of many shapes, each stopped at some stage and reported on with some options."""

import random
from dataclasses import replace
from datetime import date, timedelta
from itertools import count, product
from typing import NamedTuple

import numpy as np

from sportsrank.results.history import Adjustment
from tests.reports.truth.league import WEEK, WEEKDAYS, League, Match, Playoffs, Round, Sport
from tests.reports.truth.oracle import Table

TEAMS = ["Ash", "Birch", "Cedar Rovers", "Elm", "Fir", "Hazel", "Larch", "Oak", "Rose & Crown"]
TEAMS += ["São Telmo", "Wolves", "Yew"]
PLAYERS = [
    " ".join(name)
    for name in product(
        ["Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ida"],
        ["Lee", "Moss", "Nash", "Orr", "Park", "Quinn", "Ross", "Shaw"],
    )
]
EVENTS = ["Rome Open", "Oslo Open", "Lima Open", "Doha Open"]
COMPETITIONS = ["Premier", "Second Division", "County Cup", *EVENTS]
GROUPS = ["East", "West"]

FOOTBALL = Sport("football", "3-1-0", 1.4, has_draws=True)
TEAM_SPORTS = [
    FOOTBALL,
    FOOTBALL._replace(points="2-1-0"),
    Sport("hockey", "2-1-0-1", 2.5),
    Sport("basketball", "win-percentage", 80),
    Sport("american-football", "win-percentage", 18, has_draws=True, week_ends="monday"),
    Sport("generic", "1-0.5-0", 0),
]
CHESS = Sport("chess", "1-0.5-0", 0, has_draws=True, noun="player")
TABLE_TENNIS = Sport("table-tennis", "1-0.5-0", 2, noun="player")

_TOP_TWO = """name = "top two"
stage = [
    {{table = "first", per = "{per}"}},
    {{table = "seeds", of = {seeds}, order = "listed"{within}}},
    {{round = "semi-final", ties = {ties}, venues = "{venues}"{within}}},
    {{round = "final", venues = "{venues}"}},
]
"""
SIX_TEAMS = Playoffs(
    "six-team-playoffs",
    (Round("playoffs", (3, 6)), Round("semi-final", (1, 2), 2, True), Round("final")),
)
PROMOTION = Playoffs(
    "promotion-playoffs", (Round("semi-final", (3, 6), 2, True), Round("final")), promotes=True
)
SERIES = Playoffs(
    _TOP_TWO.format(
        per="conference",
        seeds='"first 1-2"',
        within=', per = "conference"',
        ties='["1 v 2"]',
        venues="HAH",
    ),
    (Round("semi-final", (1, 2), 3), Round("final", None, 3)),
)
GROUP_STAGE = Playoffs(
    _TOP_TWO.format(
        per="group",
        seeds='["first 1", "first 2"]',
        within="",
        ties='["1 v 4", "2 v 3"]',
        venues="N",
    ),
    (Round("semi-final", (1, 2)), Round("final")),
    within_groups=True,
)
UNDESCRIBED = Playoffs("", (Round("semi-final", (1, 4)), Round("final")))


class Case(NamedTuple):
    """A league, and what is asked of it."""

    seed: int
    shape: str
    league: League
    as_of: date | None
    competition: str | None
    top: int | None
    has_site: bool


def generate(seed):
    shape = SHAPES[seed % len(SHAPES)]
    for attempt in count():
        rng = random.Random(f"{seed} {attempt}")
        maker = Maker(rng)
        try:
            shape(maker)
        except LotsNeededError:
            continue
        break
    league, as_of = maker.league, maker.stop()
    if rng.random() < 0.3:
        league.settings["week_ends"] = rng.choice(WEEKDAYS)
    if rng.random() < 0.15 and shape is not doubles:
        league.settings["model"] = rng.choice(["elo", "state-space"])
    begun = {m.competition for m in league.matches if m.has_result and m.day <= maker.today}
    # A competition that is yet to begin its season would get a preview of its own.
    own = [match for match in league.matches if match.season == maker.label]
    waiting = {m.competition for m in own} - {m.competition for m in own if m.day <= maker.today}
    named = sorted(begun - waiting - {""}) if maker.today >= maker.first_day else []
    competition = rng.choice(named) if named and rng.random() < 0.3 else None
    top = rng.choice([None, None, None, 1, 3])
    case = Case(seed, shape.__name__, league, as_of, competition, top, rng.random() < 0.6)
    if rng.random() < 0.15 and league.is_dated and league.tables and not league.playoffs:
        maker.punish_the_leader()
    return case


class LotsNeededError(Exception):
    """The table cannot seed the playoffs."""


class Maker:
    """Plays a league to its end, and then takes it back to some day."""

    def __init__(self, rng):
        self.rng, self.noise = rng, np.random.default_rng(rng.getrandbits(32))
        self.lists_fixtures = True

    def begin(self, sports, size):
        rng, sport = self.rng, self.rng.choice(sports)
        self.league = League(sport)
        self.league.tiebreakers = rng.choice([("difference", "scored"), ("wins", "difference"), ()])
        teams = rng.sample(TEAMS if sport.noun == "team" else PLAYERS, size)
        spread = rng.choice([0, 0.5, 1, 1.5])
        self.strength = {team: rng.gauss(0, spread) for team in teams}
        self.strength[teams[0]] += rng.choice([0, 0, 3])
        # One may collapse in the middle of the last season.
        self.slump = rng.choice([0, 0, 7])
        self.stalemates = sport.has_draws * rng.choice([0] * 10 + [0.8, 1])
        return teams

    def newcomer(self):
        everyone = TEAMS if self.league.sport.noun == "team" else PLAYERS
        name = next(name for name in everyone if name not in self.strength)
        self.strength[name] = 0
        return name

    def each_season(self, most=2):
        league, rng = self.league, self.rng
        for year in range(2026 - rng.randint(1, most), 2026):
            self.label = str(year) if league.is_year_round else f"{year}-{year % 100 + 1}"
            self.day = self.opening = date(year, 3 if league.is_year_round else 12, 1)
            self.day += timedelta(rng.randrange(7))
            self.pace = rng.choice([(7,), (3, 4), (3, 4), (2, 2, 3)])
            league.seasons.append(self.label)
            yield year == 2025

    def next_round(self):
        self.day += timedelta(self.rng.choice(self.pace) + 10 * (self.rng.random() < 0.05))

    def play(self, home, away, competition="", *, to_a_finish=False, **more):
        rng, sport = self.rng, self.league.sport
        edge = self._strength(home) - self._strength(away) + rng.gauss(0.2, 1)
        score, decided_by = None, ""
        lead = 0 if sport.has_draws and abs(edge) < 0.4 else edge
        if sport is TABLE_TENNIS:
            score = (3, rng.randrange(3))[:: 1 if edge > 0 else -1]
        elif mean := sport.usual_score:
            tilt = np.clip(edge / mean**0.5 / 2, -0.9, 0.9) * np.array([1, -1])
            score = tuple(self.noise.poisson(mean * (1 + tilt)).tolist())
            lead = score[0] - score[1]
        if rng.random() < self.stalemates and not self.league.playoffs:
            score, lead, more = score and (1, 1), 0, more | {"neutral": True}
        if not lead and (to_a_finish or not sport.has_draws):
            lead = edge
            if sport.name == "football":
                decided_by = "shootout"
            elif score:
                score, decided_by = (score[0] + (edge > 0), score[1] + (edge < 0)), "overtime"
        winner = home if lead > 0 else away if lead else None
        match = Match(self.day, self.label, competition, home, away, score, winner)
        return replace(match, **{"decided_by": decided_by} | more)

    def _strength(self, side):
        first, is_late = next(iter(self.strength)), self.day > self.opening + 3 * WEEK
        swing = self.slump * (0.5 - is_late) * (self.label[:4] == "2025")
        return sum(self.strength[each] + swing * (each == first) for each in side.split("/"))

    def round_robins(self, pools, legs, *, in_a_day=False):
        """``pools`` are pairs of a competition and its teams, which all play at the same time."""
        circles = [(name, [*teams, *[None] * (len(teams) % 2)]) for name, teams in pools]
        rounds = max(len(circle) for _, circle in circles) - 1
        spills = self.rng.choice([0, 0.4]) * (not in_a_day)
        for leg, turn in product(range(legs), range(rounds)):
            for name, (fixed, *others) in circles:
                order = [fixed, *others[turn:], *others[:turn]]
                for at in range(len(order) // 2 * (turn < len(others))):
                    if all(pair := (order[at], order[-1 - at])[:: (-1) ** (leg + turn)]):
                        day = self.day + timedelta(self.rng.random() < spills)
                        self.league.matches.append(self.play(*pair, name, day=day))
            if not in_a_day:
                self.next_round()

    def table(self, competition=""):
        return Table(self.league, self.label, competition, date.max)

    def play_off(self):
        table, playoffs, alive = self.table(), self.league.playoffs, []
        if any(len({*table.places(teams).values()}) < len(teams) for teams in table.parts.values()):
            raise LotsNeededError
        for round_ in playoffs.rounds:
            pairs, start = table.pairings(round_, alive), self.day
            alive = [self._tie(round_, *pair, start) for pair in pairs]
            self.day = start + timedelta(3 * round_.length + self.rng.choice([0, 4]))

    def _tie(self, round_, high, low, start):
        marks = {"round": round_.name.capitalize(), "is_playoff": True}
        marks["neutral"] = self.league.playoffs.within_groups
        while True:
            legs = []
            for leg in range(round_.length):
                self.day = start + timedelta(3 * leg)
                pair = (high, low)[:: (-1) ** (leg + round_.on_aggregate)]
                must_end = not round_.on_aggregate or (leg and legs[0].winner is None)
                legs.append(self.play(*pair, to_a_finish=must_end, **marks))
                if winner := Table.tie_winner(round_, legs):
                    self.league.matches += legs
                    return winner

    def knockout(self, teams, competition, names, gap):
        for name in names:
            pairs = zip(teams[::2], teams[1::2], strict=True)
            more = {"to_a_finish": True, "round": name, "neutral": self.league.is_year_round}
            played = [self.play(*pair, competition, **more) for pair in pairs]
            self.league.matches += played
            teams = [match.winner for match in played]
            self.day += timedelta(gap)

    def mishaps(self, *, withdrawals=False):
        """Forfeits, a cancelled match, a deduction and a withdrawal, in the season just played."""
        league, rng = self.league, self.rng
        own = [at for at, match in enumerate(league.matches) if match.season == self.label][2:]
        for at in rng.sample(own, min(rng.choice([0, 0, 1, 3]), len(own))):
            match = league.matches[at].unplayed("awarded")
            league.matches[at] = rng.choice(
                [
                    replace(match, winner=match.away, decided_by="walkover"),
                    replace(match, decided_by="double-forfeit"),
                    match.unplayed("cancelled"),
                ]
            )
        if own and rng.random() < 0.25 and (match := league.matches[rng.choice(own)]).has_result:
            points, reason = -rng.choice([1, 3]), rng.choice(["", "unpaid fees"])
            given = Adjustment(match.home, self.label, points, match.day, reason, match.competition)
            league.deductions.append(given)
        if withdrawals and rng.random() < 0.2:
            league.withdrawn = league.matches[own[0]].home
            status = rng.choice(["cancelled", "scheduled"])
            for at in own[len(own) // 2 :]:
                if league.withdrawn in league.matches[at].sides:
                    league.matches[at] = league.matches[at].unplayed(status)

    def punish_the_leader(self):
        """After the last result, which may undo a title."""
        table = Table(self.league, self.label, self.league.tables[0], self.today)
        if table.results:
            since = self.today + timedelta(self.rng.choice([0, 20]))
            given = Adjustment(table.order[0], self.label, -9, since, "", table.competition)
            self.league.deductions.append(given)

    def stop(self):
        """Choose the day. Either the file ends there, or it is the ``as_of`` that is given back."""
        league, rng = self.league, self.rng
        days = sorted({m.day for m in league.matches if m.season == self.label and m.has_result})
        stages = [days[:1], days, days, days[len(days) // 2 :], days[-5:], days[-1:], days[-1:]]
        stages += [days[-6:], days[-1:]] * bool(league.playoffs)
        if self.lists_fixtures and league.is_dated and league.tables:
            stages.append([days[0] - timedelta(2)])
        self.first_day = days[0]
        self.today = today = rng.choice(rng.choice(stages))
        league.matches.sort(key=lambda match: match.day)
        if league.is_dated and rng.random() < 0.3:
            self.today += timedelta(rng.choice([0, 1, 9]) * (today in days))
            return self.today
        league.deductions = [each for each in league.deductions if each.since <= today]
        later = [match for match in league.matches if match.day > today]
        league.matches = [match for match in league.matches if match.day <= today]
        fixtures = [m.unplayed() for m in later if m.competition in league.tables and not m.round]
        if self.lists_fixtures:
            league.matches += fixtures
        else:
            league.unlisted = fixtures
        recent = [at for at, m in enumerate(league.matches) if timedelta(0) < today - m.day < WEEK]
        if fixtures and recent[1:] and league.is_dated and rng.random() < 0.4:
            status = rng.choice(["postponed", "scheduled"])
            league.matches[recent[-1]] = league.matches[recent[-1]].unplayed(status)
        seen = {player for match in league.matches for player in match.players}
        league.withdrawn *= league.withdrawn in seen
        return None


def plain_league(maker):
    rng = maker.rng
    teams = maker.begin([*TEAM_SPORTS, FOOTBALL, CHESS, TABLE_TENNIS], rng.randint(4, 7))
    league, legs = maker.league, rng.choice([1, 2, 2])
    zones = {"europe": (1, 2), "relegation": (-rng.randint(1, 2), -1)}
    league.zones = {"": zones} if rng.random() < 0.7 else {}
    maker.lists_fixtures = rng.random() < 0.7
    if rng.random() < 0.4:
        league.settings["format"] = f"{legs}-round-robin"
    for is_last in maker.each_season():
        if is_last and league.matches and rng.random() < 0.4:
            teams[-1] = maker.newcomer()
        maker.round_robins([("", teams)], legs)
        maker.mishaps(withdrawals=is_last and len(teams) > 4)


def tiny(maker):
    teams = maker.begin([*TEAM_SPORTS, CHESS, TABLE_TENNIS], maker.rng.randint(2, 4))
    maker.league.zones = {"": {"relegation": (-1, -1)}} if len(teams) == 4 else {}
    for _ in maker.each_season(1):
        maker.round_robins(
            [("", teams)], maker.rng.randint(1, 2), in_a_day=maker.rng.random() < 0.5
        )


def undated(maker):
    teams = maker.begin([*TEAM_SPORTS, CHESS], maker.rng.randint(3, 6))
    maker.league.is_dated, maker.lists_fixtures = False, maker.rng.random() < 0.6
    for _ in maker.each_season(1):
        maker.round_robins([("", teams)], 2)


def conferences(maker):
    teams = maker.begin(TEAM_SPORTS[2:5], maker.rng.choice([6, 7]))
    league = maker.league
    league.groups = dict(zip(GROUPS, (teams[::2], teams[1::2]), strict=True))
    if maker.rng.random() < 0.7:
        league.playoffs = SERIES
    else:
        league.zones = {"": {"playoffs": (1, 2)}}
    _with_playoffs(maker, [teams], 1)


def group_stage(maker):
    teams = maker.begin([FOOTBALL, TABLE_TENNIS], maker.rng.choice([6, 8]))
    maker.league.groups = dict(zip(GROUPS, (teams[::2], teams[1::2]), strict=True))
    maker.league.playoffs = GROUP_STAGE
    _with_playoffs(maker, maker.league.groups.values(), 1)


def playoffs(maker):
    teams = maker.begin([FOOTBALL], maker.rng.randint(7, 8))
    league = maker.league
    league.playoffs = maker.rng.choice([SIX_TEAMS, SIX_TEAMS, PROMOTION, PROMOTION, UNDESCRIBED])
    league.zones = {"": {"automatic": (1, 2)} if league.playoffs.promotes else {}}
    league.zones[""]["relegation"] = (-1, -1)
    _with_playoffs(maker, [teams], 1)


def _with_playoffs(maker, pools, legs):
    maker.league.settings["format"] = f"{legs}-round-robin"
    for _ in maker.each_season(maker.rng.choice([1, 1, 2])):
        maker.round_robins([("", teams) for teams in pools], legs)
        maker.mishaps()
        if maker.league.playoffs:
            maker.play_off()


def divisions(maker):
    """One division or two, with promotion between them, and perhaps a cup."""
    rng, (upper, lower, cup) = maker.rng, COMPETITIONS[:3]
    teams = maker.begin(TEAM_SPORTS[:4], rng.choice([5, 8, 9]))
    league, has_cup = maker.league, len(teams) == 5 or rng.random() < 0.5
    pools = {upper: teams} if len(teams) == 5 else {upper: teams[:4], lower: teams[4:]}
    league.tables = list(pools)
    league.zones = {upper: {"relegation": (-1, -1)}, lower: {"promotion": (1, 1)}}
    if len(pools) == 1 or rng.random() < 0.5:
        league.settings["competition"] = upper
    for _ in maker.each_season():
        start = maker.day
        maker.round_robins(pools.items(), 2)
        maker.mishaps()
        if has_cup:
            maker.day = start + timedelta(9)
            maker.knockout(rng.sample(teams, 4), cup, ["Semi-final", "Final"], 8)
        if lower in pools:
            high, low = maker.table(upper).order, maker.table(lower).order
            pools = {upper: [*high[:-1], low[0]], lower: [high[-1], *low[1:]]}


def tour(maker):
    players = maker.begin([Sport("tennis", "1-0.5-0", 0, noun="player")], len(PLAYERS))
    maker.league.tables = []
    for _ in maker.each_season():
        for at, event in enumerate(EVENTS[:3]):
            entrants = maker.rng.sample(players, 32 if at else 64)
            names = ["R64", "R32", "R16", "QF", "SF", "F"][bool(at) :]
            # The second event is filed under one date.
            maker.knockout(entrants, event, names, int(at != 1))
            maker.day += timedelta(maker.rng.choice([-4, 2]))


def doubles(maker):
    players = maker.begin([Sport("badminton", "1-0.5-0", 15, noun="player")], 9)
    maker.lists_fixtures = False
    for _ in maker.each_season(1):
        for _ in range(maker.rng.randint(1, 4)):
            for _ in range(4):
                four = maker.rng.sample(players, 4)
                sides = ("/".join(sorted(pair)) for pair in (four[:2], four[2:]))
                maker.league.matches.append(maker.play(*sides, neutral=True, decided_by=""))
            maker.day += WEEK


SHAPES = [plain_league, playoffs, tiny, divisions, plain_league, conferences, undated]
SHAPES += [plain_league, group_stage, playoffs, tour, doubles]
