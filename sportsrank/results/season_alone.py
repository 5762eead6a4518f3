"""One season cut out of a league, so that it can be judged on its own matches."""

from dataclasses import fields

import numpy as np

from sportsrank.results.active import appearances
from sportsrank.results.history import History


def season_alone(history: History, season: int) -> History:
    """The league as it would be if only that season had been loaded, under the same settings."""
    label, everything = history.seasons[season], history.with_byes()
    own = everything.select(everything.season == season)
    takes_part = appearances(own) > 0
    takes_part[own.home] = takes_part[own.away] = True
    listed = {each.team for each in own.memberships if each.season in (None, label)}
    takes_part |= [team in listed for team in own.teams]
    teams = [own.teams[team] for team in np.flatnonzero(takes_part)]
    number = np.cumsum(takes_part) - 1

    values = {field.name: getattr(own, field.name) for field in fields(own)}
    return History.from_columns(
        teams,
        [label],
        values | {"home": number[own.home], "away": number[own.away], "season": 0},
        {
            "competition": own.competitions,
            "group": own.group_labels,
            "round": own.rounds,
            "ground": own.grounds,
            "extras": own.extra_texts,
        },
        {side: own.lineups[side] for side in teams if side in own.lineups},
        league=own.league,
        configuration=own.configuration,
        source_ids=own.source_ids,
        memberships=tuple(each for each in own.memberships if each.season in (None, label)),
        adjustments=tuple(each for each in own.adjustments if each.season == label),
        hidden_after=own.hidden_after,
    )
