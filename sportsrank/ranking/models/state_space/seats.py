"""The covariance between teams, kept while few enough of them are playing at once.

A seat is one row of the matrix for a team's level, and one for its form if it has any. Teams that
stop playing give up their seats, so the matrix is as large as the league and not as its history.
"""

from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import Record, Records, Step

MOST_ROWS = 400
"""A match costs the square of the rows in use. Past this, teams are treated as independent."""
NOBODY = -1


class Seats(NamedTuple):
    covariance: Floats
    sitter: Ints
    """The team in each seat."""
    width: int
    """Rows to a seat."""
    column: Floats
    """Room to work in."""

    @classmethod
    def empty(cls, teams: int, width: int) -> Self:
        count = min(teams, MOST_ROWS // width)
        rows = count * width
        return cls(np.zeros((rows, rows)), np.full(count, NOBODY), width, np.zeros(rows))


@compiled
def vacate(seats: Seats, teams: Records, before: float) -> None:
    """Unseat the teams that last played before that time. They keep their own variances."""
    for seat, sitter in enumerate(seats.sitter):
        if sitter != NOBODY and teams[sitter].clock < before:
            teams[sitter].seat = seats.sitter[seat] = NOBODY
            _scale(seats, seat, 0.0, 0.0, len(seats.column))


@compiled
def sit(seats: Seats, teams: Records, team: int) -> bool:
    """Give a team the first free seat, if there is one."""
    for seat, sitter in enumerate(seats.sitter):
        if sitter == NOBODY:
            seats.sitter[seat], teams[team].seat = team, seat
            return True
    return False


@compiled
def follow(seats: Seats, team: Record, by: Step, used: int) -> None:
    """Bring a seated team's rows up to date, once the team itself has been moved."""
    _scale(seats, team.seat, by.level, by.form, used * seats.width)
    matrix, row = seats.covariance, team.seat * seats.width
    matrix[row, row] = team.level_variance
    if seats.width == 2:
        matrix[row, row + 1] = matrix[row + 1, row] = team.covariance
        matrix[row + 1, row + 1] = team.form_variance


@compiled
def between(seats: Seats, one: Record, by_one: Step, other: Record, by_other: Step) -> float:
    """The covariance of two teams' strengths, once each has taken its step."""
    if one.seat == NOBODY or other.seat == NOBODY:
        return 0.0
    matrix, row, column = seats.covariance, one.seat * seats.width, other.seat * seats.width
    total: float = by_one.level * by_other.level * matrix[row, column]
    if seats.width == 2:
        total += by_one.level * by_other.form * matrix[row, column + 1]
        total += by_one.form * by_other.level * matrix[row + 1, column]
        total += by_one.form * by_other.form * matrix[row + 1, column + 1]
    return total


@compiled
def absorb(seats: Seats, teams: Records, matches: Records, sites: Records, used: int) -> None:
    """Kalman's update of every seated team, on normal observations of some matches' gaps."""
    matrix, column, width = seats.covariance, seats.column, seats.width
    rows = used * width
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        first, second = home.seat * width, away.seat * width
        for i in range(rows):
            column[i] = matrix[first, i] - matrix[second, i]
        variance = column[first] - column[second]
        if width == 2:
            for i in range(rows):
                column[i] += matrix[first + 1, i] - matrix[second + 1, i]
            variance = column[first] + column[first + 1] - column[second] - column[second + 1]
        gain = 1 / (1 / sites[k].weight + variance)
        pull = gain * (sites[k].gap - (home.level + home.form - away.level - away.form))
        for seat in range(used):
            if seats.sitter[seat] != NOBODY:
                team = teams[seats.sitter[seat]]
                team.level += pull * column[seat * width]
                team.form += pull * column[seat * width + 1] if width == 2 else 0.0
        for i in range(rows):
            column[i] *= np.sqrt(gain)
        for i in range(rows):
            factor = column[i]
            for j in range(rows):
                matrix[i, j] -= factor * column[j]

    for seat in range(used):
        if seats.sitter[seat] != NOBODY:
            team, row = teams[seats.sitter[seat]], seat * width
            team.level_variance = matrix[row, row]
            if width == 2:
                team.covariance, team.form_variance = matrix[row, row + 1], matrix[row + 1, row + 1]


@compiled
def _scale(seats: Seats, seat: int, level: float, form: float, rows: int) -> None:
    matrix = seats.covariance
    for part in range(seats.width):
        row, factor = seat * seats.width + part, form if part else level
        for i in range(rows):
            matrix[row, i] *= factor
            matrix[i, row] = matrix[row, i]
