"""How many points each team has, against how many its strength and its schedule deserved."""

from functools import partial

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
from sportsrank.results.wording import headers
from sportsrank.settings.points import Points

_STRETCH = (0.5, 2.5)
_BISECTIONS = 12
_FEWEST_FOR_SLOPE = 30


def luck(
    ranker: Ranker,
    *,
    season: str | None = None,
    competition: str | None = None,
    as_of: DateLike | None = None,
) -> Table:
    """Points from played matches, less those expected from each week's ratings in hindsight.

    The ratings come from that season's matches alone, or a team that had improved since the last
    would seem lucky. ``schedule`` is the mean rating of the opponents faced. The luckiest is first.
    """
    asked = SeasonSoFar.of(ranker.results, season, as_of, competition)
    ranker = ranker.season_alone(asked.label)
    so_far = SeasonSoFar.of(ranker.results, asked.label, as_of, asked.competition)
    played = so_far.matches.played
    if not len(played):
        raise NotEnoughDataError(f"No match of season {so_far.label} has been played yet.")
    day = ranker.results.as_of_day(as_of)
    real = MatchSet.real(played, so_far.sides)
    sides = real.sides

    model = ranker.model(to_date(day))
    thursdays, week = np.unique(np.minimum(sunday_before(played.day) + 4, day), return_inverse=True)
    ratings = model.ratings(
        thursdays.astype(float), [so_far.sides] * len(thursdays), hindsight=True
    )
    rating = np.array([ratings.centred(time) for time in range(len(thursdays))])[week, sides]
    pairings = Pairings.of(
        so_far.matches, np.flatnonzero(so_far.matches.status == Status.PLAYED), day
    )
    gap = (rating[0] - rating[1]) / ratings.scale
    chances = _fitted_chances(model.links(pairings.known), pairings, gap, played.outcome)

    by_team = partial(so_far.tally.meetings.of_players, sides)
    earned = real.scorelines.worth("points", so_far.rules.points)
    points, matches = by_team(earned), by_team()
    expected = by_team(_expected_worth(so_far.rules.points, real.scorelines, chances))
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
        headers=headers(so_far, "points", "expected_points"),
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


def _expected_worth(points: Points, results: Scorelines, chances: Floats) -> Floats:
    """The points that the home sides, and the visitors, could expect from each match.

    With overtime or bonuses a result has no fixed worth, and a favourite's wins are worth more. So
    each result's worth is a straight line in the side's chances, fitted to the season's own.
    """
    own = np.array([chances, chances[:, ::-1]])
    edge, share = own[..., 0] - own[..., 2], results.worth("share", points)
    earned, level = results.worth("points", points), np.zeros(3)
    plain = Scorelines.plain(np.array([1, 0.5, 0]), level, level, level > 0).worth("points", points)
    expected = np.zeros(edge.shape)
    for column, (result, usual) in enumerate(zip((1, 0.5, 0), plain[0], strict=True)):
        seen_at, seen = edge[share == result], earned[share == result]
        worth = seen.mean() if len(seen) else usual
        if (
            len(seen) >= _FEWEST_FOR_SLOPE
            and np.ptp(seen)
            and np.ptp(seen_at) > 1e-6
            and own[..., column].any()
        ):
            slope = np.polyfit(seen_at, seen, 1)[0]
            # Centred so, the league as a whole expects the points that such results really gave.
            worth += slope * (edge - np.average(edge, weights=own[..., column]))
        expected += own[..., column] * worth
    return expected
