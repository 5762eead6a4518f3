"""An answer about a day depends neither on later results nor on what a Ranker was asked before."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from sportsrank import Ranker, forecast
from sportsrank.ranking.models import base
from sportsrank.ranking.models.chances.pairings import Pairings
from sportsrank.ranking.models.krc.evidence import Evidence
from sportsrank.results.codes import Stage
from sportsrank.results.days import to_date
from sportsrank.results.extras import with_extras
from sportsrank.results.history import Adjustment
from tests.leagues import club_rows, doubles_history, history_of, simulated_history, simulated_rows


def pyramid(rng):
    """Two divisions with promotion, shots, and a cup that has an outsider from the second year."""
    rows, order = [], np.arange(12)
    for year in (2020, 2021, 2022):
        for week in range(14):
            day = str(np.datetime64(f"{year}-02-01") + 7 * week)
            fields = {0: order[:6], 1: order[6:]}
            if week % 5 == 4:
                fields = {2: np.append(order[1:], 12 * (year > 2020))}
            for competition, teams in fields.items():
                for home, away in rng.permutation(teams).reshape(-1, 2):
                    goals = rng.poisson(1.4 * np.exp(np.array([1, -1]) * (away - home) / 15))
                    rows.append((day, f"T{home:02}", f"T{away:02}", *goals, competition))
        order[[5, 6]] = order[[6, 5]]
    rows.sort()
    competition = np.array([row[5] for row in rows])
    stage = np.where(competition == 2, Stage.PLAYOFF, Stage.REGULAR)
    league = history_of([row[:5] for row in rows], "football", stage=stage)
    league = replace(league, competition=competition, competitions=("A", "B", "Cup"))
    goals = np.column_stack((league.home_score, league.away_score))
    return with_extras(league, shots=rng.poisson(6 + 3 * goals))


def tour(rng):
    rows = [
        (day, home, away, *(12, max(0, 11 - abs(x - y) // 3))[:: 1 if x > y else -1])
        for day, home, away, x, y in simulated_rows(10, 25, seasons=2, seed=rng)
    ]
    league = history_of(rows, "tennis", neutral=True)
    surface, sets = (rng.choice(each, len(league)) for each in (["clay", "hard"], [3, 5]))
    return with_extras(league, surface=surface, best_of=sets)


def doubles(rng):
    return doubles_history(club_rows(rng.normal(size=8), nights=30, seed=rng))


def eventful(league, rng):
    """With two tunings, a deduction, heavy defeats, and a mistyped score near the end."""
    first, second = map(to_date, np.sort(rng.choice(league.day[20:], 2)))
    configuration = league.configuration.set("link.home", 0.05, since=first)
    for key, value in {"krc.bandwidth": 40, "elo.k": 60, "state_space.spread": 2}.items():
        configuration = configuration.set(key, value, since=second)
    scores, home_wins = league.home_score.copy(), np.flatnonzero(league.outcome == 1)
    scores[home_wins[[12, 25]]] += 5 * np.abs(league.home_score - league.away_score).mean()
    scores[home_wins[-1]] = 999
    deduction = Adjustment(league.players_of(0)[0], league.seasons[-1], -3, second)
    return replace(league, configuration=configuration, home_score=scores, adjustments=(deduction,))


def questions(league, day):
    two = [league.teams[side] for side in (league.home[0], league.away[0])]
    # Even a pairing that claims to know later results gets none.
    last = Pairings.weekly(league, np.arange(len(league))[-4:])
    return [
        lambda ranker: ranker.likely_ranks(day).columns,
        lambda ranker: ranker.rank(day, draws=200).columns,
        lambda ranker: ranker.history(as_of=day, start=0.8).columns,
        lambda ranker: ranker.history(as_of=day, at=[0.3, 0.6, 1], hindsight=False).columns,
        lambda ranker: forecast(ranker, *two, as_of=day).columns,
        lambda ranker: {"chances": ranker.model(day).predict(last)},
    ]


@pytest.mark.parametrize(
    ("make", "model"),
    [(make, model) for make in (pyramid, tour) for model in ("krc", "state-space", "elo")]
    + [(doubles, "state-space")],
)
def test_questions_in_any_order_get_the_answers_of_their_own_day(make, model, monkeypatch):
    monkeypatch.setattr(base, "_LINK_MATCHES", 40)
    rng = np.random.default_rng(3)
    league = eventful(make(rng), rng)
    days = [league.day[0], *rng.choice(league.day, 4) + rng.integers(3, size=4), league.day[-2] - 1]
    asked = [(day, each) for day in map(to_date, days) for each in questions(league, day)]
    ranker = Ranker(league, model=model)
    ranker.model()
    for at in rng.permutation(len(asked)):
        day, question = asked[at]
        found, expected = question(ranker), question(Ranker(league.until(day), model=model))
        for name, column in expected.items():
            if np.asarray(column).dtype == float:
                np.testing.assert_allclose(found[name], column, 0, 1e-9, err_msg=f"{name} on {day}")
            else:
                np.testing.assert_array_equal(found[name], column, f"{name} on {day}")


def test_likely_ranks_are_those_of_rank():
    ranker = Ranker(simulated_history())
    likely, ranking = ranker.likely_ranks(), ranker.rank()
    assert all(likely[name] == ranking[name] for name in likely.columns)


def test_the_evidence_is_gathered_once_for_each_tuning(monkeypatch):
    league = simulated_history(seasons=2)
    tuned = league.configuration.set("link.home", 0.05, since=date(2021, 1, 15))
    gathered, gather = [], Evidence.__init__

    def counted(evidence, history, **options):
        gathered.append(history)
        gather(evidence, history, **options)

    monkeypatch.setattr(Evidence, "__init__", counted)
    ranker = Ranker(replace(league, configuration=tuned), model="krc")
    for day in [None, "2020-01-20", "2020-03-29", "2020-10-01", "2021-01-31", "2021-03-07"]:
        ranker.likely_ranks(day)
    assert len(gathered) <= 3
