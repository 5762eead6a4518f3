"""From files, URLs and DataFrames to a History."""

from collections.abc import Iterable, Mapping

from sportsrank.errors import SportsrankError
from sportsrank.importing.parsing.assembly import assemble
from sportsrank.importing.source_reader import as_sources, read_tables
from sportsrank.importing.tables.sources import Source
from sportsrank.results.history import History
from sportsrank.settings.configuration import Configuration
from sportsrank.settings.presets import DEFAULT_SPORT


def read_results(
    source: "Source | Iterable[Source]",
    *,
    sport: str = DEFAULT_SPORT,
    season: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str | None = None,
) -> History:
    """Read matches from whatever ``load`` understands, with no database.

    ``source`` is a path, an http(s) URL, an open file, a DataFrame, or a list of them. Where two
    sources have the same match on the same day, the later one counts. ``season`` labels the
    matches that no column puts in a season, ``columns`` gives the header of each role that is not
    recognised, ``date_format`` is such as ``%d/%m/%Y``, and ``encoding`` such as ``cp1250``.
    """
    configuration = Configuration(sport)
    tables = read_tables(
        as_sources(source), configuration, season, columns, date_format, encoding, {}
    )
    every = [rows for _, of_source in tables for rows in of_source]
    reading = assemble(tables[0][0], every, configuration, season_given=season is not None)
    if not len(reading.history):
        raise SportsrankError(f"{reading.name} holds no matches.")
    return reading.history
