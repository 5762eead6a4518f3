"""``python -m sportsrank``."""

from sportsrank.cli.main import main

main(prog_name="sportsrank")
