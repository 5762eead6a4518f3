"""Fixtures that tests in every folder use."""

import json
import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from sportsrank.cli.main import main

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real results and reference values."""
    folder = os.environ.get("SPORTSRANK_SHARED")
    if not folder:
        pytest.skip("SPORTSRANK_SHARED does not name the folder of real results")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def nba(shared):
    from sportsrank import read_results

    return read_results(shared / "data/nba-2008-2019.csv", sport="basketball")


class Cli:
    """Runs commands in this process, against one database."""

    def __init__(self, db):
        self.db = db

    def __call__(self, *args, status=0, input=None):
        arguments = ["--db", str(self.db), *map(str, args)]
        result = CliRunner().invoke(main, arguments, input=input, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    def json(self, *args):
        return json.loads(self(*args, "--format", "json").stdout)


@pytest.fixture
def cli(tmp_path):
    return Cli(tmp_path / "test.db")
