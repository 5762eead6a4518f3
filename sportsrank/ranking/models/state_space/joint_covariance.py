"""The covariance between teams, kept while few enough of them are playing at once.

A seat is one row of the matrix for a team's level, and one for its form if it has any. Teams that
stop playing give up their seats, so the matrix is as large as the league and not as its history.
"""

from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.compiled import compiled
from sportsrank.ranking.models.state_space.dynamics import Record, Records, Step

MOST_ROWS = 768
"""A match costs the square of the rows in use. Past this, teams are treated as independent."""
NOBODY = -1

_BATCH = 4
# Rows are padded to a multiple of this, so that loops over them are wholly vectorised.
_VECTOR = 16


class JointCovariance(NamedTuple):
    covariance: Floats
    sitter: Ints
    """The team in each seat."""
    width: int
    """Rows to a seat."""
    work: Floats

    @classmethod
    def empty(cls, teams: int, width: int) -> Self:
        count = min(teams, MOST_ROWS // width)
        rows = count * width + -count * width % _VECTOR
        work = np.zeros((_BATCH + 1, rows))
        return cls(np.zeros((rows, rows)), np.full(count, NOBODY), width, work)


@compiled
def vacate(seats: JointCovariance, teams: Records, before: float) -> None:
    """Unseat the teams that last played before that time. They keep their own variances."""
    for seat, sitter in enumerate(seats.sitter):
        if sitter != NOBODY and teams[sitter].clock < before:
            teams[sitter].seat = seats.sitter[seat] = NOBODY
            _scale(seats, seat, 0.0, 0.0, len(seats.covariance))


@compiled
def sit(seats: JointCovariance, teams: Records, team: int) -> bool:
    """Give a team the first free seat, if there is one."""
    for seat, sitter in enumerate(seats.sitter):
        if sitter == NOBODY:
            seats.sitter[seat], teams[team].seat = team, seat
            return True
    return False


@compiled
def follow(seats: JointCovariance, team: Record, by: Step, used: int) -> None:
    """Bring a seated team's rows up to date, once the team itself has been moved."""
    _scale(seats, team.seat, by.level, by.form, used * seats.width)
    matrix, row = seats.covariance, team.seat * seats.width
    matrix[row, row] = team.level_variance
    if seats.width == 2:
        matrix[row, row + 1] = matrix[row + 1, row] = team.covariance
        matrix[row + 1, row + 1] = team.form_variance


@compiled
def between(
    seats: JointCovariance, one: Record, by_one: Step, other: Record, by_other: Step
) -> float:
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
def absorb(
    seats: JointCovariance, teams: Records, matches: Records, sites: Records, used: int
) -> None:
    """Kalman's update of every seated team, on normal observations of some matches' gaps."""
    matrix, width = seats.covariance, seats.width
    rows = used * width + -used * width % _VECTOR
    shift, columns = seats.work[_BATCH], seats.work[:_BATCH]
    shift[:] = 0.0
    for k in range(len(matches)):
        home, away = teams[matches[k].home], teams[matches[k].away]
        first, second, slot = home.seat * width, away.seat * width, k % _BATCH
        _gap_column(matrix, columns, slot, first, second, width, rows)
        variance, gap = 0.0, home.level + home.form - away.level - away.form
        for part in range(width):
            variance += columns[slot, first + part] - columns[slot, second + part]
            gap += shift[first + part] - shift[second + part]
        root = np.sqrt(1 / (1 / sites[k].weight + variance))
        for i in range(rows):
            columns[slot, i] *= root
            shift[i] += (sites[k].gap - gap) * root * columns[slot, i]
        if slot == _BATCH - 1 or k == len(matches) - 1:
            columns[slot + 1 :] = 0.0
            _subtract(matrix, columns, used * width, rows)

    for seat in range(used):
        if seats.sitter[seat] != NOBODY:
            team, row = teams[seats.sitter[seat]], seat * width
            team.level, team.level_variance = team.level + shift[row], matrix[row, row]
            if width == 2:
                team.form += shift[row + 1]
                team.covariance, team.form_variance = matrix[row, row + 1], matrix[row + 1, row + 1]


@compiled
def _gap_column(
    matrix: Floats, columns: Floats, slot: int, first: int, second: int, width: int, rows: int
) -> None:
    """Every row's covariance with a gap, allowing for the updates that wait in earlier slots."""
    columns[slot, :rows] = 0.0
    for part in range(width):
        for i in range(rows):
            columns[slot, i] += matrix[first + part, i] - matrix[second + part, i]
    for earlier in range(slot):
        factor = 0.0
        for part in range(width):
            factor += columns[earlier, first + part] - columns[earlier, second + part]
        for i in range(rows):
            columns[slot, i] -= factor * columns[earlier, i]


@compiled
def _subtract(matrix: Floats, columns: Floats, rows: int, length: int) -> None:
    """Four outer products in one sweep of the matrix, which is most of the filter's time."""
    for i in range(rows):
        a, b, c, d = columns[0, i], columns[1, i], columns[2, i], columns[3, i]
        for j in range(length):
            half = a * columns[0, j] + b * columns[1, j]
            matrix[i, j] -= half + (c * columns[2, j] + d * columns[3, j])


@compiled
def _scale(seats: JointCovariance, seat: int, level: float, form: float, rows: int) -> None:
    matrix = seats.covariance
    for part in range(seats.width):
        row, factor = seat * seats.width + part, form if part else level
        for i in range(rows):
            matrix[row, i] *= factor
            matrix[i, row] = matrix[row, i]
