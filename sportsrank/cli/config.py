"""``config``."""

from typing import TYPE_CHECKING

import click

from sportsrank.cli import options
from sportsrank.cli.database import open_store
from sportsrank.cli.output import prints_table

if TYPE_CHECKING:
    from sportsrank.results.table import Table

_season = click.option("--season", metavar="LABEL", help="For this season's own rules.")
_competition = click.option(
    "--competition", metavar="NAME", help="For this competition's own rules."
)


@click.group()
def config() -> None:
    """Show or change a league's rules and model settings.

    \b
    Example:
      sportsrank config show
      sportsrank config set points 3-1-0
    """


@config.command()
@click.argument("keys", metavar="[KEY]…", nargs=-1)
@options.league
@_season
@_competition
@prints_table
def show(keys: tuple[str, ...], league: str | None, **scope: str | None) -> "Table":
    """List the settings, and where each value comes from.

    \b
    Example:
      sportsrank config show --season 2023-24
    """
    with open_store() as store:
        return store.league(league).show_settings(*keys, **scope)


@config.command("set", context_settings={"ignore_unknown_options": True})
@click.argument("key")
@click.argument("value")
@options.league
@_season
@_competition
@prints_table
def set_(key: str, value: str, league: str | None, **scope: str | None) -> "Table":
    """Change a setting, for the league, a season or a competition.

    \b
    Example:
      sportsrank config set tiebreakers head-to-head,difference,scored
      sportsrank config set points 2-1-0 --season 1980-81
    """
    with open_store("write") as store:
        found = store.league(league)
        return found.show_settings(found.configure(key, value, since=None, **scope), **scope)


@config.command()
@click.argument("key")
@options.league
@_season
@_competition
@prints_table
def unset(key: str, league: str | None, **scope: str | None) -> "Table":
    """Go back to the value of the preset or, for a season or a competition, the league.

    \b
    Example:
      sportsrank config unset tiebreakers
    """
    with open_store("write") as store:
        found = store.league(league)
        return found.show_settings(found.unset(key, **scope), **scope)
