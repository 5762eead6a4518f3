"""What a History holds, as tables: its seasons, teams, matches and settings."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sportsrank.arrays import Dates, Ints
from sportsrank.names import find_name
from sportsrank.results.active import appearances
from sportsrank.results.codes import Code, DecidedBy, Stage, Status
from sportsrank.results.history import History
from sportsrank.results.table import Table, whole_where_possible
from sportsrank.settings.configuration import Configuration


def seasons(history: History) -> Table:
    """Each season's size and dates. ``matches`` counts fixtures too."""
    count = len(history.seasons)
    sides = np.stack((history.home, history.away)).astype(np.int64)
    entries = np.unique(sides * count + history.season) % max(count, 1)
    return Table(
        {
            "season": history.seasons,
            "teams": np.bincount(entries, minlength=count),
            "matches": np.bincount(history.season, minlength=count),
            "played": np.bincount(history.season[history.has_result], minlength=count),
            **_first_and_last(history.season, history.date, count),
        }
    )


def teams(history: History, *, season: str | None = None) -> Table:
    """Each team's matches and dates, over every season unless one is named."""
    if season is not None:
        history = history.select(history.season == history.find_season(season))
    sides, dates = np.append(history.home, history.away), np.tile(history.date, 2)
    columns: dict[str, NDArray[Any]] = {
        "team": _texts(history.teams),
        "matches": appearances(history),
        "played": appearances(history.select(history.has_result)),
        **_first_and_last(sides, dates, len(history.teams)),
    }
    if history.groups:
        columns["groups"] = _texts(
            [
                ", ".join(group for group, members in history.groups.items() if team in members)
                for team in history.teams
            ]
        )
    if history.source_ids:
        columns["source_id"] = _source_ids(history)
    return Table({name: column[columns["matches"] > 0] for name, column in columns.items()})


def matches(history: History, *, season: str | None = None, team: str | None = None) -> Table:
    """Results and fixtures by day, in a layout that loads again whole."""
    if season is not None:
        history = history.select(history.season == history.find_season(season))
    if team is not None:
        entrant = history.find_team(team)
        history = history.select((history.home == entrant) | (history.away == entrant))
    names, source_ids = _texts([*history.teams, None]), _source_ids(history)
    won = (history.outcome == 1, history.outcome == 0)
    columns = {
        "id": history.id,
        "date": history.date,
        "season": _texts(history.seasons)[history.season],
        "stage": _words(Stage)[history.stage],
        "home": names[history.home],
        "away": names[history.away],
        "home_score": history.home_score,
        "away_score": history.away_score,
        "winner": names[np.select(won, (history.home, history.away), -1)],
        "decided_by": _words(DecidedBy)[np.where(history.has_result, history.decided_by, -1)],
        "neutral": history.neutral,
        "status": _words(Status)[history.status],
        "home_id": source_ids[history.home],
        "away_id": source_ids[history.away],
    }
    order = np.lexsort((history.id, history.day))
    return Table(
        {
            name: whole_where_possible(column[order]) if name.endswith("score") else column[order]
            for name, column in columns.items()
        },
        formats={"home_score": "g", "away_score": "g"},
    )


def settings(
    configuration: Configuration, keys: Sequence[str] = (), *, season: str | None = None
) -> Table:
    """Each key's value as ``config set`` takes it, and where the value comes from."""
    values = {"sport": (configuration.sport, "league"), **configuration.values(season)}
    known = list(values)
    wanted = [known[find_name(key.replace("-", "_"), known, "setting")] for key in keys]
    values = {key: values[key] for key in wanted or known}
    own = dict.fromkeys(o.season for o in configuration.overrides if o.season and o.key in values)
    remark = f"Seasons with rules of their own, which --season shows: {', '.join(own)}."
    return Table(
        {
            "key": list(values),
            "value": [str(value) for value, _ in values.values()],
            "source": [source for _, source in values.values()],
        },
        notes=(remark,) if own and season is None else (),
    )


def _first_and_last(owner: Ints, dates: Dates, count: int) -> dict[str, Dates]:
    dated = ~np.isnat(dates)
    days, never = dates[dated].astype(np.int64), np.iinfo(np.int64)
    # The smallest integer is NaT.
    first, last = np.full(count, never.max), np.full(count, never.min)
    np.minimum.at(first, owner[dated], days)
    np.maximum.at(last, owner[dated], days)
    first[first > last] = never.min
    return {"first": first.astype(dates.dtype), "last": last.astype(dates.dtype)}


def _texts(texts: Sequence[str | None]) -> NDArray[np.object_]:
    return np.array([text or None for text in texts], dtype=object)


def _words(codes: type[Code]) -> NDArray[np.object_]:
    """Each code's word, and None at -1."""
    return _texts([*(code.word for code in codes), None])


def _source_ids(history: History) -> NDArray[np.object_]:
    return _texts([history.source_ids.get(team) for team in history.teams])
