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
    expected_growth,
    kalman_update,
    propagate,
    step,
    strength_variance,
)
from sportsrank.ranking.models.state_space.joint_covariance import (
    NOBODY,
    JointCovariance,
    assign_slot,
    covariance_between,
    propagate_slot,
    release_slots,
    update_jointly,
)
from sportsrank.ranking.models.state_space.league_effects import (
    learn_newcomers,
    learn_openness,
    learn_venues,
)
from sportsrank.ranking.models.state_space.matchday import SITE, fit_sites
from sportsrank.ranking.models.state_space.state import FilterState, begin_day

QUESTION = np.dtype(
    [("known", "i8"), ("home", "i4"), ("away", "i4"), ("clock", "f8"), ("season", "f8")]
)
"""It asks for the gap between two teams at some moment, or against NOBODY for one's strength."""
ANSWER = np.dtype(
    [
        ("gap", "f8"),
        ("variance", "f8"),
        ("home", "f8"),  # the league's home advantage
        ("venue", "f8"),  # what these two sides add to it
        ("usual_goals", "f8"),
        ("openness", "f8"),  # the goals that these sides would score if equal, over the usual
    ]
)

_SLOT_KEPT_DAYS = 300
_MATCHES_PER_CALL = 20_000


class Filter:
    """It keeps its state between calls, so questions about later days repeat no earlier work."""

    def __init__(
        self,
        matches: Records,
        days: Records,
        questions: Records,
        start: Callable[[], FilterState],
        dynamics: Dynamics,
        margin_weight: float,
    ) -> None:
        """Filter all the matches, and answer those ``questions`` on the way."""
        self._matches, self._days, self._start = matches, days, start
        self._dynamics, self._margin_weight = dynamics, margin_weight
        self._state, self._days_done = self._start(), 0
        self.sites: Records = np.zeros(len(matches), SITE)
        """Each match as a normal observation."""
        self.newcomer: Floats = np.zeros(len(days))
        """The level that newcomers were given on each day."""
        self.forecasts = self._filter(questions, len(days))

    def answer(self, questions: Records) -> Records:
        """Answer each from the results up to its ``known`` day, which must never decrease."""
        if not len(questions):
            return np.zeros(0, ANSWER)
        first, last = np.searchsorted(self._days["day"], questions["known"][[0, -1]], "right")
        if first < self._days_done:
            self._state, self._days_done = self._start(), 0
        return self._filter(questions, last)

    def _filter(self, questions: Records, days: int) -> Records:
        """Filter until that many days are done, in compiled calls short enough to interrupt."""
        answers = np.zeros(len(questions), ANSWER)
        needed = np.searchsorted(self._days["day"], questions["known"], "right")
        calls = self._days["start"][self._days_done : days] // _MATCHES_PER_CALL
        stops = [*(self._days_done + 1 + np.flatnonzero(np.diff(calls))), days]
        asked = 0
        for stop in track(stops, "Following the ratings"):
            part = slice(asked, int(np.searchsorted(needed, stop, "right")))
            _run(
                (self._matches, self._days, self.sites, self.newcomer),
                self._state,
                (questions[part], needed[part], answers[part]),
                self._dynamics,
                self._margin_weight,
                self._days_done,
                int(stop),
            )
            self._days_done, asked = int(stop), part.stop
        return answers


@compiled
def _run(
    tables: tuple[Records, Records, Records, Floats],
    state: FilterState,
    queries: tuple[Records, Ints, Records],
    dynamics: Dynamics,
    margin_weight: float,
    start: int,
    stop: int,
) -> None:
    all_matches, days, all_sites, newcomer = tables
    teams, league, joint = state.teams, state.league[0], state.joint
    questions, needed, answers = queries
    scratch = np.empty(2, teams.dtype)
    asked = 0
    for done in range(start, stop + 1):
        while asked < len(needed) and needed[asked] == done:
            _answer(questions[asked], teams, league, joint, dynamics, scratch, answers[asked])
            asked += 1
        if done == stop:
            break
        day = days[done]
        matches, sites = all_matches[day.start : day.stop], all_sites[day.start : day.stop]
        begin_day(league, day)
        newcomer[done] = league.newcomer
        playing, busiest = _prepare_teams(matches, day, teams, league, joint, dynamics)
        overlap = _overlap(matches, teams, joint)
        fit_sites(matches, teams, league, margin_weight, overlap, busiest, sites)
        learn_newcomers(playing, teams, league)
        if league.is_joint:
            update_jointly(joint, teams, matches, sites, league.slots_used)
        _update_teams(playing, teams, league, dynamics)
        if league.venue_variance:
            learn_venues(matches, sites, playing, teams, league)
        if league.goals:
            learn_openness(matches, playing, teams, league)


