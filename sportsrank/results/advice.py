"""Notes for whoever runs a league, and what of them its fans need to know."""

from collections.abc import Iterable
from typing import Self


class Advice(str):
    """A note that names a setting or a command, which a fan has no use for."""

    caveat: str
    """What a fan is told in its place, if anything."""
    needs_action: bool

    def __new__(cls, note: str, caveat: str = "", *, needs_action: bool = True) -> Self:
        advice = super().__new__(cls, note)
        advice.caveat, advice.needs_action = caveat, needs_action
        return advice

    @classmethod
    def after(cls, caveat: str, mend: str) -> Self:
        return cls(f"{caveat} {mend}", caveat)


def caveats(notes: Iterable[str]) -> list[str]:
    """Those notes as a fan is told them."""
    told = (note.caveat if isinstance(note, Advice) else note for note in notes)
    return list(dict.fromkeys(filter(None, told)))
