"""Walking forward through past matches, to see how well each model would have forecast them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from sportsrank import progress
from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.forecasting.evaluation import scoring
from sportsrank.forecasting.presentation import OUTCOMES, match_columns, percent
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.questions.without_hindsight import tuning_days
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.codes import Status
from sportsrank.results.days import DateLike, sunday_before, to_date, to_day
from sportsrank.results.history import History
from sportsrank.results.table import Table, whole_where_possible

BASE_RATE = "base-rate"
_MEASURES = {"log_loss": scoring.log_loss, "rps": scoring.rps, "accuracy": scoring.accuracy}
# The base rate starts from this many home wins, draws and away wins.
_IMAGINED_RESULTS = np.array([1.0, 0.5, 1.0])


@dataclass(frozen=True, eq=False, repr=False)
class Backtest(Table):
    """A row for each model and then the base rate. ``difference`` is log loss less the best's."""

    predictions: Table
    """Each model's forecast of each match, with its result."""
    calibration: Table
    """How often outcomes happened, against the chance that each model gave them."""
    differences: Table
    """Every pair of models on every measure, with 95% intervals."""


def backtest(
    ranker: Ranker,
    start: DateLike | None = None,
    end: DateLike | None = None,
    *,
    season: str | None = None,
    models: Sequence[str] | None = None,
    as_of: DateLike | None = None,
) -> Backtest:
    """Forecast each match from ``start`` to ``end`` from the results before its week's Monday.

    ``models`` defaults to the ranker's own. Tuned settings are used only from their date.
    """
    history = ranker.results if as_of is None else ranker.results.until(as_of)
    rows = forecastable_rows(history, start, end, season)
    named = [models] if isinstance(models, str) else models
    rankers = [Ranker(history, model=name) for name in named] if named else [ranker]
    usual, chances, notes = _base_rate(history, rows), {}, []
    for each in progress.track(rankers, "Backtesting"):
        chances[each.model_name], unanswered = _or_else(each, rows, usual)
        if unanswered:
            notes.append(
                f"{each.model_name} has no answer in the weeks of {unanswered:,} of the "
                f"{len(rows):,} matches, and is given the base rate for those."
            )
    predictions = _predictions(history, rows, chances)
    chances[BASE_RATE] = usual

    actual, week = scoring.happened(history.outcome[rows]), sunday_before(history.day[rows])
    scores = {
        measure: {name: score(each, actual) for name, each in chances.items()}
        for measure, score in _MEASURES.items()
    }
    losses = scores["log_loss"]
    best = min(losses, key=lambda name: losses[name].mean())
    behind = {name: scoring.mean_difference(losses[name] - losses[best], week) for name in losses}
    # Draws that never happen would only flatter the calibration.
    used = [0, 1, 2] if actual[:, 1].any() else [0, 2]
    bins = {name: scoring.reliability(p[:, used], actual[:, used]) for name, p in chances.items()}
    gaps = ("difference", "difference_low", "difference_high")
    first, last = map(to_date, history.day[rows[[0, -1]]])
    return Backtest(
        {
            "model": list(chances),
            "matches": [len(rows)] * len(chances),
            **{key: [each.mean() for each in found.values()] for key, found in scores.items()},
            "calibration_error": [each.error for each in bins.values()],
            **dict(zip(gaps, zip(*behind.values(), strict=True), strict=True)),
        },
        predictions,
        _calibration(bins),
        _differences(scores, week),
        title=f"Forecasts of the matches from {first} to {last}, a week at a time",
        conclusion=_verdict(best, behind),
        notes=tuple(notes),
        formats=dict.fromkeys(("log_loss", "rps"), ".4f")
        | dict.fromkeys(("accuracy", "calibration_error"), ".1%")
        | dict.fromkeys(gaps, "+.4f"),
    )


