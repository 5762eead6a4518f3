"""The one look of every chart: its colours, and lines that differ without them."""

from typing import NamedTuple

# The stylesheet has a variable of each name, and a page's charts use that in place of the colour.
PALETTE = {
    "paper": "#fffdf9",
    "ink": "#1c1b1a",
    "muted": "#67635d",
    "rule": "#e3dfd6",
    "band": "#cfdff0",
    "blue": "#17599c",
    "red": "#b93a1c",
    "green": "#1c7049",
    "purple": "#7d4a9e",
    "gold": "#8a6200",
    "teal": "#0d6f7d",
}
PAPER, INK, MUTED, RULE, BAND, BLUE, RED, GREEN, PURPLE, GOLD, TEAL = PALETTE.values()
FONT_SIZE = 11


class Pen(NamedTuple):
    colour: str
    dashes: tuple[float, ...] = ()
    """The lengths of dashes and gaps, as multiples of the width."""
    width: float = 2


HAIRLINE = Pen(MUTED, width=0.8)
GRIDLINE = Pen(RULE, width=0.8)
SERIES = (
    Pen(BLUE),
    Pen(RED, (4, 1.5)),
    Pen(GREEN, (1, 1.3)),
    Pen(PURPLE, (5, 1.3, 1, 1.3)),
    Pen(GOLD, (8, 2)),
    Pen(TEAL, (2.2, 2.2)),
    Pen(MUTED, (4, 1.2, 1, 1.2, 1, 1.2)),
)
