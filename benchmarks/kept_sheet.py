"""A league's spreadsheet as its secretary keeps it for a season, mistakes and all."""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import permutations
from random import Random

TEAMS = ("Ayr", "Bude", "Cork", "Deal", "Eton", "Fife", "Goole", "Hythe", "Ilkley", "Jarrow")
WEEK = timedelta(7)


@dataclass(frozen=True)
class Row:
    day: date
    home: str
    away: str
    score: tuple[int, int] | None = None
    competition: str = "League"


def _shifted(day, years=0, months=0):
    year, month = divmod((day.year + years) * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, 28))


def _wrong_opponent(row, rng):
    return [replace(row, away=rng.choice([t for t in TEAMS[:4] if t not in (row.home, row.away)]))]


# What is typed in place of a true row.
MISTAKES = {
    "score": lambda row, rng: [
        replace(row, score=(row.score[0] + rng.randint(1, 9), row.score[1]))
    ],
    "sides": lambda row, rng: [replace(row, home=row.away, away=row.home)],
    "day": lambda row, rng: [
        replace(row, day=row.day + timedelta(rng.choice([-10, -7, -1, 1, 7])))
    ],
    "month": lambda row, rng: [replace(row, day=_shifted(row.day, months=rng.choice([-1, 1])))],
    "year": lambda row, rng: [
        replace(row, day=row.day.replace(year=row.day.year + rng.choice([-10, -1, 1])))
    ],
    "day and score": lambda row, rng: [
        replace(row, day=row.day + timedelta(rng.choice([3, 30])), score=(9, 8))
    ],
    "spelling": lambda row, rng: [replace(row, home=row.home + "e")],
    "opponent": _wrong_opponent,
    "competition": lambda row, rng: [replace(row, competition="Leage")],
    "pasted twice": lambda row, rng: [row, row],
    "left out": lambda row, rng: [],
    "never played": lambda row, rng: [row, replace(row, day=row.day + timedelta(2), score=(9, 0))],
}


class KeptSheet:
    """Iterating gives each saved copy's text, and whether it is an ordinary week's.

    An ordinary week only adds results, moves fixtures or corrects one score.
    """

    def __init__(self, seed):
        self._rng = rng = Random(seed)
        self.same_name = rng.random() < 0.5
        self._has_fixtures, self._has_competition = rng.random() < 0.5, rng.random() < 0.3
        self._teams = TEAMS[: rng.choice([4, 4, 6, 8, 10])]
        self._start = date(2022, rng.choice([3, 5, 7, 9, 9, 11, 12]), rng.randint(1, 28))
        self._rows = dict(enumerate(self._schedule()))
        self._typed = {}

    def __iter__(self):
        rng, today = self._rng, self._start - timedelta(1)
        if self._has_fixtures:
            yield self._text(), True
        while any(row.score is None for row in self._rows.values()):
            ordinary = True
            if not (self._typed and rng.random() < 0.25):
                today += WEEK
                ordinary &= self._play_until(today)
            due = [key for key, (_, _, mended_on) in self._typed.items() if mended_on <= today]
            edits = [self._typed.pop(key)[0] for key in due] + self._make_a_mistake(today)
            ordinary &= edits in ([], ["score"])
            if self._text().count("\n") > 1:
                yield self._text(), ordinary

    def _schedule(self):
        pairs, day = list(permutations(self._teams, 2)), self._start
        self._rng.shuffle(pairs)
        for _ in range(self._rng.randint(4, 8)):
            busy = set()
            for pair in list(pairs):
                if busy.isdisjoint(pair):
                    busy.update(pair)
                    pairs.remove(pair)
                    yield Row(day + timedelta(self._rng.random() < 0.2), *pair)
            day += WEEK

    def _play_until(self, today):
        rng, ordinary = self._rng, True
        if self._has_fixtures and rng.random() < 0.04:
            leaver = rng.choice(self._teams)
            self._rows = {
                key: row
                for key, row in self._rows.items()
                if row.score or leaver not in (row.home, row.away)
            }
            ordinary = False
        for key, row in self._rows.items():
            if row.score is None and rng.random() < 0.02:
                self._rows[key] = replace(
                    row, day=max(row.day, today) + timedelta(rng.randint(2, 25))
                )
            elif row.score is None and row.day <= today:
                self._rows[key] = replace(row, score=(rng.randint(0, 3), rng.randint(0, 3)))
        return ordinary

    def _make_a_mistake(self, today):
        """Most are made in this week's rows. Returns the kind of mistake, if one is made."""
        rng = self._rng
        played = [key for key, row in self._rows.items() if row.score and key not in self._typed]
        recent = [key for key in played if self._rows[key].day > today - WEEK]
        if not played or rng.random() > 0.4:
            return []
        kind, key = (
            rng.choice(list(MISTAKES)),
            rng.choice(recent if recent and rng.random() < 0.8 else played),
        )
        if kind == "left out" and self._rows[key].day <= self._start + timedelta(1):
            # The copy could then begin later, and one that covers fewer days withdraws nothing.
            return []
        self._typed[key] = (
            kind,
            MISTAKES[kind](self._rows[key], rng),
            today + rng.choice([0, 0, 1, 2]) * WEEK,
        )
        return [kind]

    def _text(self):
        rows = [
            typed
            for key, row in self._rows.items()
            for typed in (self._typed[key][1] if key in self._typed else [row])
            if typed.score or self._has_fixtures
        ]
        if self._rng.random() < 0.2:
            self._rng.shuffle(rows)
        lines = [["date", "home", "away", "home_score", "away_score", "competition"]]
        lines += [[r.day, r.home, r.away, *(r.score or ("", "")), r.competition] for r in rows]
        return "".join(
            ",".join(map(str, line[: 5 + self._has_competition])) + "\n" for line in lines
        )
