"""Settings of the state_space model."""

from sportsrank.settings.section import Section


class StateSpaceSettings(Section):
    """The model's settings."""
