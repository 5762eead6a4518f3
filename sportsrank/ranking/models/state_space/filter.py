"""The Kalman filter: one pass through the days, answering questions on the way."""

import math
from collections.abc import Callable

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.progress import track
from sportsrank.ranking.models.state_space.dynamics import (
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
from sportsrank.ranking.models.state_space.joint_covariance import (
    NOBODY,
    JointCovariance,
    absorb,
    between,
    follow,
    sit,
    vacate,
)
from sportsrank.ranking.models.state_space.league_effects import (
    learn_newcomers,
    learn_openness,
    learn_venues,
)
from sportsrank.ranking.models.state_space.matchday import SITE, settle
from sportsrank.ranking.models.state_space.state import FilterState, begin_day

QUESTION = np.dtype(
    [("known", "i8"), ("home", "i4"), ("away", "i4"), ("clock", "f8"), ("season", "f8")]
)
"""The gap between two teams at some moment. Against NOBODY, the strength of the first."""
ANSWER = np.dtype(
    [
        ("gap", "f8"),
        ("variance", "f8"),
        ("home", "f8"),  # the league's home advantage
        ("venue", "f8"),  # what these two sides add to it
        ("usual_goals", "f8"),
        ("openness", "f8"),  # the goals that these sides would score if equal, against the usual
    ]
)

_SEAT_KEPT_DAYS = 300
_MATCHES_PER_CALL = 20_000


def ask(known: Floats | Ints, home: Ints | int, away: Ints | int, moments: Records) -> Records:
    questions = np.empty(len(known), QUESTION)
    questions["known"], questions["home"], questions["away"] = known, home, away
    questions["clock"], questions["season"] = moments["clock"], moments["season"]
    return questions


class Filter:
    """Holds its place, so that questions about later days never repeat earlier work."""

    def __init__(
        self,
        matches: Records,
        days: Records,
        questions: Records,
        start: Callable[[], FilterState],
        dynamics: Dynamics,
        margin_weight: float,
    ) -> None:
        """Goes through all the matches, and answers those ``questions`` on the way."""
        self._matches, self._days, self._start = matches, days, start
        self._dynamics, self._margin_weight = dynamics, margin_weight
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
        answers, state = np.zeros(len(questions), ANSWER), self._state
        needed = np.searchsorted(self._days["day"], questions["known"], "right")
        calls = self._days["start"][state.days_done : days] // _MATCHES_PER_CALL
        stops = [*(state.days_done + 1 + np.flatnonzero(np.diff(calls))), days]
        asked = 0
        for stop in track(stops, "Following the ratings"):
            part = slice(asked, int(np.searchsorted(needed, stop, "right")))
            _run(
                (self._matches, self._days, self.sites, self.newcomer),
                (state.teams, state.league, state.seats),
                (questions[part], needed[part], answers[part]),
                self._dynamics,
                self._margin_weight,
                state.days_done,
                int(stop),
            )
            state.days_done, asked = int(stop), part.stop
        return answers


@compiled
def _run(
    record: tuple[Records, Records, Records, Floats],
    state: tuple[Records, Records, JointCovariance],
    asking: tuple[Records, Ints, Records],
    dynamics: Dynamics,
    margin_weight: float,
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
        begin_day(league, day)
        newcomer[done] = league.newcomer
        playing, busiest = _arrive(matches, day, teams, league, seats, dynamics)
        overlap = _overlap(matches, teams, seats)
        settle(matches, teams, league, margin_weight, overlap, busiest, sites)
        learn_newcomers(playing, teams, league)
        if league.joint:
            absorb(seats, teams, matches, sites, league.used)
        _leave(playing, teams, league, dynamics)
        if league.venue_variance:
            learn_venues(matches, sites, playing, teams, league)
        if league.goals:
            learn_openness(matches, playing, teams, league)


@compiled
def _answer(
    question: Record,
    teams: Records,
    league: Record,
    seats: JointCovariance,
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
        answer.home, answer.venue = league.home, home.venue + away.venue
        answer.usual_goals = league.goals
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
def _arrive(
    matches: Records,
    day: Record,
    teams: Records,
    league: Record,
    seats: JointCovariance,
    dynamics: Dynamics,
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
def _overlap(matches: Records, teams: Records, seats: JointCovariance) -> Floats:
    overlap, still = np.empty(len(matches)), Step(1.0, 1.0, 0.0, 0.0, 0.0)
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        shared = between(seats, home, still, away, still)
        overlap[k] = 2 * shared / (strength_variance(home) + strength_variance(away))
    return overlap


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
