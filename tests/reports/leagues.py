"""Made-up leagues of the shapes that reports must cope with."""

from dataclasses import replace
from itertools import cycle

import numpy as np

from tests.forecasting.structured import structured_season
from tests.leagues import history_of, simulated_rows

# Strongest first, so that the first few are named in charts and headlines.
ODD_NAMES = (
    "<script>x()</script>",
    "Ca$h | Carry $x^2$",
    "東京クラブ",
    "النادي الأهلي",
    "../../outside",
    "A/B",
    "a/b",
    "A|B",
    '=SUM(1,"2")',
    "*São* [Telmo](x) &amp; `co` {{ 7 * 7 }} of the Extraordinarily Longwindedlynamed Division",
)
_LONG_ENDINGS = (
    "Donaudampfschiffahrtsklub",
    "and District Working Men's Club",
    "Llanfairpwllgwyngyllgoger Town",
    "FC",
)


def with_long_names(history):
    return replace(history, teams=tuple(map("{} {}".format, history.teams, cycle(_LONG_ENDINGS))))


def cup_with_long_names():
    """Eight groups, all played, and four rounds of a bracket to come."""
    history = with_long_names(replace(structured_season("world-cup-32"), memberships=()))
    return history.with_groups(
        {group: history.teams[4 * at : 4 * at + 4] for at, group in enumerate("ABCDEFGH")}
    )


def first_week():
    return history_of(
        [
            ("2025-09-06", "Anchor", "Bell", 3, 1),
            ("2025-09-06", "Crown", "Dragon", 2, 2),
            ("2025-09-07", "Eagle", "Fox", 0, 1),
        ],
        "football",
    )


def wins_and_losses(sport="generic", *, dated=True, **options):
    rows = simulated_rows(**options)
    return history_of(
        [(day if dated else None, home, away, None, None) for day, home, away, *_ in rows],
        sport,
        outcome=[float(row[3] > row[4]) for row in rows],
        neutral=np.ones(len(rows), bool),
    )


def conferences():
    history = history_of(simulated_rows(teams=8, rounds=20), "basketball")
    groups = {"East": history.teams[::2], "West": history.teams[1::2], "Big": history.teams[:3]}
    return history.with_groups(groups).with_settings(
        {"zones": "playoffs=1-2 in East+West", "format": "listed"}
    )


def tour():
    return wins_and_losses("tennis", teams=90, rounds=14)
