"""Loads the files that list teams: their groups, and their former names."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from sqlalchemy import or_, select

from sportsrank.domain.groups import NO_GROUP, StoredGroups
from sportsrank.domain.league import League
from sportsrank.domain.load import FileRow
from sportsrank.domain.match import Match
from sportsrank.domain.season import Season
from sportsrank.domain.team import Team
from sportsrank.errors import SportsrankError
from sportsrank.importing.reloading.notes import counted
from sportsrank.importing.source_results import Reading
from sportsrank.importing.tables.vocabulary import says, words
from sportsrank.names import list_names
from sportsrank.results.history import LINE_UP, Membership
from sportsrank.storage.journal import Journal


def load_groups(
    league: League, memberships: Sequence[Membership], open_season: Callable[[str], Season]
) -> tuple[int, list[str]]:
    """How many memberships are new, and what the user should be told."""
    known = set(league.session.scalars(select(Team.id).filter_by(league_id=league.id)))
    # TBA holds a place in a group, unless it is the league's Tampa Bay.
    unnamed = {each.team for each in memberships if says(words().placeholder, each.team)}
    unnamed = {name for name in unnamed if league.team_called(name) is None}
    memberships = [each for each in memberships if each.team not in unnamed]
    teams = {each.team: league.team(each.team, create=True) for each in memberships}
    scopes, line_ups = defaultdict(list), defaultdict(list)
    latest = max((season.label for season in league.seasons), default="")
    for each in memberships:
        if each.group not in (NO_GROUP, LINE_UP):
            scopes[each.season, each.competition].append((teams[each.team].id, each.group))
        # Until a season has matches, only its list says who is in it.
        if each.season and each.season > latest:
            line_ups[each.season, each.competition].append((teams[each.team].id, LINE_UP))
    added, notes = 0, []
    for (label, competition), members in scopes.items():
        groups = StoredGroups(league, competition and league.competition_spelt(competition))
        if not label and not set(groups.members(None)) <= set(members):
            groups.keep_for([season.id for season in league.seasons[:-1]])
            notes.append("The groups change from the latest season on. Earlier ones keep theirs.")
        added += groups.replace(open_season(label).id if label else None, members)
    for (label, competition), members in line_ups.items():
        listed = StoredGroups(
            league, competition and league.competition_spelt(competition), line_up=True
        )
        new = listed.replace(open_season(label).id, members)
        added += 0 if (label, competition) in scopes else new
    if known and (strangers := [team.name for team in teams.values() if team.id not in known]):
        notes.append(f"These have no matches yet, so check them: {list_names(strangers)}.")
    if unnamed:
        notes.append(f"Left out, since they only hold a place: {list_names(sorted(unnamed))}.")
    return added, notes


def load_former_names(league: League, reading: Reading, journal: Journal) -> tuple[int, list[str]]:
    """How many names are new, and what the user should be told."""
    added, matches_before = 0, league.match_count
    names = {name for each in reading.renamings for name in (each.current, each.former)}
    ids = [team.id for team in map(league.team_called, names) if team]
    for table in (Match.table(), FileRow.table()):
        journal.watch(table, or_(table.c.home_id.in_(ids), table.c.away_id.in_(ids)))
    for name in reading.renamings:
        try:
            team = league.team(name.current, create=True)
            added += team.add_former_name(name.former, name.since, name.until)
        except SportsrankError as error:
            raise SportsrankError(f"{reading.name}, row {name.row}: {error}") from None
    repeats = matches_before - league.match_count
    return added, [
        "A list of former names: matches under them now go to the current teams.",
        *counted("Matches that were stored under both names, and now once", repeats),
    ]
