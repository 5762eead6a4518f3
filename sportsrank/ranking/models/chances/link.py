"""From a gap in strength to the chances of each result: an ordered logit, learned from the past."""

from dataclasses import dataclass

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.models.inputs.running_estimates import fading_cumsum, run_starts
from sportsrank.settings.link import LinkSettings

# Prior standard deviations about the preset: of the scale (as a ratio), home advantage, rest, and
# the length's part of the scale (as a ratio).
_PRIOR_DEVIATIONS = np.array([0.2, 0.15, 0.08, 0.2])
# A lead in sets grows with their number and its noise with the root, so the edge is this power.
_LENGTH_POWER = 0.5
_LEAST_SCALE = 0.25
_NEWTON_STEPS = 3
# Keeps the draw threshold finite in a league where every match is drawn.
_MOST_DRAWN = 0.95


@dataclass(frozen=True)
class Link:
    """The home side wins when its edge plus logistic noise is above ``draw``, and loses when that
    is below ``-draw``. All of these are in log-odds."""

    scale: float
    """Log-odds for each unit of the model's strengths."""
    home: float
    rest: float
    draw: float


@dataclass(frozen=True, eq=False)
class Links:
    """A :class:`Link` for each of several days."""

    coefficients: Floats
    """Rows of scale, home, rest, and what the scale gains with the log of a match's length."""
    draw: Floats
    usual_best_of: Floats
    """The length of match that the scale is for, or 0 where no length is known."""

    def __getitem__(self, row: int) -> Link:
        scale, home, rest = self.coefficients[row, :3].tolist()
        return Link(scale, home, rest, float(self.draw[row]))

    def take(self, rows: Ints) -> "Links":
        return Links(self.coefficients[rows], self.draw[rows], self.usual_best_of[rows])

    def chances(self, pairings: Pairings, gaps: Gaps) -> Floats:
        """Rows of the chances of a home win, a draw and an away win, one link to a pairing."""
        features = _features(pairings, gaps, self.usual_best_of)
        _, edge = _flattened(features, gaps.variance, self.coefficients.T)
        home, away = logistic(edge - self.draw), logistic(-edge - self.draw)
        return np.column_stack((home, np.expm1(2 * self.draw) * home * away, away))


def logistic(log_odds: Floats) -> Floats:
    chance: Floats = 1 / (1 + np.exp(-np.clip(log_odds, -700, 700)))
    return chance


def likelihood_slopes(outcome: Floats, home: Floats, away: Floats) -> tuple[Floats, Floats, Floats]:
    """From each side's chance of a win: the two parts of the log-likelihood's gradient in the edge,
    which is the first less the second, and its expected curvature."""
    no_home_win, no_away_win = 1 - home, 1 - away
    information = no_home_win * no_away_win * (home + away)
    return (outcome > 0) * no_home_win, (outcome < 1) * no_away_win, information


