"""The league table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.names import list_names, name_key
from sportsrank.results.advice import Advice
from sportsrank.results.criteria import DECIMALS, team_figures
from sportsrank.results.days import DateLike, to_date, to_day
from sportsrank.results.extras import statistic
from sportsrank.results.history import History
from sportsrank.results.positions import deciding_steps, positions
from sportsrank.results.scorelines import Statistic
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.seeded_table import with_seeds
from sportsrank.results.table import Column, Table, whole_where_possible
from sportsrank.results.tally import NO_GROUP
from sportsrank.results.wording import headers, points_word, records, win_percentage


def standings(
    history: History,
    *,
    season: str | None = None,
    as_of: DateLike | None = None,
    competition: str | None = None,
    group: str | None = None,
) -> Table:
    """A competition's table in one season, or that of one ``group`` such as a conference.

    Awarded matches count and playoff matches do not. Teams that no tie-breaker separates share a
    position. Under win percentage, ``points`` is wins plus half of draws.
    """
    state = SeasonSoFar.of(history, season, as_of, competition)
    table = with_seeds(season_table(state, group), state)
    if as_of is None:
        return table
    return replace(table, title=f"{table.title}, as of {to_date(to_day(as_of))}")


def season_table(state: SeasonSoFar, group: str | None = None) -> Table:
    """The table of a season as it stands, or that of one of its groups."""
    members = state.members(group)
    position = positions(state.tally, state.rules.tiebreakers, members)[:, 0]
    order = np.argsort(position, kind="stable")
    rows = members[order]

    def in_order(totals: dict[str, Floats]) -> dict[str, Column]:
        rounded = {name: total[rows].round(DECIMALS) for name, total in totals.items()}
        return {
            name: column if name == "win_percentage" else whole_where_possible(column)
            for name, column in rounded.items()
        }

    columns: dict[str, Column] = {
        "position": position[order],
        "team": [state.names[team] for team in rows],
        **in_order(_totals(state)),
    }
    notes = [*_adjustment_notes(state, rows), *_withdrawal_notes(state), *_try_notes(state)]
    notes += state.surplus
    if state.cut_short_by:
        notes.append(
            f"The season was cut short, and {state.cut_short_by:,} matches were cancelled."
        )
    if state.rules.zones:
        zones = team_zones(state)
        columns["zone"] = [", ".join(zones[state.names[team]]) or None for team in rows]
        notes += state.zones()[1]
    further = _further_totals(state)
    steps = deciding_steps(state.tally, state.rules.tiebreakers, members)
    notes += _group_notes(state, steps, position)
    columns |= in_order(further)
    shown_as, leading = _headers(state, steps), ["position", "team", "played"]
    if found := records(state):
        shown_as["record"], record = found
        columns["record"] = [record[team] for team in rows]
        leading += ["record", "win_percentage" if state.rules.points.per_match else "points"]
    columns["tiebreaker"] = [steps[at] for at in order]

    return Table(
        columns,
        title=state.title(group),
        notes=tuple(notes),
        formats=dict.fromkeys(("scored", "conceded", "points", "difference", *further), ".10g")
        | {"win_percentage": win_percentage},
        headers=shown_as,
        leading=tuple(leading),
    )


def _totals(state: SeasonSoFar) -> dict[str, Floats]:
    def total(name: Statistic) -> Floats:
        return state.tally.total(name)[:, 0]

    blank = 0 if _has_scores(state) else np.nan
    played = total("played")
    totals = {
        "played": played,
        "won": total("wins"),
        "drawn": total("draws"),
        "lost": played - total("wins") - total("draws"),
        "scored": total("scored") + blank,
        "conceded": total("conceded") + blank,
        "points": total("points"),
        "difference": total("difference") + blank,
    }
    if state.rules.points.per_match:
        totals["win_percentage"] = total("points") / np.where(played, played, np.nan)
    if state.rules.points.counts_overtime:
        totals["overtime_lost"] = total("overtime-losses")
    return totals


def _further_totals(state: SeasonSoFar) -> dict[str, Floats]:
    """Bonus points, and the tie-breakers that tables usually print."""
    tally, totals = state.tally, {}
    # Where a close win earns less, as in volleyball, nobody calls the difference a bonus.
    if state.has_bonuses and not state.rules.points.bonuses.close_win:
        totals["bonus"] = tally.total("bonus")[:, 0]
    for step in state.rules.tiebreakers.steps:
        if step.name in ("buchholz", "sonneborn-berger", "regulation-wins", "tries"):
            totals[step.name.replace("-", "_")] = team_figures(step, tally)[:, 0]
    return totals


def _headers(state: SeasonSoFar, steps: Sequence[str | None]) -> dict[str, str | None]:
    """A display leaves out the columns that are empty, or that repeat others."""
    settings, points = state.history.configuration.settings(), state.rules.points
    hidden = [] if state.has_draws else ["drawn"]
    if points.per_match or points.counts_overtime:
        hidden += ["won", "drawn", "lost", "overtime_lost"]
    if points_word(state) == "wins" and not state.points_given:
        hidden.append("points")
    scores = ["scored", "conceded", "difference"]
    if settings.scores == "none" or not _has_scores(state):
        hidden += scores
    if {*steps} <= {None, *scores} - {*hidden}:
        hidden.append("tiebreaker")
    return {**headers(state, "points"), **dict.fromkeys(hidden)}


def _has_scores(state: SeasonSoFar) -> bool:
    return not (len(state.results) and np.isnan(state.results.home_score).all())


def team_zones(state: SeasonSoFar) -> dict[str, list[str]]:
    """The names of the zones that each team is in, by the team's name."""
    found: dict[str, list[str]] = {team: [] for team in state.names}
    for name, places in state.zones()[0].items():
        for members, best, worst in places:
            position = positions(state.tally, state.rules.tiebreakers, np.array(members))[:, 0]
            for team in np.array(members)[(best <= position) & (position <= worst)]:
                found[state.names[team]].append(name)
    return found


