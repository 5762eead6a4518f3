"""Each sport's usual settings, read from ``config/presets``."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from sportsrank.errors import UnknownNameError
from sportsrank.names import find_name

DEFAULT_SPORT = "generic"
# The keys of these files have no prefix; any other file's name is the prefix of its keys.
_UNPREFIXED = ("sports", "rules")


@cache
def _preset_files() -> dict[str, dict[str, dict[str, Any]]]:
    folder = files("sportsrank.config") / "presets"
    found = {
        file.name.removesuffix(".toml"): tomllib.loads(file.read_text(encoding="utf-8"))
        for file in folder.iterdir()
        if file.name.endswith(".toml")
    }
    return {name: found[name] for name in [*_UNPREFIXED, *sorted(found)]}


def sports() -> list[str]:
    """The names that ``--sport`` takes."""
    return list(_preset_files()["sports"])


def find_sport(typed: str) -> str:
    """The sport's name as the presets spell it."""
    try:
        return sports()[find_name(typed, sports(), "sport")]
    except UnknownNameError as error:
        raise UnknownNameError(f"{error} Any other sport is {DEFAULT_SPORT}.") from None


@cache
def preset(sport: str) -> Mapping[str, Any]:
    """Every key, with its usual value in that sport."""
    return {
        key if section in _UNPREFIXED else f"{section}.{key}": value
        for section, tables in _preset_files().items()
        for key, value in (tables[DEFAULT_SPORT] | tables.get(sport, {})).items()
    }
