"""The covariance between teams, kept while few enough of them are playing at once.

Each team has a slot: one row of the matrix for its level, and one for its form if it has any.
Teams that stop playing release their slots, so the matrix does not grow with the league's history.
"""

from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import Record, Records, Step

MOST_ROWS = 768
"""A match costs the square of the rows in use. Past this, teams are treated as independent."""
NOBODY = -1


class JointCovariance(NamedTuple):
    matrix: Floats
    owner: Ints
    """The team in each slot."""
    width: int
    """The number of rows in a slot."""

    @classmethod
    def empty(cls, teams: int, width: int) -> Self:
        slots = min(teams, MOST_ROWS // width)
        return cls(np.zeros((slots * width, slots * width)), np.full(slots, NOBODY), width)


@compiled
def release_slots(joint: JointCovariance, teams: Records, before: float) -> None:
    """Remove the teams that last played before that time. They keep their own variances."""
    for slot, owner in enumerate(joint.owner):
        if owner != NOBODY and teams[owner].clock < before:
            teams[owner].slot = joint.owner[slot] = NOBODY
            _scale(joint, slot, 0.0, 0.0, len(joint.matrix))


@compiled
def assign_slot(joint: JointCovariance, teams: Records, team: int) -> bool:
    """Give a team the first free slot, if there is one."""
    for slot, owner in enumerate(joint.owner):
        if owner == NOBODY:
            joint.owner[slot], teams[team].slot = team, slot
            return True
    return False


@compiled
def propagate_slot(joint: JointCovariance, team: Record, by: Step, slots_used: int) -> None:
    """Apply a step to a team's rows, once it has been applied to the team's own record."""
    _scale(joint, team.slot, by.level, by.form, slots_used * joint.width)
    matrix, row = joint.matrix, team.slot * joint.width
    matrix[row, row] = team.level_variance
    if joint.width == 2:
        matrix[row, row + 1] = matrix[row + 1, row] = team.covariance
        matrix[row + 1, row + 1] = team.form_variance


@compiled
def covariance_between(
    joint: JointCovariance, one: Record, by_one: Step, other: Record, by_other: Step
) -> float:
    """The covariance of two teams' strengths, once each has taken its step."""
    if one.slot == NOBODY or other.slot == NOBODY:
        return 0.0
    matrix, row, column = joint.matrix, one.slot * joint.width, other.slot * joint.width
    total: float = by_one.level * by_other.level * matrix[row, column]
    if joint.width == 2:
        total += by_one.level * by_other.form * matrix[row, column + 1]
        total += by_one.form * by_other.level * matrix[row + 1, column]
        total += by_one.form * by_other.form * matrix[row + 1, column + 1]
    return total


@compiled
def update_jointly(
    joint: JointCovariance, teams: Records, matches: Records, sites: Records, slots_used: int
) -> None:
    """Kalman's update of every team with a slot, on normal observations of some matches' gaps."""
    matrix, width, rows = joint.matrix, joint.width, slots_used * joint.width
    # These are the change in each row's mean, and its covariance with the current match's gap.
    shift, with_gap = np.zeros(rows), np.empty(rows)
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        first, second = home.slot * width, away.slot * width
        with_gap[:] = 0.0
        for part in range(width):
            for i in range(rows):
                with_gap[i] += matrix[first + part, i] - matrix[second + part, i]
        variance = 1 / sites[k].weight
        residual = sites[k].gap - (home.level + home.form - away.level - away.form)
        for part in range(width):
            variance += with_gap[first + part] - with_gap[second + part]
            residual -= shift[first + part] - shift[second + part]
        for i in range(rows):
            gain = with_gap[i] / variance
            shift[i] += gain * residual
            for j in range(rows):
                matrix[i, j] -= gain * with_gap[j]

    for slot in range(slots_used):
        if joint.owner[slot] != NOBODY:
            team, row = teams[joint.owner[slot]], slot * width
            team.level, team.level_variance = team.level + shift[row], matrix[row, row]
            if width == 2:
                team.form += shift[row + 1]
                team.covariance, team.form_variance = matrix[row, row + 1], matrix[row + 1, row + 1]


@compiled
def _scale(joint: JointCovariance, slot: int, level: float, form: float, rows: int) -> None:
    for part in range(joint.width):
        row, factor = slot * joint.width + part, form if part else level
        for i in range(rows):
            joint.matrix[row, i] *= factor
            joint.matrix[i, row] = joint.matrix[row, i]
