"""The demo's made-up football league: drifting strengths, relegation, and a season in progress."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.results.table import Table

NAME = "Demo"
SPORT = "football"
SETTINGS = {"format": "double-round-robin", "zones": "europe=1-4,relegation=15-16"}
PLAYOFFS = "six-team-playoffs"

# Strongest first, over the long run. The last three begin in the division below.
CLUBS = (
    "Alderwick",
    "Brackenby",
    "Kestrel Bay",
    "Dunmarrow",
    "Foxmere",
    "Ironbeck",
    "Port Sorrel",
    "Gullhaven",
    "Elmstow Rovers",
    "Harrowmoor",
    "Juniper Vale",
    "Millrace United",
    "Copperley Town",
    "Larkmouth",
    "Northwold City",
    "Ottery Cross",
    "São Telmo",
    "Quarrybank",
    "Rookhaven",
)
_SIZE = 16
_RELEGATED = 2
_YEARS = range(2022, 2026)
_ROUNDS_PLAYED_IN_LAST_SEASON = 22
_SEED = 2
_LABELS = {year: f"{year}-{(year + 1) % 100:02}" for year in _YEARS}
SEASONS_WITHOUT_PLAYOFFS = list(_LABELS.values())[:-1]

# All in logs of goals scored.
_USUAL_STRENGTHS = np.linspace(0.55, -0.6, len(CLUBS))
_WEEKLY_DRIFT = 0.035
_WEEKLY_MEMORY = 0.985
_AWAY_GOALS = 0.1
_HOME_GOALS = 0.35
_WEEKS_OF_SUMMER = 12


class _SimulatedMatch(NamedTuple):
    date: date
    season: str
    home: str
    away: str
    home_score: int | None
    away_score: int | None


def simulate_results() -> Table:
    """Every result and fixture, the same each time, with the columns that ``load`` reads."""
    rng = np.random.default_rng(_SEED)
    strengths = _drifting_strengths(rng)
    pyramid = np.arange(len(CLUBS))
    matches: list[_SimulatedMatch] = []
    for year in _YEARS:
        season = list(_season(year, rng.permutation(pyramid[:_SIZE]), strengths, rng))
        matches += season
        table = sorted(pyramid[:_SIZE], key=lambda club: _merit(CLUBS[club], season), reverse=True)
        pyramid = np.array([*table[:-_RELEGATED], *pyramid[_SIZE:], *table[-_RELEGATED:]])
        for _ in range(_WEEKS_OF_SUMMER):
            next(strengths)
    matches.sort(key=lambda match: (match.date, match.home))
    return Table(dict(zip(_SimulatedMatch._fields, zip(*matches, strict=True), strict=True)))


def _drifting_strengths(rng: np.random.Generator) -> Iterator[Floats]:
    """Each week's strengths, which wander around each club's usual level."""
    form = np.zeros(len(CLUBS))
    while True:
        form = _WEEKLY_MEMORY * form + rng.normal(0, _WEEKLY_DRIFT, len(CLUBS))
        yield _USUAL_STRENGTHS + form


def _season(
    year: int, clubs: Ints, strengths: Iterator[Floats], rng: np.random.Generator
) -> Iterator[_SimulatedMatch]:
    label = _LABELS[year]
    first_saturday = date(year, 8, 22) + timedelta((5 - date(year, 8, 22).weekday()) % 7)
    for week, (pairs, strength) in enumerate(zip(_rounds(clubs), strengths, strict=False)):
        played = year != _YEARS[-1] or week < _ROUNDS_PLAYED_IN_LAST_SEASON
        for slot, (home, away) in enumerate(rng.permutation(pairs)):
            gap = (strength[home] - strength[away]) * 0.7
            goals = rng.poisson(np.exp([_HOME_GOALS + gap, _AWAY_GOALS - gap])).tolist()
            day = first_saturday + timedelta(weeks=week, days=int(slot >= 5))
            home_score, away_score = goals if played else (None, None)
            yield _SimulatedMatch(day, label, CLUBS[home], CLUBS[away], home_score, away_score)


def _rounds(clubs: Ints) -> list[Ints]:
    """A double round robin by the circle method, as rows of home and away."""
    first_half = []
    for turn in range(len(clubs) - 1):
        circle = np.concatenate((clubs[:1], np.roll(clubs[1:], turn)))
        pairs = np.column_stack((circle, circle[::-1]))[: len(clubs) // 2]
        swapped = np.arange(len(pairs)) % 2 == 1
        swapped[0] = turn % 2
        first_half.append(np.where(swapped[:, None], pairs[:, ::-1], pairs))
    return first_half + [pairs[:, ::-1] for pairs in first_half]


def _merit(club: str, season: list[_SimulatedMatch]) -> tuple[int, int]:
    margins = [
        (m.home_score - m.away_score) * (1 if m.home == club else -1)
        for m in season
        if club in (m.home, m.away) and m.home_score is not None and m.away_score is not None
    ]
    return sum(3 * (margin > 0) + (margin == 0) for margin in margins), sum(margins)
