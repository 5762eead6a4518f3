"""The Kalman filter: one pass through the days, answering questions on the way."""

import math
from dataclasses import dataclass

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.progress import track
from sportsrank.ranking.models.state_space.dynamics import (
    BELIEF,
    NEVER,
    Dynamics,
    Record,
    Records,
    Step,
    grown,
    learn,
    move,
    step,
    strength_variance,
)
from sportsrank.ranking.models.state_space.evidence import (
    USUAL_GOALS,
    Weights,
    expected_goals,
    goal_slope,
    squeezed,
)
from sportsrank.ranking.models.state_space.matchday import SITE, even_goals, settle
from sportsrank.ranking.models.state_space.seats import (
    NOBODY,
    Seats,
    absorb,
    between,
    follow,
    sit,
    vacate,
)
from sportsrank.settings.schema import Settings

QUESTION = np.dtype(
    [("known", "i8"), ("home", "i4"), ("away", "i4"), ("clock", "f8"), ("season", "f8")]
)
"""The gap between two teams at some moment. Against NOBODY, the strength of the first."""
ANSWER = np.dtype(
    [
        ("gap", "f8"),
        ("variance", "f8"),
        ("home", "f8"),  # the advantage
        ("usual_goals", "f8"),
        ("openness", "f8"),  # the goals that these sides would score if equal, against the usual
    ]
)

_TEAM = np.dtype(
    [
        *BELIEF,
        ("openness", "f8"),
        ("openness_variance", "f8"),
        ("clock", "f8"),  # at its last match
        ("season", "f8"),
        ("novelty", "f8"),  # the share of its level that is still a guess about newcomers
        ("guessed", "f8"),  # and that part of its level
        ("precision", "f8"),  # what today's matches say about it
        ("pull", "f8"),
        ("today", "i4"),  # counts of matches
        ("experience", "i4"),
        ("seat", "i4"),
        ("founder", "i4"),
    ]
)
_LEAGUE = np.dtype(
    [
        (name, "f8")
        for name in (
            *("home", "scoring", "newcomer"),
            *("home_variance", "scoring_variance", "newcomer_variance"),
            *("goals", "openness_variance", "clock"),
        )
    ]
    + [("used", "i8"), ("established", "?"), ("joint", "?")],
    align=True,
)

# The standard deviations of the league's own figures at first, and of their drift in a day.
_HOME_DOUBT, _HOME_DRIFT = 0.15, 0.002
_SCORING_DOUBT, _SCORING_DRIFT = 0.1, 0.001
_NEWCOMER_DOUBT, _NEWCOMER_DRIFT = 0.2, 0.002
_SEAT_KEPT_DAYS = 300
_MATCHES_PER_CALL = 20_000


@dataclass(eq=False)
class _State:
    teams: Records
    league: Records
    seats: Seats
    days_done: int = 0


class Filter:
    """Holds its place, so that questions about later days never repeat earlier work."""

    def __init__(
        self,
        matches: Records,
        days: Records,
        questions: Records,
        size: int,
        settings: Settings,
        dynamics: Dynamics,
    ) -> None:
        """Goes through all the matches, and answers those ``questions`` on the way."""
        self._matches, self._days, self._size = matches, days, size
        self._settings, self._dynamics = settings, dynamics
        self._state = self._start()
        self.sites: Records = np.zeros(len(matches), SITE)
        """Each match as a normal observation."""
        self.newcomer: Floats = np.zeros(len(days))
        """The level that newcomers were given on each day."""
        self.forecasts = self._answer(questions, len(days))

    def answer(self, questions: Records) -> Records:
        """Each from the results up to its ``known`` day, which never decreases."""
        if not len(questions):
            return np.zeros(0, ANSWER)
        first, last = np.searchsorted(self._days["day"], questions["known"][[0, -1]], "right")
        if first < self._state.days_done:
            self._state = self._start()
        return self._answer(questions, last)

    def _answer(self, questions: Records, days: int) -> Records:
        """Goes on until that many days are done, in calls short enough to interrupt."""
        answers, state, own = (
            np.zeros(len(questions), ANSWER),
            self._state,
            self._settings.state_space,
        )
        needed = np.searchsorted(self._days["day"], questions["known"], "right")
        calls = self._days["start"][state.days_done : days] // _MATCHES_PER_CALL
        stops = [*(state.days_done + 1 + np.flatnonzero(np.diff(calls))), days]
        asked = 0
        for stop in track(stops, "Following the ratings"):
            part = slice(asked, asked := int(np.searchsorted(needed, stop, "right")))
            _run(
                (self._matches, self._days, self.sites, self.newcomer),
                (state.teams, state.league, state.seats),
                (questions[part], needed[part], answers[part]),
                self._dynamics,
                Weights(own.margin_weight, own.win_weight),
                state.days_done,
                int(stop),
            )
            state.days_done = int(stop)
        return answers

    def _start(self) -> _State:
        own = self._settings.state_space
        teams = np.zeros(self._size, _TEAM)
        teams["clock"], teams["seat"] = NEVER, NOBODY
        league = np.zeros(1, _LEAGUE)
        league["home"], league["home_variance"] = self._settings.link.home, _HOME_DOUBT**2
        league["newcomer"], league["newcomer_variance"] = own.newcomer, _NEWCOMER_DOUBT**2
        league["scoring_variance"], league["openness_variance"] = _SCORING_DOUBT**2, own.openness**2
        league["goals"], league["joint"] = USUAL_GOALS * (self._settings.scores == "goals"), True
        return _State(teams, league, Seats.empty(self._size, 2 if own.form else 1))


