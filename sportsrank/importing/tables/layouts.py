"""Finding a table's header row, and which column plays which role."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sportsrank.errors import SportsrankError, UnknownNameError, UsageError
from sportsrank.importing.tables.grids import Grid, Row
from sportsrank.importing.tables.sheet import quoted
from sportsrank.importing.tables.vocabulary import Layout, header_key, headers
from sportsrank.names import find_name, list_names

HEADER_SEARCH_ROWS = 100
# A spreadsheet may save thousands of blank columns after the last real one.
_UNNAMED_AT_THE_END = 3


class UnknownLayoutError(SportsrankError):
    """No row of a table names the two sides of a match."""


@dataclass(frozen=True)
class Shape:
    """One way to write the two sides of a match: the roles of their names, ids and scores."""

    sides: tuple[str, str]
    ids: tuple[str, str]
    scores: tuple[str, str]


HOME_AWAY = Shape(("home", "away"), ("home_id", "away_id"), ("home_score", "away_score"))
TWO_SIDES = Shape(("first", "second"), HOME_AWAY.ids, HOME_AWAY.scores)
WINNER_LOSER = Shape(
    ("winner", "loser"), ("winner_id", "loser_id"), ("winner_score", "loser_score")
)
TEAM_ROWS = Shape(
    ("team", "opponent"), ("team_id", "opponent_id"), ("team_score", "opponent_score")
)
FORMER_NAMES = Shape(("current", "former"), HOME_AWAY.ids, HOME_AWAY.scores)
_SHAPES = (HOME_AWAY, TWO_SIDES, WINNER_LOSER, TEAM_ROWS, FORMER_NAMES)
_PAIRED_ROLES = {role for shape in _SHAPES for role in (*shape.sides, *shape.ids, *shape.scores)}


@dataclass(frozen=True)
class Header:
    index: int
    """How many rows stand above it."""
    cells: Sequence[str]
    layout: Layout
    shape: Shape
    positions: Mapping[str, int]
    """By role. Whatever the shape, its sides, ids and scores have the roles of HOME_AWAY."""
    chosen: Mapping[str, str]
    """The headers that the caller gave, by role."""


def checked_roles(columns: Mapping[str, str] | None) -> dict[str, str]:
    """The caller's choice of columns, with each role spelled as ``config/`` spells it."""
    roles = [*headers().roles, "id"]
    try:
        return {
            roles[find_name(role.replace("-", "_"), roles, "column role")]: str(header)
            for role, header in (columns or {}).items()
        }
    except UnknownNameError as error:
        raise UsageError(str(error)) from None


def find_header(grid: Grid, top: Sequence[Row], chosen: Mapping[str, str]) -> Header:
    """The first of the ``top`` rows that names two sides, and all the ``chosen`` headers."""
    rows = []
    for index, row in enumerate(top):
        width = len(grid.trimmed(row)) + _UNNAMED_AT_THE_END
        rows.append(cells := _as_in_file([grid.clean(cell) for cell in row[:width]]))
        if header := _as_header(grid, index, cells, chosen):
            return header
    raise _unknown_layout(grid.name, rows, chosen)


def _as_in_file(cells: list[str]) -> list[str]:
    """Undo the names that pandas gives to blank and repeated headers."""
    restored, present = [], set(cells)
    for cell in cells:
        stem = re.sub(r"\.\d$", "", cell)
        restored.append("" if cell.startswith("Unnamed: ") else stem if stem in present else cell)
    return restored


def _position(typed: str, cells: Sequence[str], keys: Sequence[str]) -> int | None:
    """The column that the user means: by its header, or by its number as in ``#3``."""
    if typed in cells:
        return cells.index(typed)
    if re.fullmatch(r"#[1-9]\d{0,3}", typed):
        return int(typed[1:]) - 1 if int(typed[1:]) <= len(cells) else None
    if repeat := re.fullmatch(r"(.+)\.(\d)", typed):
        same = [at for at, key in enumerate(keys) if key == header_key(repeat[1])]
        if int(repeat[2]) < len(same):
            return same[int(repeat[2])]
    key = header_key(typed)
    return keys.index(key) if key and key in keys else None


def _as_header(
    grid: Grid, index: int, cells: list[str], chosen: Mapping[str, str]
) -> Header | None:
    keys = [header_key(cell) for cell in cells]
    known = headers()
    layout = next(
        (
            layout
            for layout in known.layouts.values()
            if layout.headers <= set(keys) and layout.format in (None, grid.format)
        ),
        Layout(),
    )
    found: dict[str, int] = {}
    for role, typed in chosen.items():
        if typed:
            if (position := _position(typed, cells, keys)) is None:
                return None
            found[role] = position
    candidates: dict[str, tuple[str, ...]] = {role: (name,) for role, name in layout.roles.items()}
    candidates |= {role: names for role, names in known.roles.items() if role not in candidates}
    for role, names in candidates.items():
        free = (keys.index(name) for name in names if name in keys)
        position = next((at for at in free if at not in found.values()), None)
        if role not in chosen and position is not None:
            found[role] = position

    if _shape(found, chosen) is None and "team" in found:
        twins = [at for at, key in enumerate(keys) if key == keys[found["team"]]]
        found |= dict(zip(TWO_SIDES.sides, twins, strict=True)) if len(twins) == 2 else {}
    shape = _shape(found, chosen)
    if shape is None or sum(map(bool, cells)) < 2:
        return None
    positions = _positions(shape, found, keys, chosen)
    _refuse_doubtful(grid.name, cells, positions, chosen)
    return Header(index, cells, layout, shape, positions, chosen)


