"""A season's odds and what is at stake next, both from one simulation."""

from dataclasses import replace

from sportsrank.forecasting.season.final_positions import final_positions
from sportsrank.forecasting.season.odds import season_odds
from sportsrank.forecasting.season.playout import Playout
from sportsrank.forecasting.season.stakes import Stakes
from sportsrank.results.table import Table


def odds_and_stakes(playout: Playout, runs: int, *, days: int, matches: int) -> tuple[Table, Table]:
    """What ``odds`` gives, with a column for each aim, and ``stakes`` for a few ``matches``."""
    notes, at_stake = playout.notes, Stakes(playout, days)
    watch = at_stake.add_up if len(at_stake) else None
    final = final_positions(playout, runs, every_position=False, watch=watch)
    odds = season_odds(playout, final, None)
    rows = [*map(playout.season.names.index, odds["team"])]
    aims = {f"p_{name}": share[rows] for name, share in final.outcomes(playout.aims).items()}
    odds = replace(odds, columns={**odds.columns, **aims}, notes=notes)
    return odds, Table(at_stake.columns(final.watched, runs, matches))
