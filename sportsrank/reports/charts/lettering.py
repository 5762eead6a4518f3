"""Users' names in charts: drawn as typed, in fonts that have their letters, and measured."""

from functools import cache
from typing import Any
from unicodedata import east_asian_width

from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font

from sportsrank.reports.words import printable

# These resemble the system fonts that pages use. The last comes with matplotlib.
_PREFERRED = ("Segoe UI", "Noto Sans", "Roboto", "Arial", "Liberation Sans", "DejaVu Sans")
# This family's glyphs are boxes that stand for missing letters.
_PLACEHOLDER_FAMILY = "Last Resort"
# Widths of a label, in points.
_ONE_LINE, _WIDEST_LINE = 118, 165


@cache
def _main_family() -> str:
    installed = {font.name for font in fontManager.ttflist}
    return next(family for family in _PREFERRED if family in installed)


def families(text: str = "") -> list[str]:
    """Fonts to try in turn, which between them have our own signs and that text's letters."""
    needed = filter(None, map(_family_with, text))
    return list(dict.fromkeys([_main_family(), _PREFERRED[-1], *needed]))


def lettering(name: str) -> dict[str, Any]:
    """The options of a matplotlib text that show this name."""
    text = printable(name)
    return {"text": text, "family": families(text), "parse_math": False}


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


def wrapped(name: str, size: float) -> list[str]:
    """A label's lines: two if it is long and has a space, and cut only if that is not enough."""
    breaks = [place + 1 for place, letter in enumerate(name) if letter == " "]
    lines = [name]
    if breaks and text_width(name, size) > _ONE_LINE:
        middle = min(breaks, key=lambda place: abs(place - len(name) / 2))
        lines = [name[:middle], name[middle:]]
    return [shortened(line, size, _WIDEST_LINE) for line in lines]


@cache
def _bold_font() -> FT2Font:
    font = FT2Font(findfont(FontProperties(family=[_main_family()], weight="bold")))
    font.set_size(100, 72)
    return font


@cache
def _advance(letter: str) -> float:
    font = _bold_font()
    if not font.get_char_index(ord(letter)):
        return 1.0 if east_asian_width(letter) in "WF" else 0.6
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


@cache
def _family_with(letter: str) -> str | None:
    """An installed family that has this letter, if there is one."""
    if _bold_font().get_char_index(ord(letter)):
        return _main_family()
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
