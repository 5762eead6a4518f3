"""Choosing the settings with which a model would have forecast a league best."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cache
from itertools import product
from typing import Protocol, TypeAlias

import numpy as np

from sportsrank import progress
from sportsrank.arrays import Floats
from sportsrank.errors import NotEnoughDataError
from sportsrank.forecasting.evaluation import scoring
from sportsrank.forecasting.evaluation.walk_forward import forecastable_rows
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.registry import model_class
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import History
from sportsrank.results.table import Table
from sportsrank.settings.presets import preset

FEWEST_MATCHES = 50
_MOST_MATCHES = 12_000
# The prior's standard deviation of the logarithm of a setting, about the preset's.
_PRIOR_DEVIATION = 0.7
# Settings change only if that makes the results at least e² times as likely, prior included.
_LEAST_GAIN = 2.0
# The search multiplies or divides a setting by each of these in turn.
_FACTORS = (2.0, 1.4, 1.15)
# How many numbers are tried, to find the one that is most like a word such as "auto".
_GUESSES = 12

Value: TypeAlias = float | str
"""A number, or a word such as ``auto``."""
Values: TypeAlias = tuple[Value, ...]
Span: TypeAlias = tuple[float, float]


class Configurable(Protocol):
    """A stored league, which this package cannot import."""

    def configure(self, key: str, value: object, *, since: date) -> object: ...


@dataclass(frozen=True, eq=False, repr=False)
class Tuning(Table):
    """A row for each setting that was tried."""

    changes: Mapping[str, Value]
    """The settings that should change. Empty if the results give no reason to."""
    since: date
    """The day from which they apply."""
    results: History
    """The ranker's results with the changes in force from that day, for a new Ranker."""

    def apply_to(self, league: Configurable) -> None:
        """Store the changes in a league, dated so that earlier answers never use them."""
        for key, value in self.changes.items():
            league.configure(key, value, since=self.since)


def tune(ranker: Ranker, *, as_of: DateLike | None = None) -> Tuning:
    """Find the model's settings with the lowest walk-forward log loss up to ``as_of``.

    A prior holds each near its sport's preset, so few matches move them little. Nothing is stored.
    """
    since = to_date(ranker.results.as_of_day(as_of))
    history = ranker.results.until(since)
    name, model_type = ranker.model_name, model_class(ranker.model_name)
    ranges = model_type.tunable
    if not ranges:
        raise NotEnoughDataError(f"{name} has no settings to tune. Choose another model.")
    rows = forecastable_rows(history)[-_MOST_MATCHES:]
    if len(rows) < FEWEST_MATCHES:
        raise NotEnoughDataError(
            f"There are too few matches to tune on: {len(rows)} after the first week, where it "
            f"takes {FEWEST_MATCHES}. Until then the sport's preset is the better guide."
        )
    in_force = history.configuration.values()
    before = tuple(_value(in_force[key][0]) for key in ranges)
    usual = tuple(_value(preset(history.configuration.sport)[key]) for key in ranges)
    pairings, actual = Pairings.weekly(history, rows), scoring.happened(history.outcome[rows])

    @cache
    def losses(values: Values) -> Floats:
        model = model_type(history.with_settings(dict(zip(ranges, values, strict=True))))
        return scoring.log_loss(model.predict(pairings), actual)

    after = _best(losses, before, usual, list(ranges.values()))
    changes = {key: new for key, old, new in zip(ranges, before, after, strict=True) if new != old}

    configuration = ranker.results.configuration
    for key, value in changes.items():
        configuration = configuration.set(key, value, since=since)
    was, now = losses(before).mean(), losses(after).mean()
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


def _value(written: Value) -> Value:
    try:
        return float(written)
    except ValueError:
        return written


def _best(
    losses: Callable[[Values], Floats], before: Values, usual: Values, spans: Sequence[Span]
) -> Values:
    """The likeliest values under a prior about ``usual``, if they clearly beat those ``before``."""

    def as_number(at: int) -> float:
        """For a word, the number whose forecasts are most like its own."""
        if not isinstance(value := usual[at], str):
            return max(value, spans[at][0])
        tried = (_changed(usual, at, each) for each in np.geomspace(*spans[at], _GUESSES))
        return float(min(tried, key=lambda each: np.abs(losses(each) - losses(usual)).sum())[at])

    centre = tuple(map(as_number, range(len(usual))))

    def numbers(values: Values) -> list[float]:
        return [c if isinstance(v, str) else v for v, c in zip(values, centre, strict=True)]

    def cost(values: Values) -> float:
        distance = np.log(np.maximum(numbers(values), np.min(spans, 1)) / centre) / _PRIOR_DEVIATION
        return float(losses(values).sum() + distance @ distance / 2)

    # Move one setting at a time for as long as that helps, in ever smaller steps.
    best = min(before, usual, key=cost)
    for factor, at in progress.track(list(product(_FACTORS, range(len(best)))), "Tuning"):
        start = None
        while best != start:
            start, now = best, numbers(best)[at]
            nearby = np.clip([now * factor, now / factor], *spans[at])
            best = min(start, *(_changed(start, at, each) for each in nearby), key=cost)
    clear = cost(before) - cost(best) >= _LEAST_GAIN and losses(best).sum() < losses(before).sum()
    return best if clear else before


def _changed(values: Values, at: int, number: float) -> Values:
    return (*values[:at], float(f"{number:.3g}"), *values[at + 1 :])
