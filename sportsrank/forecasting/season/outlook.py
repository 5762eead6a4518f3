"""A season's odds and what is at stake next, both from one simulation."""

from dataclasses import replace

from sportsrank.forecasting.season.final_positions import final_positions
from sportsrank.forecasting.season.odds import season_odds
from sportsrank.forecasting.season.playout import Playout
from sportsrank.forecasting.season.stakes import Stakes
from sportsrank.results.table import Table


def odds_and_stakes(playout: Playout, runs: int, *, days: int, matches: int) -> tuple[Table, Table]:
    """What ``odds`` gives, and the first row of the first few ``matches`` that ``stakes`` does."""
    notes, at_stake = playout.notes, Stakes(playout, days)
    watch = at_stake.add_up if len(at_stake) else None
    final = final_positions(playout, runs, every_position=False, watch=watch)
    odds = replace(season_odds(playout, final, None), notes=notes)
    return odds, Table(at_stake.columns(final.watched, runs, matches))
