"""The most that one source may hold. Anything larger is refused before it is parsed."""

from sportsrank.domain.text import LONGEST_NAME
from sportsrank.errors import SportsrankError

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 500_000_000
ROWS = 5_000_000
COLUMNS = 2_000
TEAMS = 250_000
NAME_LENGTH = LONGEST_NAME
DOWNLOAD_SILENCE_SECONDS = 30


def check_limit(source: str, count: int, most: int, unit: str) -> None:
    if count > most:
        raise SportsrankError(
            f"{source} has more than {most:,} {unit}, which is the limit. Split it into parts."
        )
