"""How chances are laid out, written and qualified."""

import numpy as np

from sportsrank.arrays import Dates, Floats, Ints
from sportsrank.names import list_names
from sportsrank.ranking.scope.islands import Islands
from sportsrank.results.active import appearances
from sportsrank.results.history import History
from sportsrank.results.table import Column

OUTCOMES = ("p_home", "p_draw", "p_away")
_FEW_MATCHES = 3


def percent(chance: float, decimals: int = 1) -> str:
    """A chance as text that says 0% or 100% only where it is exactly so."""
    if chance in (0, 1):
        return f"{chance:.0%}"
    least = 10.0 ** -(decimals + 2)
    if chance < least:
        return f"<{least:.{decimals}%}"
    return f">{1 - least:.{decimals}%}" if chance > 1 - least else f"{chance:.{decimals}%}"


def match_columns(
    history: History, dates: Dates, home: Ints, away: Ints, chances: Floats
) -> dict[str, Column]:
    """The columns of a forecast of those matches."""
    names = np.array(history.teams, dtype=object)
    return {
        "date": dates,
        "home": names[home],
        "away": names[away],
        **dict(zip(OUTCOMES, chances.T, strict=True)),
    }


def thin_evidence(history: History, teams: Ints) -> tuple[str, ...]:
    """A note, if some of these teams have hardly played."""
    teams = np.unique(teams)
    new = [history.teams[t] for t in teams[appearances(history.played)[teams] < _FEW_MATCHES]]
    if not new:
        return ()
    return (
        f"Too few matches to forecast well: {list_names(new, 5)} "
        f"{'has' if len(new) == 1 else 'have'} played fewer than {_FEW_MATCHES}, "
        "so these chances rest on very little and may be far out.",
    )


def unlinked(history: History, home: Ints, away: Ints) -> tuple[str, ...]:
    """A note, if some of these matches are between groups that no chain of results links."""
    played = history.played
    island, is_known = Islands(played).comparable, appearances(played) >= _FEW_MATCHES
    apart = np.flatnonzero((island[home] != island[away]) & is_known[home] & is_known[away])
    if not len(apart):
        return ()
    pairs = [f"{history.teams[home[row]]} v {history.teams[away[row]]}" for row in apart]
    return (
        f"The chances in {list_names(pairs, 3)} are a guess: the sides have never met, even "
        "through common opponents, so their groups are taken to be equally strong.",
    )
