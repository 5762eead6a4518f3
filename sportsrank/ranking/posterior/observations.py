"""Each match as a normal observation of the gap between its sides, in log-odds."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.chances.link import likelihood_slopes, logistic
from sportsrank.ranking.models.inputs.margins import NOISE_SHARE, margins, outcomes_of_play
from sportsrank.results.history import NO_PLAYER, History

# Normal noise with this deviation, in log-odds, is closest to the logistic.
_NOISE = 1.7
_MOST_DRAWN = 0.9
# The prior precisions of the advantages of home, of having more players, and of being seasoned.
_ADVANTAGE_PRIOR = np.diag([0.25**-2, 2.0**-2, 1.0**-2])


@dataclass(frozen=True, eq=False)
class Observations:
    players: Ints
    """A row for each place on the two sides, and a column for each match."""
    shares: Floats
    """Each place's part in its side's strength: negative for the visitors, and 0 if it is empty."""
    circumstances: Floats
    """Rows for being at home, for the log of the ratio of the sides' numbers, and for the home
    side's lead in seasoning."""
    edge: Floats
    """What the match shows of the home side's edge, which includes its advantages."""
    weight: Floats
    """The precision of that."""
    outcome: Floats | None
    """The results, where too few matches have margins. ``edge`` and ``weight`` then stand in for
    their ordered-logit likelihood."""
    usual_advantages: Floats
    advantages: Floats
    """What each of the circumstances is worth."""

    @classmethod
    def of(cls, matches: History) -> Self:
        members = matches.members.T
        sizes = np.count_nonzero(members != NO_PLAYER, axis=0)
        shares, log_sizes = (members != NO_PLAYER) / sizes, np.log(sizes)
        members = np.where(shares, members, members[0])
        outcome = outcomes_of_play(matches)
        margin = _standard_margins(matches, outcome)
        usual = np.array([matches.configuration.settings().link.home, 0, 0])
        numbers = log_sizes[matches.home] - log_sizes[matches.away]
        return cls(
            np.concatenate((members.take(matches.home, 1), members.take(matches.away, 1))),
            np.concatenate((shares.take(matches.home, 1), -shares.take(matches.away, 1))),
            np.stack((~matches.neutral, numbers, np.zeros(len(matches)))),
            4 * outcome - 2 if margin is None else margin * _NOISE / NOISE_SHARE,
            np.full(len(matches), 1 / 4 if margin is None else _NOISE**-2),
            outcome if margin is None else None,
            usual,
            usual,
        )

    @property
    def gap(self) -> Floats:
        """What each match shows of the gap in strength."""
        return self.edge - self.advantages @ self.circumstances

    def with_seasoning(self, seasoning: Floats) -> Self:
        """``seasoning`` has a value for each of ``players``."""
        lead = (self.shares * seasoning).sum(axis=0)
        return replace(self, circumstances=np.vstack((self.circumstances[:2], lead)))

    def with_advantages_fitted(self, gap: Floats) -> Self:
        """With the advantages that are left once the sides' gaps are allowed for."""
        weighted = self.weight * self.circumstances
        precision = weighted @ self.circumstances.T + _ADVANTAGE_PRIOR
        total = weighted @ (self.edge - gap) + _ADVANTAGE_PRIOR @ self.usual_advantages
        return replace(self, advantages=np.linalg.solve(precision, total))

    def expanded_about(self, gap: Floats, variance: Floats) -> Self:
        """A step of expectation propagation, given what the other matches say of each gap."""
        if self.outcome is None:
            return self
        expected = gap + self.advantages @ self.circumstances
        flattening = (1 + np.pi / 8 * variance) ** -0.5
        home, away = _chances(np.clip(flattening * expected, -10, 10), np.mean(self.outcome == 0.5))
        upward, downward, information = likelihood_slopes(self.outcome, home, away)
        curvature = flattening**2 * information
        edge = expected + flattening * (upward - downward) / curvature
        return replace(self, edge=edge, weight=curvature / (1 - curvature * variance))

    def rescaled(self, factor: float) -> Self:
        return replace(self, edge=factor * self.edge, advantages=factor * self.advantages)


def _chances(edge: Floats, drawn: float) -> tuple[Floats, Floats]:
    """Each side's chance of a win in an ordered logit that gives about that share of draws."""

    def wins(drawn_if_level: float) -> tuple[Floats, Floats]:
        threshold = 2 * np.arctanh(min(drawn_if_level, _MOST_DRAWN))
        return logistic(edge - threshold), logistic(-edge - threshold)

    if not drawn:
        return wins(0)
    return wins(drawn**2 / (1 - np.mean(np.add(*wins(drawn)))))


def _standard_margins(matches: History, outcome: Floats) -> Floats | None:
    """Margins with a mean square of 1, or None where scores add nothing to most results."""
    margin = margins(matches)
    scored, leads = ~np.isnan(margin), np.abs(margin[np.abs(margin) > 0])
    if 2 * np.count_nonzero(scored) <= len(margin) or (leads == leads[:1]).all():
        return None
    if matches.configuration.settings().scores in ("goals", "games"):
        # The variance of a difference of counts grows with their total.
        margin = margin / np.sqrt(np.abs(matches.home_score) + np.abs(matches.away_score) + 1)
    margin = np.where(scored, margin, np.abs(margin[scored]).mean() * (2 * outcome - 1))
    standard: Floats = margin / np.sqrt(np.mean(margin**2))
    return standard
