"""Lists of teams, which put them in groups, conferences and divisions."""

from collections import defaultdict

from sportsrank.importing.parsing.entrants import tidy_name
from sportsrank.importing.parsing.labels import with_one_spelling
from sportsrank.importing.tables.header_row import UnknownLayoutError
from sportsrank.importing.tables.layouts import GROUP_ROLES
from sportsrank.importing.tables.sheet import Sheet, quoted
from sportsrank.importing.tables.vocabulary import says, unless_missing, words
from sportsrank.results.history import LINE_UP, Membership


def read_memberships(sheet: Sheet) -> tuple[Membership, ...]:
    """A team in no group has one membership: in the empty text, or ``LINE_UP`` if all are so."""
    roles = ("home", "season", "competition", *GROUP_ROLES)
    for role in roles:
        sheet.parse(role, tidy_name, object)
    columns = [with_one_spelling(sheet[role]) for role in roles]
    rows = [
        [team, *map(unless_missing, others)]
        for team, *others in zip(*(column.map(str, object) for column in columns), strict=True)
    ]
    conferences = defaultdict(set)
    for *_, conference, division in rows:
        conferences[division].add(conference)

    listed: set[tuple[str, str, str]] = set()
    memberships, no_group = [], "" if any(any(row[3:]) for row in rows) else LINE_UP
    for at, (team, season, competition, group, conference, division) in enumerate(rows):
        if (team, season, competition) in listed and not says(words().placeholder, team):
            raise UnknownLayoutError(
                f"{sheet.name}, row {sheet.rows[at]}: {quoted(team)} is there twice, so this is no "
                "list of teams. If it holds matches, pass --column opponent=HEADER."
            )
        listed.add((team, season, competition))
        if division and len(conferences[division]) > 1:
            # Each conference may have its own East.
            division = f"{conference} {division}".strip()
        names = dict.fromkeys(filter(None, (group, conference, division))) or [no_group]
        memberships += [Membership(team, n, season or None, competition or None) for n in names]
    return tuple(memberships)
