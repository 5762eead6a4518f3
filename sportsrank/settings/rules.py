"""How a league turns results into a table."""

from sportsrank.settings.section import Section


class Rules(Section):
    """The settings that may differ from season to season."""

    points: str
    tiebreakers: str
    format: str
    zones: str
