"""Each result as the home side's share of the match, between 0 and 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.ranking.models.chances.link import logistic
from sportsrank.ranking.models.inputs.margins import NOISE_SHARE, margin_spread, margins
from sportsrank.ranking.models.inputs.match_statistics import blend_statistics
from sportsrank.results.history import History
from sportsrank.settings.krc import KrcSettings

# The mean size of a normal margin, in standard deviations.
_TYPICAL_MARGIN = np.sqrt(2 / np.pi)
_LOG_ODDS_PER_DEVIATION = 2 * _TYPICAL_MARGIN / NOISE_SHARE
_NORMAL_GRID = np.linspace(-5, 5, 200)


@dataclass(frozen=True, eq=False)
class Shares:
    """A share that follows the margin is less noisy than a bare win, and also compressed."""

    home: Floats
    variance: Floats
    """Each share's variance, relative to what it would be without the match's statistics."""
    dispersion: float
    """The expected variance of a share between equals, relative to that of a win or loss."""
    scale: float
    """The expected log-odds of winning for each unit of the log-odds of a share."""

    @classmethod
    def of(cls, matches: History, settings: KrcSettings) -> Self:
        def share(deviations: Floats, outcome: Floats) -> Floats:
            soft = logistic(deviations / settings.softness)
            return soft + settings.win_weight * (outcome - soft)

        margin, outcome = margins(matches), matches.outcome
        spread, blended = margin_spread(margin, matches), blend_statistics(matches, margin)
        deviations = np.where(
            np.isnan(margin),
            _TYPICAL_MARGIN * (2 * outcome - 1),
            np.nan_to_num(blended.margin / spread),
        )
        home = share(deviations, outcome)
        # Only the first day decides what is expected, since forecasts may not look ahead.
        if np.isnan(margin[matches.day == matches.day[0]]).all():
            home = np.where(np.isnan(spread), outcome, home)
            return cls(home, blended.variance, dispersion=1.0, scale=1.0)

        density = np.exp(-(_NORMAL_GRID**2) / 2)
        lead = 2 * share(_NORMAL_GRID, (_NORMAL_GRID > 0).astype(float)) - 1
        slope = 2 * np.average(lead * _NORMAL_GRID, weights=density)
        dispersion = np.average(lead**2, weights=density)
        return cls(
            home, blended.variance, float(dispersion), float(_LOG_ODDS_PER_DEVIATION / slope)
        )
