"""A list of the names that teams once had, and when."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from sportsrank.domain.league import League
from sportsrank.errors import SportsrankError
from sportsrank.importing.cells import read_cells
from sportsrank.importing.dates import parse_dates
from sportsrank.importing.sources import Source
from sportsrank.names import name_key

_HEADERS = {
    "current": ("current", "current name", "new", "new name", "team"),
    "former": ("former", "former name", "old", "old name", "alias"),
    "since": ("start date", "start", "from", "since"),
    "until": ("end date", "end", "to", "until"),
}


@dataclass(frozen=True)
class FormerName:
    current: str
    former: str
    since: date | None
    until: date | None
    place: str
    """The file and row."""


def read_former_names(source: Source, date_format: str | None = None) -> list[FormerName]:
    cells = read_cells(source)
    for top, row in enumerate(cells.rows):  # noqa: B007
        headers = [name_key(cell.replace("_", " ")) for cell in row]
        places = {
            role: headers.index(n) for role, ns in _HEADERS.items() for n in ns if n in headers
        }
        if "current" in places and "former" in places:
            break
    else:
        raise SportsrankError(
            f"{cells.name} is not a list of former names. "
            "Head its columns current and former, and optionally start_date and end_date."
        )
    rows = [dict(enumerate(row)) for row in cells.rows[top + 1 :]]
    texts = {role: [row.get(places.get(role, -1), "") for row in rows] for role in _HEADERS}
    try:
        dates = parse_dates(texts["since"] + texts["until"], date_format).tolist()
    except SportsrankError as error:
        raise SportsrankError(f"{cells.name}: {error}") from None
    names = zip(texts["current"], texts["former"], dates, dates[len(rows) :], strict=False)
    return [FormerName(*name, cells.place(top + 1 + n)) for n, name in enumerate(names)]


def add_former_names(league: League, names: Iterable[FormerName]) -> int:
    """Returns how many were new."""
    added = 0
    for name in names:
        try:
            team = league.team(name.current, create=True)
            added += team.add_former_name(name.former, name.since, name.until)
        except SportsrankError as error:
            raise SportsrankError(f"{name.place}: {error}") from None
    return added
