"""Numbers, dates and names as a sports page writes them."""

import re

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """On one line, and without the control characters that no page or font can show."""
    return _UNPRINTABLE.sub(" ", text)
