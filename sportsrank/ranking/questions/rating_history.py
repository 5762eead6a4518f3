"""Ranks and ratings through time."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints
from sportsrank.progress import track
from sportsrank.ranking.inference.bands import bands, critical_values
from sportsrank.ranking.inference.comparisons import Comparisons, tidy
from sportsrank.ranking.inference.procedure import Side
from sportsrank.ranking.models.base import Model
from sportsrank.ranking.questions.power_ranking import RATING_FORMATS
from sportsrank.ranking.questions.question import Question
from sportsrank.ranking.questions.without_hindsight import eras, spliced
from sportsrank.ranking.ratings import Ratings
from sportsrank.ranking.scope.period import Period
from sportsrank.results.table import Column, Table

# Days are ranked in blocks of about this many rows, which stay in the processor's cache.
_BLOCK_ROWS = 30_000


class BandOptions(NamedTuple):
    level: float
    joint: bool
    side: Side


class LazyColumns(Mapping[str, Column]):
    """Columns, of which any that is given as a function is computed when it is first read."""

    def __init__(self, columns: Mapping[str, Column | Callable[[], Column]]) -> None:
        self._columns = dict(columns)

    def __getitem__(self, name: str) -> Column:
        column = self._columns[name]
        if callable(column):
            column = self._columns[name] = column()
        return column

    def __contains__(self, name: object) -> bool:
        return name in self._columns

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def rating_history(
    inquiry: Question,
    period: Period,
    wanted: Ints,
    band_options: BandOptions | None,
    model_on: Callable[[int], Model] | None,
) -> Table:
    """A row for each ``wanted`` team, or with none for every team, by day and then by rank.

    Rows have hindsight, unless ``model_on`` gives the model as it stood on a day.
    """
    shown = wanted if len(wanted) else None
    days, fields = _days_and_fields(inquiry, period, shown)
    if model_on is None:
        ratings = inquiry.model.ratings(days, fields, hindsight=True)
        compared = inquiry.compared(ratings)
    else:
        parts, scales = eras(inquiry.model, model_on, days, fields)
        ratings = spliced(parts, scales)
        compared = spliced([inquiry.compared(part) for part in parts], scales)
    teams = np.concatenate(fields)
    sizes = np.array([len(field) for field in fields])
    is_shown = np.ones(len(teams), bool) if shown is None else np.isin(teams, shown)
    rows, ranks, values, scores = _standings(ratings, sizes, is_shown)

    def standard_errors() -> Floats:
        each_day = zip(track(fields, "Standard errors"), ratings.standard_errors(), strict=True)
        return np.concatenate([errors for _, errors in each_day])[rows]

    dates = np.floor(days).astype(int).astype("datetime64[D]")
    if not inquiry.results.is_dated:
        dates[:] = np.datetime64("NaT")
    columns: dict[str, Column | Callable[[], Column]] = {
        "date": lambda: np.repeat(dates, sizes)[rows],
        "team": lambda: np.array(inquiry.results.teams, object)[teams[rows]],
        "rank": ranks,
        "rating": values,
        "rating_se": standard_errors,
        "score": scores,
    }
    if band_options is not None:
        level, joint, side = band_options
        comparisons = Comparisons(
            compared,
            inquiry.procedure,
            inquiry.rng,
            lag=True,
            subjects=shown,
            islands=inquiry.islands.comparable,
        )
        band = bands(comparisons, critical_values(comparisons, level, joint=joint, side=side), side)
        among_shown = (np.cumsum(is_shown) - 1)[rows]
        columns |= {"band_best": band.best[among_shown], "band_worst": band.worst[among_shown]}
    everyone = np.flatnonzero(np.bincount(teams))
    return Table(
        LazyColumns(columns),
        title=f"Ranks{inquiry.field.description} {period.words(days)}",
        notes=inquiry.islands.notes(everyone, shown),
        formats={**RATING_FORMATS, "score": ".4f"},
    )


def _days_and_fields(
    inquiry: Question, period: Period, shown: Ints | None
) -> tuple[Floats, list[Ints]]:
    """The period's days on which there is someone to show, and who is ranked on each."""
    days = period.weekly()
    if inquiry.model.static and not len(period.points):
        days = days[-1:]
    fields = [field.teams for field in inquiry.field.on(days, str(period))]
    if shown is None:
        kept = np.array([len(field) > 0 for field in fields])
    else:
        inquiry.field.require(shown, np.concatenate(fields), days[-1], str(period))
        kept = np.array([np.isin(shown, field, assume_unique=True).any() for field in fields])
    return days[kept], [fields[time] for time in np.flatnonzero(kept)]


def _standings(ratings: Ratings, sizes: Ints, is_shown: Bools) -> tuple[Ints, Ints, Floats, Floats]:
    """The shown rows by day and then by rank, with their ranks, ratings and scores."""
    starts = np.cumsum(sizes) - sizes
    firsts = np.flatnonzero(np.diff(starts // _BLOCK_ROWS, prepend=-1)).tolist()
    blocks = []
    for first, stop in pairwise([*firsts, len(sizes)]):
        values = ratings.scale * np.concatenate(ratings.values[first:stop])
        values, scores, ranks, order = _standing(values, sizes[first:stop])
        order = order[is_shown[starts[first] + order]]
        blocks.append((starts[first] + order, ranks[order], values[order], scores[order]))
    rows, ranks, values, scores = map(np.concatenate, zip(*blocks, strict=True))
    return rows, ranks, values, scores


def _standing(values: Floats, sizes: Ints) -> tuple[Floats, Floats, Ints, Ints]:
    """Ratings, scores and ranks, day after day, and the order that sorts each day by rank."""
    starts = np.cumsum(sizes) - sizes

    def day_totals(numbers: Floats) -> Floats:
        return np.repeat(np.add.reduceat(numbers, starts), sizes)

    values = values - day_totals(values) / np.repeat(sizes, sizes)
    scores = np.exp(values)
    descending = -tidy(values)
    days = zip(starts.tolist(), sizes.tolist(), strict=True)
    order = np.concatenate([s + descending[s : s + n].argsort(kind="stable") for s, n in days])
    # A rank is one more than the number of the day's rows before the first with that rating.
    leads_run = np.diff(descending[order], prepend=np.nan) != 0
    leads_run[starts] = True
    first_of_run = np.maximum.accumulate(np.where(leads_run, np.arange(len(order)), 0))
    ranks = np.empty(len(order), int)
    ranks[order] = first_of_run - np.repeat(starts, sizes) + 1
    return values, scores / day_totals(scores), ranks, order
