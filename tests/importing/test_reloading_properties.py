"""A made-up season is published week by week, with slips that later copies mend."""

from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import date, timedelta

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sportsrank import SportsrankError, Store
from tests.databases import counts, load_rows, stored_rows

TEAMS = ("Ayr", "Bude", "Cork", "Deal")
DAYS = 28
few = settings(max_examples=25, phases=[Phase.generate])


@dataclass(frozen=True)
class Game:
    home: str
    away: str
    day: int
    score: tuple[int, int]
    planned: int
    """The day on which it was listed until then, if that is earlier than ``day``."""

    def row(self, today):
        day = self.planned if today < self.planned else self.day
        score = "{},{}".format(*self.score) if self.day <= today else ","
        return f"{date(2024, 9, 1) + timedelta(day)},{self.home},{self.away},{score}"


@st.composite
def games(draw):
    home, away, *_ = draw(st.permutations(TEAMS))
    day = draw(st.integers(0, DAYS))
    planned = day - draw(st.sampled_from([0, 0, 0, 0, min(day, 3), min(day, 10)]))
    return Game(home, away, day, draw(st.tuples(*[st.integers(0, 2)] * 2)), planned)


seasons = st.lists(games(), min_size=4, max_size=24)
todays = st.lists(st.integers(0, DAYS), min_size=1, max_size=3)


@pytest.fixture(scope="module")
def empty():
    with Store(":memory:") as store:

        @contextmanager
        def for_one_example():
            example = store.session.begin_nested()
            try:
                yield store
            finally:
                example.rollback()
                store.session.expunge_all()

        yield for_one_example


def publish(store, season, today, **options):
    """The options answer the load's question, if it asks one. With none, it is left at that."""
    rows = [game.row(today) for game in season]
    try:
        return load_rows(store, *rows, season="S")
    except SportsrankError:
        return load_rows(store, *rows, season="S", **options) if options else None


def results(rows):
    return sorted(row for row in rows if not row.endswith(","))


def final(season):
    return sorted(game.row(DAYS) for game in season)


@few
@given(seasons, todays)
def test_each_newer_copy_is_mirrored_and_loads_twice_unchanged(empty, season, days):
    with empty() as store:
        for today in sorted(days):
            publish(store, season, today, intent="update")
            assert stored_rows(store) == sorted(game.row(today) for game in season)
        assert counts(publish(store, season[::-1], max(days))) == (0, 0, len(season), 0)


@few
@given(seasons, todays)
def test_copies_in_any_order_keep_exactly_the_results_seen(empty, season, days):
    with empty() as store:
        for today in days:
            publish(store, season, today)
        assert results(stored_rows(store)) == results(game.row(max(days)) for game in season)
        assert len(stored_rows(store)) == len(season)


@few
@given(seasons, st.permutations(range(5)), st.booleans())
def test_single_weeks_in_any_order_add_up(empty, season, weeks, schedule_first):
    with empty() as store:
        if schedule_first:
            publish(store, season, -1)
        for week in weeks:
            if played := [game for game in season if game.day // 7 == week]:
                publish(store, played, DAYS, intent="append")
        assert results(stored_rows(store)) == final(season)


@few
@given(seasons, st.data())
def test_corrected_scores_are_taken(empty, season, data):
    wrong = data.draw(st.sets(st.sampled_from(range(len(season)))))
    slipped = [replace(g, score=(7, n)) if n in wrong else g for n, g in enumerate(season)]
    with empty() as store:
        publish(store, slipped, DAYS)
        assert counts(publish(store, season, DAYS, intent="update"))[0] == 0
        assert stored_rows(store) == final(season)


@few
@given(seasons, st.data())
def test_whatever_is_done_by_hand_survives_the_same_file(empty, season, data):
    edits = st.sampled_from(
        [None, {"home_score": 9, "away_score": 0}, {"date": "2024-09-10"}, {"status": "postponed"}]
    )
    today = data.draw(st.integers(0, DAYS))
    with empty() as store:
        publish(store, season, today)
        matches = list(store.league().season("S").matches)
        for place, edit in data.draw(st.dictionaries(st.integers(0, 3), edits)).items():
            if edit:
                matches[place].correct(**edit)
            else:
                matches[place].remove()
        before = stored_rows(store)
        assert counts(publish(store, season, today))[:2] == (0, 0)
        assert stored_rows(store) == before
