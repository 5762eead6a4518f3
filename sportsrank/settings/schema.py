"""Every setting of a league, as one validated object."""

from typing import Annotated, Literal, TypeAlias

from pydantic import BeforeValidator, NonNegativeInt, PositiveInt

from sportsrank.settings.elo import EloSettings
from sportsrank.settings.krc import KrcPaperSettings, KrcSettings
from sportsrank.settings.link import LinkSettings
from sportsrank.settings.rules import Rules
from sportsrank.settings.state_space import StateSpaceSettings

ModelName: TypeAlias = Literal["krc", "krc-paper", "state-space", "elo"]
Weekday: TypeAlias = Literal[
    "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"
]


class Settings(Rules):
    """A key such as ``krc.bandwidth`` names a field of a section."""

    model: ModelName
    competition: str
    """The one meant where a command needs one and none is named."""
    entrant: Literal["team", "player"]
    """What reports call those who are ranked."""
    calendar: Literal["seasons", "year-round"]
    week_ends: Annotated[Weekday, BeforeValidator(str.lower)]
    """The last day of a week, wherever a reader is shown weeks."""
    active_days: PositiveInt
    """In a year-round sport, how recently an entrant must have played to be ranked."""
    min_played: NonNegativeInt
    double_headers: bool
    """Whether two sides often meet twice in a day, so that a new score need not be a correction."""
    scores: Literal["auto", "points", "goals", "games", "none"]
    """What scores are: many points, a few goals, games or sets won, or of no use to ratings."""
    most_sets: NonNegativeInt
    """The longest that a match can be where it is played until one side wins, or else 0."""

    link: LinkSettings
    krc: KrcSettings
    krc_paper: KrcPaperSettings
    state_space: StateSpaceSettings
    elo: EloSettings
