"""Some teams on some days, and what the smoother says about them."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.state_space.dynamics import Records
from sportsrank.ranking.models.state_space.filter import ask
from sportsrank.ranking.models.state_space.joint_covariance import NOBODY
from sportsrank.ranking.models.state_space.periods import PooledPeriods
from sportsrank.ranking.models.state_space.smoother import Smoother


class Snapshots:
    """The smoother is built only when it is first needed. Lists have an entry for each day."""

    def __init__(
        self,
        days: Floats,
        moments: Records,
        teams: Sequence[Ints],
        smoother: Callable[[], Smoother],
        *,
        hindsight: bool,
    ) -> None:
        self.teams, self.hindsight = teams, hindsight
        self._days, self._moments, self._make_smoother = days, moments, smoother
        self._counts = [len(each) for each in teams]
        self.questions = ask(np.floor(days), NOBODY, NOBODY, moments).repeat(self._counts)
        self.questions["home"] = np.concatenate(teams)

    def by_day(self, values: Floats) -> list[Floats]:
        """Split an array that has one value for each of the ``questions``."""
        return np.split(values, np.cumsum(self._counts)[:-1])

    def smoothed(self) -> Floats:
        """The answer to each of the ``questions``, from all the matches."""
        return self._smoother.means(self.questions)

    def independent_variances(self) -> list[Floats]:
        """The variances of the centred strengths, from each team's own chain."""
        # Centring removes 1/n of a variance, and each gap informs both of its sides at once.
        centring = (1 - 1 / np.maximum(self._counts, 1)) ** 1.5
        variances = self._smoother.variances(self.questions, hindsight=self.hindsight)
        return self.by_day(variances * np.repeat(centring, self._counts))

    @cached_property
    def shrinkage_bias(self) -> list[Floats]:
        """How estimates of constant strengths would vary, as the smoother shrinks them unevenly."""
        biases = self.by_day(self._smoother.bias_if_constant(self.questions))
        centred = np.concatenate([each - each.mean() for each in biases])
        team = self.questions["home"]
        usual = np.bincount(team, centred) / np.maximum(np.bincount(team), 1)
        return self.by_day(centred - usual[team])

    @cached_property
    def periods(self) -> PooledPeriods:
        return PooledPeriods(self._smoother, self._days, self._moments, self.teams, self.hindsight)

    @cached_property
    def _smoother(self) -> Smoother:
        return self._make_smoother()
