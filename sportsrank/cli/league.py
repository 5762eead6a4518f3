"""``league``."""

import click

from sportsrank.cli import options
from sportsrank.cli.database import open_store
from sportsrank.cli.output import confirm, say


@click.group()
def league() -> None:
    """Rename or remove a league.

    \b
    Example:
      sportsrank league remove NBA
    """


@league.command()
@click.argument("old")
@click.argument("new")
def rename(old: str, new: str) -> None:
    """Give a league another name.

    \b
    Example:
      sportsrank league rename EPL "Premier League"
    """
    with open_store("write") as store:
        found = store.league(old)
        was = found.name
        found.rename(new)
    say(f"{was} is now {found.name}.")


@league.command()
@click.argument("name", required=False)
@options.league
@options.yes
def remove(name: str | None, league: str | None, yes: bool) -> None:
    """Delete a league with all its matches and settings.

    \b
    Example:
      sportsrank league remove NBA --yes
    """
    if name and league and name != league:
        raise click.UsageError("Name the league once.")
    with open_store() as store:
        found = store.league(name or league)
        name, count = found.name, found.match_count
    if not yes:
        confirm(f"Delete {name} and its {count:,} matches?")
    with open_store("write") as store:
        store.league(name).remove()
    say(f"Removed {name} and its {count:,} matches.")
