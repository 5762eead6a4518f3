"""Measures, wraps and cuts users' names, without knowing which font a reader will have."""

from collections.abc import Callable
from functools import cache
from unicodedata import category, east_asian_width

from sportsrank.reports.charts.style import FONT_SIZE
from sportsrank.reports.words import printable

_ADVANCES = {" ijlIJ.,:;'!|": 0.33, "frt()/-": 0.45, "mwMW%@&…—": 0.98}


@cache
def usual_advance(letter: str) -> float:
    """A letter's width in a fairly wide bold font, as a share of the font's size."""
    if category(letter) in ("Mn", "Me", "Cf"):
        return 0
    if east_asian_width(letter) in "WF":
        return 1
    usual = 0.76 if letter.isupper() else 0.66
    return next((width for letters, width in _ADVANCES.items() if letter in letters), usual)


def text_width(name: str, size: float, advance: Callable[[str], float] = usual_advance) -> float:
    """Roughly the points that a name takes in bold."""
    return size * sum(map(advance, printable(name)))


def shortened(
    name: str, size: float, width: float, advance: Callable[[str], float] = usual_advance
) -> str:
    """The name, cut with an ellipsis only if it is wider than ``width``."""
    if text_width(name, size, advance) <= width:
        return name
    used = text_width("…", size, advance)
    for length, letter in enumerate(name):
        used += text_width(letter, size, advance)
        if used > width:
            return f"{name[:length].rstrip()}…"
    return name


def wrapped(name: str, one_line: float = 110, widest: float = 165) -> list[str]:
    """A label's lines: two if it is long and has a space, and cut only if that is not enough."""
    name = printable(name)
    breaks = [place + 1 for place, letter in enumerate(name) if letter == " "]
    lines = [name]
    if breaks and text_width(name, FONT_SIZE) > one_line:
        middle = min(breaks, key=lambda place: abs(place - len(name) / 2))
        lines = [name[:middle], name[middle:]]
    return [shortened(line, FONT_SIZE, widest) for line in lines]
