"""The ``sportsrank`` command: finds the subcommand, and turns errors into exit statuses."""

import atexit
import errno
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from sportsrank import __version__
from sportsrank.cli.progress_bar import ProgressBar
from sportsrank.errors import SportsrankError, UsageError

# Under each heading of the help: each command, and the module of this package that defines it.
_COMMANDS = {
    "Start": {"demo": "demo", "load": "load"},
    "Rank and forecast": {
        "rank": "rank",
        "history": "rank",
        "test": "test",
        "forecast": "forecast",
        "odds": "forecast",
        "backtest": "forecast",
        "tune": "forecast",
    },
    "Publish and organise": {"report": "report", "tournament": "tournament"},
    "Look at what is stored": {
        "leagues": "listings",
        "seasons": "listings",
        "teams": "listings",
        "matches": "listings",
        "standings": "listings",
    },
    "Change what is stored": {
        "match": "match",
        "team": "team",
        "season": "season",
        "league": "league",
        "config": "config",
    },
}
_MODULES = {name: module for section in _COMMANDS.values() for name, module in section.items()}
_INTERRUPTED = 130


class _Sportsrank(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        return self._command(cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for heading, names in _COMMANDS.items():
            with formatter.section(heading):
                formatter.write_dl(
                    [(f"{name:10}", self._command(name).get_short_help_str(66)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with ProgressBar():
                return super().invoke(ctx)
        except UsageError as error:
            raise click.UsageError(str(error)) from None
        except SportsrankError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            if error.errno == errno.EPIPE:
                raise
            place = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{place}{error.strerror or error}.") from None
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            ctx.exit(_INTERRUPTED)

    @staticmethod
    def _command(name: str) -> click.Command:
        command: click.Command = getattr(import_module(f"{__package__}.{_MODULES[name]}"), name)
        return command


@click.group(cls=_Sportsrank, context_settings={"help_option_names": ["-h", "--help"]})
@click.option(
    "--db",
    metavar="PATH_OR_URL",
    envvar="SPORTSRANK_DB",
    default="sportsrank.db",
    help="A SQLite file or a PostgreSQL URL. Default: $SPORTSRANK_DB, else sportsrank.db.",
)
@click.version_option(__version__, message="sportsrank %(version)s")
@click.pass_context
def main(ctx: click.Context, db: str) -> None:
    """Who is best now, how sure that is, and what comes next.

    \b
    Example:
      sportsrank load results.csv --league NBA --sport basketball
      sportsrank report weekly --out week/
    """
    ctx.obj = db


def run() -> None:
    """The process's entry point."""
    # Imports make many objects and little garbage: looking for it costs a tenth of a short command.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    main(prog_name="sportsrank")
