"""Users' names in charts: drawn as typed, in fonts that have their letters, and measured."""

from functools import cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font

from sportsrank.reports.words import printable

# Like the system fonts that pages use. The last comes with matplotlib.
_PREFERRED = ("Segoe UI", "Noto Sans", "Roboto", "Arial", "Liberation Sans", "DejaVu Sans")
# Its glyphs are boxes that stand for missing letters.
_PLACEHOLDER_FAMILY = "Last Resort"


@cache
def main_family() -> str:
    installed = {font.name for font in fontManager.ttflist}
    return next(family for family in _PREFERRED if family in installed)


def lettering(name: str) -> dict[str, Any]:
    """The options of a matplotlib text that show this name."""
    text = printable(name)
    families = dict.fromkeys([main_family(), *filter(None, map(_family_with, text))])
    return {"text": text, "family": list(families), "parse_math": False}


def text_width(name: str, size: float) -> float:
    """Roughly the points that a name takes in bold."""
    return size * sum(map(_advance, printable(name)))


def shortened(name: str, size: float, width: float) -> str:
    """The name, cut with an ellipsis only if it is wider than ``width``."""
    if text_width(name, size) <= width:
        return name
    used = text_width("…", size)
    for length, letter in enumerate(name):
        used += text_width(letter, size)
        if used > width:
            return f"{name[:length].rstrip()}…"
    return name


@cache
def _bold_font() -> FT2Font:
    font = FT2Font(findfont(FontProperties(family=[main_family()], weight="bold")))
    font.set_size(100, 72)
    return font


@cache
def _advance(letter: str) -> float:
    font = _bold_font()
    if not font.get_char_index(ord(letter)):
        return 1.0
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


@cache
def _family_with(letter: str) -> str | None:
    """An installed family that has this letter, if there is one."""
    if _bold_font().get_char_index(ord(letter)):
        return main_family()
    return next((family for family, font in _fallbacks() if font.get_char_index(ord(letter))), None)


@cache
def _fallbacks() -> list[tuple[str, FT2Font]]:
    """One face of each installed family, sans-serif first."""
    faces = {
        font.name: font.fname
        for font in fontManager.ttflist
        if font.style == "normal" and not font.name.startswith(_PLACEHOLDER_FAMILY)
    }
    in_order = sorted(faces, key=lambda name: ("Sans" not in name, "Mono" in name, name))
    return [(family, FT2Font(faces[family])) for family in in_order]
