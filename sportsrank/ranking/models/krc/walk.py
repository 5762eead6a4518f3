"""The walk's balance equations, M π = b, on some days.

With F the pooled rates between teams, M = diag(F 1 + λ/2) - Fᵀ, and b is half the summed scores
of each team's λ imagined opponents. Small leagues solve it densely, and large ones sparsely.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.krc.evidence import Evidence


class Solution(NamedTuple):
    scores: Floats
    """π."""
    weight: Floats
    """The total weight behind each score, imagined draws included."""


class Response(NamedTuple):
    """How the log-scores of some teams move with every team's residual, on one day."""

    apply: Callable[[Floats], Floats]
    """Turns columns of residuals into columns of errors."""
    scores: Floats
    prior_matches: Floats


class Walk(ABC):
    """A match's residual has variance w^power π_home π_away, up to the league's dispersion."""

    def __init__(self, evidence: Evidence, days: Floats, *, hindsight: bool) -> None:
        self.evidence = evidence
        self.days = days
        self.hindsight = hindsight
        self.size = len(evidence.matches.teams)

    @abstractmethod
    def solve(self, teams: Sequence[Ints]) -> list[Solution]:
        """For each day, the solution for that day's teams."""

    @abstractmethod
    def response(self, time: int, teams: Ints) -> Response:
        """The response of those teams on the ``time``-th day."""

    @abstractmethod
    def covariance(self, time: int, teams: Ints, power: float) -> Floats:
        """The covariance of those teams' log-scores on the ``time``-th day."""

    @abstractmethod
    def centred_variances(self, teams: Sequence[Ints], power: float) -> Iterator[Floats]:
        """For each day, the variances of its teams' log-scores less their mean."""
