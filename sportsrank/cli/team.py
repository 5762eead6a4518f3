"""``team``."""

from typing import TYPE_CHECKING

import click

from sportsrank.cli import options
from sportsrank.cli.database import open_store
from sportsrank.cli.output import confirm, note, say

if TYPE_CHECKING:
    from collections.abc import Callable

    from sportsrank.domain.league import League


@click.group()
def team() -> None:
    """Rename, merge or group teams.

    \b
    Example:
      sportsrank team merge "Man Utd" "Man United"
    """


@team.command()
@click.argument("old")
@click.argument("new")
@options.league
def rename(old: str, new: str, league: str | None) -> None:
    """Give a team another name. The old one still loads.

    \b
    Example:
      sportsrank team rename GSW "Golden State"
    """
    with open_store("write") as store:
        found = store.league(league).team(old)
        was = found.name
        found.rename(new)
    say(f"{was} is now {found.name}. Files that use the old name still load.")


@team.command()
@click.argument("duplicate")
@click.argument("into")
@options.league
@options.yes
def merge(duplicate: str, into: str, league: str | None, yes: bool) -> None:
    """Make two teams one. The duplicate's name still loads.

    A match that is stored under both names is kept once.

    \b
    Example:
      sportsrank team merge "Man Utd" "Man United"
    """

    def join(found: "League") -> str:
        one, other = found.team(duplicate), found.team(into)
        said = f"{one.name} is now part of {other.name}. Files that use either name still load."
        one.merge_into(other)
        return said

    _join_teams(league, join, yes)


@team.command("former-names")
@click.argument("file")
@click.option("--date-format", metavar="FORMAT", help="How dates are written, such as %d/%m/%Y.")
@options.league
@options.yes
def former_names(file: str, date_format: str | None, league: str | None, yes: bool) -> None:
    """Load a list of the names that teams once had.

    Its columns are current and former, and optionally start_date and end_date. Matches under a
    former name, stored already or loaded later, go to the current team.

    \b
    Example:
      sportsrank team former-names former-names.csv
    """
    from sportsrank.importing.load_former_names import add_former_names, read_former_names

    names = read_former_names(file, date_format)

    def join(found: "League") -> str:
        return (
            f"Added {add_former_names(found, names):,} of the {len(names):,} former names listed."
        )

    _join_teams(league, join, yes)


@team.command()
@click.argument("name")
@click.argument("teams", metavar="TEAM…", nargs=-1)
@click.option("--remove", is_flag=True, help="Dissolve the group. Its teams stay.")
@options.league
def group(name: str, teams: tuple[str, ...], remove: bool, league: str | None) -> None:
    """Say which teams make up a conference or division.

    The teams given replace the group's members. A team can be in several groups.

    \b
    Example:
      sportsrank team group Pacific GSW LAC LAL PHX SAC
    """
    from sportsrank.names import list_names

    if remove == bool(teams):
        raise click.UsageError("List the group's teams, or give --remove to dissolve it.")
    with open_store("write") as store:
        members = [member.name for member in store.league(league).group(name, teams)]
    say(f"{name} is now {list_names(members, most=40) or 'dissolved'}.")


def _join_teams(league: str | None, join: "Callable[[League], str]", yes: bool) -> None:
    """Asks first if that would delete repeated matches, without holding the database meanwhile."""
    with open_store("write") as store:
        found = store.league(league)
        before = found.match_count
        said = join(found)
        repeats = before - found.match_count
        if repeats and not yes:
            store.discard()
    if repeats and not yes:
        confirm(f"Matches stored under both names: {repeats:,}. Delete the repeats?")
        _join_teams(league, join, yes=True)
        return
    say(said)
    if repeats:
        note(f"Repeated matches deleted: {repeats:,}.")
