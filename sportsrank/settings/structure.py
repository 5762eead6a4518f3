"""A competition's structure, as a TOML file describes it: tables, then knockout rounds."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeAlias, cast

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Discriminator,
    Field,
    PlainValidator,
    PositiveInt,
    Tag,
    ValidationError,
    model_validator,
)

from sportsrank.errors import SportsrankError
from sportsrank.names import find_name, list_names, name_key
from sportsrank.settings.section import Section
from sportsrank.settings.tiebreakers import Tiebreakers, parse_tiebreakers
from sportsrank.text_files import read_text

SEEDS = "seeds"
"""The name of the table whose positions are the seeds."""
Scope: TypeAlias = Literal["league", "conference", "division", "group"]

_FOLDER = files("sportsrank.config") / "structures"
_MOST_BYTES = 200_000
_NAME = r"[^\W\d][\w-]*"
_PLACES = re.compile(
    rf"(?:(?P<stage>{_NAME}) )?(?P<side>[WL])?"
    r"(?P<best>[1-9]\d{0,3})(?:(?P<dash>-)(?P<worst>[1-9]\d{0,3})?)?(?P<group>[A-Z])?"
)


class PlaceRange(NamedTuple):
    """Some positions in an earlier table, or the winners or losers of some of a round's ties."""

    text: str
    stage: str | None = None
    """None for the stage before."""
    best: int = 1
    worst: int | None = None
    group: int | None = None
    """0 for group A alone, and so on."""
    losers: bool = False


def _place_range(typed: object) -> PlaceRange:
    text = " ".join(str(typed).split())
    if found := _PLACES.fullmatch(text):
        best = int(found["best"])
        worst = int(found["worst"]) if found["worst"] else None if found["dash"] else best
        group = ord(found["group"]) - ord("A") if found["group"] else None
        if best <= (worst or best):
            return PlaceRange(text, found["stage"], best, worst, group, found["side"] == "L")
    elif re.fullmatch(_NAME, text):
        return PlaceRange(text, text)
    raise ValueError(
        f"Cannot read the places {text!r}. Write them like 'league 3', 'league 3-6', "
        "'division 2-', 'group 1A', 'semi-final W1' or 'play-in L1'"
    )


def _place_ranges(typed: object) -> tuple[PlaceRange, ...]:
    return tuple(map(_place_range, typed if isinstance(typed, list) else [typed]))


def _tie(typed: object) -> tuple[PlaceRange, ...]:
    sides = re.split(r"\s+vs?\s+", str(typed))
    if len(sides) != 2:
        raise ValueError(f"Write a tie as two places, like '1 v 8', not {typed!r}")
    if "bye" in map(name_key, sides):
        raise ValueError("For a bye, leave the place out here and name it in the next round")
    return _place_ranges(sides)


def _stage_name(text: str) -> str:
    if not re.fullmatch(_NAME, text):
        raise ValueError(
            f"A name is one word that begins with a letter, like semi-final, unlike {text!r}"
        )
    return text


PlaceRanges: TypeAlias = Annotated[tuple[PlaceRange, ...], PlainValidator(_place_ranges)]
StageName: TypeAlias = Annotated[str, Field(max_length=40), AfterValidator(_stage_name)]


class TableStage(Section):
    """Puts some teams in order."""

    name: StageName = Field(alias="table")
    per: Scope = "league"
    of: PlaceRanges = ()
    """The places that its teams come from. With none, it has every team."""
    order: Literal["record", "listed", "seed", "draw", "follow", "allocation"] = "record"
    tiebreakers: Annotated[Tiebreakers | None, PlainValidator(parse_tiebreakers)] = None
    pots: PositiveInt | None = None
    """A draw shuffles each run of so many places."""
    follow: str | None = None
    """The table in whose order of divisions the teams are put."""
    allocation: tuple[Annotated[str, Field(pattern="^[A-Z]+$")], ...] = ()
    """Orders of groups, of which the one with the teams' own groups applies."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.of and self.order != "record":
            raise ValueError(f"Order {self.order!r} needs `of`, to say whose order it is")
        owners = {"tiebreakers": "record", "pots": "draw"}
        for key, order in (owners | {"follow": "follow", "allocation": "allocation"}).items():
            if getattr(self, key) and self.order != order:
                raise ValueError(f'`{key}` goes with order = "{order}"')
            if key == self.order and not getattr(self, key):
                raise ValueError(f'order = "{order}" needs `{key}`')
        return self


class RoundStage(Section):
    """A knockout round."""

    name: StageName = Field(alias="round")
    label: Annotated[str, Field(max_length=60)] = ""
    """What pages call it, as it is written after "the"."""
    per: Scope = "league"
    ties: tuple[Annotated[tuple[PlaceRange, ...], PlainValidator(_tie)], ...] = ()
    """With none, the places of the stage before meet in pairs."""
    higher: Literal["first", "seed", "record"] = "first"
    venues: Annotated[str, BeforeValidator(lambda text: re.sub("[- ]", "", str(text).upper()))] = (
        "H"
    )
    """For each match, whether the higher side is at home, away or on neutral ground."""
    aggregate: bool = False
    away_goals: bool = False
    level: Literal["extra-time", "penalties", "higher"] = "extra-time"
    days: Annotated[int, Field(ge=0, le=365)] = 7
    odds: bool = True
    third_place: bool = False

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not re.fullmatch("[HAN]{1,15}", self.venues):
            raise ValueError("Write venues as an H, A or N for each match, like HHAAHAH")
        if not self.aggregate and len(self.venues) % 2 == 0:
            raise ValueError("A series has an odd number of venues. For legs, add aggregate = true")
        if self.away_goals and not self.aggregate:
            raise ValueError("`away_goals` goes with aggregate = true")
        return self


def _kind(stage: Any) -> str:
    is_round = "round" in stage if isinstance(stage, dict) else isinstance(stage, RoundStage)
    return "round" if is_round else "table"


AnyStage: TypeAlias = Annotated[
    Annotated[TableStage, Tag("table")] | Annotated[RoundStage, Tag("round")], Discriminator(_kind)
]


class Structure(Section):
    name: str = "unnamed"
    matches: PositiveInt | None = None
    """How many matches each team usually has in the table."""
    neutral: bool = False
    """Whether the table's matches are on neutral ground, where the file does not say."""
    rules: dict[Literal["points", "tiebreakers", "format", "zones"], str] = Field({})
    """Settings that replace the sport's preset."""
    odds: dict[StageName, PlaceRanges] = Field({})
    """More columns of odds, each with the places that it stands for."""
    stages: tuple[AnyStage, ...] = Field(alias="stage", max_length=60)

    @property
    def first_table(self) -> TableStage:
        return cast("TableStage", self.stages[0])

    @property
    def has_groups(self) -> bool:
        """Whether teams meet only within their groups until the knockout rounds."""
        return self.stages[0].per == "group"

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.stages or not isinstance(self.stages[-1], RoundStage):
            raise ValueError("The last stage must be a round: the final")
        if not isinstance(self.stages[0], TableStage) or self.stages[0].of:
            raise ValueError("The first stage must be a table of every team, with no `of`")
        earlier: dict[str, TableStage | RoundStage] = {}
        for stage in self.stages:
            _check_stage(stage, earlier)
            earlier[stage.name] = stage
        for name, ranges in self.odds.items():
            _check_named(f"Column {name!r}", [each.stage or each.text for each in ranges], earlier)
        rounds = [each.name for each in self.stages if isinstance(each, RoundStage) and each.odds]
        columns = ["first", "champion", *rounds, *self.odds]
        if twice := [name for name in columns if columns.count(name) > 1]:
            raise ValueError(f"Odds would have two columns p_{twice[0]}. Choose another name")
        return self


