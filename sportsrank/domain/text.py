"""What a name, or any other text, must be like to be stored."""

import unicodedata

from sportsrank.errors import SportsrankError
from sportsrank.names import name_key

LONGEST_NAME = 200


def clean_name(name: str, kind: str) -> str:
    """A name as it is stored: on one line, with single spaces."""
    cleaned = one_line(str(name))
    if not name_key(cleaned):
        raise SportsrankError(f"A {kind} needs a name.")
    if len(cleaned) > LONGEST_NAME:
        raise SportsrankError(
            f"The {kind} name {cleaned[:30]!r}… is past the limit of {LONGEST_NAME} characters."
        )
    if has_control_character(cleaned):
        raise SportsrankError(f"{cleaned!r} holds a character that is not text. Type it again.")
    return cleaned


def one_line(text: str) -> str:
    """With single spaces, and accents in their usual form."""
    return unicodedata.normalize("NFC", " ".join(text.split()))


def has_control_character(text: str) -> bool:
    return not text.isprintable() and any(unicodedata.category(c) in ("Cc", "Cs") for c in text)


def storable(text: str) -> str:
    """The text itself, unless it holds what no database can: a NUL, or bytes that are not text."""
    if any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text):
        raise SportsrankError(f"{text!r} holds a character that is not text. Type it again.")
    return text
