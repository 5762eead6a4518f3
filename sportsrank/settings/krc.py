"""Settings of Kernel Rank Centrality."""

from typing import Literal, TypeAlias

from pydantic import PositiveFloat

from sportsrank.settings.section import Section

KernelName: TypeAlias = Literal["exponential", "gaussian", "epanechnikov"]


class KrcSettings(Section):
    """The league form, ``krc``."""

    kernel: KernelName
    bandwidth: PositiveFloat


class KrcPaperSettings(Section):
    """The published form, ``krc-paper``."""

    kernel: KernelName
    bandwidth: PositiveFloat
    """The paper's h, on the season clock."""
