"""Settings of the Elo model."""

from typing import Annotated

from pydantic import Field

from sportsrank.settings.section import Section


class EloSettings(Section):
    """Points are on Elo's own scale, where a gap of 400 is odds of ten to one."""

    k: Annotated[float, Field(ge=1, le=200)]
    """The points at stake in a match with an ordinary margin."""
    provisional: Annotated[float, Field(ge=0, le=400)]
    """Further points at stake in a team's first match. They halve by its tenth."""
    margin: Annotated[float, Field(ge=0, le=1.5)]
    """The stake grows as this power of the margin. 0 is Elo as chess uses it."""
    turnover: Annotated[float, Field(ge=0, lt=1)]
    """The share of its distance from average that a team loses between seasons."""
