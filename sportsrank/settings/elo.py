"""Settings of the elo model."""

from sportsrank.settings.section import Section


class EloSettings(Section):
    """The model's settings."""
