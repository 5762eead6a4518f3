"""What a name, or any other text, must be like to be stored."""

import unicodedata

from sportsrank.errors import SportsrankError
from sportsrank.names import name_key

LONGEST_NAME = 200


def clean_name(name: str, kind: str) -> str:
    """A name as it is stored: on one line, with single spaces."""
    cleaned = " ".join(unicodedata.normalize("NFC", str(name)).split())
    if not name_key(cleaned):
        raise SportsrankError(f"A {kind} needs a name.")
    if len(cleaned) > LONGEST_NAME:
        raise SportsrankError(
            f"The {kind} name {cleaned[:30]!r}… is past the limit of {LONGEST_NAME} characters."
        )
    return storable(cleaned)


def storable(text: str) -> str:
    """The text itself, unless it holds what no database can: a NUL, or bytes that are not text."""
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise SportsrankError(f"{text!r} holds a character that is not text. Type it again.")
    return text