def _refuse_doubtful(
    name: str, cells: Sequence[str], positions: Mapping[str, int], chosen: Mapping[str, str]
) -> None:
    keys = [header_key(cell) for cell in cells]
    for role, position in positions.items():
        twins = {at for at, key in enumerate(keys) if key == keys[position]}
        is_vital = role in (*HOME_AWAY.sides, *HOME_AWAY.scores, "date", "score")
        if is_vital and not chosen and twins - set(positions.values()):
            raise SportsrankError(
                f"{name} has more than one column {quoted(cells[position])}. "
                f"Choose by number, as in --column '{role}=#{position + 1}'."
            )
    by_number = any(typed.startswith("#") for typed in chosen.values())
    if by_number and any(key.isdigit() for key in keys):
        raise SportsrankError(f"{name} begins with a match. Put a row of headers above it.")


def _shape(found: Mapping[str, int], chosen: Mapping[str, str]) -> Shape | None:
    shapes = sorted(_SHAPES, key=lambda shape: not all(map(chosen.get, shape.sides)))
    for roles in ("sides", "ids"):
        for shape in shapes:
            if all(role in found for role in getattr(shape, roles)):
                return shape
    return TEAM_ROWS if "team" in found and "match" in found else None


def _positions(
    shape: Shape, found: Mapping[str, int], keys: Sequence[str], chosen: Mapping[str, str]
) -> dict[str, int]:
    positions = {role: at for role, at in found.items() if role not in _PAIRED_ROLES}
    positions.pop("id", None)
    if shape is not TEAM_ROWS:
        positions.pop("match", None)
    if shape is not HOME_AWAY and "home" in found:
        positions.setdefault("at_home", found["home"])
    if shape is not WINNER_LOSER and "winner" in found:
        positions["winner"] = found["winner"]
    for pair in ("ids", "sides", "scores"):
        for ours, theirs in zip(getattr(HOME_AWAY, pair), getattr(shape, pair), strict=True):
            role = ours if chosen.get(ours) and pair != "sides" else theirs
            if role in found:
                positions[ours] = found[role]
    for side, side_id in zip(HOME_AWAY.sides, HOME_AWAY.ids, strict=True):
        if side not in positions and side_id in positions:
            positions[side] = positions[side_id]

    in_one_cell = chosen.get("score") or chosen.get("away_home_score")
    if in_one_cell and not any(map(chosen.get, shape.scores)):
        return {role: at for role, at in positions.items() if role not in HOME_AWAY.scores}
    if {"away", *HOME_AWAY.scores} <= positions.keys() and not any(map(chosen.get, shape.scores)):
        home, away, first, second = (positions[r] for r in (*HOME_AWAY.sides, *HOME_AWAY.scores))
        # "Score 1" is that of the visitor, if the visitor stands first.
        if shape is HOME_AWAY and away < home and keys[first][-1] == "1" != keys[home][-1]:
            positions.update(home_score=second, away_score=first)
    return _with_paired_scores(positions, keys)


def _with_paired_scores(positions: dict[str, int], keys: Sequence[str]) -> dict[str, int]:
    """Two columns with one header, such as PTS, are the scores, in the order of the sides."""
    if "away" in positions and "away_score" not in positions:
        for key in headers().paired_scores:
            twins = [at for at, other in enumerate(keys) if other == key]
            if len(twins) == 2:
                positions = {role: at for role, at in positions.items() if at not in twins}
                in_order = twins if positions["home"] < positions["away"] else twins[::-1]
                return positions | dict(zip(HOME_AWAY.scores, in_order, strict=True))
    return positions


def _unknown_layout(
    name: str, rows: Sequence[list[str]], chosen: Mapping[str, str]
) -> SportsrankError:
    fullest = max((sum(map(bool, row)) for row in rows), default=0)
    if not fullest:
        return UnknownLayoutError(f"{name} is empty.")
    cells = next(row for row in rows if 2 * sum(map(bool, row)) > fullest)
    named = [cell for cell in cells if cell]
    listed = f"Its headers are {list_names([quoted(cell) for cell in named], most=40)}."
    keys = [header_key(cell) for cell in cells]
    for role, typed in chosen.items():
        if typed and _position(typed, cells, keys) is None:
            return UnknownLayoutError(f"{name} has no column {quoted(typed)} for {role}. {listed}")
    sides = {role for shape in _SHAPES for role in shape.sides}
    known = {key for role, names in headers().roles.items() if role not in sides for key in names}
    guesses = [cell[:40] for cell in named if header_key(cell) not in known and cell.isprintable()]
    home, away = [*guesses, "HEADER", "HEADER"][:2]
    return UnknownLayoutError(
        f"{name}: cannot tell which columns name the two sides. {listed} Say which is which, as "
        f"in --column {shlex.quote(f'home={home}')} --column {shlex.quote(f'away={away}')}. "
        "Other roles are date, home_score, away_score, score, winner and loser."
    )