@compiled
def _run(
    record: tuple[Records, Records, Records, Floats],
    state: tuple[Records, Records, Seats],
    asking: tuple[Records, Ints, Records],
    dynamics: Dynamics,
    weights: Weights,
    start: int,
    stop: int,
) -> None:
    all_matches, days, all_sites, newcomer = record
    teams, league, seats = state[0], state[1][0], state[2]
    questions, needed, answers = asking
    spare = np.empty(2, teams.dtype)
    asked = 0
    for done in range(start, stop + 1):
        while asked < len(needed) and needed[asked] == done:
            _answer(questions[asked], teams, league, seats, dynamics, spare, answers[asked])
            asked += 1
        if done == stop:
            break
        day = days[done]
        matches, sites = all_matches[day.start : day.stop], all_sites[day.start : day.stop]
        _drift(league, day)
        newcomer[done] = league.newcomer
        playing, busiest = _arrive(matches, day, teams, league, seats, dynamics)
        settle(matches, teams, league, weights, _overlap(matches, teams, seats), busiest, sites)
        _learn_newcomers(playing, teams, league)
        if league.joint:
            absorb(seats, teams, matches, sites, league.used)
        _leave(playing, teams, league, dynamics)
        if league.goals:
            _learn_openness(matches, playing, teams, league)


@compiled
def _answer(
    question: Record,
    teams: Records,
    league: Record,
    seats: Seats,
    dynamics: Dynamics,
    spare: Records,
    answer: Record,
) -> None:
    home, home_then = teams[question.home], spare[0]
    by_home = _age(home, question.clock, question.season, league, dynamics, home_then)
    answer.gap, answer.variance = home_then.level + home_then.form, strength_variance(home_then)
    if question.away != NOBODY:
        away, away_then = teams[question.away], spare[1]
        by_away = _age(away, question.clock, question.season, league, dynamics, away_then)
        answer.gap -= away_then.level + away_then.form
        shared = between(seats, home, by_home, away, by_away)
        answer.variance += strength_variance(away_then) - 2 * shared
        answer.home, answer.usual_goals = league.home, league.goals
        if league.goals:
            answer.openness = math.exp(league.scoring + home_then.openness + away_then.openness)


@compiled
def _age(
    team: Record, clock: float, season: float, league: Record, dynamics: Dynamics, then: Record
) -> Step:
    """Write to ``then`` what a team will be at that moment. It may be the team itself."""
    by = step(dynamics, clock - team.clock, season - team.season, league.established)
    move(team, by, league.newcomer, then)
    then.openness = by.level * team.openness
    fresh = (1 - by.level**2) * league.openness_variance
    then.openness_variance = by.level**2 * team.openness_variance + fresh
    return by


