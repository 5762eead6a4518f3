"""The small fixed vocabularies of a match. The numbers are stored, so they never change."""

from enum import IntEnum


class Code(IntEnum):
    """A number in arrays and in the database, and a lower-case word to users."""

    @property
    def word(self) -> str:
        return self.name.lower()


class Status(Code):
    SCHEDULED = 0
    PLAYED = 1
    AWARDED = 2
    """Counts in standings, not in ratings: a walkover or a forfeit."""
    POSTPONED = 3
    CANCELLED = 4


class Stage(Code):
    REGULAR = 0
    PLAYOFF = 1
    """Counts in ratings, not in standings."""


class DecidedBy(Code):
    REGULATION = 0
    OVERTIME = 1
    SHOOTOUT = 2
    RETIREMENT = 3
    WALKOVER = 4
    DISQUALIFICATION = 5


# The score of such a match is only how far it had got.
CUT_SHORT = (DecidedBy.RETIREMENT, DecidedBy.DISQUALIFICATION)