@compiled
def _answer(
    question: Record,
    teams: Records,
    league: Record,
    joint: JointCovariance,
    dynamics: Dynamics,
    scratch: Records,
    answer: Record,
) -> None:
    home, home_then = teams[question.home], scratch[0]
    by_home = _propagate_team(home, question.clock, question.season, league, dynamics, home_then)
    answer.gap, answer.variance = home_then.level + home_then.form, strength_variance(home_then)
    if question.away != NOBODY:
        away, away_then = teams[question.away], scratch[1]
        by_away = _propagate_team(
            away, question.clock, question.season, league, dynamics, away_then
        )
        answer.gap -= away_then.level + away_then.form
        shared = covariance_between(joint, home, by_home, away, by_away)
        answer.variance += strength_variance(away_then) - 2 * shared
        answer.home, answer.venue = league.home, home.venue + away.venue
        answer.usual_goals = league.goals
        if league.goals:
            answer.openness = math.exp(league.scoring + home_then.openness + away_then.openness)


@compiled
def _propagate_team(
    team: Record, clock: float, season: float, league: Record, dynamics: Dynamics, then: Record
) -> Step:
    """Write to ``then`` what a team will be at that moment. It may be the team itself."""
    by = step(dynamics, clock - team.clock, season - team.season, league.established)
    propagate(team, by, league.newcomer, then)
    then.openness = by.level * team.openness
    fresh = (1 - by.level**2) * league.openness_variance
    then.openness_variance = by.level**2 * team.openness_variance + fresh
    return by


@compiled
def _prepare_teams(
    matches: Records,
    day: Record,
    teams: Records,
    league: Record,
    joint: JointCovariance,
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
        by = _propagate_team(team, day.clock, day.season, league, dynamics, team)
        team.clock, team.season = day.clock, day.season
        team.prior_share = by.level * team.prior_share + by.renewal
        team.prior_level = by.level * team.prior_level + by.renewal * league.newcomer
        if team.slot != NOBODY:
            propagate_slot(joint, team, by, league.slots_used)

    for k in range(count if league.is_joint else 0):
        team = teams[playing[k]]
        if team.slot == NOBODY:
            release_slots(joint, teams, day.clock - _SLOT_KEPT_DAYS)
            league.is_joint = assign_slot(joint, teams, playing[k])
            if not league.is_joint:
                release_slots(joint, teams, math.inf)
                break
            league.slots_used = max(league.slots_used, team.slot + 1)
            propagate_slot(joint, team, Step(0.0, 0.0, 0.0, 0.0, 0.0), league.slots_used)
    return playing[:count], busiest


@compiled
def _overlap(matches: Records, teams: Records, joint: JointCovariance) -> Floats:
    """Twice the covariance of each match's sides, as a share of their summed variances."""
    overlap, still = np.empty(len(matches)), Step(1.0, 1.0, 0.0, 0.0, 0.0)
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        shared = covariance_between(joint, home, still, away, still)
        overlap[k] = 2 * shared / (strength_variance(home) + strength_variance(away))
    return overlap


@compiled
def _update_teams(playing: Ints, teams: Records, league: Record, dynamics: Dynamics) -> None:
    for k in range(len(playing)):
        team = teams[playing[k]]
        if not league.is_joint:
            kalman_update(team, team.precision, team.gradient)
        if not team.founder:
            team.level += expected_growth(dynamics, team.experience, team.today)
        team.experience += team.today
        team.precision = team.gradient = team.today = 0
