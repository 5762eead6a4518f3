"""What the filter believes about each team and about the league, as it goes."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import BELIEF, NEVER, Record, Records
from sportsrank.ranking.models.state_space.evidence import USUAL_GOALS
from sportsrank.ranking.models.state_space.joint_covariance import NOBODY, JointCovariance
from sportsrank.settings.schema import Settings

_TEAM = np.dtype(
    [
        *BELIEF,
        ("openness", "f8"),
        ("openness_variance", "f8"),
        ("venue", "f8"),  # how much more than most it gains at home, and loses away
        ("venue_variance", "f8"),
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
            *("goals", "openness_variance", "venue_variance", "clock"),
        )
    ]
    + [("used", "i8"), ("established", "?"), ("joint", "?")],
    align=True,
)

# The standard deviations of the league's own figures at first, and of their drift in a day.
_HOME_DOUBT, _HOME_DRIFT = 0.15, 0.002
_SCORING_DOUBT, _SCORING_DRIFT = 0.1, 0.001
_NEWCOMER_DOUBT, _NEWCOMER_DRIFT = 0.2, 0.002


@dataclass(eq=False)
class FilterState:
    teams: Records
    league: Records
    """One record."""
    seats: JointCovariance
    days_done: int = 0

    @classmethod
    def at_first(cls, size: int, settings: Settings, *, joint: bool) -> Self:
        own = settings.state_space
        teams = np.zeros(size, _TEAM)
        teams["clock"], teams["seat"], teams["venue_variance"] = NEVER, NOBODY, own.venue**2
        league = np.zeros(1, _LEAGUE)
        league["home"], league["home_variance"] = settings.link.home, _HOME_DOUBT**2
        league["newcomer"], league["newcomer_variance"] = own.newcomer, _NEWCOMER_DOUBT**2
        league["goals"] = USUAL_GOALS * (settings.scores == "goals")
        league["scoring_variance"] = _SCORING_DOUBT**2
        league["openness_variance"], league["venue_variance"] = own.openness**2, own.venue**2
        league["joint"] = joint
        return cls(teams, league, JointCovariance.empty(size if joint else 0, 2 if own.form else 1))


@compiled
def begin_day(league: Record, day: Record) -> None:
    waited = day.clock - league.clock
    league.home_variance += waited * _HOME_DRIFT**2
    league.scoring_variance += waited * _SCORING_DRIFT**2
    league.newcomer_variance += waited * _NEWCOMER_DRIFT**2
    league.clock, league.goals, league.established = day.clock, day.goals, day.established
