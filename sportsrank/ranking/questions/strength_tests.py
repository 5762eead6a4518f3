"""Tests of strengths over a period: did each team's change, and were two teams' the same?"""

import numpy as np
from scipy.stats import false_discovery_control

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.names import list_names
from sportsrank.progress import track
from sportsrank.ranking.inference.curves import Curves, normal_outcome
from sportsrank.ranking.inference.procedure import PValues, check_choice
from sportsrank.ranking.models.krc_paper import KrcPaper
from sportsrank.ranking.questions.question import Question
from sportsrank.ranking.questions.verdict import (
    ERROR_RATE,
    TEST_FORMATS,
    Verdict,
    require_matches,
    verdict,
)
from sportsrank.ranking.scope.period import Period
from sportsrank.ranking.scope.ranked_teams import names_of
from sportsrank.results.table import Table

_TIMES = 50
# Times tried, for each one wanted, when two teams were active together for only part of a period.
_OVERSAMPLING = 10


def variation(inquiry: Question, period: Period, p_values: PValues) -> Table:
    """A row for each team that played enough in the period, the surest change first."""
    check_choice("p_values", p_values, PValues)
    days, fields = _days_that_can_differ(inquiry, period)
    teams, left_out = _testable(inquiry, period, fields)
    curves = _curves(inquiry, days, fields)
    if inquiry.published and p_values == "normal":
        scores, scalings = _published_curves(inquiry.published, days, fields, teams)
        outcomes = [
            normal_outcome(a * (s - s.mean())) for s, a in zip(scores, scalings, strict=True)
        ]
    else:
        outcomes = [curves.variation(team, p_values) for team in track(teams.tolist(), "Testing")]
    statistics, p = np.array(outcomes).T
    varies = false_discovery_control(p, method="by") <= ERROR_RATE
    order = np.lexsort((-statistics, p))
    columns = {
        "team": names_of(inquiry.results, teams[order]),
        "statistic": statistics[order],
        "p_value": p[order],
        "varies": varies[order],
        "change": [curves.change(team) for team in teams[order]],
    }
    if varies.any():
        conclusion = f"{varies.sum()} of {len(teams)} teams changed in strength {period}."
    else:
        conclusion = f"The results do not show that any team changed in strength {period}."
    notes = (f"Too few matches to test {list_names(left_out)}.",) if left_out else ()
    formats = {**TEST_FORMATS, "change": "+.2f"}
    return Table(columns, conclusion=conclusion, notes=notes, formats=formats)


def equality(
    inquiry: Question, period: Period, names: tuple[str, str], p_values: PValues
) -> Verdict:
    """Over the part of the period in which both teams were active."""
    check_choice("p_values", p_values, PValues)
    first, second = map(inquiry.results.find_team, names)
    both = " and ".join(names_of(inquiry.results, (first, second)))
    if first == second:
        raise UsageError(f"Name two different teams, not {inquiry.results.teams[first]} twice.")
    require_matches(inquiry, period, first, second)
    pair = np.array([first, second])
    days = _days_together(inquiry, period, pair)
    fields = [np.sort(pair)] * len(days)
    if inquiry.published and p_values == "normal":
        scores, scalings = _published_curves(inquiry.published, days, fields, pair)
        outcome = normal_outcome(scalings[0] * (scores[0] - scores[1]) / np.sqrt(2))
    else:
        outcome = _curves(inquiry, days, fields).equality(first, second, p_values)
    when = f"{'at some time ' if len(days) > 1 else ''}{period.words(days)}"
    claim = f"{both} differed in strength {'over all results' if inquiry.model.static else when}"
    return verdict(outcome.p_value, claim, {"statistic": outcome.statistic})


def _curves(inquiry: Question, days: Floats, fields: list[Ints]) -> Curves:
    ratings = inquiry.model.ratings(days, fields, hindsight=True)
    return Curves(ratings, inquiry.rng, inquiry.procedure)


def _days_that_can_differ(inquiry: Question, period: Period) -> tuple[Floats, list[Ints]]:
    if not inquiry.results.is_dated:
        raise NotEnoughDataError("These results have no dates, so they cannot show change in time.")
    if inquiry.model.static:
        raise UsageError("Static ratings cannot vary. Leave out --static.")
    if len(period.points) == 1:
        raise UsageError("Nothing can vary at one time. Give --season, or --from and --to.")
    days = period.spaced(_TIMES)
    fields = [field.teams for field in inquiry.field.on(days, str(period))]
    kept = [time for time, field in enumerate(fields) if len(field) > 1]
    return days[kept], [fields[time] for time in kept]


def _testable(inquiry: Question, period: Period, fields: list[Ints]) -> tuple[Ints, list[str]]:
    """The teams rated twice that played on two days of the period, and the names of the rest."""
    matches, size = inquiry.model.matches, len(inquiry.results.teams)
    matches = matches.select(period.holds(matches.day))
    sides, days = np.append(matches.home, matches.away), np.tile(matches.day, 2)
    some_day = np.zeros(size, days.dtype)
    some_day[sides] = days
    on_two_days = np.bincount(sides, days != some_day[sides], size) > 0
    rated = np.bincount(np.concatenate([*fields, np.zeros(0, int)]), minlength=size)
    testable = (rated > 1) & on_two_days
    if not testable.any():
        raise NotEnoughDataError(
            f"No team{inquiry.field.description} played on two different days {period}, so there "
            "is no change to test. Choose a longer period."
        )
    left_out = np.flatnonzero(~testable & (rated > 0))
    return np.flatnonzero(testable), names_of(inquiry.results, left_out)


def _days_together(inquiry: Question, period: Period, pair: Ints) -> Floats:
    """Evenly spaced days on which both teams were active."""
    for count in (_TIMES, _TIMES * _OVERSAMPLING):
        days = period.spaced(count)
        fields = [field.teams for field in inquiry.field.on(days, str(period))]
        together = np.array([np.isin(pair, field).all() for field in fields])
        if together.all():
            break
    inquiry.field.require(pair, np.concatenate(fields), days[-1], str(period))
    days = days[together]
    if not len(days):
        both = " and ".join(names_of(inquiry.results, pair))
        raise NotEnoughDataError(f"{both} were never active at the same time {period}.")
    count = 1 if inquiry.model.static else _TIMES
    return np.unique(days[np.linspace(0, len(days) - 1, count).round().astype(int)])


def _published_curves(
    model: KrcPaper, days: Floats, fields: list[Ints], teams: Ints
) -> tuple[list[Floats], list[Floats]]:
    """Each team's π and α on the days when it is in the field."""
    rated = np.concatenate(fields)
    scores = np.exp(np.concatenate(model.strengths(days, fields, hindsight=True).values))
    scalings = np.concatenate([model.scalings(*each) for each in zip(days, fields, strict=True)])
    return [scores[rated == team] for team in teams], [scalings[rated == team] for team in teams]
