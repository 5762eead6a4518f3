"""The installed fonts in which matplotlib draws users' names as typed."""

from contextlib import suppress
from functools import cache
from typing import Any

from matplotlib.font_manager import FontProperties, findfont, findSystemFonts, fontManager
from matplotlib.ft2font import FT2Font

from sportsrank.reports.charts.lettering import usual_advance
from sportsrank.reports.words import printable

# These resemble the system fonts that pages use. The last comes with matplotlib.
_PREFERRED = ("Segoe UI", "Noto Sans", "Roboto", "Arial", "Liberation Sans", "DejaVu Sans")
# This family's glyphs are boxes that stand for missing letters.
_PLACEHOLDER_FAMILY = "Last Resort"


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


def can_draw(name: str) -> bool:
    return all(_family_with(letter) for letter in printable(name) if letter.isalnum())


@cache
def drawn_advance(letter: str) -> float:
    """A letter's width in the bold font that matplotlib will use, as a share of the font's size."""
    font = _bold_font()
    if not font.get_char_index(ord(letter)):
        return usual_advance(letter)
    return font.load_char(ord(letter)).linearHoriAdvance / 65536 / 100


@cache
def _bold_font() -> FT2Font:
    font = FT2Font(findfont(FontProperties(family=[_main_family()], weight="bold")))
    font.set_size(100, 72)
    return font


@cache
def _family_with(letter: str) -> str | None:
    """An installed family that has this letter, if there is one."""
    if _bold_font().get_char_index(ord(letter)):
        return _main_family()
    return next((family for family, font in _fallbacks() if font.get_char_index(ord(letter))), None)


@cache
def _fallbacks() -> list[tuple[str, FT2Font]]:
    """One face of each installed family, sans-serif first."""
    # matplotlib's stored list lacks any font that was installed after it was made.
    for path in sorted({*findSystemFonts()} - {font.fname for font in fontManager.ttflist}):
        with suppress(OSError, RuntimeError, ValueError):
            fontManager.addfont(path)
    faces = {
        font.name: font.fname
        for font in fontManager.ttflist
        if font.style == "normal" and not font.name.startswith(_PLACEHOLDER_FAMILY)
    }
    in_order = sorted(faces, key=lambda name: ("Sans" not in name, "Mono" in name, name))
    return [(family, FT2Font(faces[family])) for family in in_order]