def _adjustment_notes(state: SeasonSoFar, rows: Ints) -> list[str]:
    shown, notes = {state.names[team] for team in rows}, list[str]()
    for each in (each for each in state.points_given if each.team in shown):
        since = f" from {each.since}" if each.since else ""
        reason = f" ({each.reason})." if each.reason else "."
        unit = points_word(state).removesuffix("s" * (abs(each.points) == 1))
        change = f"{abs(each.points):g} {unit} {'deducted' if each.points < 0 else 'added'}"
        note = f"{each.team}: {each.points:+g} points{since}{reason}"
        notes.append(Advice(note, f"{each.team} had {change}{reason}", needs_action=False))
    return notes


def _withdrawal_notes(state: SeasonSoFar) -> list[str]:
    known = {*map(name_key, state.history.teams)} if state.rules.withdrawn else set()
    return [
        f"{name} withdrew, and none of its matches count."
        if name_key(name) in known
        else Advice(
            f"The setting withdrawn names {name!r}, but there is no such team. Check the spelling."
        )
        for name in state.rules.withdrawn
    ]


def _group_notes(state: SeasonSoFar, steps: Sequence[str | None], position: Ints) -> list[str]:
    """Where a step that was passed over might have broken a tie."""
    listed = state.rules.tiebreakers.steps
    skipped = [step.name for step in listed if step.needs_groups and NO_GROUP in state.divisions]
    earlier = {step.name for step in takewhile(lambda step: not step.needs_groups, listed)}
    is_shared = len(state.results) and len(set(position)) < len(position)
    if not skipped or ({*steps} <= {None, *earlier} and not is_shared):
        return []
    return [
        Advice(
            f"Ties are broken without {list_names(skipped)} where teams have no division. For the "
            "official order, load a list of teams with the columns team, conference and division.",
            "Teams that are level may not be in the official order, since divisions are not known.",
        )
    ]


def _try_notes(state: SeasonSoFar) -> list[str]:
    played = state.results.played
    unknown = np.isnan(statistic(played, "tries")) & np.isnan(statistic(played, "bonus_points"))
    count = np.count_nonzero(unknown.all(axis=1))
    if not (state.rules.points.bonuses.try_bonus and count):
        return []
    return [
        Advice.after(
            f"No try bonus is counted in {count:,} of the results, "
            "which have neither tries nor bonus points.",
            "Load a file that has columns for either.",
        )
    ]
