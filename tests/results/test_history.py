import numpy as np
import pytest

from sportsrank.errors import NotEnoughDataError, SportsrankError, UnknownNameError, UsageError
from sportsrank.results.active import active_teams
from sportsrank.results.codes import Status
from sportsrank.results.days import sunday_before, to_date, to_day
from tests.leagues import history_of

ROWS = [
    ("2023-03-01", "Ash", "Birch", 2, 0),
    ("2023-03-01", "Cedar", "Damson", 1, 1),
    ("2024-03-01", "Ash", "Elm", 0, 1),
    ("2024-03-08", "Birch", "Ash", None, None),
]


def active(history, date):
    (found,) = active_teams(history, [to_day(date)])
    return {history.teams[team]: played for team, played in zip(*found, strict=True)}


def test_rows_are_put_in_order_and_outcomes_follow_from_scores():
    history = history_of(ROWS[::-1])
    assert [history.teams[team] for team in history.home] == ["Ash", "Cedar", "Ash", "Birch"]
    np.testing.assert_array_equal(history.outcome, [1, 0.5, 0, np.nan])
    assert to_date(history.last_result_day).isoformat() == "2024-03-01"


def test_until_turns_later_results_into_fixtures():
    earlier = history_of(ROWS).until("2024-02-29")
    assert earlier.status.tolist() == [Status.PLAYED] * 2 + [Status.SCHEDULED] * 2
    assert np.isnan([earlier.home_score[2], earlier.away_score[2], earlier.outcome[2]]).all()
    with pytest.raises(NotEnoughDataError):
        earlier.until("2000-01-01").as_of_day(None)


def test_a_history_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        history_of(ROWS).outcome[0] = 0


def test_a_team_cannot_play_itself():
    with pytest.raises(SportsrankError, match="itself"):
        history_of([("2024-01-01", "Ash", "Ash", 1, 0)])


def test_results_with_no_dates_are_simultaneous():
    history = history_of([(None, *row[1:]) for row in ROWS])
    assert not history.is_dated
    assert len(set(history.day)) == 1


def test_names_are_found_in_any_case_and_near_misses_are_suggested():
    history = history_of(ROWS)
    assert history.teams[history.find_team(" BIRCH ")] == "Birch"
    with pytest.raises(UnknownNameError, match="Did you mean 'Cedar'"):
        history.find_team("Ceder")


def test_last_seasons_teams_stay_active_until_the_line_up_is_known():
    assert active(history_of(ROWS), "2023-12-31") == {"Ash": 1, "Birch": 1, "Cedar": 1, "Damson": 1}
    assert set(active(history_of(ROWS), "2024-03-01")) == {"Ash", "Birch", "Cedar", "Damson", "Elm"}
    complete = history_of([*ROWS, ("2024-03-08", "Cedar", "Elm", None, None)])
    assert active(complete, "2024-03-01") == {"Ash": 1, "Birch": 0, "Cedar": 0, "Elm": 1}


def test_a_year_round_sport_ranks_those_who_played_within_its_window():
    assert active(history_of(ROWS, "tennis"), "2024-03-09") == {"Ash": 1, "Elm": 1}


def test_a_readers_week_ends_on_the_weekday_that_is_set():
    history = history_of([("2016-01-17", "A", "B", 1, 0)], "football")
    days = to_day("2016-01-16") + np.arange(3)
    assert (history.week_end(days) - days).tolist() == [1, 0, 6]
    assert (history.with_settings({"week_ends": "Saturday"}).week_end(days) - days).tolist() == [
        0,
        6,
        5,
    ]


def test_what_is_called_off_is_known_unless_later_results_are_hidden():
    rows = [
        ("2016-01-10", "A", "B", 1, 0),
        ("2016-01-17", "B", "A", 1, 0),
        ("2016-01-24", "A", "B", None, None),
    ]
    history = history_of(rows, status=[Status.PLAYED, Status.PLAYED, Status.CANCELLED])
    assert history.until("2016-01-17").status[-1] == Status.CANCELLED
    assert history.until("2016-01-10").status[-1] == Status.SCHEDULED


def test_weeks_end_on_sunday():
    assert sunday_before(to_day("2016-01-18")) == to_day("2016-01-17")
    assert sunday_before(to_day("2016-01-17")) == to_day("2016-01-10")


def test_a_date_that_is_not_iso_is_refused():
    with pytest.raises(UsageError, match="2016-01-18"):
        to_day("01/02/2016")
