"""Choosing the settings with which a model would have forecast a league best."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from typing import TypeAlias

import numpy as np

from sportsrank import progress
from sportsrank.errors import NotEnoughDataError
from sportsrank.forecasting import scoring
from sportsrank.forecasting.backtest import forecastable_rows
from sportsrank.ranking.models.pairings import Pairings
from sportsrank.ranking.models.registry import model_class
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History
from sportsrank.results.table import Table
from sportsrank.settings.presets import preset

FEWEST_MATCHES = 50
_MOST_MATCHES = 12_000
# Before any match is seen, the logarithm of a setting is within about this much of the preset's.
_PRIOR_SPREAD = 0.7
# Settings change only if that makes the results at least e times as likely, prior included.
_LEAST_GAIN = 1.0
_FACTORS = (2.0, 1.4, 1.15)

Values: TypeAlias = tuple[float, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Table):
    """A row for each setting that was tried."""

    changes: Mapping[str, float]
    """The settings that should change. Empty if the results give no reason to."""
    since: date
    """The day from which they apply."""
    results: History
    """The ranker's results with the changes in force from that day, for a new Ranker."""


def tune(ranker: Ranker, *, as_of: DateLike | None = None) -> Tuning:
    """Find the model's settings with the lowest walk-forward log loss up to ``as_of``.

    A prior holds each near its sport's preset, so few matches move them little. Nothing is stored.
    """
    since = to_date(ranker.results.as_of_day(as_of))
    history = ranker.results.until(since)
    name, kind = ranker.model_name, model_class(ranker.model_name)
    ranges = kind.tunable
    if not ranges:
        raise NotEnoughDataError(f"{name} has no settings to tune. Choose another model.")
    rows = forecastable_rows(history)[-_MOST_MATCHES:]
    if len(rows) < FEWEST_MATCHES:
        raise NotEnoughDataError(
            f"There are too few matches to tune on: {len(rows)} after the first week, where it "
            f"takes {FEWEST_MATCHES}. Until then the sport's preset is the better guide."
        )
    pairings, actual = Pairings.weekly(history, rows), scoring.happened(history.outcome[rows])
    in_force = history.configuration.values()
    before = tuple(float(in_force[key][0]) for key in ranges)
    low, high = np.transpose(list(ranges.values()))
    usual = np.clip([float(preset(history.configuration.sport)[key]) for key in ranges], low, high)

    @cache
    def loss(values: Values) -> float:
        model = kind(history.with_settings(dict(zip(ranges, values, strict=True))))
        return float(scoring.log_loss(model.predict(pairings), actual).sum())

    def cost(values: Values) -> float:
        distance = np.log(np.maximum(values, low) / usual) / _PRIOR_SPREAD
        return loss(values) + float(distance @ distance) / 2

    best = _search(cost, min(before, tuple(usual.tolist()), key=cost), list(ranges.values()))
    worth_it = cost(before) - cost(best) >= _LEAST_GAIN and loss(best) < loss(before)
    after = best if worth_it else before
    changes = {key: new for key, old, new in zip(ranges, before, after, strict=True) if new != old}

    configuration = ranker.results.configuration
    for key, value in changes.items():
        configuration = configuration.set(key, value, since=since)
    was, now = loss(before) / len(rows), loss(after) / len(rows)
    verdict = f"falls from {was:.4f} to {now:.4f}" if changes else f"is {was:.4f}"
    return Tuning(
        {"key": list(ranges), "before": before, "after": after},
        changes,
        since,
        replace(ranker.results, configuration=configuration),
        title=f"Settings of {name}, tuned on {len(rows):,} matches up to {since}",
        conclusion=f"Log loss on those matches {verdict}."
        + ("" if changes else " No other settings are clearly better, so these stay."),
        formats={"before": "g", "after": "g"},
    )


def _search(
    cost: Callable[[Values], float], best: Values, ranges: list[tuple[float, float]]
) -> Values:
    """Move one setting at a time for as long as that helps, in ever smaller steps."""
    moves = [(factor, at) for factor in _FACTORS for at in range(len(best))]
    for factor, at in progress.track(moves, "Tuning"):
        low, high = ranges[at]
        for step in (factor, 1 / factor):
            start = best
            while True:
                value = float(f"{min(max(best[at] * step, low), high):.3g}")
                tried = (*best[:at], value, *best[at + 1 :])
                if not cost(tried) < cost(best):
                    break
                best = tried
            if best != start:
                break
    return best
