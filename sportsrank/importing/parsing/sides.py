"""Sides that do not have a column each: both are in one cell, or one is always the same club."""

from sportsrank.importing.tables.layouts import Header
from sportsrank.importing.tables.sheet import Column, Sheet
from sportsrank.importing.tables.vocabulary import split_sides


def with_sides_apart(sheet: Sheet, header: Header) -> Sheet:
    """Split the column that was given for both sides, if one was."""
    both = sheet["home"]
    if both is not sheet["away"] or header.our_name:
        return sheet
    return sheet.with_columns(
        home=both.renamed(lambda text: split_sides(text)[0]),
        away=both.renamed(lambda text: split_sides(text)[1]),
    )


def with_our_name(matches: Sheet, header: Header) -> Sheet:
    if not header.our_name:
        return matches
    return matches.with_columns(home=Column.constant(len(matches), header.our_name))
