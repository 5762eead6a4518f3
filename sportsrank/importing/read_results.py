"""From files, URLs and DataFrames to a History."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from sportsrank.errors import SportsrankError
from sportsrank.importing.source_reader import read_sources
from sportsrank.importing.tables.sources import Source
from sportsrank.results.history import History
from sportsrank.settings.configuration import Configuration
from sportsrank.settings.presets import DEFAULT_SPORT

if TYPE_CHECKING:
    from sportsrank.importing.reloading.matching import Intent


def read_results(
    source: "Source | Iterable[Source]",
    *,
    sport: str = DEFAULT_SPORT,
    season: str | None = None,
    competition: str | None = None,
    columns: Mapping[str, str] | None = None,
    date_format: str | None = None,
    encoding: str | None = None,
    intent: "Intent" = None,
) -> History:
    """The matches that ``load`` would store in a new league, with no database to keep.

    ``source`` is a path, an http(s) URL, an open file, a DataFrame, or a list of them. ``season``
    and ``competition`` label the matches that no column does, ``columns`` gives the header of each
    role that is not recognised, ``date_format`` is such as ``%d/%m/%Y``, and ``encoding`` such as
    ``cp1250``. ``intent`` is as for ``load``, where one source may be a copy of another.
    """
    readings = read_sources(
        source,
        configuration=Configuration(sport),
        season=season,
        competition=competition,
        columns=columns,
        date_format=date_format,
        encoding=encoding,
    )
    history = readings[0].history
    if len(readings) > 1 or intent is not None:
        from sportsrank.importing.load import load_readings
        from sportsrank.storage.store import Store

        with Store(":memory:") as store:
            load_readings(store, readings, "results", sport, intent)
            history = replace(store.history(), league=None)
    if not len(history):
        raise SportsrankError(f"{readings[0].name} holds no matches.")
    return history
