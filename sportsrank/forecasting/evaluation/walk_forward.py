"""The chances that past matches had beforehand, which backtests and reports both show."""

from contextlib import suppress

import numpy as np

from sportsrank import progress
from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.questions.without_hindsight import tuning_days
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.codes import Status
from sportsrank.results.competitions import is_in
from sportsrank.results.days import DateLike, sunday_before, to_date, to_day
from sportsrank.results.history import History


def is_forecastable(history: History) -> Bools:
    """Which matches were played, have a date, and have an earlier week to learn from."""
    played = history.status == Status.PLAYED
    first_day = history.day[played][0] if played.any() else np.inf
    return np.asarray(played & ~np.isnat(history.date) & (sunday_before(history.day) >= first_day))


def forecastable_rows(
    history: History,
    start: DateLike | None = None,
    end: DateLike | None = None,
    season: str | None = None,
    competition: str | None = None,
) -> Ints:
    """The rows of a period's matches that can be forecast. It is an error if there are none."""
    if start is not None and end is not None and to_day(start) > to_day(end):
        raise UsageError(f"The period ends on {end}, before it starts on {start}. Swap the two.")
    if not len(history.played):
        raise NotEnoughDataError("No match has been played yet, so there is nothing to test.")
    if not history.is_dated:
        raise NotEnoughDataError("These results have no dates, so none can be forecast in turn.")
    wanted = is_forecastable(history)
    if not wanted.any():
        raise NotEnoughDataError(
            "There are too few matches: each is forecast from earlier weeks, and all are in one."
        )
    wanted &= is_in(history, competition)
    if not wanted.any():
        raise NotEnoughDataError(f"{competition} has no match to test. Choose another competition.")
    first, last = map(to_date, history.day[wanted][[0, -1]])
    if start is not None:
        wanted &= history.day >= to_day(start)
    if end is not None:
        wanted &= history.day <= to_day(end)
    if season is not None:
        wanted &= history.season == history.find_season(season)
    if not wanted.any():
        raise NotEnoughDataError(
            f"That period has no match to test. Choose one between {first} and {last}."
        )
    return np.flatnonzero(wanted)


def walk_forward(ranker: Ranker, rows: Ints, known: Ints | None = None) -> Floats:
    """The chances in those rows, each from the results and settings of the Sunday before.

    ``known`` gives each row another day, in ascending order. The chances are NaN in weeks for which
    the model has no answer, and it is an error if it has none.
    """
    weeks = sunday_before(ranker.results.day[rows]) if known is None else known
    pairings = Pairings.of(ranker.results, rows, weeks)
    try:
        return _predict(ranker, pairings)
    except NotEnoughDataError:
        chances = np.full((len(rows), 3), np.nan)
        for week in progress.track(np.unique(weeks).tolist(), "Forecasting each week"):
            with suppress(NotEnoughDataError):
                chances[weeks == week] = _predict(ranker, pairings.take(weeks == week))
        if np.isnan(chances).all():
            raise
        return chances


def _predict(ranker: Ranker, pairings: Pairings) -> Floats:
    """One model serves all the weeks from one tuning of the settings to the next."""
    tunings = np.searchsorted(pairings.known, tuning_days(ranker.results))
    eras = (pairings.take(era) for era in np.split(np.arange(len(pairings)), tunings) if len(era))
    return np.concatenate([ranker.model(to_date(era.known[-1])).predict(era) for era in eras])
