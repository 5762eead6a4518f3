"""What holds for every command."""

import os
import pty
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import click
import pytest

import sportsrank
from sportsrank.cli import options
from sportsrank.cli.main import main
from sportsrank.ranking.models.registry import MODELS
from sportsrank.settings.schema import Settings
from tests.leagues import simulated_rows

DOCS = Path(__file__).parents[2] / "docs"


def leaves(group=main, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        if isinstance(command, click.Group):
            yield from leaves(command, (*path, name))
        else:
            yield " ".join((*path, name)), command


COMMANDS = dict(leaves())


def process(*arguments, flags=(), **options):
    command = [sys.executable, *flags, "-m", "sportsrank", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=True, **options)


def imported(*arguments):
    lines = process(*arguments, flags=["-X", "importtime"]).stderr.splitlines()
    return {line.rpartition("|")[2].strip() for line in lines}


@pytest.fixture
def league(cli, tmp_path):
    rows = [("date", "home", "away", "home_score", "away_score"), *simulated_rows()]
    (tmp_path / "results.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    cli("load", tmp_path / "results.csv", "--league", "Hoops", "--sport", "basketball")
    return cli.db


@pytest.mark.parametrize("name", COMMANDS)
def test_help_has_an_example_whose_options_exist(name):
    command = COMMANDS[name]
    lines = [line.strip() for line in command.help.replace("\\\n", " ").splitlines()]
    examples = [shlex.split(line) for line in lines if f"sportsrank {name}" in line]
    assert "Example:" in lines or "Examples:" in lines
    assert examples
    known = {flag for param in command.params for flag in (*param.opts, *param.secondary_opts)}
    assert {word for words in examples for word in words if word.startswith("--")} <= known


@pytest.mark.parametrize("name", COMMANDS)
def test_the_manual_mentions_it(name):
    pages = "".join(page.read_text() for page in DOCS.glob("*.md"))
    assert re.search(rf"(sportsrank (--db \S+ )?|`){name}\b", pages)


def test_version(cli):
    assert cli("--version").stdout == f"sportsrank {sportsrank.__version__}\n"


def test_the_shell_completes_commands():
    request = {"_SPORTSRANK_COMPLETE": "bash_complete", "COMP_WORDS": "sportsrank test va"}
    assert "variation" in process(env={**os.environ, **request, "COMP_CWORD": "2"}).stdout


def test_every_list_of_models_agrees():
    allowed = Settings.model_fields["model"].annotation.__args__
    assert list(options.MODEL_NAMES.choices) == list(MODELS) == list(allowed)


@pytest.mark.parametrize("name", sportsrank.__all__)
def test_every_public_name_imports(name):
    assert callable(getattr(sportsrank, name))


def test_help_and_rank_import_only_what_they_need(league):
    assert not imported("--help") & {"numpy", "sqlalchemy", "pydantic", "rich"}
    by_rank = imported("--db", league, "rank")
    assert "numpy" in by_rank
    assert not by_rank & {"pandas", "alembic", "matplotlib", "numba", "scipy.stats"}


def test_a_seasons_site_is_drawn_without_matplotlib(league, tmp_path):
    modules = imported("--db", league, "report", "season", "--out", tmp_path / "site")
    assert 'class="chart"' in (tmp_path / "site/index.html").read_text(encoding="utf-8")
    assert "matplotlib" not in modules


def test_a_mistyped_command_gets_the_nearest(cli):
    assert "standings" in cli("standing", status=2).stderr


def test_a_file_that_cannot_be_written_is_named(cli, league, tmp_path):
    missing = tmp_path / "no such folder" / "rank.csv"
    assert "no such folder" in cli("rank", "--output", missing, status=1).stderr


def test_a_long_command_shows_progress_and_stops_cleanly_at_ctrl_c():
    terminal, its_end = pty.openpty()
    job = "tournament simulate --teams 50 --top 10 --policy kl-lucb --runs 100000"
    with subprocess.Popen(
        [sys.executable, "-m", "sportsrank", *job.split()],
        stderr=its_end,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as child:
        os.close(its_end)
        shown = b""
        while b"%" not in shown:
            shown += os.read(terminal, 4096)
        child.send_signal(signal.SIGINT)
        while b"Stopped" not in shown:
            shown += os.read(terminal, 4096)
    os.close(terminal)
    assert child.returncode == 130
    assert b"Traceback" not in shown
