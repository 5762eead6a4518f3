"""A competition's official table, in its groups, with its zones and seeds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

from sportsrank.reports.scope import if_known
from sportsrank.reports.sections.outcomes import is_at_foot, label_of
from sportsrank.reports.words import plain
from sportsrank.results.advice import caveats
from sportsrank.results.bracket.layout import Layout
from sportsrank.results.bracket.seeding import season_layout
from sportsrank.results.positions import positions
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.seeded_table import with_seeds
from sportsrank.results.standings import season_table, team_zones
from sportsrank.results.table import Table
from sportsrank.results.tally import MatchSet
from sportsrank.results.wording import points_word, win_percentage
from sportsrank.settings.structure import TableStage

_ZONE_COLOURS = 4
_LONG_WORD = 14


class ZoneStyle(NamedTuple):
    """How a page marks a zone of the table, such as relegation."""

    name: str
    is_bad: bool
    """Whether it is at the foot of the table."""
    css: str

    @property
    def label(self) -> str:
        return label_of(self.name)


class TableColumn(NamedTuple):
    heading: str
    title: str
    key: str
    """The column of ``standings`` that it shows, or else that sorts it."""
    write: Callable[[dict[str, Any]], str] | None = None
    css: str = ""

    def text(self, row: dict[str, Any]) -> str:
        if row[self.key] is None:
            return ""
        return self.write(row) if self.write else plain(row[self.key])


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
    has_groups: bool
    """Whether teams meet only within their groups until the knockout rounds."""
    by_ratio: bool
    """Whether those level on points go by what they scored over what they conceded."""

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
        by_ratio = [step.name for step in state.rules.tiebreakers.steps[:1]] == ["ratio"]
        by_ratio &= any(whole["scored"])
        has_groups = (
            layout.steps[0].stage.per == "group"
            if layout
            else len(groups) > 1 and _never_meet(state)
        )
        return cls(
            whole, groups, parts, zones, in_zones, layout, points_word(state), has_groups, by_ratio
        )

    @cached_property
    def columns(self) -> list[TableColumn]:
        """Those that follow the name. A phone keeps the counts, unless long words need the room."""
        whole, spare = self.whole, "wide" if self.has_long_words else ""
        found = [] if self.by_percentage else [TableColumn("P", "Played", "played")]
        if record := whole.headers.get("record"):
            found.append(TableColumn(_dashed(record), "Record", "won", _record))
        else:
            counts = ["won", *["drawn"] * any(whole["drawn"]), "lost"]
            found += [TableColumn(at[0].upper(), at.title(), at, css=spare) for at in counts]
        if self.by_ratio:
            found.append(TableColumn("%", "Scored for every 100 conceded", "difference", _ratio))
        elif any(whole["scored"]) and whole.headers.get("scored", True) is not None:
            css = spare if record else ""
            found.append(TableColumn("+/−", "Scored less conceded", "difference", _lead, css))
        if self.by_percentage:
            found.append(TableColumn("Pct", "Win percentage", "win_percentage", _share, "strong"))
        else:
            found.append(TableColumn("Pts", "Points", "points", css="strong"))
        return found + [TableColumn("Seed", "", "seed")] * self.shows_seeds

    @property
    def has_long_words(self) -> bool:
        return any(len(word) > _LONG_WORD for team in self.whole["team"] for word in team.split())

    @cached_property
    def seeds(self) -> dict[str, int | None]:
        """Each team's, if the table ended now. In playoffs for a prize it is known by its place."""
        key = "position" if self.seeds_are_places else "seed"
        return {row["team"]: row.get("seed") and row[key] for row in self.whole}

    @property
    def seeds_are_places(self) -> bool:
        return bool(self.layout and self.layout.prize) and len(self.groups) == 1

    @property
    def leads_to_cup(self) -> bool:
        return _is_cup(self.layout)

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


def _dashed(record: str) -> str:
    return record.replace("-", "–")


def _record(row: dict[str, Any]) -> str:
    return _dashed(row["record"])


def _lead(row: dict[str, Any]) -> str:
    return "+" * bool(row["difference"] > 0) + plain(row["difference"])


def _ratio(row: dict[str, Any]) -> str:
    return f"{100 * row['scored'] / row['conceded']:.1f}" if row["conceded"] else "–"


def _share(row: dict[str, Any]) -> str:
    return win_percentage(row["win_percentage"]).removeprefix("0")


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


def _never_meet(state: SeasonSoFar) -> bool:
    meetings = state.meetings(MatchSet.real(state.matches, state.sides))
    return bool((state.conferences[meetings.team] == state.conferences[meetings.opponent]).all())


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
