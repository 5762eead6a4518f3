"""Season odds: where each team may finish."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Floats, Seed
from sportsrank.errors import SportsrankError, UsageError
from sportsrank.forecasting.presentation import percent
from sportsrank.forecasting.season.assumptions import parse_assumption
from sportsrank.forecasting.season.certainty import chance_between
from sportsrank.forecasting.season.final_positions import final_table, play_out
from sportsrank.forecasting.season.schedule import remaining_matches
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.season import SeasonSoFar, table_matches
from sportsrank.results.table import Column, Table, whole_where_possible

DEFAULT_RUNS = 10_000
MOST_RUNS = 10_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Odds(Table):
    """A row for each team, likely best first. ``points_low`` to ``points_high`` holds 80%."""

    positions: Floats
    """Rows by positions: the chance of finishing in each."""
    zones: tuple[str, ...]
    """Each has a column ``p_<zone>``."""
    remaining: int
    """How many matches the season has left."""

    def with_positions(self) -> Self:
        """With a column for the chance of each position: ``p_1``, ``p_2`` and so on."""
        added = {f"p_{place}": column for place, column in enumerate(self.positions.T, 1)}
        formats = {**self.formats, **dict.fromkeys(added, lambda chance: percent(chance, 0))}
        return replace(self, columns={**self.columns, **added}, formats=formats)


def odds(
    ranker: Ranker,
    *,
    season: str | None = None,
    competition: str | None = None,
    as_of: DateLike | None = None,
    runs: int = DEFAULT_RUNS,
    assume: str | Sequence[str] = (),
    group: str | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Odds:
    """Play out the rest of a season ``runs`` times under its competition's rules.

    ``assume`` fixes results, written like "A beats B", "A draws B" or "A 2-1 B". With ``group``,
    rows and positions are those of its own table. A chance is 0 or 1 only if that is certain.
    """
    if not 1 <= runs <= MOST_RUNS:
        raise UsageError(f"Runs must be from 1 to {MOST_RUNS:,}, not {runs:,}.")
    day = ranker.results.as_of_day(as_of)
    so_far = SeasonSoFar.of(ranker.results, season, as_of, competition)
    typed = [assume] if isinstance(assume, str) else assume
    assumptions = [parse_assumption(text, so_far.names) for text in typed]
    has_fixtures = bool(
        table_matches(ranker.results, so_far.index, so_far.competition).is_fixture.any()
    )
    remaining = remaining_matches(so_far, day, has_fixtures, [each.teams for each in assumptions])

    shown = tuple(so_far.members(group).tolist())
    zones, problems = so_far.zones()
    tables = list(dict.fromkeys([shown, *(each.members for at in zones.values() for each in at)]))
    if len(remaining):
        model, rng = ranker.model(to_date(day)), np.random.default_rng(seed)
        final = play_out(model, so_far, remaining, assumptions, tables, runs, rng)
    elif assumptions:
        raise SportsrankError(
            f"Season {so_far.label} has no fixtures left, so none can be assumed."
        )
    else:
        final = final_table(so_far, tables)

    chances = final.chances[shown]
    # Rows go by expected points, or under win percentage by expected position alone.
    expected = final.expected_points[list(shown)] * (not so_far.rules.points.per_match)
    order = np.lexsort((chances @ np.arange(len(shown)), -expected.round(6)))
    rows = np.array(shown)[order]
    shares = {"p_first": chance_between(chances, 1, 1)[order]}
    for name, places in zones.items():
        share = np.zeros(len(so_far.teams))
        for members, best, worst in places:
            share[list(members)] = chance_between(final.chances[members], best, worst)
        shares[f"p_{name}"] = share[rows]
    points = so_far.tally.total("points")[:, 0]
    columns: dict[str, Column] = {
        "team": [so_far.names[team] for team in rows],
        "points": whole_where_possible(points[rows].round(6)),
        "expected_points": final.expected_points[rows],
        **shares,
        "points_low": whole_where_possible(final.interval[0, rows].round(6)),
        "points_high": whole_where_possible(final.interval[1, rows].round(6)),
    }
    when = f" as of {to_date(day)}" if so_far.history.is_dated and len(remaining) else ""
    return Odds(
        columns,
        chances[order],
        tuple(zones),
        len(remaining),
        title=f"Odds for {so_far.title(group)}{when}, matches left: {len(remaining):,}",
        notes=(*remaining.notes, *final.notes, *problems),
        formats={
            **dict.fromkeys(("points", "points_low", "points_high"), ".10g"),
            "expected_points": ".1f",
            **dict.fromkeys(shares, percent),
        },
    )
