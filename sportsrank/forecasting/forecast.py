"""The chances of a home win, a draw and an away win."""

from dataclasses import replace
from functools import partial

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.forecasting.named_match import describe, named_match, side_names
from sportsrank.forecasting.presentation import (
    OUTCOMES,
    match_columns,
    percent,
    thin_evidence,
    unlinked,
)
from sportsrank.forecasting.score_chances import ScoreForecast
from sportsrank.forecasting.usual_scores import UsualScores
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.models.chances.pairings import Pairings, plays_on_neutral_ground
from sportsrank.ranking.ranker import Ranker
from sportsrank.ranking.scope.staleness import staleness
from sportsrank.results.bracket.marking import known_on
from sportsrank.results.codes import Status
from sportsrank.results.competitions import in_competition, is_in
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import NO_PLAYER, History
from sportsrank.results.table import Table, whole_where_possible
from sportsrank.results.table_matches import is_void

_EXPECTED = ("expected_home_score", "expected_away_score")
# The scorelines that are left off a list have less than this chance between them.
_UNLISTED = 1e-7
_SCORELINES_SHOWN = 20


def forecast(
    ranker: Ranker,
    home: str | None = None,
    away: str | None = None,
    *,
    neutral: bool | None = None,
    surface: str | None = None,
    best_of: int | None = None,
    scores: bool = False,
    as_of: DateLike | None = None,
    days: int | None = None,
    competition: str | None = None,
) -> Table:
    """Forecast a match between two sides, or else the coming fixtures, from results to ``as_of``.

    Those are the fixtures of the next ``days`` days, or else of the rest of the season, in one
    ``competition`` or in all. The chances allow for the errors of the ratings. Two sides meet on
    ``neutral`` ground if the league's matches do. With ``scores``, the rows are their scorelines.
    """
    if (home is None) != (away is None):
        raise UsageError("Name both the home and the away team, or neither for the fixtures.")
    if days is not None and (home is not None or days < 1):
        raise UsageError("The days ahead must be 1 or more, and pick fixtures: name no teams.")
    if home is None and (neutral or surface is not None or best_of is not None):
        raise UsageError(
            "Fixtures have their own venues, surfaces and lengths. Name two teams to choose those."
        )
    if home is None and scores:
        raise UsageError("Scorelines are listed for one match. Name its two teams.")
    day = ranker.results.as_of_day(as_of)
    history = known_on(ranker.results, to_date(day))
    listed = np.flatnonzero(is_in(history, competition))
    if home is not None and away is not None:
        if neutral is None:
            neutral = plays_on_neutral_ground(in_competition(history, competition))
        pairings = named_match(history, (home, away), day, neutral, surface, best_of)
        title, notes = describe(history, pairings), list[str]()
        dates = np.full(1, "NaT", history.date.dtype)
    else:
        coming, notes = _coming(in_competition(history, competition), day, days)
        rows = listed[coming]
        title, pairings = "Coming fixtures", Pairings.of(history, rows, day)
        dates = history.date[rows]

    chances: Floats = np.zeros((0, len(OUTCOMES)))
    expected: Floats = np.zeros((0, 2))
    title = f"{title}, from results to {to_date(day)}" if history.is_dated else title
    if len(pairings):
        model = ranker.model(to_date(day))
        chances = model.predict(pairings)
        few = thin_evidence(history, pairings.players[pairings.players != NO_PLAYER])
        apart = unlinked(history, pairings.home, pairings.away)
        notes = [*few, *apart, *staleness(history, day), *notes]
        if scores:
            return replace(_scorelines(model, pairings, chances), title=title, notes=tuple(notes))
        expected = expected_scores(model, pairings, chances)
    columns = match_columns(history, dates, pairings.home, pairings.away, chances)
    if home is not None and history.has_doubles:
        columns["home"], columns["away"] = ([name] for name in side_names(history, pairings))
    return Table(
        columns | dict(zip(_EXPECTED, expected.T, strict=True)),
        title=title,
        notes=tuple(notes),
        formats=dict.fromkeys(OUTCOMES, percent) | dict.fromkeys(_EXPECTED, ".1f"),
        headers=dict.fromkeys(_EXPECTED) if np.isnan(expected).all() else {},
    )


def expected_scores(model: Model, pairings: Pairings, chances: Floats) -> Floats:
    """Both sides' mean scores. NaN where the league has none for matches of that length."""
    expected = np.full((len(pairings), 2), np.nan)
    for sets, neutral in set(zip(pairings.best_of, pairings.neutral, strict=True)):
        if usual := UsualScores.of(model.scored, sets=sets, neutral=neutral):
            rows = (pairings.best_of == sets) & (pairings.neutral == neutral)
            scores = ScoreForecast(usual, model, pairings.take(rows), chances[rows])
            expected[rows] = scores.expected()
    return expected


def _scorelines(model: Model, pairings: Pairings, chances: Floats) -> Table:
    sets = int(pairings.best_of[0])
    if model.settings.scores == "none":
        raise NotEnoughDataError(
            "Scores mean nothing in this league, since its `scores` setting is none. "
            "Forecast the result without --scores."
        )
    if not (usual := UsualScores.of(model.scored, sets=sets, neutral=pairings.neutral[0])):
        which = f"best-of-{sets} match" if sets else "match"
        raise NotEnoughDataError(
            f"No {which} of this league has a score, so there are no scorelines to go by. "
            "Load results with scores, or forecast the result without --scores."
        )
    home, away, p = ScoreForecast(usual, model, pairings, chances).scorelines(0)
    listed = np.cumsum(p[::-1])[::-1] >= _UNLISTED
    rest = float(p[_SCORELINES_SHOWN:].sum())
    return Table(
        {
            "home_score": whole_where_possible(home[listed]),
            "away_score": whole_where_possible(away[listed]),
            "p": p[listed],
        },
        formats={"p": partial(percent, decimals=1 if p[0] > 0.05 else 2)},
        rows_shown=_SCORELINES_SHOWN,
        conclusion=f"Any other score: {percent(rest)}. Exports list them all." if rest else "",
    )


def _coming(history: History, day: int, days: int | None) -> tuple[Ints, list[str]]:
    """The rows of the fixtures to forecast, and notes on any that are missing."""
    undated, hidden = np.isnat(history.date), history.is_hidden_pairing
    is_due = history.is_fixture.copy()
    # Seen from an earlier day, nobody has withdrawn yet.
    for season in (
        np.unique(history.season[is_due]).tolist() if history.hidden_after is None else ()
    ):
        is_due &= ~is_void(history, season)
    coming = (is_due | hidden) & ((history.day >= day) | undated)
    coming &= undated | (history.status != Status.POSTPONED)
    overdue = np.count_nonzero(is_due & ~coming & (history.season == history.season_at(day)))
    if days is not None:
        coming &= ~undated & (history.day - day <= days)
    elif coming.any() and history.configuration.settings().calendar == "seasons":
        coming &= history.season == history.season[coming][0]
    notes = []
    if (coming & hidden).any():
        notes.append("Later knockout matches are left out, since --as-of hides who meets in them.")
    elif not coming.any():
        when = "left" if days is None else f"in the next {days} days"
        notes.append(f"There are no fixtures {when}. Load some, or name two teams to forecast.")
    if overdue:
        notes.append(
            f"Left out: {overdue:,} of this season's fixtures, "
            "whose dates have passed or that are postponed."
        )
    return np.flatnonzero(coming & ~hidden), notes
