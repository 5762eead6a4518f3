"""The headers, layouts and words that ``config/`` knows, checked as they are read."""

import re
import tomllib
from enum import IntEnum
from functools import cache
from importlib.resources import files
from typing import Annotated, Any, Literal, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, model_validator

from sportsrank.importing.tables.grids import Format
from sportsrank.names import name_key
from sportsrank.settings.section import Section


def header_key(header: str) -> str:
    """What is left of a header once case, spaces and punctuation are set aside."""
    return re.sub(r"[\W_]", "", name_key(header))


def _any_of(patterns: list[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns), re.IGNORECASE)


Header: TypeAlias = Annotated[str, AfterValidator(header_key)]
Pattern: TypeAlias = Annotated[re.Pattern[str], BeforeValidator(_any_of)]


class WordMeaning(IntEnum):
    """What a word says of a match. Where a row has several, the greatest counts."""

    NONE = 0
    PLAYED = 1
    OVERTIME = 2
    SHOOTOUT = 3
    RETIREMENT = 4
    DISQUALIFICATION = 5
    AWARDED = 6
    WALKOVER = 7
    SCHEDULED = 8
    POSTPONED = 9
    IN_PROGRESS = 10
    CANCELLED = 11


class Layout(Section):
    """What a publisher's headers leave unsaid."""

    headers: frozenset[Header] = frozenset()
    format: Format | None = None
    roles: dict[str, Header] = {}  # noqa: RUF012
    day_first: bool = False
    ragged: bool = False
    """Rows may run on past the last header."""
    is_export: bool = False
    """It says everything about each match, so nothing is inferred."""
    shared_dates: bool = False
    """Every match has the first day of its tournament."""
    scores_decide: bool = False
    """The winner's column also names one side of a draw, or of a fixture."""


class Headers(Section):
    paired_scores: tuple[Header, ...]
    vague_scores: dict[Literal["home", "away", "either"], frozenset[Header]]
    roles: dict[str, tuple[Header, ...]]
    layouts: dict[str, Layout]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        every = [header for names in self.roles.values() for header in names]
        if repeated := {header for header in every if every.count(header) > 1}:
            raise ValueError(f"listed twice: {sorted(repeated)}")
        for name, layout in self.layouts.items():
            if not layout.headers or not layout.roles.keys() <= self.roles.keys():
                raise ValueError(f"the layout {name} has no headers, or an unknown role")
        return self


class VenueWords(Section):
    home: Pattern
    away: Pattern
    neutral: Pattern


class ResultWords(Section):
    won: Pattern
    lost: Pattern
    home: Pattern
    away: Pattern
    drawn: Pattern
    home_walkover: Pattern
    away_walkover: Pattern


class Words(Section):
    missing: Pattern
    date: Pattern
    yes: Pattern
    no: Pattern
    placeholder: Pattern
    exhibition: Pattern
    regular: Pattern
    playoff_stage: Pattern
    playoff_round: Pattern
    playoff_note: Pattern
    venue: VenueWords
    result: ResultWords
    marks: dict[
        Annotated[WordMeaning, BeforeValidator(lambda word: WordMeaning[word.upper()])], Pattern
    ]

    def mark(self, text: str) -> WordMeaning:
        return next(
            (mark for mark, said in self.marks.items() if says(said, text)), WordMeaning.NONE
        )


def says(pattern: re.Pattern[str], text: str) -> bool:
    """Whether the whole cell is one of the pattern's words. No word is as long as a sentence."""
    return len(text) <= 60 and pattern.fullmatch(text) is not None


def is_missing(text: str) -> bool:
    return says(words().missing, text)


def looks_like_date(text: str) -> bool:
    return says(words().date, text)


@cache
def headers() -> Headers:
    return Headers.model_validate(_config("layouts.toml"))


@cache
def words() -> Words:
    return Words.model_validate(_config("layouts_words.toml"))


def _config(name: str) -> dict[str, Any]:
    return tomllib.loads((files("sportsrank.config") / name).read_text(encoding="utf-8"))
