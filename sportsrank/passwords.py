"""Recognises text that may hold a password, so that no message or file name repeats it."""

import os
import re
from pathlib import Path

PASSWORD_SETTING = re.compile(r"(password|passwd|pwd)\s*=", re.IGNORECASE)
# A login such as user:password@, a query such as ?key=, or a setting such as password=.
_SECRET = re.compile(rf":.*@|\?.*=|{PASSWORD_SETTING.pattern}", re.IGNORECASE | re.DOTALL)


def is_mistyped_url(path: str) -> bool:
    """Whether a path holds what looks like a secret, apart from the names that exist on disk."""
    whole = Path(path)
    existing = next(
        (each for each in (whole, *whole.parents) if os.path.lexists(each)), whole.anchor
    )
    return bool(_SECRET.search(str(whole.relative_to(existing))))


def hide_passwords(message: str) -> str:
    """The message without any word that looks like a secret."""
    return re.sub(r"\S+", lambda word: "***" if _SECRET.search(word[0]) else word[0], message)
