"""Sets of level teams from any number of runs, in one flat list.

Most teams of most runs are soon level with nobody and leave the list, so a tie-breaker costs only
as much as the ties that reach it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from sportsrank.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Ties:
    """An entry for each level team in each run. The entries of a set are next to each other."""

    team: Ints
    run: Ints
    sizes: Ints
    """How many teams each set has."""

    @classmethod
    def of_tables(cls, tables: Ints) -> Self:
        """Everyone level, given teams by runs: the number of each team's table, or 0 for none."""
        order = np.argsort(tables.T, axis=1, kind="stable")
        numbers = np.take_along_axis(tables.T, order, 1)
        is_first = np.diff(numbers, axis=1, prepend=0) != 0
        run, place = np.nonzero(numbers)
        return cls(order[run, place], run, _sizes(is_first[run, place]))

    @classmethod
    def joined(cls, parts: Sequence["Ties"]) -> Self:
        columns = ((part.team, part.run, part.sizes) for part in parts)
        return cls(*map(np.concatenate, zip(*columns, strict=True)))

    def __len__(self) -> int:
        return len(self.team)

    @cached_property
    def starts(self) -> Ints:
        """Each set's first entry."""
        return np.cumsum(self.sizes) - self.sizes

    @cached_property
    def set(self) -> Ints:
        """The number of each entry's set."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def size(self) -> Ints:
        """How many teams are in each entry's set."""
        return self.sizes[self.set]

    def least(self, values: Floats | Ints) -> Floats:
        """For each set, the least of its entries' values."""
        return np.asarray(np.minimum.reduceat(values, self.starts))

    def are_alike(self, values: Floats | Ints) -> Bools:
        """For each set, whether its entries all have the same value."""
        return np.asarray(self.least(values) == np.maximum.reduceat(values, self.starts))

    def count(self, marked: Bools) -> Ints:
        """For each set, how many of its entries are marked."""
        return np.bincount(self.set[marked], minlength=len(self.sizes))

    def take(self, kept: Bools) -> Self:
        """Only those entries."""
        rows = kept.nonzero()[0]
        sizes = np.bincount(self.set[rows])
        return type(self)(self.team[rows], self.run[rows], sizes[sizes > 0])

    def split(self, key: Floats | Ints) -> tuple[Self, Ints, Ints]:
        """Each set in order of ``key``, highest first, and parted wherever that differs.

        With it come each entry's earlier place, and how many of its earlier set are now ahead.
        """
        order = np.argsort(self.set - 1j * key, kind="stable")  # A faster `lexsort`.
        key, is_first = key[order], np.ones(len(self), bool)
        is_first[1:] = key[1:] != key[:-1]
        is_first[self.starts] = True
        parted = type(self)(self.team[order], self.run, _sizes(is_first))
        return parted, order, parted.starts[parted.set] - self.starts[self.set]


def teams_ahead(values: Floats, tables: Ints) -> Ints:
    """Teams by runs: how many have a greater value among those with its number in ``tables``."""
    ties = Ties.of_tables(np.broadcast_to(tables[:, None], values.shape))
    ties, _, passed_by = ties.split(values[ties.team, ties.run])
    ahead = np.zeros(values.shape, np.intp)
    ahead[ties.team, ties.run] = passed_by
    return ahead


def _sizes(is_first: Bools) -> Ints:
    return np.diff(is_first.nonzero()[0], append=len(is_first))