def forecastable_rows(
    history: History,
    start: DateLike | None = None,
    end: DateLike | None = None,
    season: str | None = None,
) -> Ints:
    """The played matches of a period that have a date, and an earlier week to learn from."""
    if start is not None and end is not None and to_day(start) > to_day(end):
        raise UsageError(f"The period ends on {end}, before it starts on {start}. Swap the two.")
    if not len(history.played):
        raise NotEnoughDataError("No match has been played yet, so there is nothing to test.")
    if not history.is_dated:
        raise NotEnoughDataError("These results have no dates, so none can be forecast in turn.")
    wanted = (history.status == Status.PLAYED) & ~np.isnat(history.date)
    wanted &= sunday_before(history.day) >= history.played.day[0]
    if not wanted.any():
        raise NotEnoughDataError(
            "There are too few matches: each is forecast from earlier weeks, and all are in one."
        )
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


def walk_forward(ranker: Ranker, rows: Ints) -> Floats:
    """The chances of those rows, each from the results and settings of the Sunday before."""
    history = ranker.results
    known = sunday_before(history.day[rows])
    eras = np.split(rows, np.searchsorted(known, tuning_days(history)))
    pairings = (Pairings.weekly(history, era) for era in eras if len(era))
    return np.concatenate([ranker.model(to_date(era.known[-1])).predict(era) for era in pairings])


def _or_else(ranker: Ranker, rows: Ints, usual: Floats) -> tuple[Floats, int]:
    """The forecasts, with ``usual`` ones in weeks that the model cannot rate, and how many."""
    try:
        return walk_forward(ranker, rows), 0
    except NotEnoughDataError:
        chances, unanswered = usual.copy(), 0
        weeks = sunday_before(ranker.results.day[rows])
        for week in progress.track(np.unique(weeks).tolist(), "Backtesting"):
            within = weeks == week
            try:
                chances[within] = walk_forward(ranker, rows[within])
            except NotEnoughDataError:
                unanswered += int(within.sum())
        if unanswered == len(rows):
            raise
        return chances, unanswered


def _base_rate(history: History, rows: Ints) -> Floats:
    """How often each result has happened so far. On neutral ground the two sides are alike."""
    played = history.played
    earlier = np.searchsorted(played.day, sunday_before(history.day[rows]), "right") - 1
    results = scoring.happened(played.outcome)
    at_home = np.cumsum(results * ~played.neutral[:, None], axis=0)[earlier]
    anywhere = np.cumsum(results + results[:, ::-1], axis=0)[earlier] / 2
    counts = np.where(history.neutral[rows, None], anywhere, at_home) + _IMAGINED_RESULTS
    rates: Floats = counts / counts.sum(axis=1, keepdims=True)
    return rates


def _predictions(history: History, rows: Ints, chances: Mapping[str, Floats]) -> Table:
    repeated = np.tile(rows, len(chances))
    return Table(
        {
            "model": np.array(list(chances), dtype=object).repeat(len(rows)),
            **match_columns(history, repeated, np.concatenate(list(chances.values()))),
            "home_score": whole_where_possible(history.home_score[repeated]),
            "away_score": whole_where_possible(history.away_score[repeated]),
            "outcome": history.outcome[repeated],
            "id": history.id[repeated],
        },
        formats={"outcome": "g", **dict.fromkeys(OUTCOMES, percent)},
    )


def _calibration(bins: Mapping[str, scoring.Reliability]) -> Table:
    forecast, observed, count = map(np.concatenate, zip(*bins.values(), strict=True))
    model = [name for name, each in bins.items() for _ in each.number]
    return Table(
        {"model": model, "forecast": forecast, "observed": observed, "count": count},
        formats={"forecast": ".1%", "observed": ".1%"},
    )


def _differences(scores: Mapping[str, Mapping[str, Floats]], week: Ints) -> Table:
    rows = [
        (model, against, measure, *scoring.mean_difference(found[model] - found[against], week))
        for measure, found in scores.items()
        for model, against in combinations(found, 2)
    ]
    names = ("model", "against", "measure", *scoring.Difference._fields)
    return Table(
        dict(zip(names, zip(*rows, strict=True), strict=True)),
        formats=dict.fromkeys(scoring.Difference._fields, "+.4f"),
    )


def _verdict(best: str, behind: Mapping[str, scoring.Difference]) -> str:
    close = [name for name, gap in behind.items() if name != best and not gap.low > 0]
    lead = f"its lead over {' and '.join(close)} could be chance" if close else "its lead is clear"
    return f"{best} has the lowest log loss, and {lead}."
