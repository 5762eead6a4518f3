"""A league cut down to one season, or given another. Teams and seasons are numbered anew."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np

from sportsrank.results.active import appearances
from sportsrank.results.history import EXTRAS, LABELS, History


def season_alone(history: History, season: int) -> History:
    """The league as it would be if only that season had been loaded, under the same settings."""
    label, everything = history.seasons[season], history.with_byes()
    own = everything.select(everything.season == season)
    takes_part = appearances(own) > 0
    takes_part[own.home] = takes_part[own.away] = True
    listed = {each.team for each in own.memberships if each.season in (None, label)}
    takes_part |= [team in listed for team in own.teams]
    number = np.cumsum(takes_part) - 1
    columns = _columns(own) | {"home": number[own.home], "away": number[own.away], "season": 0}
    teams = [own.teams[team] for team in np.flatnonzero(takes_part)]
    return _rebuilt(own, teams, [label], columns, _labels(own))


def with_season(history: History, fixtures: History) -> History:
    """With the matches of a further season, whose teams are known by their names."""
    history = history.with_byes()
    columns, added, labels = _columns(history), _columns(fixtures), _labels(history)
    texts = {"teams": history.teams, **labels}
    for kind, more in {"teams": fixtures.teams, **_labels(fixtures)}.items():
        place = {text: at for at, text in enumerate(dict.fromkeys([*texts[kind], *more]))}
        texts[kind], numbers = tuple(place), np.array([place[text] for text in more])
        for name in {"teams": ("home", "away"), "extras": EXTRAS}.get(kind, (kind,)):
            added[name] = numbers[added[name]]
    added["season"] = added["season"] + len(history.seasons)
    both = {name: np.append(columns[name], added[name]) for name in columns}
    return _rebuilt(history, texts["teams"], [*history.seasons, *fixtures.seasons], both, texts)


def _columns(history: History) -> dict[str, Any]:
    values = {field.name: getattr(history, field.name) for field in fields(history)}
    return {name: value for name, value in values.items() if getattr(value, "ndim", 0) == 1}


def _labels(history: History) -> dict[str, Sequence[str]]:
    labels = {name: getattr(history, texts) for name, texts in LABELS.items()}
    return labels | {"extras": history.extra_texts}


def _rebuilt(
    history: History,
    teams: Sequence[str],
    seasons: Sequence[str],
    columns: Mapping[str, Any],
    labels: Mapping[str, Sequence[str]],
) -> History:
    return History.from_columns(
        teams,
        seasons,
        columns,
        labels,
        {side: history.lineups[side] for side in teams if side in history.lineups},
        league=history.league,
        configuration=history.configuration,
        source_ids=history.source_ids,
        memberships=tuple(each for each in history.memberships if each.season in (None, *seasons)),
        adjustments=tuple(each for each in history.adjustments if each.season in seasons),
        hidden_after=history.hidden_after,
    )
