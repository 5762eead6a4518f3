"""Printing: data to standard output, and notes to standard error."""

import functools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sportsrank.cli.progress_bar import ProgressBar
from sportsrank.errors import SportsrankError
from sportsrank.storage.commits import commits

if TYPE_CHECKING:
    from sportsrank.results.table import Table

TABLE_FILE = click.Path(dir_okay=False, readable=False, path_type=Path)
"""The type of an option that names a file to save a table in. ``prints_table`` checks it."""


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
    """Add ``--format``, ``--output`` and ``--force`` to a command, and print the Table it gives."""

    @click.option(
        "--format",
        "table_format",
        type=click.Choice(["table", "csv", "json"], case_sensitive=False),
        default="table",
        help="How to print the table.",
    )
    @click.option(
        "--output", type=TABLE_FILE, help="Save the table as a .csv, .json or .xlsx file instead."
    )
    @click.option(
        "--force", is_flag=True, help="Save over a file that is not as sportsrank wrote it."
    )
    @functools.wraps(command)
    def run(*args: Any, table_format: str, output: Path | None, force: bool, **rest: Any) -> None:
        # The files are checked first, since the command may store something or take minutes.
        _check_files(click.get_current_context(), force)
        table = command(*args, **rest)
        try:
            if output is None:
                _print(table, table_format)
            else:
                _save_or_print(table, output, table_format)
        finally:
            for remark in table.notes:
                note(remark)

    return run


def save_table(table: "Table", path: Path, rows: str = "rows") -> None:
    """Save a table in the file that an option of type ``TABLE_FILE`` named."""
    from sportsrank.results.export import save

    try:
        save(table, path, force=click.get_current_context().params["force"])
    except OSError as error:
        raise SportsrankError(f"Could not write {path}: {error.strerror or error}.") from None
    note(f"Wrote {len(table):,} {rows} to {path}.")


def _check_files(ctx: click.Context, force: bool) -> None:
    from sportsrank.results.export import check_destination

    for option in ctx.command.params:
        if option.type is TABLE_FILE and (path := ctx.params[str(option.name)]):
            if _is_in_use(path, ctx, option):
                raise SportsrankError(
                    f"This command also uses {path}. Give {option.opts[0]} another name."
                )
            check_destination(path, force=force)


def _is_in_use(path: Path, ctx: click.Context, option: click.Parameter) -> bool:
    """Whether the file is the database, standard input, or named by another of the arguments."""
    from sportsrank.storage.address import database_file

    others: list[Any] = [database_file(ctx.obj)]
    for name, value in ctx.params.items():
        if name != option.name:
            others += value if isinstance(value, tuple) else [value]
    for other in others:
        # Most arguments name no file, and the file to be written may not exist yet.
        with suppress(OSError, TypeError, ValueError):
            if os.path.realpath(other) == os.path.realpath(path):
                return True
            found = os.fstat(sys.stdin.fileno()) if other == "-" else Path(other).stat()
            if os.path.samestat(found, path.stat()):
                return True
    return False


def _save_or_print(table: "Table", path: Path, table_format: str) -> None:
    try:
        save_table(table, path)
    except SportsrankError:
        # Running the command again would not show what it changed, so the table is printed.
        if commits.stored:
            _print(table, table_format)
        raise


def _print(table: "Table", table_format: str) -> None:
    from sportsrank.results import export

    if table_format == "table":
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
