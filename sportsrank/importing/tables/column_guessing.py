"""The roles of columns whose headers say nothing, told from the cells under them."""

import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace

from sportsrank.errors import SportsrankError
from sportsrank.importing.tables.grids import Grid, Row
from sportsrank.importing.tables.layouts import FORMER_NAMES, HOME_AWAY, Header
from sportsrank.importing.tables.vocabulary import (
    WordMeaning,
    header_key,
    headers,
    is_missing,
    looks_like_date,
    says,
    words,
)

_is_number = re.compile(r"\d{1,3}(\.[05])?").fullmatch
_is_score = re.compile(r"([\d½]{1,3}) ?[-–:] ?([\d½]{1,3})(?![-–:/.\d])").match
_has_dash = re.compile(r"\d{1,3} ?[-–] ?\d{1,3}").fullmatch
_EXTRA = (WordMeaning.OVERTIME, WordMeaning.SHOOTOUT)


def with_roles_by_content(grid: Grid, header: Header, top: Sequence[Row]) -> Header:
    """Fill roles that no header gave, where the ``top`` rows leave only one column to fill each."""
    if header.shape is FORMER_NAMES:
        return header
    cells, positions = header.cells, dict(header.positions)
    rows = [[*row, *[""] * len(cells)] for row in top if sum(map(bool, row)) > 1]
    rows = [row for row in rows if grid.clean(row[positions["home"]]) != cells[positions["home"]]]
    texts = [{*map(grid.clean, {row[at] for row in rows})} for at in range(len(cells))]

    def lacks(*roles: str) -> bool:
        return not any(role in positions or role in header.chosen for role in roles)

    def give(role: str, test: Callable[[int], bool]) -> None:
        # "Played" may head a column of dates.
        used = {at for other, at in positions.items() if other != "played"}
        found = [at for at in range(len(cells)) if at not in used and test(at)]
        if len(found) == 1:
            positions[role] = found[0]

    if _are_league_points(header, rows):
        positions = {role: at for role, at in positions.items() if role not in HOME_AWAY.scores}
    elif "away" in positions and lacks("away_home_score", *HOME_AWAY.scores):
        positions = _with_score_columns(positions, cells, texts)
    if lacks("date"):
        give(
            "date", lambda at: 2 * sum(looks_like_date(row[at].strip()) for row in rows) > len(rows)
        )
    if lacks("decided_by", "overtime", "shootout"):
        give("decided_by", lambda at: bool(cells[at]) and _tells_overtime(texts[at]))
    if lacks("score", "result", "away_home_score", *HOME_AWAY.scores):
        give("score", lambda at: not cells[at] and _holds(texts[at], _has_dash))
    if header.shape is HOME_AWAY and grid.format in ("text", "workbook"):
        positions = _with_order_of_scores(grid.name, header, positions, texts)
    return replace(header, positions=positions)


def _with_score_columns(
    positions: dict[str, int], cells: Sequence[str], texts: Sequence[set[str]]
) -> dict[str, int]:
    """One header may be merged over both scores, or they may have none, or just Home and Away."""
    home, away = positions["home"], positions["away"]
    vague = headers().vague_scores
    unnamed = frozenset[str]().union(*vague.values())
    headed = {at: role for role, at in positions.items() if role in ("score", "result")}
    numbers = [
        at
        for at in range(min(home, away), len(cells))
        if at in headed or (at not in positions.values() and header_key(cells[at]) in unnamed)
        if _holds(texts[at], _is_number)
    ]
    if len(numbers) != 2 or not set(headed) <= {numbers[0]} or numbers[1] - numbers[0] > 2:
        return positions
    others = {role: at for role, at in positions.items() if at not in numbers}
    first = header_key(cells[numbers[0]])
    home_first = first in vague["home"] or (home < away and first not in vague["away"])
    return others | dict(zip(HOME_AWAY.scores, numbers[:: 1 if home_first else -1], strict=True))


def _are_league_points(header: Header, rows: Sequence[Row]) -> bool:
    """Whether each side's "points" are not those of the score that stands beside them."""
    positions = header.positions
    sides = [positions[r] for r in HOME_AWAY.scores if r in positions and r not in header.chosen]
    cell = positions.get("score", positions.get("result"))
    if (
        cell is None
        or len(sides) < 2
        or not re.search("points|pts", header_key(header.cells[sides[0]]))
    ):
        return False
    return any(
        sorted(score.groups()) != sorted(row[at].strip().removesuffix(".0") for at in sides)
        for row in rows
        if row[sides[0]] and (score := _is_score(row[cell].strip()))
    )


def _with_order_of_scores(
    name: str, header: Header, positions: dict[str, int], texts: Sequence[set[str]]
) -> dict[str, int]:
    """Where the visitor's column comes first, so may the visitor's score."""
    role = "score" if "score" in positions else "result"
    home, away, at = positions["home"], positions["away"], positions.get(role)
    is_settled = role in header.chosen or {"home_score", "away_home_score"} & positions.keys()
    if home < away or at is None or is_settled or not any(map(_is_score, texts[at])):
        return positions
    if away < at < home:
        return {"away_home_score" if r == role else r: each for r, each in positions.items()}
    if "winner" in positions:
        return positions
    typed = shlex.quote(header.cells[at] or f"#{at + 1}")
    raise SportsrankError(
        f"{name} names the visitor first, so its scores may be either way round. Pass --column "
        f"away_home_score={typed} if the visitor's comes first, or else --column score={typed}."
    )


def _holds(texts: set[str], test: Callable[[str], object]) -> bool:
    """Whether at least half of the different things that the cells say pass the test."""
    passed = sum(bool(test(text)) for text in texts)
    return passed > 0 and 2 * passed >= sum(not is_missing(text) for text in texts)


def role_of_unnamed(values: Sequence[str], header: Header) -> str | None:
    """Sports Reference leaves the headers off its columns of ``OT`` and of ``@``."""
    said = set(values) - {""}
    if said and all(words().mark(text) in _EXTRA for text in said):
        return "decided_by"
    is_venue = "@" in said and all(
        text == "@" or says(words().venue.neutral, text) for text in said
    )
    return "venue" if is_venue and header.shape is not HOME_AWAY else None


def _tells_overtime(texts: set[str]) -> bool:
    said = [text for text in texts if not is_missing(text)]
    is_about_it = all(words().mark(text) in (WordMeaning.PLAYED, *_EXTRA) for text in said)
    # ET alone may be a time zone.
    return is_about_it and said != ["ET"] and any(words().mark(text) in _EXTRA for text in said)
