"""Printing: data to standard output, and notes to standard error."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sportsrank.cli.progress_bar import ProgressBar

if TYPE_CHECKING:
    from sportsrank.results.table import Table

_EXPORT_ENDINGS = (".csv", ".json", ".xlsx")


def say(text: str) -> None:
    """Print a command's answer."""
    ProgressBar.hide()
    click.echo(text)


def note(text: str) -> None:
    """Print a remark that is not part of the data."""
    ProgressBar.hide()
    click.echo(text, err=True)


def confirm(question: str) -> None:
    """Go on only if the user agrees."""
    ProgressBar.hide()
    click.confirm(question, abort=True, err=True)


def prints_table(command: Callable[..., "Table"]) -> Callable[..., None]:
    """Give ``--format`` and ``--output`` to a command that returns a Table, and print it."""

    @functools.wraps(command)
    def run(*args: Any, table_format: str, output: Path | None, **options: Any) -> None:
        _print(command(*args, **options), table_format, output)

    with_output = click.option(
        "--output",
        type=click.Path(dir_okay=False, path_type=Path),
        callback=_check_ending,
        help="Save the table as a .csv, .json or .xlsx file instead.",
    )
    with_format = click.option(
        "--format",
        "table_format",
        type=click.Choice(["table", "csv", "json"], case_sensitive=False),
        default="table",
        help="How to print the table.",
    )
    return with_format(with_output(run))


def _check_ending(_ctx: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    # Checked before the command runs, since it may store something or take minutes.
    if path is not None and path.suffix.lower() not in _EXPORT_ENDINGS:
        raise click.BadParameter(f"End the file's name with one of {', '.join(_EXPORT_ENDINGS)}.")
    return path


def _print(table: "Table", table_format: str, output: Path | None) -> None:
    from sportsrank.results import export

    if output is not None:
        export.save(table, output)
        note(f"Wrote {len(table):,} rows to {output}.")
    elif table_format == "table":
        header, _, body = table.to_text().partition("\n")
        if table.title:
            note(table.title)
        say(f"{click.style(header, bold=True)}\n{body}")
        if table.conclusion:
            say(f"\n{table.conclusion}")
    else:
        ProgressBar.hide()
        (export.write_csv if table_format == "csv" else export.write_json)(table, sys.stdout)
        sys.stdout.flush()
    for remark in table.notes:
        note(remark)
