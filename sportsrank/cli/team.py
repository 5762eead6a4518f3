"""``team``."""

from typing import Any

import click

from sportsrank.cli import options
from sportsrank.cli.database import open_store
from sportsrank.cli.output import confirm, note, say


@click.group()
def team() -> None:
    """Rename, merge or group teams.

    `load` also takes a list of teams and their groups, and a list of former names.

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
    with open_store() as store:
        found = store.league(league)
        one, other = found.team(duplicate), found.team(into)
        repeats = [f"  match {match.id}: {match}" for match in other.repeats(one)]
    if repeats and not yes:
        confirm("\n".join([*repeats, "These are stored under both names. Delete the repeats?"]))
    with open_store("write") as store:
        found = store.league(league)
        found.team(duplicate).merge_into(found.team(into))
    say(f"{one.name} is now part of {other.name}. Files that use either name still load.")
    if repeats:
        note(f"Repeated matches deleted: {len(repeats):,}.")


@team.command()
@click.argument("name")
@click.argument("teams", metavar="TEAM…", nargs=-1)
@click.option("--remove", is_flag=True, help="Dissolve the group. Its teams stay.")
@options.league
@click.option("--season", metavar="LABEL", help="Only in this season.")
@click.option("--competition", metavar="NAME", help="Only in this competition.")
@click.option("--past-seasons", is_flag=True, help="Let a change hold in earlier seasons too.")
def group(
    name: str, teams: tuple[str, ...], remove: bool, league: str | None, **scope: Any
) -> None:
    """Say which teams make up a conference or division.

    The teams given replace the group's members. A team can be in several groups. A new group
    holds in every season, and a change to a group holds from the latest season on.

    \b
    Example:
      sportsrank team group Pacific GSW LAC LAL PHX SAC
    """
    from sportsrank.names import list_names

    if remove == bool(teams):
        raise click.UsageError("List the group's teams, or give --remove to dissolve it.")
    with open_store("write") as store:
        members = [member.name for member in store.league(league).group(name, teams, **scope)]
    say(f"{name} is now {list_names(members, most=40) or 'dissolved'}.")
