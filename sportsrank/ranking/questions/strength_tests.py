"""Tests of strengths over a period: did each team's change, and were two teams' the same?"""

import numpy as np

from sportsrank.arrays import Floats, Ints
from sportsrank.errors import NotEnoughDataError, UsageError
from sportsrank.names import list_names
from sportsrank.parallel import one_blas_thread
from sportsrank.progress import track
from sportsrank.ranking.inference.curves import Curves, discoveries, normal_test
from sportsrank.ranking.inference.procedure import PValues, check_choice
from sportsrank.ranking.questions.question import Question
from sportsrank.ranking.questions.verdict import (
    ERROR_RATE,
    TEST_FORMATS,
    Verdict,
    require_matches,
    verdict,
)
from sportsrank.ranking.scope.period import Period
from sportsrank.ranking.scope.ranked_teams import find_entrant, names_of
from sportsrank.results.active import entries
from sportsrank.results.table import Table

_TIMES = 50
# If two teams were active together for only part of a period, this many times more are tried.
_OVERSAMPLING = 10


@one_blas_thread()
def variation(question: Question, period: Period, p_values: PValues) -> Table:
    """A row for each team that played enough in the period, with the smallest p-value first."""
    check_choice("p_values", p_values, PValues)
    days, ranked = _days_that_can_differ(question, period)
    teams, left_out = _testable(question, period, ranked)
    curves = _curves(question, days, ranked)
    if own := _asymptotic_curves(question, days, ranked, teams, p_values):
        tests = [normal_test(scaling * (score - score.mean())) for score, scaling in own]
    else:
        tests = [curves.variation(team, p_values) for team in track(teams.tolist(), "Testing")]
    statistics, p = np.array(tests).T
    varies = discoveries(p, ERROR_RATE)
    order = np.lexsort((-statistics, p))
    columns = {
        "team": names_of(question.results, teams[order]),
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


@one_blas_thread()
def equality(
    question: Question, period: Period, names: tuple[str, str], p_values: PValues
) -> Verdict:
    """Test two teams over the part of the period in which both were active."""
    check_choice("p_values", p_values, PValues)
    first, second = (find_entrant(question.results, name) for name in names)
    both = " and ".join(names_of(question.results, (first, second)))
    if first == second:
        raise UsageError(f"Name two different teams, not {question.results.teams[first]} twice.")
    require_matches(question, period, first, second)
    pair = np.array([first, second])
    days = _days_together(question, period, pair)
    ranked = [np.sort(pair)] * len(days)
    if own := _asymptotic_curves(question, days, ranked, pair, p_values):
        (score, scaling), (rival_score, _) = own
        test = normal_test(scaling * (score - rival_score) / np.sqrt(2))
    else:
        test = _curves(question, days, ranked).equality(first, second, p_values)
    when = f"{'at some time ' if len(days) > 1 else ''}{period.words(days)}"
    claim = f"{both} differed in strength {'over all results' if question.model.static else when}"
    return verdict(test.p_value, claim, {"statistic": test.statistic})


def _curves(question: Question, days: Floats, ranked: list[Ints]) -> Curves:
    ratings = question.model.ratings(days, ranked, hindsight=True)
    return Curves(ratings, question.rng, question.procedure)


def _days_that_can_differ(question: Question, period: Period) -> tuple[Floats, list[Ints]]:
    if not question.results.is_dated:
        raise NotEnoughDataError("These results have no dates, so they cannot show change in time.")
    if question.model.static:
        raise UsageError("Static ratings cannot vary. Leave out --static.")
    if len(period.points) == 1:
        raise UsageError("Nothing can vary at one time. Give --season, or --from and --to.")
    days = period.spaced(_TIMES)
    ranked = question.ranked.teams_on(days, str(period))
    kept = [time for time, each in enumerate(ranked) if len(each) > 1]
    return days[kept], [ranked[time] for time in kept]


def _testable(question: Question, period: Period, ranked: list[Ints]) -> tuple[Ints, list[str]]:
    """The teams rated twice that played on two days of the period, and the names of the rest."""
    matches, size = question.model.matches, len(question.results.teams)
    matches = matches.select(period.holds(matches.day))
    entrant, row = entries(matches)
    days = matches.day[row]
    some_day = np.zeros(size, days.dtype)
    some_day[entrant] = days
    on_two_days = np.bincount(entrant, days != some_day[entrant], size) > 0
    rated = np.bincount(np.concatenate([*ranked, np.zeros(0, int)]), minlength=size)
    testable = (rated > 1) & on_two_days
    if not testable.any():
        raise NotEnoughDataError(
            f"No team{question.ranked.description} played on two different days {period}, so there "
            "is no change to test. Choose a longer period."
        )
    left_out = np.flatnonzero(~testable & (rated > 0))
    return np.flatnonzero(testable), names_of(question.results, left_out)


def _days_together(question: Question, period: Period, pair: Ints) -> Floats:
    """Evenly spaced days on which both teams were active."""
    for count in (_TIMES, _TIMES * _OVERSAMPLING):
        days = period.spaced(count)
        ranked = question.ranked.teams_on(days, str(period))
        together = np.array([np.isin(pair, each).all() for each in ranked])
        if together.all():
            break
    question.ranked.require(pair, np.concatenate(ranked), days[-1], str(period))
    days = days[together]
    if not len(days):
        both = " and ".join(names_of(question.results, pair))
        raise NotEnoughDataError(f"{both} were never active at the same time {period}.")
    count = 1 if question.model.static else _TIMES
    return np.unique(days[np.linspace(0, len(days) - 1, count).round().astype(int)])


def _asymptotic_curves(
    question: Question, days: Floats, ranked: list[Ints], teams: Ints, p_values: PValues
) -> list[tuple[Floats, Floats]] | None:
    """Each team's part of :meth:`Model.asymptotic_curves`, if the test is to use them."""
    if p_values != "normal" or not (curves := question.model.asymptotic_curves(days, ranked)):
        return None
    (scores, scalings), rated = curves, np.concatenate(ranked)
    return [(scores[rated == team], scalings[rated == team]) for team in teams]
