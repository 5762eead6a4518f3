"""A competition's official table, in its groups, with its zones and seeds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from sportsrank.reports.scope import if_known
from sportsrank.reports.sections.outcomes import is_at_foot, label_of
from sportsrank.results.advice import caveats
from sportsrank.results.bracket.layout import Layout
from sportsrank.results.bracket.seeding import season_layout
from sportsrank.results.positions import positions
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.seeded_table import with_seeds
from sportsrank.results.standings import season_table, team_zones
from sportsrank.results.table import Table
from sportsrank.results.wording import points_word
from sportsrank.settings.structure import TableStage

_ZONE_COLOURS = 4


class ZoneStyle(NamedTuple):
    """How a page marks a zone of the table, such as relegation."""

    name: str
    is_bad: bool
    """Whether it is at the foot of the table."""
    css: str

    @property
    def label(self) -> str:
        return label_of(self.name)


@dataclass(frozen=True, eq=False)
class LeagueTable:
    whole: Table
    """As ``standings`` gives it."""
    groups: dict[str, list[dict[str, Any]]]
    """Every row of each group's table, or under "" of the whole league's."""
    parts: dict[str, list[dict[str, Any]]]
    """Those of them to show."""
    zones: dict[str, ZoneStyle]
    """Narrowest first."""
    team_zones: dict[str, list[str]]
    layout: Layout | None
    """Its structure's, if it has one that fits its teams."""
    unit: str
    """``wins`` or ``points``."""

    @classmethod
    def of_season(cls, state: SeasonSoFar, shown: Callable[[int], int]) -> Self:
        """``shown`` gives how many of a group's rows to show."""
        whole, structure = with_seeds(season_table(state), state), state.rules.structure
        layout = if_known(partial(season_layout, state, structure)) if structure else None
        rows, groups = {row["team"]: row for row in whole}, {}
        names, stage = _deciding_groups(state, layout) if layout else (_conferences(state), None)
        tiebreakers = (stage and stage.tiebreakers) or state.rules.tiebreakers
        for name in names:
            members = state.members(name)
            place = positions(state.tally, tiebreakers, members)[:, 0]
            groups[name] = [
                rows[state.names[members[at]]] | {"position": int(place[at])}
                for at in np.argsort(place, kind="stable")
            ]
        groups = groups or {"": list(rows.values())}
        parts = {name: own[: shown(len(own))] for name, own in groups.items()}
        zones, in_zones = _zone_styles(state), team_zones(state)
        if len(state.results) and (seeded := [team for team in rows if rows[team].get("seed")]):
            name = "qualifying places" if _is_cup(layout) else "playoff places"
            name = f"other {name}" if any(in_zones[team] for team in seeded) else name
            if unmarked := [team for team in seeded if not in_zones[team]]:
                zones[name] = ZoneStyle(name, False, "zone9")
                in_zones |= {team: [name] for team in unmarked}
        return cls(whole, groups, parts, zones, in_zones, layout, points_word(state))

    @cached_property
    def counts(self) -> list[str]:
        """The columns that count matches. A league without draws needs none for them."""
        drawn = ["drawn"] if any(self.whole["drawn"]) else []
        overtime = ["overtime_lost"] if "overtime_lost" in self.whole.columns else []
        return ["played", "won", *drawn, "lost", *overtime]

    @property
    def record_heading(self) -> str:
        """Such as "W–L–T", in a sport whose tables show a record in place of the counts."""
        return (self.whole.headers.get("record") or "").replace("-", "–")

    @cached_property
    def has_scores(self) -> bool:
        return any(self.whole["scored"]) and self.whole.headers.get("scored", True) is not None

    @cached_property
    def seeds(self) -> dict[str, int | None]:
        """Each team's, if the table ended now."""
        return {row["team"]: row.get("seed") for row in self.whole}

    @property
    def leads_to_cup(self) -> bool:
        return _is_cup(self.layout)

    @property
    def has_groups(self) -> bool:
        """Whether teams meet only within their groups until the knockout rounds."""
        return self.layout is not None and self.layout.steps[0].stage.per == "group"

    @cached_property
    def seeds_mean_rank(self) -> bool:
        """Those of groups that never meet only number the teams that go on."""
        return any(self.seeds.values()) and not self.has_groups

    @cached_property
    def shows_seeds(self) -> bool:
        """Whether they say more than the positions do."""
        rows = (row for rows in self.groups.values() for row in rows)
        is_divided = len(self.groups) > 1 and self.seeds_mean_rank
        return is_divided and any(row["seed"] not in (None, row["position"]) for row in rows)

    @cached_property
    def longest_word(self) -> int:
        return max(len(word) for team in self.seeds for word in team.split() or [""])

    @cached_property
    def conferences(self) -> dict[str, str]:
        """The group of each team that is shown."""
        return {row["team"]: part for part, rows in self.parts.items() if part for row in rows}

    @property
    def by_percentage(self) -> bool:
        return "win_percentage" in self.whole.columns

    @property
    def caveats(self) -> list[str]:
        return caveats(self.whole.notes)

    def zone_of(self, team: str) -> ZoneStyle | None:
        """The narrowest zone that the team is in."""
        return next(
            (zone for zone in self.zones.values() if zone.name in self.team_zones[team]), None
        )


def _is_cup(layout: Layout | None) -> bool:
    """Whether its rounds are a cup's, such as a round of 16, which nobody calls playoffs."""
    return layout is not None and any(name.startswith("round-of") for name in layout.rounds)


def _deciding_groups(state: SeasonSoFar, layout: Layout) -> tuple[list[str], TableStage]:
    """The groups of the table that teams go on from, such as the NFL's divisions, and its stage."""
    taken = np.concatenate([step.inputs.ravel() for step in layout.steps])
    firsts = (step for step in layout.steps if step.is_first_table)
    stage = next(step.stage for step in firsts if np.isin(step.outputs, taken).any())
    assert isinstance(stage, TableStage)
    if stage.per == "league":
        return [], stage
    own = state.conferences if stage.per == "conference" else state.divisions
    labels = list(state.groups)
    return [
        labels[group] for _, group in sorted({*zip(state.conferences, own, strict=True)})
    ], stage


def _conferences(state: SeasonSoFar) -> list[str]:
    """The largest groups that divide the season's teams between them, if any do."""
    playing = set(state.names)
    groups = {name: playing.intersection(teams) for name, teams in state.groups.items()}
    chosen, covered = [], set[str]()
    for name in sorted(groups, key=lambda name: -len(groups[name])):
        if groups[name] and groups[name] != playing and covered.isdisjoint(groups[name]):
            chosen.append(name)
            covered |= groups[name]
    return sorted(chosen) if covered == playing else []


def _zone_styles(state: SeasonSoFar) -> dict[str, ZoneStyle]:
    spans = {name: places[0] for name, places in state.zones()[0].items() if places}
    styles = {}
    for order, (name, places) in enumerate(spans.items()):
        is_bad = is_at_foot(places)
        styles[name] = ZoneStyle(
            name, is_bad, "zone-bad" if is_bad else f"zone{order % _ZONE_COLOURS}"
        )
    return dict(sorted(styles.items(), key=lambda item: spans[item[0]].worst - spans[item[0]].best))