def _check_stage(stage: TableStage | RoundStage, earlier: dict[str, Any]) -> None:
    if stage.name in earlier:
        raise ValueError(f"Two stages are named {stage.name!r}. Give each its own name")
    if isinstance(stage, TableStage):
        places, follow, order = stage.of, stage.follow, str(stage.order)
    else:
        places, follow, order = sum(stage.ties, ()), None, stage.higher
    if twice := [each.text for each in places if places.count(each) > 1]:
        raise ValueError(f"Stage {stage.name!r} takes {twice[0]!r} twice. Keep one")
    named = [follow, *(each.stage for each in places), SEEDS if order == "seed" else None]
    _check_named(f"Stage {stage.name!r}", [name for name in named if name], earlier)


def _check_named(user: str, names: list[str], earlier: dict[str, Any]) -> None:
    if unknown := [name for name in names if name not in earlier]:
        raise ValueError(
            f"{user} needs a stage {unknown[0]!r}, but those before it are "
            f"{list_names(list(earlier))}"
        )


def structure_names() -> list[str]:
    """Those that come with sportsrank."""
    return sorted(file.name[:-5] for file in _FOLDER.iterdir() if file.name.endswith(".toml"))


def structure_text(name: str) -> str:
    """The TOML of one of those."""
    found = structure_names()[find_name(name, structure_names(), "structure")]
    return (_FOLDER / f"{found}.toml").read_text(encoding="utf-8")


def storable_structure(typed: str) -> str:
    """What is stored for a name, a file's path or TOML. A file's content outlives the file."""
    if "\n" in typed.strip():
        _parsed(typed)
        return typed
    if name_key(typed) in ("", "none", *structure_names()):
        return name_key(typed)
    path = Path(typed).expanduser()
    if not path.is_file():
        raise SportsrankError(
            f"There is no structure or file {typed!r}. Give the path of a TOML file, or one of "
            f"{list_names(structure_names(), 20)}."
        )
    text = read_text(path, _MOST_BYTES).replace("\r\n", "\n")
    _parsed(text)
    return text


def parse_structure(value: object) -> Structure | None:
    """From a stored value: nothing, a shipped structure's name, or TOML."""
    if (text := str(value)) in ("", "none"):
        return None
    return _parsed(text if "\n" in text else structure_text(text))


@lru_cache(maxsize=32)
def _parsed(text: str) -> Structure:
    try:
        return Structure.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        raise SportsrankError(f"The structure is not valid TOML: {error}.") from None
    except ValidationError as error:
        raise SportsrankError(_explained(error)) from None


def _explained(error: ValidationError) -> str:
    # A misspelt key is also a missing one, and the misspelling says more.
    first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place = list(first["loc"])
    section: type[Section] = Structure
    if place[:1] == ["stage"] and len(place) > 2:
        section = RoundStage if place[2] == "round" else TableStage
        place[:3] = [f"stage {int(place[1]) + 1}"]
    reason = first["msg"].removeprefix("Value error, ").rstrip(".")
    if first["type"] == "tuple_type":
        reason = 'Write a list, like ["1 v 4", "2 v 3"], and begin each stage with [[stage]]'
    elif first["type"] == "extra_forbidden":
        keys = [field.alias or name for name, field in section.model_fields.items()]
        reason = f"There is no such key. Choose from {list_names(keys, len(keys))}"
        if section is not Structure and place[-1] in Structure.model_fields:
            reason = "That key belongs at the top of the file, before the first [[stage]]"
    where = "".join(f", {part}" for part in place if isinstance(part, str) and part != "[key]")
    return f"In the structure{where}: {reason}."
