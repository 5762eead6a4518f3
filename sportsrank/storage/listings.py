"""What a database holds, as a table."""

from sportsrank.domain.league import League
from sportsrank.results import listings
from sportsrank.results.table import Table
from sportsrank.storage.store import Database, Store, opened

_COLUMNS = ("league", "sport", "seasons", "teams", "matches", "played", "first", "last")


def leagues(store: Store | Database) -> Table:
    """Each league's size and dates. ``matches`` counts fixtures too."""
    with opened(store, "read") as database:
        rows = list(map(_row, database.leagues()))
    return Table({name: [row[place] for row in rows] for place, name in enumerate(_COLUMNS)})


def _row(league: League) -> tuple[object, ...]:
    history = league.history()
    seasons = listings.seasons(history)
    dates = [day for day in (*seasons["first"], *seasons["last"]) if day]
    counts = (len(seasons), len(history.teams), len(history), sum(seasons["played"]))
    return league.name, league.sport, *counts, min(dates, default=None), max(dates, default=None)
