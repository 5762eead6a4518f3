"""``demo``: a simulated league and its reports."""

import shlex
from pathlib import Path

import click

from sportsrank.cli.output import note, say


@click.command()
@click.option(
    "--out",
    metavar="DIR",
    default="demo",
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write. Default: demo. Only the demo's own files are ever replaced.",
)
def demo(out: Path) -> None:
    """Build a simulated league and write its reports.

    It has its own database in that folder, and does not touch the one that --db names.

    \b
    Example:
      sportsrank demo --out demo/
    """
    from sportsrank.demo.build import DATABASE, build_demo

    for label, path in build_demo(out).items():
        say(f"{label:19}{path}")
    database = shlex.quote(str(out / DATABASE))
    note(f"\nOpen a report in your browser, or try: sportsrank --db {database} rank")
