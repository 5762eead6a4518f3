"""Which competition a question is about, and which groups it has in a season."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from sportsrank.arrays import Bools
from sportsrank.errors import CompetitionNeededError
from sportsrank.names import find_competition, find_name, list_names, name_key
from sportsrank.results.history import LINE_UP, History


def default_competition(names: Collection[str], setting: str) -> str:
    """Of a season's competitions: the one that is set, else the only one, else the unnamed one."""
    chosen = [name for name in names if setting and name_key(name) == name_key(setting)]
    if chosen or len(names) == 1:
        return next(iter(chosen or names))
    if "" in names or not names:
        return ""
    raise CompetitionNeededError(
        f"Choose a competition with --competition: there are {list_names(sorted(names), 30)}. "
        "`config set competition NAME` makes one the default."
    )


def is_in(history: History, name: str | None) -> Bools:
    """Which matches are of that competition. With None, all of them are."""
    if name is None:
        return np.ones(len(history), bool)
    chosen = history.competitions.index(find_competition(name, history.competitions))
    return np.isin(history.competition, chosen)


def in_competition(history: History, name: str | None) -> History:
    return history if name is None else history.select(is_in(history, name))


def competitions_of(matches: History) -> list[str]:
    return [matches.competitions[each] for each in np.unique(matches.competition)]


def find_group(groups: Mapping[str, Sequence[str]], typed: str) -> str:
    return list(groups)[find_name(typed, list(groups), "group")]


def groups_of(matches: History) -> dict[str, tuple[str, ...]]:
    """The teams of each group, in the seasons and competitions of these matches.

    Groups that were set for a season and competition come first, then those that its matches name,
    then those set for the whole season, for the competition, and for the league.
    """
    groups: defaultdict[str, set[str]] = defaultdict(set)
    scoped, known = defaultdict(list), set(matches.teams if matches.memberships else ())
    for each in matches.memberships:
        if each.team in known and each.group != LINE_UP:
            competition = each.competition and name_key(each.competition)
            scoped[each.season, competition].append((each.group, each.team))
    named: defaultdict[tuple[int, int], list[tuple[str, str]]] = defaultdict(list)
    labelled = matches.select(np.array(matches.group_labels, object).astype(bool)[matches.group])
    columns = (labelled.season, labelled.competition, labelled.group, labelled.home, labelled.away)
    for season, number, group, *sides in zip(*columns, strict=True):
        named[season, number] += [(matches.group_labels[group], matches.teams[s]) for s in sides]

    for season, number in set(zip(matches.season, matches.competition, strict=True)):
        label, competition = matches.seasons[season], name_key(matches.competitions[number])
        wider = scoped[label, None] or scoped[None, competition] or scoped[None, None]
        for group, team in scoped[label, competition] or named[season, number] or wider:
            groups[group].add(team)
    return {group: tuple(sorted(groups[group])) for group in sorted(groups) if group}
