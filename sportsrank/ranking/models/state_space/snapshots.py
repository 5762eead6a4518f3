"""Some teams on some days, and what the smoother's chains say about them."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.state_space.dynamics import Records
from sportsrank.ranking.models.state_space.filter import ask
from sportsrank.ranking.models.state_space.joint_covariance import NOBODY
from sportsrank.ranking.models.state_space.periods import PooledPeriods
from sportsrank.ranking.models.state_space.smoother import Chains


class Snapshots:
    """The chains are built only if something here is wanted. Lists have an entry for each day."""

    def __init__(
        self,
        days: Floats,
        moments: Records,
        teams: Sequence[Ints],
        chains: Callable[[], Chains],
        *,
        hindsight: bool,
    ) -> None:
        self.teams, self.hindsight = teams, hindsight
        self._days, self._moments, self._make_chains = days, moments, chains
        self._counts = [len(each) for each in teams]
        self.questions = ask(np.floor(days), NOBODY, NOBODY, moments).repeat(self._counts)
        self.questions["home"] = np.concatenate(teams)

    def by_day(self, values: Floats) -> list[Floats]:
        """From one value for each of the ``questions``."""
        stops = np.cumsum(self._counts).tolist()
        return [
            values[stop - count : stop] for count, stop in zip(self._counts, stops, strict=True)
        ]

    def smoothed(self) -> Floats:
        """The answer to each of the ``questions``, from all the matches."""
        return self._chains.means(self.questions)

    def independent_variances(self) -> list[Floats]:
        """Of the centred strengths, from each team's own chain."""
        # Centring removes 1/n of a variance, and a gap also tells of both its ends at once.
        centring = (1 - 1 / np.maximum(self._counts, 1)) ** 1.5
        variances = self._chains.variances(self.questions, hindsight=self.hindsight)
        return self.by_day(variances * np.repeat(centring, self._counts))

    @cached_property
    def sag(self) -> list[Floats]:
        """How the smoother would move constant strengths about, as its shrinking of them varies."""
        biases = self.by_day(self._chains.bias_if_constant(self.questions))
        centred = np.concatenate([each - each.mean() for each in biases])
        team = self.questions["home"]
        usual = np.bincount(team, centred) / np.maximum(np.bincount(team), 1)
        return self.by_day(centred - usual[team])

    @cached_property
    def periods(self) -> PooledPeriods:
        return PooledPeriods(self._chains, self._days, self._moments, self.teams, self.hindsight)

    @cached_property
    def _chains(self) -> Chains:
        return self._make_chains()
