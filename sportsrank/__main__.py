"""The entry point of ``sportsrank`` and of ``python -m sportsrank``."""

from sportsrank.cli import interrupts


def start() -> None:
    with interrupts.handled():
        # The commands are imported here, so that Ctrl-C during the imports is handled too.
        from sportsrank.cli.main import run

        run()


if __name__ == "__main__":
    start()
