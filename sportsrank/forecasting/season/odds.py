"""Season odds: where each team may finish, and how far it may go after that."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np

from sportsrank import progress
from sportsrank.arrays import DEFAULT_SEED, Floats, Seed
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.forecasting.batches import DEFAULT_RUNS, check_runs
from sportsrank.forecasting.knockout.draw import draw_odds
from sportsrank.forecasting.presentation import percent
from sportsrank.forecasting.season.assumptions import parse_assumptions
from sportsrank.forecasting.season.final_positions import FinalPositions, final_positions
from sportsrank.forecasting.season.line_up import listed_seasons, with_stand_ins
from sportsrank.forecasting.season.playout import Playout
from sportsrank.names import find_season
from sportsrank.parallel import one_blas_thread
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.competitions import in_competition
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table import Column, Table, whole_where_possible
from sportsrank.results.wording import headers, records

_OF_POINTS = ("points", "expected_points", "points_low", "points_high")


@dataclass(frozen=True, eq=False, repr=False)
class Odds(Table):
    """A row for each team, likely best first. ``points_low`` to ``points_high`` holds 80%."""

    find_positions: Callable[[], Floats]
    zones: tuple[str, ...]
    """Each has a column ``p_<zone>``."""
    remaining: int
    """How many matches the table has left."""

    @cached_property
    def positions(self) -> Floats:
        """Rows by positions: the chance of each. Unless they were asked for, runs are repeated."""
        return self.find_positions()

    def with_positions(self) -> Self:
        """With a column for the chance of each position: ``p_1``, ``p_2`` and so on."""
        added = {f"p_{place}": column for place, column in enumerate(self.positions.T, 1)}
        formats = {**self.formats, **dict.fromkeys(added, lambda chance: percent(chance, 0))}
        return replace(self, columns={**self.columns, **added}, formats=formats)


@one_blas_thread()
def odds(
    ranker: Ranker,
    *,
    season: str | None = None,
    competition: str | None = None,
    as_of: DateLike | None = None,
    runs: int = DEFAULT_RUNS,
    assume: str | Sequence[str] = (),
    group: str | None = None,
    positions: bool = False,
    weekly: bool = False,
    draw: str | Path | Sequence[str] | None = None,
    surface: str | None = None,
    best_of: int | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Odds:
    """Play out the rest of a season ``runs`` times under its competition's rules and structure.

    ``assume`` fixes results, written like "A beats B", "A draws B" or "A 2-1 B". With ``group``,
    rows and positions are those of its own table. ``positions`` adds a column for each, and
    ``weekly`` gives the odds as they stood each week. A ``draw``, which is a file or names in
    order, is played in place of a season, on a ``surface`` and over ``best_of`` sets. A chance is 0
    or 1 only if that is certain.
    """
    check_runs(runs)
    if draw is not None:
        if weekly or positions or group is not None:
            raise UsageError("A draw has no weeks, positions or groups. Leave those options out.")
        event, conditions = (season, competition), (surface, best_of)
        table = draw_odds(ranker, draw, event, conditions, as_of, assume, runs, seed)
        return Odds(
            **vars(table), find_positions=lambda: np.zeros((len(table), 0)), zones=(), remaining=0
        )
    if (surface, best_of) != (None, None):
        raise UsageError("A season's matches have their own surfaces and lengths. Give a draw.")
    if season is not None and (listed := listed_seasons(ranker.results, competition)):
        labels = [*ranker.results.seasons, *listed]
        if (label := labels[find_season(season, labels)]) in listed:
            ranker = Ranker(with_stand_ins(ranker.results, label, competition))
    so_far = SeasonSoFar.of(ranker.results, season, as_of, competition)
    day = ranker.results.as_of_day(as_of)
    if weekly:
        if assume:
            raise UsageError("Weekly odds are those that stood, so no result can be assumed.")
        return _weekly(ranker, so_far, day, runs=runs, group=group, positions=positions, seed=seed)
    rng, assumed = np.random.default_rng(seed), parse_assumptions(assume, so_far.side_names)
    start = deepcopy(rng)
    playout = Playout(ranker, so_far, day, assumed, group, rng)
    notes, final = playout.notes, final_positions(playout, runs, every_position=positions)

    def by_position() -> Floats:
        if positions or not len(playout.remaining):
            return _by_position(playout, final)
        again = Playout(ranker, so_far, day, assumed, group, deepcopy(start))
        return _by_position(again, final_positions(again, runs, every_position=True))

    found = replace(season_odds(playout, final, group, by_position), notes=notes)
    return found.with_positions() if positions else found


def _by_position(playout: Playout, final: FinalPositions) -> Floats:
    """Teams by positions in their own tables."""
    chances = np.zeros((len(playout.season.teams), max(map(len, playout.shown))))
    for members in playout.shown:
        chances[list(members), : len(members)] = final.chances[members]
    return chances


def season_odds(
    playout: Playout,
    final: FinalPositions,
    group: str | None,
    by_position: Callable[[], Floats] | None = None,
) -> Odds:
    """Of runs that have been played. ``by_position`` is needed unless they had every position."""
    season = playout.season
    left, layout = len(playout.remaining), playout.knockouts.layout if playout.knockouts else None
    shares = {f"p_{name}": share for name, share in final.outcomes(playout.zones).items()}

    # Rows go by the prize, or the title and then each earlier round, and then by expected points.
    aims = [] if layout is None else [layout.prize] if layout.prize else layout.rounds
    placed = _by_position(playout, final)
    keys = [placed @ np.arange(placed.shape[1]), -final.expected_points.round(6)]
    keys += [-final.bracket[name].round(3) for name in aims]
    shown = np.concatenate(playout.shown)
    rows = shown[np.lexsort([key[shown] for key in keys])]
    columns: dict[str, Column] = {
        "team": [season.names[team] for team in rows],
        "points": whole_where_possible(season.tally.total("points")[rows, 0].round(6)),
        "expected_points": final.expected_points[rows],
        **{name: share[rows] for name, share in shares.items()},
        "points_low": whole_where_possible(final.interval[0, rows].round(6)),
        "points_high": whole_where_possible(final.interval[1, rows].round(6)),
    }
    shown_as: dict[str, str | None] = {**headers(season, *_OF_POINTS)}
    leading = ["team"]
    if len(playout.shown) > 1:
        columns["group"] = [list(season.groups)[season.divisions[team]] for team in rows]
        leading.append("group")
    if found := records(season):
        shown_as["record"], record = found
        columns["record"] = [record[team] for team in rows]
        leading.append("record")
        if season.rules.points.per_match:
            shown_as["points"] = None
    if layout:
        shown_as |= dict.fromkeys(_OF_POINTS[2:] if left else _OF_POINTS[1:])
        seeds = [playout.seeds and playout.seeds.numbers[team] for team in rows]
        columns["seed"] = seeds
        leading.append("seed")
        if not any(seeds):
            shown_as["seed"] = None
        if layout.prize:
            shown_as["p_champion"] = "p_playoff_winner"
        elif not left:
            shown_as["p_first"] = None

    when = (
        f" as of {to_date(playout.day)}" if season.history.is_dated and not playout.is_over else ""
    )
    still = f"matches left: {left:,}"
    if playout.knockouts:
        still = f"{still} in the table" if left else f"ties left: {playout.knockouts.ties_left}"
    return Odds(
        columns,
        lambda: (by_position() if by_position else placed)[rows],
        tuple(playout.zones)[1:],
        left,
        title=f"Odds for {season.title(group)}{when}, {still}",
        formats={
            **dict.fromkeys(_OF_POINTS, ".10g"),
            "expected_points": ".1f",
            **dict.fromkeys(shares, percent),
        },
        headers=shown_as,
        leading=tuple(leading),
    )


def _weekly(ranker: Ranker, season: SeasonSoFar, day: int, **asked: Any) -> Odds:
    """Before the first match, after each week that had results, and after the last result."""
    if not season.history.is_dated:
        raise NotEnoughDataError("The results have no dates, so there are no weeks.")
    matches = in_competition(season.history, season.competition)
    matches = matches.select(matches.season == season.index)
    played = matches.day[matches.has_result]
    ends = matches.week_end(np.append(matches.day[0] - 7, played))
    days = np.unique(np.minimum(ends, played[-1] if len(played) else day))
    asked |= {"season": season.label, "competition": season.competition}
    weeks: dict[int, Odds] = {}
    for each in progress.track(days.tolist(), "Going through the weeks"):
        try:
            weeks[each] = odds(ranker, as_of=to_date(each), **asked)
        except NotEnoughDataError:
            if each == days[-1]:
                raise
    last, tables = weeks[days[-1]], weeks.values()
    columns: dict[str, Column] = {
        "date": np.repeat(np.array(list(weeks), "datetime64[D]"), len(last)),
        **{name: [cell for week in tables for cell in week[name]] for name in last.columns},
    }
    # A complete table hides columns that the earlier weeks need.
    under_way = next((week for week in reversed(tables) if week.remaining), last)
    missing = f"Weeks left out, with too few results to go on: {len(days) - len(weeks)}."
    return replace(
        last,
        columns=columns,
        find_positions=lambda: np.vstack([week.positions for week in tables]),
        title=f"Odds for {season.title(asked['group'])}, week by week",
        notes=(missing,) * (len(weeks) < len(days)),
        headers=under_way.headers,
        leading=("date", *last.leading),
    )
