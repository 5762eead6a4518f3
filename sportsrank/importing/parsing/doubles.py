"""Refusing sides of two players, which would be rated as if each pair were one stranger."""

import re
from collections import Counter

from sportsrank.importing.tables.layouts import Header
from sportsrank.importing.tables.sheet import Sheet
from sportsrank.importing.tables.vocabulary import is_missing
from sportsrank.names import name_key

_BETWEEN_PARTNERS = re.compile(r" ?[/+] ?| & | and ")
_CANNOT = "and doubles cannot be loaded yet. Load the singles alone"


def refuse_doubles(sheet: Sheet, header: Header) -> None:
    """Pairs that never change are teams like any other, and are let through."""
    sheet.refuse(
        ~sheet["partner"].map(is_missing),
        "partner",
        f"{{}} is a second player on a side, {_CANNOT}.",
    )
    if "partner" in header.chosen or header.layout.written_by:
        return
    has_two = _BETWEEN_PARTNERS.search
    pairs = sheet["home"].map(lambda name: bool(has_two(name)))
    pairs &= sheet["away"].map(lambda name: bool(has_two(name)))
    # Among many teams, a few have names such as Brighton & Hove.
    if 10 * pairs.sum() < len(sheet):
        return
    sides = {name_key(name) for role in ("home", "away") for name in sheet[role].values}
    sides_of = Counter(player for side in sides for player in _BETWEEN_PARTNERS.split(side))
    mixes = sheet["home"].map(
        lambda name: any(sides_of[p] > 1 for p in _BETWEEN_PARTNERS.split(name_key(name)))
    )
    sheet.refuse(
        pairs & mixes,
        "home",
        f"{{}} is a pair of players, {_CANNOT}, "
        "or pass --column partner= to rate each pair as a team.",
    )
