"""How every model reads a score: bounded, and against the spread of margins so far."""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.models.inputs.running_estimates import running_total
from sportsrank.results.codes import CUT_SHORT, DecidedBy
from sportsrank.results.history import NO_PLAYER, History

# Noise is about this much of the spread of margins, and differences in strength are the rest.
NOISE_SHARE = 0.85
_SPREAD_HALF_LIFE = 3650
# In geometric means of the winning margins. It comes to 45 points in the NBA, or 8 goals.
_HEAVY_DEFEAT = 5
_MOST_PASSES = 6
_FEW_MATCHES = 200
# Among those, this is the weight of another match that shares a team with the one being measured.
_OWN_WEIGHT = 0.1


def outcomes_of_play(matches: History) -> Floats:
    """The home side's outcomes, where a match that went to a shoot-out is level."""
    return np.where(matches.decided_by == DecidedBy.SHOOTOUT, 0.5, matches.outcome)


def margins(matches: History) -> Floats:
    """The home side's margins. NaN where scores are missing, cut short, or of no use.

    None counts as more than a heavy defeat, so that a mistyped score does little harm.
    """
    if matches.configuration.settings().scores == "none":
        return np.full(len(matches), np.nan)
    margin = matches.home_score - matches.away_score
    # A tennis player can win with fewer games. That is a close match, not a defeat.
    margin[margin * (matches.outcome - 0.5) < 0] = 0
    margin[np.isin(matches.decided_by, CUT_SHORT)] = np.nan
    # Some leagues add a goal to the score of a shoot-out's winner.
    margin[(matches.decided_by == DecidedBy.SHOOTOUT) & ~np.isnan(margin)] = 0
    return without_outliers(margin, matches.day)


def usual_scorelines(matches: History) -> History:
    """The matches whose scores are complete, agree with the result, and are not far out."""
    margin, bounded = matches.home_score - matches.away_score, margins(matches)
    is_level = matches.decided_by == DecidedBy.SHOOTOUT
    is_near = np.abs(margin) <= 2 * np.abs(bounded) + is_level
    return matches.select(is_near)


def without_outliers(margin: Floats, day: Ints) -> Floats:
    """The margins, cut down to a multiple of the usual size of those so far."""
    is_lead = np.abs(margin) > 0
    leads = np.maximum(running_total(is_lead, day, _SPREAD_HALF_LIFE), 1e-9)
    unsettled = np.ones(len(day), bool)
    for _ in range(_MOST_PASSES):
        sizes = np.where(is_lead, np.abs(margin), 1)
        limit = _HEAVY_DEFEAT * np.exp(running_total(np.log(sizes), day, _SPREAD_HALF_LIFE) / leads)
        margin = np.where(unsettled, np.clip(margin, -limit, limit), margin)
        # A wild value has raised the limits from its day on, which another pass takes back.
        if not (is_wild := unsettled & is_lead & (sizes > 2 * limit)).any():
            break
        unsettled = day >= day[is_wild.argmax()]
    return margin


def margin_spread(margin: Floats, matches: History) -> Floats:
    """For each match, the root mean square of the margins so far. NaN until one is not 0."""
    day, is_known = matches.day, ~np.isnan(margin)
    terms = np.column_stack((is_known, np.nan_to_num(margin) ** 2))
    count, squares = running_total(terms, day, _SPREAD_HALF_LIFE).T
    spread: Floats = np.sqrt(squares / np.where(squares > 0, count, np.nan))
    first = np.flatnonzero(is_known)[: _FEW_MATCHES + 1]
    if len(first) > _FEW_MATCHES:
        first = first[day[first] < day[first[-1]]]
    spread[first] = _spread_of_few(margin[first], matches, first)
    return spread


def _spread_of_few(margin: Floats, matches: History, rows: Ints) -> Floats:
    """Among few matches, one wide win would raise the spread and so cheapen the winner's others.

    So each match is measured mostly against those of other teams, and by their mean size.
    """
    players = matches.members[np.column_stack((matches.home[rows], matches.away[rows]))]
    everyone = np.unique(players[players != NO_PLAYER])
    plays = (players[..., None] == everyone).any(axis=(1, 2)).astype(float)
    day = matches.day[rows]
    weight = np.where(plays @ plays.T, _OWN_WEIGHT, 1) * (day[:, None] >= day)
    np.fill_diagonal(weight, 1)
    size = weight @ np.abs(margin) / weight.sum(axis=1)
    return np.where(size > 0, np.sqrt(np.pi / 2) * size, np.nan)
