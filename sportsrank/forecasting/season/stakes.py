"""Stakes: the coming matches whose results move a team's chances most."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import DEFAULT_SEED, Bools, Dates, Floats, Ints, Seed
from sportsrank.errors import UsageError
from sportsrank.forecasting.batches import DEFAULT_RUNS, check_runs
from sportsrank.forecasting.knockout.reach import column_places
from sportsrank.forecasting.knockout.rounds import NextMatch
from sportsrank.forecasting.presentation import percent
from sportsrank.forecasting.season.assumptions import parse_assumptions
from sportsrank.forecasting.season.final_positions import final_positions
from sportsrank.forecasting.season.playout import PlayedRuns, Playout
from sportsrank.forecasting.season.schedule import due_dates, host_teams
from sportsrank.names import find_name
from sportsrank.parallel import one_blas_thread
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.bracket.layout import CHAMPION
from sportsrank.results.bracket.seeding import knockout_matches
from sportsrank.results.bracket.ties import Assumption, where_meeting
from sportsrank.results.days import DateLike, to_date
from sportsrank.results.history import NO_PLAYER
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table import Column, Table
from sportsrank.results.wording import entrant_word

_RESULTS = {"p_if_win": 1.0, "p_if_draw": 0.5, "p_if_loss": 0.0}
# A result that is rarer than this, in the order above, says too little about what follows it.
_LEAST_SHARES = np.array([0.001, 0.01, 0.001])[:, None]
# A swing is listed if it matters, and is too large to be the noise of the runs.
_LEAST_SWING, _STANDARD_ERRORS = 0.005, 3.5
# This bounds the weight of any one run.
_LEAST_CHANCE = 0.001


class _Coming(NamedTuple):
    date: Dates
    day: Ints
    sides: Ints
    rows: Ints
    """Those of the table, as rows of ``Playout.open``. The knockout matches follow them."""
    knockouts: list[NextMatch]


@one_blas_thread()
def stakes(
    ranker: Ranker,
    *,
    days: int = 7,
    outcome: str | None = None,
    season: str | None = None,
    competition: str | None = None,
    as_of: DateLike | None = None,
    runs: int = DEFAULT_RUNS,
    assume: str | Sequence[str] = (),
    group: str | None = None,
    seed: Seed = DEFAULT_SEED,
) -> Table:
    """For both sides of each match in the next ``days`` days, the chance that it moves most.

    An ``outcome`` is a column of ``odds``, such as ``champion``. Every figure comes from one
    simulation, and is what ``odds`` would give with that result assumed.
    """
    check_runs(runs)
    if days < 1:
        raise UsageError("The days ahead must be 1 or more.")
    so_far = SeasonSoFar.of(ranker.results, season, as_of, competition)
    day = ranker.results.as_of_day(as_of)
    assumed = parse_assumptions(assume, so_far.side_names)
    playout = Playout(ranker, so_far, day, assumed, group, np.random.default_rng(seed))
    notes, at_stake = playout.notes, Stakes(playout, days, outcome)
    sums = sum(playout.play(runs, at_stake.add_up), np.zeros(())) if len(at_stake) else None
    columns = at_stake.columns(sums, runs)
    if playout.is_over:
        notes = (f"Season {so_far.label} is over. `--as-of` looks at an earlier day.",)
    elif not len(columns["team"]):
        found = f"{runs:,} runs show nothing at stake" if len(at_stake) else "There are no fixtures"
        notes = (f"{found} in the next {days} days. `--days` looks further.", *notes)
    has_draws = not np.isnan(columns["p_if_draw"]).all()
    return Table(
        columns,
        title=f"At stake in {so_far.title(group)}, in the {days} days after {to_date(day)}",
        notes=notes,
        formats=dict.fromkeys((*_RESULTS, "swing"), percent),
        headers={
            "team": entrant_word(so_far.history),
            **({} if has_draws else {"p_if_draw": None}),
        },
    )


class Stakes:
    """Follows the coming matches through a playout's runs.

    It has an entry for each player of each side of each match. A team wins more often in the runs
    in which it is strong, which would give even a dead rubber a swing. So each run is weighted by
    one over the chance that its strengths gave to the result.
    """

    def __init__(self, playout: Playout, days: int, outcome: str | None = None) -> None:
        season, coming = playout.season, _coming(playout, days)
        self._playout, self._coming, self._outcomes = playout, coming, _outcomes(playout, outcome)
        players = season.history.members[season.sides[coming.sides]]
        self._side, self._match, _ = there = np.nonzero(players != NO_PLAYER)
        self._team = np.searchsorted(season.teams, players[there])
        if len(self):
            # The weights must come from the chances that the runs are played with.
            table = playout.open.select(coming.rows).conditions
            conditions = {
                name: np.pad(each, (0, len(coming.knockouts))) for name, each in table.items()
            }
            conditions["neutral"][len(coming.rows) :] = [each.neutral for each in coming.knockouts]
            self._matchups = playout.simulator.matchups(coming.sides, coming.day, **conditions)

    def __len__(self) -> int:
        return len(self._team)

    def add_up(self, played: PlayedRuns) -> Floats:
        """Entries by results: runs, weights, their squares, and the weights with each outcome and
        without it.
        """
        came = _results(played, self._coming)[:, None] == np.array([*_RESULTS.values()])[:, None]
        weight = came / np.maximum(played.strengths.chances(self._matchups), _LEAST_CHANCE)
        did = np.stack([_achieved(self._playout, played, name) for name in self._outcomes], axis=1)
        did = np.concatenate((did, 1 - did), axis=1)
        totals = np.stack([came.sum(axis=2), weight.sum(axis=2), (weight**2).sum(axis=2)], axis=2)
        return np.array(
            [
                np.hstack((totals[match], weight[match] @ did[team].T))[:: -1 if side else 1]
                for side, match, team in zip(self._side, self._match, self._team, strict=True)
            ]
        )

    def columns(self, sums: Floats | None, runs: int, most: int | None = None) -> dict[str, Column]:
        """Those of ``stakes``, from the sum of :meth:`add_up` if there are entries.

        With ``most``, only that many matches have a row, for the side that has more at stake. The
        greatest swing in a race for first place is always among them.
        """
        playout, coming, outcomes = self._playout, self._coming, self._outcomes
        side, match, team = self._side, self._match, self._team
        if sums is None or not len(self):
            sums = np.zeros((0, len(_RESULTS), 3 + 2 * len(outcomes)))
        chances, swings = _estimates(sums, runs)
        if len(outcomes) > 1 and coming.knockouts:
            swings[:, :-1] = 0  # Going through is plainly at stake, so the title says more.
        moved, swing = swings.argmax(axis=1), swings.max(axis=1)
        rows = np.flatnonzero(
            (swing >= _LEAST_SWING) & np.isin(team, np.concatenate(playout.shown))
        )
        priority = np.zeros(len(swing))
        if most is not None and len(rows):
            for_first = rows[np.array(outcomes)[moved[rows]] == "first"]
            if len(for_first) and not playout.knockouts:
                priority[for_first[swing[for_first].argmax()]] = 1
            swing = swing + priority
            # Proving certainty is slow, and moves a swing by one run at most.
            ranked = rows[np.argsort(-swing[rows], kind="stable")]
            leading = ranked[_first_of_each(match[ranked])[:most]]
            rows = rows[swing[rows] >= swing[leading[-1]] - 1 / runs]
        given = chances[rows, :, moved[rows]]

        @cache
        def if_assumed(match: int, result: float) -> list[dict[str, Floats]]:
            return _odds_if(playout, coming, match, result)

        # Runs cannot prove that something is certain, so that is put to the arithmetic of the odds.
        for at, column in np.argwhere((given == 0) | (given == 1)):
            row, result = rows[at], [*_RESULTS.values()][column]
            ways = if_assumed(int(match[row]), 1 - result if side[row] else result)
            if {way[outcomes[moved[row]]][team[row]] for way in ways} != {given[at, column]}:
                given[at, column] = abs(given[at, column] - 0.5 / runs)
        swing = np.abs(given[:, 0] - given[:, 2])
        order = np.argsort(-swing - priority[rows], kind="stable")
        if most is not None:
            order = order[_first_of_each(match[rows[order]])[:most]]
        rows, season = rows[order], playout.season

        names = np.array(season.history.teams, object)
        return {
            "date": coming.date[match[rows]],
            "home": names[season.sides[coming.sides[0, match[rows]]]],
            "away": names[season.sides[coming.sides[1, match[rows]]]],
            "team": names[season.teams[team[rows]]],
            "outcome": [outcomes[at] for at in moved[rows]],
            **dict(zip(_RESULTS, given[order].T, strict=True)),
            "swing": swing[order],
        }


def _first_of_each(matches: Ints) -> Ints:
    return np.sort(np.unique(matches, return_index=True)[1])


def _outcomes(playout: Playout, chosen: str | None) -> list[str]:
    in_table = len(playout.remaining) or not playout.knockouts
    layout = playout.knockouts and playout.knockouts.layout
    rounds = column_places(layout) if layout else {}
    if chosen is None:
        # Playoffs for a prize are missed by those who win it outright, too.
        is_second_best = layout and layout.prize and in_table
        return [
            *(playout.aims if in_table else ()),
            *(layout.columns if layout and is_second_best else rounds),
        ]
    outcomes = [*(playout.zones | playout.aims if in_table else ()), *rounds]
    typed = chosen.removeprefix("p_")
    if typed == "title" and typed not in outcomes:
        typed = CHAMPION if playout.knockouts else "first"
    return [outcomes[find_name(typed, outcomes, "outcome")]]


def _coming(playout: Playout, days: int) -> _Coming:
    """A knockout match whose date is not known is taken to be among them."""
    table, season = playout.open, playout.season
    last = np.datetime64(to_date(playout.day + days))
    rows = np.flatnonzero((table.date > last - days) & (table.date <= last))
    stored = knockout_matches(season)
    stored = stored.select(stored.is_fixture)
    dates, knockouts = list(table.date[rows]), []
    for each in (
        playout.knockouts.next_matches() if playout.knockouts and not playout.is_over else ()
    ):
        pair = np.isin([stored.home, stored.away], season.teams[[each.home, each.away]]).all(axis=0)
        date = due_dates(stored)[pair][0] if pair.any() else np.datetime64("NaT", "D")
        if not date > last:
            dates.append(date if date > last - days else np.datetime64("NaT", "D"))
            knockouts.append(_at_the_hosts(each, host_teams(season)))
    sides = np.array([(each.home, each.away) for each in knockouts], np.intp).reshape(-1, 2).T
    sides = np.hstack((table.sides[:, rows], sides))
    day = np.append(table.day[rows], np.full(len(knockouts), playout.day + 1))
    return _Coming(np.array(dates, "datetime64[D]"), day, sides, rows, knockouts)


def _at_the_hosts(match: NextMatch, hosts: Bools) -> NextMatch:
    """On neutral ground a host is at home, unless it meets another."""
    if not match.neutral or hosts[match.home] == hosts[match.away]:
        return match
    if hosts[match.away]:
        match = match._replace(home=match.away, away=match.home, standing=match.standing[::-1])
    return match._replace(neutral=False)


def _estimates(sums: Floats, runs: int) -> tuple[Floats, Floats]:
    """Entries by results by outcomes: the chances. Entries by outcomes: swings, or 0 if noise."""
    count, weight, square = np.split(sums[..., :3], 3, axis=2)
    did, did_not = np.split(sums[..., 3:], 2, axis=2)
    enough = np.where(count >= _LEAST_SHARES * runs, 1, np.nan)
    chances = did / (enough * (did + did_not))
    variances = chances * (1 - chances) * square / (enough * weight**2)
    swings = np.abs(chances[:, 0] - chances[:, 2])
    # Weights fall short of the runs by those in which a result was all but impossible.
    unseen = np.maximum(runs - weight - np.sqrt(square), 0) / runs
    noise = _STANDARD_ERRORS * np.sqrt(variances[:, 0] + variances[:, 2])
    is_clear = swings > noise + unseen[:, 0] + unseen[:, 2]
    return chances, np.where(is_clear, swings, 0)


def _results(played: PlayedRuns, coming: _Coming) -> Floats:
    """Matches by runs: the home side's outcome."""
    results = [played.outcomes[coming.rows]]
    rounds = played.bracket.rounds if played.bracket else []
    for at, home, away, *_ in coming.knockouts:
        ties = rounds[at]
        order = where_meeting(ties.sides, (home, away))
        results.append(0.5 + np.nansum(order * (ties.next_outcome - 0.5), axis=0, keepdims=True))
    return np.vstack(results)


def _achieved(playout: Playout, played: PlayedRuns, outcome: str) -> Floats:
    """Teams by runs: 1 where the team did."""
    achieved, zones = np.zeros(played.points.shape), playout.zones | playout.aims
    for members, best, worst in zones.get(outcome, ()):
        position = played.positions[members]
        achieved[list(members)] = (best <= position) & (position <= worst)
    if outcome not in zones and playout.knockouts and played.bracket:
        places = column_places(playout.knockouts.layout)[outcome]
        np.put_along_axis(achieved, played.bracket.places[places], 1, 0)
    return achieved


def _odds_if(
    playout: Playout, coming: _Coming, match: int, result: float
) -> list[dict[str, Floats]]:
    """The odds of one run for each way to that home result. Only their 0s and 1s mean anything."""
    home, away = coming.sides[:, match].tolist()
    if np.isin(coming.sides[:, :match], (home, away)).all(axis=0).any():
        return []  # An assumption would fix the pair's earlier match.
    found = []
    for overtime in {False, playout.season.rules.points.counts_overtime}:
        fixed = playout.assuming(Assumption("", (home, away), result, overtime=overtime))
        final = final_positions(fixed, 1, every_position=False)
        found.append(final.outcomes(fixed.zones | fixed.aims))
    return found
