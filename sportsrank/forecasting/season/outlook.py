"""A season's odds and what is at stake next, both from one simulation."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from sportsrank.arrays import Seed
from sportsrank.forecasting.season.final_positions import final_positions
from sportsrank.forecasting.season.odds import season_odds
from sportsrank.forecasting.season.playout import Playout
from sportsrank.forecasting.season.stakes import Stakes
from sportsrank.ranking.ranker import Ranker
from sportsrank.results.season import SeasonSoFar
from sportsrank.results.table import Table


class Outlook(NamedTuple):
    playout: Playout
    odds: Table
    """As ``odds`` gives them for the same runs and seed."""
    stakes: Table
    """Likewise the first row of each of the first few matches of ``stakes``."""

    @classmethod
    def of(
        cls,
        ranker: Ranker,
        season: SeasonSoFar,
        day: int,
        *,
        runs: int,
        seed: Seed,
        days: int,
        matches: int,
    ) -> Self:
        playout = Playout(ranker, season, day, (), None, np.random.default_rng(seed))
        notes, at_stake = playout.notes, Stakes(playout, days)
        watch = at_stake.add_up if len(at_stake) else None
        final = final_positions(playout, runs, every_position=False, watch=watch)
        odds = replace(season_odds(playout, final, None), notes=notes)
        return cls(playout, odds, Table(at_stake.columns(final.watched, runs, matches)))
