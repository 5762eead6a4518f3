"""``python -m sportsrank``."""

from sportsrank.cli.main import run

run()
