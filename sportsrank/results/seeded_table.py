"""What a structure adds to the standings: groups, positions in them, and seeds."""

from dataclasses import replace

import numpy as np

from sportsrank.errors import NotEnoughDataError
from sportsrank.results.advice import Advice
from sportsrank.results.bracket.seeding import current_seeds, season_layout
from sportsrank.results.positions import deciding_steps, positions
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table import Column, Table


def with_seeds(table: Table, season: SeasonSoFar) -> Table:
    """The standings with each team's position in its group, and its seed if nothing changed."""
    if (structure := season.rules.structure) is None:
        return table
    try:
        layout = season_layout(season, structure)
        seeds = current_seeds(season, layout)
    except NotEnoughDataError as error:
        return replace(table, notes=(*table.notes, Advice(f"Seeds are left out. {error}")))
    first, labels = structure.first_table, np.array(list(season.groups), object)
    rows = np.array([season.names.index(name) for name in table["team"]])
    everyone, among = np.arange(len(season.teams)), layout.groups[first.per][:, None] + 1
    tiebreakers = first.tiebreakers or season.rules.tiebreakers
    place = positions(season.tally, tiebreakers, everyone, among=among)[rows, 0]

    columns: dict[str, Column] = {**table.columns}
    if first.per != "league":
        groups = season.conferences if first.per == "conference" else season.divisions
        columns["group"] = labels[groups[rows]]
    columns["group_position"] = place
    if layout.seeds and layout.seeds.stage.per == "conference" != first.per:
        columns["conference"] = labels[season.conferences[rows]]
    columns["seed"] = [seeds.numbers[team] for team in rows]
    hidden = [] if layout.seeds else ["seed"]
    if first.per in ("league", "group"):
        hidden.append("group_position")
    if structure.has_groups:
        # Groups that never meet have no table in common, so each is listed in turn.
        steps = deciding_steps(season.tally, tiebreakers, everyone, among)
        columns |= {"position": place, "tiebreaker": [steps[team] for team in rows]}
        order = np.lexsort((place, among[rows, 0]))
        columns = {name: [column[row] for row in order] for name, column in columns.items()}
    return replace(
        table,
        columns=columns,
        notes=(*table.notes, *seeds.lots, *seeds.misfits),
        headers={**table.headers, **dict.fromkeys(hidden)},
        leading=("group", *table.leading) if structure.has_groups else table.leading,
    )
