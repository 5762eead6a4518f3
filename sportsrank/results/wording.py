"""A sport's own words for what its tables show."""

from decimal import ROUND_HALF_UP, Decimal

import numpy as np

from sportsrank.results.history import History
from sportsrank.results.season import SeasonSoFar
from sportsrank.settings.points import Points


def entrant_word(history: History) -> str:
    """``team`` or ``player``."""
    return "player" if history.has_doubles else history.configuration.settings().entrant


def points_word(season: SeasonSoFar) -> str:
    """``wins`` where nothing else earns anything but a tie's half, and otherwise ``points``."""
    points = season.rules.points
    is_one_a_win = (points.win, points.loss) == (1, 0) and not points.counts_overtime
    has_others = season.has_draws or season.has_bonuses or season.points_given
    return "wins" if points.per_match or (is_one_a_win and not has_others) else "points"


def win_percentage(share: float) -> str:
    """Leagues round a half upwards, so that 13 wins in 16 are 0.813."""
    return str(Decimal(share).quantize(Decimal("1e-9")).quantize(Decimal("0.001"), ROUND_HALF_UP))


def record_letters(points: Points, *, has_draws: bool) -> list[str]:
    """The parts of a record in the sport's own order, such as W, D, L or W, L, T."""
    if points.per_match or points.counts_overtime:
        return ["W", "L", *["T"] * has_draws, *["OTL"] * points.counts_overtime]
    return ["W", *["D"] * has_draws, "L"]


def record_counts(letters: list[str], won: int, drawn: int, lost: int, late: int) -> list[int]:
    """``late`` of the defeats came in overtime. A record that would end in no ties omits them."""
    counts = {"W": won, "D": drawn, "T": drawn, "L": lost - late * ("OTL" in letters), "OTL": late}
    return [counts[each] for each in letters if drawn or each != "T" or each != letters[-1]]


def records(season: SeasonSoFar) -> tuple[str, list[str]] | None:
    """A header such as ``W-L-T`` and each team's record, in sports whose tables show one."""
    points = season.rules.points
    if not (points.per_match or points.counts_overtime):
        return None
    played, won, tied, late = (
        season.tally.total(name)[:, 0] for name in ("played", "wins", "draws", "overtime-losses")
    )
    letters = record_letters(points, has_draws=season.has_draws)
    rows = np.rint([won, tied, played - won - tied, late]).astype(int).T.tolist()
    return "-".join(letters), ["-".join(map(str, record_counts(letters, *row))) for row in rows]


def headers(season: SeasonSoFar, *of_points: str) -> dict[str, str]:
    """``Table.headers`` for the column ``team`` and for columns that have "points" in the name."""
    named = {name: name.replace("points", points_word(season)) for name in of_points}
    return {"team": entrant_word(season.history), **named}
