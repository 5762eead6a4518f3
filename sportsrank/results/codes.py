"""The small fixed vocabularies of a match. The numbers are stored, so they never change."""

from enum import IntEnum


class Code(IntEnum):
    """A number in arrays and in the database, and a lower-case word to users."""

    @property
    def word(self) -> str:
        return self.name.lower().replace("_", "-")


class Status(Code):
    SCHEDULED = 0
    PLAYED = 1
    AWARDED = 2
    """Counts in standings, not in ratings: a walkover or a forfeit."""
    POSTPONED = 3
    CANCELLED = 4


WITH_RESULT = (Status.PLAYED, Status.AWARDED)
CALLED_OFF = (Status.POSTPONED, Status.CANCELLED)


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
    DOUBLE_FORFEIT = 6
    """Both sides lose. The match is awarded, and its outcome is level."""
    BYE = 7
    """There is no opponent, so one team stands on both sides."""


# The score of such a match is only how far it had got.
CUT_SHORT = (DecidedBy.RETIREMENT, DecidedBy.DISQUALIFICATION)
