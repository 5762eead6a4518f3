"""The note on method, settings and data that ends each page about a league."""

import numpy as np

from sportsrank.ranking.scope.ranked_teams import SMALL_LEAGUE, sets_min_played
from sportsrank.reports.output.rendering import MethodNote
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.words import capitalised, counted, long_date, plural
from sportsrank.results.days import to_date

_MODELS = {
    "krc": "Kernel Rank Centrality, in which recent matches count most",
    "krc-paper": "Kernel Rank Centrality as published, which counts only wins and losses",
    "state-space": "a state-space model, which follows each strength as it drifts",
    "elo": "Elo ratings, which move after every match",
}
_RULES = ("points", "tiebreakers", "format", "zones")


def league_method(
    scope: ReportScope, competition: str | None = None, **more_details: str
) -> MethodNote:
    """The details give the rules of that ``competition``, or else of the report's."""
    noun = scope.noun
    summary = {
        "Method": (
            f"The power ranking orders {plural(noun)} by strength, judged from their results and "
            "allowing for whom they played and where. "
            "Every forecast and chance here comes from those same strengths."
        ),
        "Data": data_note(scope),
    }
    details = {
        "Model": f"{capitalised(_MODELS.get(scope.ranker.model_name, scope.ranker.model_name))}.",
        "Settings": _settings(scope, scope.competition if competition is None else competition),
        "Rating": (
            f"Log-strength, where 0 is the average ranked {noun}. On neutral ground a gap of 0.4 "
            "makes the stronger side about a 60–40 favourite, and a gap of 1.1 about 75–25."
        ),
        "Likely rank": (
            f"The shortest run that holds a {noun}'s rank in 95% of the draws of all strengths. "
            f"It is right about 95% of the time, on average over {plural(noun)}."
        ),
    }
    return MethodNote(summary, details | {capitalised(k): text for k, text in more_details.items()})


def _settings(scope: ReportScope, competition: str | None) -> str:
    configuration, model = scope.configuration, scope.ranker.model_name
    values = {k: value for k, (value, _) in configuration.values(scope.season, competition).items()}
    section = f"{model.replace('-', '_')}."
    keys = [key for key in values if key in (f"{section}kernel", f"{section}bandwidth")]
    keys += [
        each.key for each in configuration.overrides if each.key.startswith((section, "link."))
    ]
    keys += ["active_days", "min_played"] if scope.is_year_round else _RULES
    if values["min_played"] and not sets_min_played(scope.ranker.results):
        values["min_played"] = f"{values['min_played']} where over {SMALL_LEAGUE} are active"
    listed = (f"{key} {values[key]}" for key in dict.fromkeys(keys) if values[key] != "")
    return f"Sport {configuration.sport}; model {model}; {'; '.join(listed)}."


def data_note(scope: ReportScope) -> str:
    league = scope.ranker.results
    played = league.played.select(slice(np.searchsorted(league.played.day, scope.day, "right")))
    is_side = np.zeros(len(league.teams), bool)
    is_side[played.home] = is_side[played.away] = True
    entrants = counted(len(np.unique(league.players(np.flatnonzero(is_side))[0])), scope.noun)
    size = f"{capitalised(counted(len(played), 'match'))} among {entrants}"
    if len(league.competitions) > 1:
        size += " in all competitions"
    if scope.date is None:
        return f"{size}. They have no dates, so all count alike."
    first, last = (long_date(to_date(day)) for day in played.day[[0, -1]])
    period = f"on {first}" if first == last else f"from {first} to {last}"
    return f"{size}, {period}. No result after {long_date(scope.date)} is used."
