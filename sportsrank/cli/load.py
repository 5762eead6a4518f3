"""``load``."""

from typing import TYPE_CHECKING, Any

import click

from sportsrank.cli.output import prints_table

if TYPE_CHECKING:
    from sportsrank.results.table import Table


def _roles(_ctx: click.Context, _option: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for each in typed:
        role, equals, header = (part.strip() for part in each.partition("="))
        if not (role and equals):
            raise click.BadParameter(f"Write {each!r} as ROLE=HEADER, such as home=Host.")
        if roles.setdefault(role, header) != header:
            raise click.BadParameter(f"{role} is given twice. Give each role one header.")
    return roles


@click.command()
@click.argument("files", metavar="FILE…", nargs=-1, required=True)
@click.option(
    "--league", metavar="NAME", help="A new or stored league. Can be left out for the only one."
)
@click.option(
    "--sport",
    metavar="NAME",
    help="A new league's preset: generic (the default), basketball, football, "
    "international-football, american-football, hockey, baseball, tennis, table-tennis or chess.",
)
@click.option("--season", metavar="LABEL", help="Default: the file's column, else by the dates.")
@click.option(
    "--column",
    "columns",
    metavar="ROLE=HEADER",
    multiple=True,
    callback=_roles,
    help="Say what a column holds. ROLE is a column of `matches`, or loser, score or venue. "
    "With no HEADER, that role is left out.",
)
@click.option("--date-format", metavar="FORMAT", help="How dates are written, such as %d/%m/%Y.")
@click.option(
    "--encoding",
    metavar="NAME",
    help="For text that is not UTF-8, UTF-16 or Western European Windows, such as cp1250.",
)
@click.option("--append", is_flag=True, help="The rows are new matches, and correct no result.")
@click.option("--update", is_flag=True, help="The file is the latest copy of its seasons.")
@click.option("--overwrite", is_flag=True, help="Let the file undo what was done by hand.")
@click.option("--dry-run", is_flag=True, help="Show what would change, and store nothing.")
@click.pass_obj
@prints_table
def load(db: str, /, files: tuple[str, ...], append: bool, update: bool, **options: Any) -> "Table":
    """Load results and fixtures, or a newer copy of them.

    A FILE is CSV, TSV, JSON or xlsx, an http(s) URL, or - for standard input. Loading a file
    again adds what is new, takes its corrections, and doubles nothing.

    \b
    Example:
      sportsrank load results.csv --league NBA --sport basketball
      sportsrank load results.csv --dry-run
    """
    from sportsrank.importing.load import load

    if append and update:
        raise click.UsageError("Give --append or --update, not both.")
    return load(
        db, list(files), intent="append" if append else "update" if update else None, **options
    )
