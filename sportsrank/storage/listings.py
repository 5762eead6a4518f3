"""What a database holds, as a table."""

from sportsrank.results import listings
from sportsrank.results.table import Table
from sportsrank.storage.store import Store

_COLUMNS = ("league", "sport", "seasons", "teams", "matches", "played", "first", "last")


def leagues(store: Store) -> Table:
    """Each league's size and dates. ``matches`` counts fixtures too."""
    rows = []
    for league in store.leagues():
        history = league.history()
        seasons = listings.seasons(history)
        dates = [day for day in (*seasons["first"], *seasons["last"]) if day]
        counts = (len(seasons), len(history.teams), len(history), sum(seasons["played"]))
        span = (min(dates, default=None), max(dates, default=None))
        rows.append((league.name, league.sport, *counts, *span))
    return Table({name: [row[place] for row in rows] for place, name in enumerate(_COLUMNS)})