@compiled
def _drift(league: Record, day: Record) -> None:
    waited = day.clock - league.clock
    league.home_variance += waited * _HOME_DRIFT**2
    league.scoring_variance += waited * _SCORING_DRIFT**2
    league.newcomer_variance += waited * _NEWCOMER_DRIFT**2
    league.clock, league.goals, league.established = day.clock, day.goals, day.established


@compiled
def _arrive(
    matches: Records, day: Record, teams: Records, league: Record, seats: Seats, dynamics: Dynamics
) -> tuple[Ints, int]:
    """Bring the day's teams up to date. Returns them, and the most matches that one has."""
    playing, count, busiest = np.empty(2 * len(matches), np.int32), 0, 0
    for k in range(2 * len(matches)):
        playing[count] = matches[k // 2].away if k % 2 else matches[k // 2].home
        team = teams[playing[count]]
        team.today += 1
        busiest = max(busiest, team.today)
        if team.today > 1:
            continue
        count += 1
        if team.clock == NEVER:
            team.founder = not league.established
        by = _age(team, day.clock, day.season, league, dynamics, team)
        team.clock, team.season = day.clock, day.season
        team.novelty = by.level * team.novelty + by.renewal
        team.guessed = by.level * team.guessed + by.renewal * league.newcomer
        if team.seat != NOBODY:
            follow(seats, team, by, league.used)

    for k in range(count if league.joint else 0):
        team = teams[playing[k]]
        if team.seat == NOBODY:
            vacate(seats, teams, day.clock - _SEAT_KEPT_DAYS)
            league.joint = sit(seats, teams, playing[k])
            if not league.joint:
                vacate(seats, teams, math.inf)
                break
            league.used = max(league.used, team.seat + 1)
            follow(seats, team, Step(0.0, 0.0, 0.0, 0.0, 0.0), league.used)
    return playing[:count], busiest


@compiled
def _overlap(matches: Records, teams: Records, seats: Seats) -> Floats:
    overlap, still = np.empty(len(matches)), Step(1.0, 1.0, 0.0, 0.0, 0.0)
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        shared = between(seats, home, still, away, still)
        overlap[k] = 2 * shared / (strength_variance(home) + strength_variance(away))
    return overlap


@compiled
def _learn_newcomers(playing: Ints, teams: Records, league: Record) -> None:
    """A surprise about a team is one about newcomers, as far as its level rests on that guess."""
    pull = information = 0.0
    for k in range(len(playing)):
        team = teams[playing[k]]
        share = 1 / (1 + team.precision * strength_variance(team))
        out_of_date = team.novelty * league.newcomer - team.guessed
        pull += share * team.novelty * (team.pull - team.precision * out_of_date)
        information += share * team.novelty**2 * team.precision
        left = 1 - share * team.precision * (team.level_variance + team.covariance)
        left = left if team.novelty > 1e-6 else 0.0
        team.novelty *= left
        team.guessed *= left
    league.newcomer_variance /= 1 + league.newcomer_variance * information
    league.newcomer += league.newcomer_variance * pull


@compiled
def _leave(playing: Ints, teams: Records, league: Record, dynamics: Dynamics) -> None:
    for k in range(len(playing)):
        team = teams[playing[k]]
        if not league.joint:
            learn(team, team.precision, team.pull)
        if not team.founder:
            team.level += grown(dynamics, team.experience, team.today)
        team.experience += team.today
        team.precision = team.pull = team.today = 0


@compiled
def _learn_openness(matches: Records, playing: Ints, teams: Records, league: Record) -> None:
    """Strength is attack plus defence. Openness, attack less defence, shows in the total goals."""
    for k in range(len(matches)):
        match = matches[k]
        if not math.isnan(match.goals):
            home, away = teams[match.home], teams[match.away]
            edge = home.level + home.form - away.level - away.form + match.at_home * league.home
            even = even_goals(league, home.openness + away.openness)
            home_goals, away_goals = expected_goals(edge, goal_slope(league.goals), even)
            goals = home_goals + away_goals
            for team, other in ((home, away), (away, home)):
                share = 1 / (1 + goals * other.openness_variance)
                team.precision += share * goals
                team.pull += share * squeezed(match.goals - goals, goals)
    for k in range(len(playing)):
        team = teams[playing[k]]
        team.openness_variance /= 1 + team.openness_variance * team.precision
        team.openness += team.openness_variance * team.pull
        team.precision = team.pull = 0
