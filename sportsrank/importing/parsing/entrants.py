"""Who the names and ids in a file stand for."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from sportsrank.arrays import Bools, Ints
from sportsrank.domain.text import has_control_character, one_line
from sportsrank.importing import limits
from sportsrank.importing.tables.sheet import CellError, Column
from sportsrank.importing.tables.vocabulary import is_missing
from sportsrank.names import name_key


@dataclass(frozen=True)
class Entrants:
    names: list[str]
    """All different, in the order of the entrants' ids, or of their names where they have none."""
    codes: Ints
    """Each row's position in ``names``."""
    source_ids: dict[str, str]
    former_names: dict[str, str]
    written_names: dict[str, str]

    def take(self, rows: Bools) -> "Entrants":
        """Those rows, and only the entrants who are in them."""
        column = Column("", self.names, self.codes).take(rows)
        kept = set(column.values)
        return Entrants(
            list(column.values),
            column.codes,
            {name: each for name, each in self.source_ids.items() if name in kept},
            {former: name for former, name in self.former_names.items() if name in kept},
            {name: each for name, each in self.written_names.items() if name in kept},
        )


def tidy_name(text: str) -> str:
    """A name or label as it is stored: with single spaces, and accents in their usual form."""
    name = one_line(text)
    if len(name) > limits.NAME_LENGTH:
        raise CellError(text, f"is longer than the limit of {limits.NAME_LENGTH} characters.")
    if has_control_character(name):
        raise CellError(text, "holds a control character. Remove it.")
    return name


def identity(name: str, source_id: str) -> tuple[str, str]:
    """What makes two cells one entrant: the id where there is one, and otherwise the name."""
    return ("", name_key(name)) if is_missing(source_id) else (source_id, "")


def identify(names: Column, ids: Column, days: Ints) -> Entrants:
    """One entrant for each id, under its latest name, and one for each name that has no id."""
    pairs, rows = np.unique(
        names.codes.astype(np.int64) * len(ids.values) + ids.codes, return_inverse=True
    )
    uses = np.bincount(rows).tolist()
    last_used = np.full(len(pairs), np.iinfo(np.int64).min)
    np.maximum.at(last_used, rows, days)
    name_codes, id_codes = np.divmod(pairs, len(ids.values))
    spellings = [tidy_name(names.values[code]) for code in name_codes.tolist()]
    keys = [identity(s, ids.values[c]) for s, c in zip(spellings, id_codes.tolist(), strict=True)]
    keys = _with_ids_filled_in(keys, spellings)

    members = defaultdict(list)
    for pair, key in enumerate(keys):
        members[key].append(pair)
    in_order = sorted(members)

    def usual_name(key: tuple[str, str]) -> str:
        latest = max(members[key], key=lambda pair: (last_used[pair], uses[pair], spellings[pair]))
        counts: Counter[str] = Counter()
        for pair in members[key]:
            if pair == latest or name_key(spellings[pair]) == name_key(spellings[latest]):
                counts[spellings[pair]] += uses[pair]
        return max(counts, key=lambda s: (counts[s], not s.islower(), not s.isupper(), s))

    written = {key: usual_name(key) for key in in_order}
    busiest_first = sorted(in_order, key=lambda key: -sum(uses[pair] for pair in members[key]))
    final = _told_apart({key: written[key] for key in busiest_first})
    taken = {name_key(name) for name in final.values()}
    number = {key: at for at, key in enumerate(in_order)}
    return Entrants(
        names=[final[key] for key in in_order],
        codes=np.array([number[key] for key in keys], dtype=np.int32)[rows],
        source_ids={final[key]: key[0] for key in in_order if key[0]},
        former_names={
            name: final[key]
            for name, key in zip(spellings, keys, strict=True)
            if name != final[key] and name_key(name) not in taken
        },
        written_names={final[key]: name for key, name in written.items() if name != final[key]},
    )


def _with_ids_filled_in(keys: list[tuple[str, str]], names: list[str]) -> list[tuple[str, str]]:
    """A name with no id beside it is the entrant who has that name elsewhere, if only one has."""
    if all(source_id for source_id, _ in keys):
        return keys
    holders = defaultdict(set)
    for key, name in zip(keys, names, strict=True):
        if key[0]:
            holders[name_key(name)].add(key)
    return [min(holders[key[1]]) if len(holders[key[1]]) == 1 else key for key in keys]


def _told_apart(names: dict[tuple[str, str], str]) -> dict[tuple[str, str], str]:
    """The first of several namesakes keeps the name, and the others have their ids added."""
    written = {name_key(name) for name in names.values()}
    taken: set[str] = set()
    distinct = {}
    for key, name in names.items():
        candidate, suffix = name, ""
        while (folded := name_key(candidate)) in taken or (suffix and folded in written):
            suffix += f" ({key[0][:40] or 'no id'})"
            candidate = name[: limits.NAME_LENGTH - len(suffix)] + suffix
        taken.add(folded)
        distinct[key] = candidate
    return distinct
