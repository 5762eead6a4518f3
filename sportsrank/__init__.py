"""Who is best now, how sure that is, and what comes next."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Imported on first use, so that a command loads only what it needs.
_HOMES = {
    "History": "results.history",
    "League": "domain.league",
    "Match": "domain.match",
    "Ranker": "ranking.ranker",
    "Season": "domain.season",
    "SportsrankError": "errors",
    "Store": "storage.store",
    "Table": "results.table",
    "Team": "domain.team",
    "TournamentScheduler": "tournament.scheduler",
    "backtest": "forecasting.backtest",
    "experiments": "tournament.experiments",
    "forecast": "forecasting.forecast",
    "leagues": "storage.listings",
    "load": "importing.load",
    "matches": "results.listings",
    "odds": "forecasting.odds",
    "read_results": "importing.read",
    "report_season": "reports.season",
    "report_tournament": "reports.tournament",
    "report_weekly": "reports.weekly",
    "seasons": "results.listings",
    "simulate": "tournament.simulation",
    "standings": "results.standings",
    "teams": "results.listings",
    "tune": "forecasting.tune",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
