"""The chances of a home win, a draw and an away win."""

import numpy as np

from sportsrank.arrays import Ints
from sportsrank.errors import UsageError
from sportsrank.forecasting.presentation import (
    OUTCOMES,
    match_columns,
    percent,
    thin_evidence,
    unlinked,
)
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.ranker import Ranker
from sportsrank.ranking.scope.staleness import staleness
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History
from sportsrank.results.table import Table

_FORMATS = dict.fromkeys(OUTCOMES, percent)


def forecast(
    ranker: Ranker,
    home: str | None = None,
    away: str | None = None,
    *,
    neutral: bool = False,
    as_of: DateLike | None = None,
    days: int | None = None,
) -> Table:
    """Forecast a match between two teams, or else the coming fixtures, from results to ``as_of``.

    Those are the fixtures of the next ``days`` days, or else of the rest of the season. The chances
    allow for the errors of the ratings.
    """
    if (home is None) != (away is None):
        raise UsageError("Name both the home and the away team, or neither for the fixtures.")
    if days is not None and (home is not None or days < 1):
        raise UsageError("The days ahead must be 1 or more, and pick fixtures: name no teams.")
    day = ranker.results.as_of_day(as_of)
    if home is not None and away is not None:
        return _one_match(ranker, day, home, away, neutral)
    if neutral:
        raise UsageError(
            "Fixtures have their own venues. Name two teams to meet on neutral ground."
        )
    return _fixtures(ranker, day, days)


def _one_match(ranker: Ranker, day: int, home: str, away: str, neutral: bool) -> Table:
    history = ranker.results.until(to_date(day))
    sides = np.array([history.find_team(home), history.find_team(away)])
    if sides[0] == sides[1]:
        raise UsageError("A team cannot play itself. Name two teams.")
    pairing = Pairings(
        known=np.array([day]),
        day=np.array([day + 1]),
        home=sides[:1],
        away=sides[1:],
        neutral=np.array([neutral]),
        rest=np.zeros(1),
    )
    chances = ranker.model(to_date(day)).predict(pairing)
    return Table(
        {
            "date": [None],
            "home": [history.teams[sides[0]]],
            "away": [history.teams[sides[1]]],
            **dict(zip(OUTCOMES, chances.T, strict=True)),
        },
        title=_title("On neutral ground" if neutral else "Forecast", history, day),
        notes=_cautions(history, day, pairing.home, pairing.away),
        formats=_FORMATS,
    )


def _fixtures(ranker: Ranker, day: int, days: int | None) -> Table:
    history = ranker.results.until(to_date(day))
    undated = np.isnat(history.date)
    coming = history.is_fixture & ((history.day >= day) | undated)
    overdue = np.count_nonzero(
        history.is_fixture & ~coming & (history.season == history.season_at(day))
    )
    if days is not None:
        coming &= ~undated & (history.day - day <= days)
    elif coming.any() and history.configuration.settings().calendar == "seasons":
        coming &= history.season == history.season[coming][0]
    rows = np.flatnonzero(coming)

    if len(rows):
        chances = ranker.model(to_date(day)).predict(Pairings.of(history, rows, day))
        notes = _cautions(history, day, history.home[rows], history.away[rows])
    else:
        chances = np.zeros((0, len(OUTCOMES)))
        when = "left" if days is None else f"in the next {days} days"
        notes = (f"There are no fixtures {when}. Load some, or name two teams to forecast.",)
    if overdue:
        notes += (f"Left out: {overdue:,} of this season's fixtures, whose dates have passed.",)
    return Table(
        match_columns(history, rows, chances),
        title=_title("Coming fixtures", history, day),
        notes=notes,
        formats=_FORMATS,
    )


def _cautions(history: History, day: int, home: Ints, away: Ints) -> tuple[str, ...]:
    few = thin_evidence(history, np.append(home, away))
    return (*few, *unlinked(history, home, away), *staleness(history, day))


def _title(subject: str, history: History, day: int) -> str:
    return f"{subject}, from results to {to_date(day)}" if history.is_dated else subject
