"""Settings of the link from rating gaps to results, which every model shares."""

from pydantic import NonNegativeFloat, PositiveFloat

from sportsrank.settings.section import Section


class LinkSettings(Section):
    """What the sport is expected to be like, until the league's own results say otherwise."""

    half_life: PositiveFloat
    """Days over which the evidence about the link halves."""
    home: float
    """Home advantage in log-odds."""
    home_half_life: PositiveFloat
    """The same for the recent evidence that lets home advantage drift."""
    home_swing: PositiveFloat
    """How far, in log-odds, home advantage is expected to stray from its long-run value."""
    draw: NonNegativeFloat
    """Half the width, in log-odds, of the range of performances that end level."""
    draw_matches: PositiveFloat
    """How many matches' worth of evidence that is."""
    rest: float
    """Log-odds lost by a side that also played the day before."""
    drift: NonNegativeFloat
    """Standard deviation, in log-odds, of the change in a team's strength over 100 days."""