def fit_links(
    past: Pairings,
    gaps: Gaps,
    outcome: Floats,
    known: Ints,
    settings: LinkSettings,
    scale: float,
    *,
    by_outcomes: bool = False,
) -> Links:
    """The link as of each day in ``known``, from the forecasts in ``past`` up to that day.

    Every day's fit comes from one running sum. Each match adds a quadratic to it: the match's
    log-likelihood, expanded about the link of the week before. A few Newton steps make those agree.

    With ``by_outcomes`` the gaps are in the log-odds of the expected score. Draws flatten that, so
    the more of them there are, the larger is the scale that is expected.
    """
    prior = np.array([scale, settings.home, settings.rest, _LENGTH_POWER * scale])

    def presets(days: int) -> Links:
        return Links(np.tile(prior, (days, 1)), np.full(days, settings.draw), np.zeros(days))

    if not len(past):
        return presets(len(known))
    # Matches are summed in runs that end with each week, and with each day asked about.
    starts = np.union1d(run_starts(past.known), np.searchsorted(past.day, known, "right"))
    starts = starts[starts < len(past)]
    last_days = past.day[np.append(starts[1:], len(past)) - 1]

    def so_far(*terms: Floats | Ints | Bools, half_life: float = settings.half_life) -> Floats:
        """A row for before the first run and for the end of each, with a column for each term."""
        sums = np.stack([np.add.reduceat(term, starts) for term in terms], axis=1)
        return fading_cumsum(sums, past.known[starts] / half_life)

    lengths = np.diff(starts, append=len(past))
    before = np.searchsorted(last_days, past.known[starts], "right")
    prior_draws = -settings.draw_matches * np.expm1(-2 * settings.draw)
    draws = 2 * so_far(1.0 * (outcome > 0) * (outcome < 1))[:, 0] + prior_draws
    links = presets(len(starts) + 1)
    if past.best_of.any():
        sets, counted = so_far(past.best_of, past.best_of > 0).T
        np.divide(sets, counted, out=links.usual_best_of, where=counted > 0)
    features = _features(past, gaps, np.repeat(links.usual_best_of[before], lengths))
    size = len(features)
    precision = np.diag((_PRIOR_DEVIATIONS * [scale, 1, 1, scale])[:size] ** -2)
    # Sides that meet again within a week have the same gap, and so repeat its error.
    novelty = (1 + past.earlier_meetings() * scale**2 * gaps.variance / 4) ** -2
    for _ in range(_NEWTON_STEPS):
        then = links.take(before)
        draw = np.repeat(then.draw, lengths)
        x, edge = _flattened(features, gaps.variance, np.repeat(then.coefficients.T, lengths, 1))
        home, away = logistic(edge - draw), logistic(-edge - draw)
        upward, downward, information = likelihood_slopes(outcome, home, away)
        weighted = novelty * information * x
        gradients = novelty * (upward - downward + information * edge) * x
        curvature = so_far(*(row * column for row in weighted for column in x))
        curvature = curvature.reshape(-1, size, size) + precision
        gradient = so_far(*gradients) + precision @ prior[:size]
        if by_outcomes:
            gradient[:, 0] += precision[0, 0] * scale * np.sinh(links.draw / 2) ** 2
        fitted = links.coefficients
        fitted[:, :size] = np.linalg.solve(curvature, gradient[..., None])[..., 0]
        fitted[:, 0] = np.maximum(fitted[:, 0], _LEAST_SCALE * scale)
        # The threshold's likelihood equation is linearised about the threshold of the week before.
        drawn = np.tanh(draw / 2)
        slope = 2 * (upward * home + downward * away) / (1 - drawn**2)
        intercept, slope = so_far(upward + downward - slope * drawn, slope).T
        links.draw[:] = _threshold(draws, intercept + settings.draw_matches, slope)

    # Home advantage moves faster than the other terms, so recent surprises at home adjust it.
    recent = so_far(gradients[1], *(weighted[1] * x), half_life=settings.home_half_life)
    surprise = recent[:, 0] - np.einsum("df,df->d", recent[:, 1:], links.coefficients[:, :size])
    links.coefficients[:, 1] += surprise / (recent[:, 2] + settings.home_swing**-2)
    return links.take(np.searchsorted(last_days, known, "right"))


def _threshold(draws: Floats, intercept: Floats, slope: Floats) -> Floats:
    """Solve the threshold's likelihood equation, 4 t (intercept + slope t) = draws (1 + t)².

    Here t = tanh(threshold / 2), the chance that equal sides draw.
    """
    root = np.sqrt(np.maximum(intercept**2 + draws * (slope - intercept), 0))
    drawn = draws / np.maximum(2 * (intercept + root) - draws, draws / _MOST_DRAWN + 1e-300)
    return 2 * np.arctanh(drawn)


def _features(pairings: Pairings, gaps: Gaps, usual_best_of: Floats) -> Floats:
    """A row for each coefficient. The last is left out where no match has a known length."""
    features = [gaps.mean, ~pairings.neutral, pairings.rest]
    if pairings.best_of.any():
        features.append(gaps.mean * np.log(pairings.lengths(usual_best_of)))
    return np.stack(features)


def _flattened(features: Floats, variance: Floats, coefficients: Floats) -> tuple[Floats, Floats]:
    """The features, shrunk to allow for the variance of the gap, and the home side's edge.

    The factor is the probit approximation to the mean of a logistic over a normal error.
    """
    flattened = features / np.sqrt(1 + np.pi / 8 * coefficients[0] ** 2 * variance)
    return flattened, np.einsum("fk,fk->k", flattened, coefficients[: len(features)])
