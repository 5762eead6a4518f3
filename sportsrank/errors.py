"""The errors that sportsrank raises on purpose. Each message names the cause and the mend."""


class SportsrankError(ValueError):
    """The data, or the state of a league or tournament, does not allow what was asked."""


class UsageError(SportsrankError):
    """The request is malformed, whatever the data: a level of 2, or options that clash."""


class UnknownNameError(SportsrankError, LookupError):
    """No team, league, season or setting has that name."""


class CompetitionNeededError(SportsrankError):
    """The season has several competitions, and nothing says which one is meant."""


class NotEnoughDataError(SportsrankError):
    """The question is sound, but the results so far cannot answer it."""
