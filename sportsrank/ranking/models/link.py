"""From a gap in strength to the chances of each result: an ordered logit, learned from the past."""

from dataclasses import dataclass

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.pairings import Gaps, Pairings
from sportsrank.ranking.models.running import fading_cumsum, run_starts
from sportsrank.settings.link import LinkSettings

# How far the scale (as a ratio), home advantage and rest are expected to be from the preset's.
_PRIOR_DOUBT = np.array([0.2, 0.15, 0.08])
_LEAST_SCALE = 0.25
_NEWTON_STEPS = 3
_THRESHOLD_STEPS = 12
_MOST_LEVEL = 0.99


@dataclass(frozen=True)
class Link:
    """In log-odds. The home side wins when its edge plus logistic noise is above ``draw``, and
    loses when that is below ``-draw``."""

    scale: float
    """Log-odds for each unit of the model's strengths."""
    home: float
    rest: float
    draw: float


@dataclass(frozen=True, eq=False)
class Links:
    """A :class:`Link` for each of several days."""

    coefficients: Floats
    """Rows of scale, home and rest."""
    draw: Floats

    def __getitem__(self, row: int) -> Link:
        scale, home, rest = self.coefficients[row].tolist()
        return Link(scale, home, rest, float(self.draw[row]))

    def take(self, rows: Ints) -> "Links":
        return Links(self.coefficients[rows], self.draw[rows])

    def chances(self, pairings: Pairings, gaps: Gaps) -> Floats:
        """Rows of the chances of a home win, a draw and an away win, one link to a pairing."""
        _, home, away = self.evaluate(_features(pairings, gaps), gaps.variance)
        return np.column_stack((home, np.expm1(2 * self.draw) * home * away, away))

    def evaluate(self, features: Floats, variance: Floats) -> tuple[Floats, Floats, Floats]:
        """The features as doubt about the gap flattens them, and each side's chance to win."""
        flattening = np.sqrt(1 + np.pi / 8 * self.coefficients[:, 0] ** 2 * variance)
        flattened = features / flattening[:, None]
        edge = np.einsum("kf,kf->k", flattened, self.coefficients)
        return flattened, logistic(edge - self.draw), logistic(-edge - self.draw)


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -700, 700)))
    return chance


def fit_links(
    past: Pairings, gaps: Gaps, outcome: Floats, known: Ints, settings: LinkSettings, scale: float
) -> Links:
    """The link as of each day in ``known``, from the forecasts in ``past`` up to that day.

    Every day's fit comes from one running sum. Each match adds a quadratic to it: the match's
    log-likelihood, expanded about the link of the week before. A few passes settle those.
    """
    prior = np.array([scale, settings.home, settings.rest])
    if not len(past):
        return Links(np.tile(prior, (len(known), 1)), np.full(len(known), settings.draw))
    precision = np.diag((_PRIOR_DOUBT * [scale, 1, 1]) ** -2)
    starts = run_starts(past.day)
    days = past.day[starts]

    def so_far(values: Floats, half_life: float = settings.half_life) -> Floats:
        """A row for before the first day, and then one for the end of each day."""
        totals = fading_cumsum(np.add.reduceat(values, starts), days / half_life)
        return np.concatenate((np.zeros_like(totals[:1]), totals))

    features = _features(past, gaps)
    unbeaten, no_win = outcome > 0, outcome < 1
    before = np.searchsorted(days, past.known, "right")
    draws = so_far(2.0 * (unbeaten & no_win)) - settings.draw_matches * np.expm1(-2 * settings.draw)
    links = Links(np.tile(prior, (len(days) + 1, 1)), np.full(len(days) + 1, settings.draw))
    for _ in range(_NEWTON_STEPS):
        then = links.take(before)
        x, home, away = then.evaluate(features, gaps.variance)
        pull_up, pull_down = unbeaten * (1 - home), no_win * (1 - away)
        information = (1 - home) * (1 - away) * (home + away)
        target = pull_up - pull_down + information * np.einsum("kf,kf->k", x, then.coefficients)
        curvature = so_far((information[:, None] * x)[:, :, None] * x[:, None, :])
        slope = so_far(target[:, None] * x)
        fitted = np.linalg.solve(curvature + precision, (slope + precision @ prior)[..., None])
        fitted[:, 0] = np.maximum(fitted[:, 0], _LEAST_SCALE * scale)
        growth = pull_up * home + pull_down * away
        pull = so_far(pull_up + pull_down - growth * then.draw) + settings.draw_matches
        links = Links(fitted[..., 0], _threshold(draws, pull, so_far(growth)))

    # Home advantage moves faster than the rest, so recent surprises at home adjust it.
    recent_slope = so_far(target * x[:, 1], settings.home_half_life)
    recent_curvature = so_far((information * x[:, 1])[:, None] * x, settings.home_half_life)
    surprise = recent_slope - np.einsum("df,df->d", recent_curvature, links.coefficients)
    links.coefficients[:, 1] += surprise / (recent_curvature[:, 1] + settings.home_swing**-2)
    return links.take(np.searchsorted(days, known, "right"))


def _threshold(draws: Floats, pull: Floats, growth: Floats) -> Floats:
    """Solve the draw threshold's likelihood equation, (1 - exp(-2d)) (pull + growth d) = draws."""
    threshold = np.zeros_like(draws)
    for _ in range(_THRESHOLD_STEPS):
        threshold = -np.log1p(-np.minimum(draws / (pull + growth * threshold), _MOST_LEVEL)) / 2
    return threshold


def _features(pairings: Pairings, gaps: Gaps) -> Floats:
    return np.column_stack((gaps.mean, ~pairings.neutral, pairings.rest))
