"""When two spellings are one name, which name a part means, and what to suggest otherwise."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress

from sportsrank.errors import UnknownNameError

_MOST_LISTED, _MOST_CHOICES = 10, 20


def name_key(name: str) -> str:
    """What is left of a name once case, spacing and the style of apostrophe are set aside."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().replace("’", "'").split())


def side_name(players: Iterable[str]) -> str:
    """A side of several players as it is written, such as ``Ann/Bo``."""
    return "/".join(sorted(players, key=name_key))


def players_in(side: str) -> list[str]:
    """The names in ``Ann/Bo`` or ``Ann & Bo``. A slash goes before any other sign."""
    parts = [name.strip() for name in re.split("/" if "/" in side else r" & |\+| and ", side)]
    return parts if all(parts) else [side]


def find_name(typed: str, names: Sequence[str], kind: str) -> int:
    """The position of ``typed`` in ``names``, or an error that offers the nearest ones."""
    if typed in names:
        return names.index(typed)
    wanted = name_key(typed)
    keys = [name_key(name) for name in names]
    if wanted in keys:
        return keys.index(wanted)
    containing = [key for key in keys if wanted and wanted in key][:3]
    nearest = dict.fromkeys(containing + difflib.get_close_matches(wanted, keys, cutoff=0.5))
    if nearest:
        hint = f"Did you mean {' or '.join(repr(names[keys.index(key)]) for key in nearest)}?"
    elif names:
        hint = f"Choose from {list_names(names, _MOST_CHOICES)}."
    else:
        hint = "There are none yet."
    raise UnknownNameError(f"There is no {kind} {typed!r}. {hint}")


def find_by_part(typed: str, names: Sequence[str], kind: str) -> int:
    """Like :func:`find_name`, but a part that only one name has is enough, such as a surname.

    This is for questions. Whatever stores a name must use :func:`find_name`, since a new team's
    name may well be part of an old one's.
    """
    keys = [] if typed in names else [name_key(name) for name in names]
    if not keys or name_key(typed) in keys:
        return find_name(typed, names, kind)
    if "/" in typed and len(players_in(typed)) > 1:
        with suppress(UnknownNameError):
            side = side_name(names[find_by_part(each, names, kind)] for each in players_in(typed))
            return find_name(side, names, kind)
        return find_name(typed, names, kind)
    found = _having_part(typed, names)
    if len(found) > 1:
        candidates = list_names([repr(names[at]) for at in found])
        raise UnknownNameError(f"{typed!r} fits {candidates}. Give more of the {kind}'s name.")
    return found[0] if found else find_name(typed, names, kind)


def _having_part(typed: str, names: Sequence[str]) -> list[int]:
    """Those that have all the typed words or, if none has, words that begin with them."""
    wanted, words = _words(typed), [_words(name) for name in names]
    for fits in (str.__eq__, _begins) if wanted else ():
        found = [
            at
            for at, own in enumerate(words)
            if all(any(fits(word, part) for word in own) for part in wanted)
        ]
        # A player's name is also part of the name of each of their doubles sides.
        single = {names[at] for at in found if "/" not in names[at]}
        if found:
            return [
                at
                for at in found
                if names[at] in single or single.isdisjoint(players_in(names[at]))
            ]
    return []


def _words(name: str) -> list[str]:
    """Without case, accents or punctuation."""
    return re.findall(
        r"\w+", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name_key(name)))
    )


def _begins(word: str, part: str) -> bool:
    # Team 1 is not short for Team 12.
    return word == part or (word.startswith(part) and not part[-1].isdigit())


def season_key(label: str) -> str:
    """2023/24, 2023-2024, 20232024 and 2023-24 are one season."""
    return re.sub(r"^(\d{4})(?: ?[-–/] ?(?:\d\d)?|19|20)(\d\d)$", r"\1-\2", name_key(label))


def find_season(typed: object, labels: Sequence[str]) -> int:
    alike = [label for label in labels if season_key(label) == season_key(str(typed))]
    return find_name(alike[0] if len(alike) == 1 else str(typed), labels, "season")


def find_competition(typed: str, names: Sequence[str]) -> str:
    """Its name as it is stored, from a unique part. Empty text means the one that has no name."""
    named = [name for name in names if name]
    if not typed.strip() and len(named) < len(names):
        return ""
    return named[find_by_part(typed, named, "competition")]


def list_names(names: Sequence[str], most: int = _MOST_LISTED) -> str:
    """Names as a sentence lists them: "A, B and C", or "A, B and 40 more", but never "1 more"."""
    shown = (
        list(names) if len(names) <= most + 1 else [*names[:most], f"{len(names) - most:,} more"]
    )
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
