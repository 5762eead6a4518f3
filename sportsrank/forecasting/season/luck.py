"""How many points each team has, against how many its strength and its schedule deserved."""

import numpy as np

from sportsrank.arrays import Floats
from sportsrank.errors import NotEnoughDataError
from sportsrank.ranking.models.chances.link import Links
from sportsrank.ranking.models.chances.pairings import Gaps, Pairings
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.codes import Status
from sportsrank.results.days import DateLike, sunday_before, to_date
from sportsrank.results.scorelines import Scorelines
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table import Table, whole_where_possible
from sportsrank.results.tally import MatchSet

_STRETCH = (0.5, 2.5)
_BISECTIONS = 12


def luck(
    ranker: Ranker,
    *,
    season: str | None = None,
    competition: str | None = None,
    as_of: DateLike | None = None,
) -> Table:
    """Points from played matches, less those expected from each week's ratings in hindsight.

    ``schedule`` is the mean rating of the opponents faced. The luckiest team comes first.
    """
    day = ranker.results.as_of_day(as_of)
    so_far = SeasonSoFar.of(ranker.results, season, as_of, competition)
    played = so_far.matches.played
    if not len(played):
        raise NotEnoughDataError(f"No match of season {so_far.label} has been played yet.")
    real = MatchSet.real(played, so_far.teams)
    sides, size = real.sides, len(so_far.teams)

    model = ranker.model(to_date(day))
    thursdays, week = np.unique(np.minimum(sunday_before(played.day) + 4, day), return_inverse=True)
    ratings = model.ratings(
        thursdays.astype(float), [so_far.teams] * len(thursdays), hindsight=True
    )
    rating = np.array([ratings.centred(time) for time in range(len(thursdays))])[week, sides]
    pairings = Pairings.of(
        so_far.matches, np.flatnonzero(so_far.matches.status == Status.PLAYED), day
    )
    gap = (rating[0] - rating[1]) / ratings.scale
    chances = _fitted_chances(model.links(pairings.known), pairings, gap, played.outcome)

    def by_team(values: Floats) -> Floats:
        return np.bincount(sides.ravel(), values.ravel(), size).astype(float)

    points = by_team(real.scorelines.worth("points", so_far.rules.points))
    expected = by_team(_usual_worth(so_far, real.scorelines) @ chances.T)
    matches = by_team(np.ones(sides.shape))
    schedule = by_team(rating[::-1]) / np.where(matches, matches, np.nan)
    order = np.argsort(expected - points, kind="stable")
    return Table(
        {
            "team": [so_far.names[team] for team in order],
            "points": whole_where_possible(points[order]),
            "expected_points": expected[order],
            "luck": (points - expected)[order],
            "schedule": schedule[order],
        },
        formats={"points": ".10g", "expected_points": ".1f", "luck": "+.1f", "schedule": "+.2f"},
    )


def _fitted_chances(links: Links, pairings: Pairings, gap: Floats, outcome: Floats) -> Floats:
    """The chances, with the gaps stretched until favourites win as often as they really did.

    Ratings are shrunk towards the mean, so without this every good team would look lucky.
    """
    low, high = _STRETCH
    for _ in range(_BISECTIONS):
        stretch = (low + high) / 2
        chances = links.chances(pairings, Gaps(stretch * gap, np.zeros(len(gap))))
        too_small = gap @ (outcome - chances @ [1, 0.5, 0]) > 0
        low, high = (stretch, high) if too_small else (low, stretch)
    return chances


def _usual_worth(so_far: SeasonSoFar, results: Scorelines) -> Floats:
    """Points for each side from a home win, a draw and an away win, with overtime's share."""
    points, decided = so_far.rules.points, results.outcome != 0.5
    late = results.overtime[decided].mean() if decided.any() else 0.0
    win = points.win + late * (points.overtime_win - points.win)
    loss = points.loss + late * (points.overtime_loss - points.loss)
    return np.array([[win, points.draw, loss], [loss, points.draw, win]])
