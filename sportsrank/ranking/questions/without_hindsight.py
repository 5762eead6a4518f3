"""Ratings on several days, each with only the results, settings and scale known on that day."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, pairwise

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.ranking.covariance import Covariance
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.ratings import Errors, Ratings
from sportsrank.results.days import to_date, to_day
from sportsrank.results.history import History


def tuning_days(history: History) -> list[int]:
    """The days on which tuned settings took effect, in ascending order."""
    return sorted({to_day(each.since) for each in history.configuration.overrides if each.since})


def ratings_without_hindsight(
    latest: Model, model_on: Callable[[date], Model], days: Floats, teams: Sequence[Ints]
) -> Ratings:
    """Ratings in log-odds. Each run of days that share their settings is rated by one model."""
    bounds = [0, *np.searchsorted(days, tuning_days(latest.history)).tolist(), len(days)]
    parts, scales = [], []
    for run, (start, stop) in enumerate(pairwise(bounds)):
        if start < stop:
            is_latest = run == len(bounds) - 2
            model = latest if is_latest else model_on(to_date(days[stop - 1]))
            parts.append(model.strengths(days[start:stop], teams[start:stop], hindsight=False))
            scales += _scales(model, days[start:stop])
    values = chain.from_iterable(part.values for part in parts)
    scaled = [scale * each for scale, each in zip(scales, values, strict=True)]
    posterior = latest.posterior(days, teams, hindsight=False)
    return Ratings(days, teams, scaled, _SplicedErrors(parts, scales), posterior=posterior)


def _scales(model: Model, days: Floats) -> list[float]:
    """The scale of the link on each day."""
    played = model.matches.day
    last_results = played[np.searchsorted(played, days, "right") - 1]
    known, place = np.unique(last_results, return_inverse=True)
    links = model.links(known)
    return [links[row].scale for row in place.tolist()]


@dataclass(frozen=True)
class _SplicedErrors(Errors):
    """Parts are drawn independently, which can only widen a band that spans them."""

    parts: Sequence[Ratings]
    scales: Sequence[float]

    def covariance(self, time: int) -> Covariance:
        errors, at = [(p.errors, at) for p in self.parts for at in range(len(p.days))][time]
        return self.scales[time] ** 2 * errors.covariance(at)

    def draw(self, rng: np.random.Generator, count: int) -> Iterator[Floats]:
        each_day = chain.from_iterable(p.errors.draw(rng, count) for p in self.parts)
        return (scale * errors for scale, errors in zip(self.scales, each_day, strict=True))
