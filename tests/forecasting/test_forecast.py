import numpy as np
import pytest

from sportsrank import Ranker, forecast
from sportsrank.errors import UnknownNameError, UsageError
from sportsrank.forecasting.season.luck import luck
from sportsrank.results.codes import DecidedBy
from tests.forecasting.seasons import by_team, chances, decider, football, round_robin, unplayed
from tests.leagues import club_rows, doubles_history, history_of

ROWS = round_robin(2020, spread=1) + round_robin(2021, spread=1)


def test_home_advantage_goes_on_neutral_ground():
    ranker = Ranker(football(ROWS))
    neutral = chances(forecast(ranker, "a", "F", neutral=True))[0]
    assert neutral.sum() == pytest.approx(1)
    assert neutral == pytest.approx(chances(forecast(ranker, "F", "A", neutral=True))[0, ::-1])
    assert 0.5 < neutral[0] < chances(forecast(ranker, "A", "F"))[0, 0]


@pytest.mark.parametrize("model", ["krc", "elo", "state-space"])
def test_a_league_on_neutral_ground_forecasts_on_neutral_ground(model):
    fixtures = [("2021-12-01", *two, None, None) for two in ("AF", "FA")]
    neutral = [True] * len(ROWS) + [False, False]
    ranker = Ranker(history_of(ROWS + fixtures, "football", neutral=neutral), model=model)
    named = chances(forecast(ranker, "A", "F"))[0]
    assert named == pytest.approx(chances(forecast(ranker, "F", "A"))[0, ::-1])
    one, other = chances(forecast(ranker))
    assert one == pytest.approx(other[::-1])
    assert chances(forecast(ranker, "A", "F", neutral=False))[0, 0] > named[0]


@pytest.mark.parametrize("model", ["krc", "elo", "state-space"])
@pytest.mark.parametrize("sport", ["basketball", "football"])
def test_a_side_that_played_the_day_before_is_less_likely_to_win(model, sport):
    def lead(tired):
        ranker = Ranker(decider(neutral=True, tired=tired).results, sport=sport, model=model)
        home, _, away = chances(forecast(ranker))[-1]
        return home - away

    assert lead("X") < -0.05
    assert lead(None) == pytest.approx(0, abs=1e-3)
    assert lead("Y") > 0.05


def test_later_matches_are_the_coming_fixtures():
    ranker = Ranker(football(ROWS))
    assert len(forecast(ranker, as_of=ROWS[44][0])) == 15
    week = forecast(ranker, as_of=ROWS[44][0], days=7)
    assert set(zip(week["home"], week["away"], strict=True)) == {row[1:3] for row in ROWS[45:48]}


def test_no_fixtures_and_few_matches_are_said():
    none = forecast(Ranker(football(ROWS)))
    assert (len(none), none.notes[0][:27]) == (0, "There are no fixtures left.")
    early = forecast(Ranker(football(ROWS[:3] + unplayed(ROWS[3:6]))))
    assert early.notes[0].startswith("Too few matches")


@pytest.mark.parametrize(
    ("teams", "options", "error"),
    [
        (["A"], {}, UsageError),
        (["A", "a"], {}, UsageError),
        ([], {"neutral": True}, UsageError),
        (["A", "B"], {"days": 3}, UsageError),
        (["A", "Z"], {}, UnknownNameError),
        ([], {"scores": True}, UsageError),
        ([], {"surface": "clay"}, UsageError),
        (["A", "B"], {"surface": "clay"}, UsageError),
        (["A", "B"], {"best_of": 5}, UsageError),
    ],
)
def test_a_request_that_makes_no_sense_is_refused(teams, options, error):
    with pytest.raises(error):
        forecast(Ranker(football(ROWS)), *teams, **options)


def test_narrow_wins_and_heavy_defeats_are_lucky():
    def scores(at, home, away):
        ours = (0, 6) if at % 4 == 0 else (1, 0)
        return ours if home == "C" else ours[::-1]

    rows = [
        (day, home, away, *(scores(at // 3, home, away) if "C" in (home, away) else score))
        for at, (day, home, away, *score) in enumerate(ROWS)
    ]
    found = luck(Ranker(football(rows)))
    assert found["team"][0] == "C"
    assert abs(sum(found["luck"])) < 0.1 * sum(found["points"])
    schedule = by_team(found, "schedule")
    assert schedule["F"] > 0 > schedule["A"]


def test_luck_expects_the_extra_point_that_overtime_hands_out():
    rows = [(day, home, away, 2 + (a > b), 2 + (a <= b)) for day, home, away, a, b in ROWS]
    late = [DecidedBy.OVERTIME if at % 3 == 0 else 0 for at in range(len(rows))]
    found = luck(Ranker(history_of(rows, "hockey", decided_by=late)))
    assert sum(found["expected_points"]) == pytest.approx(2 * 30 + 10)


def test_coming_fixtures_are_those_of_one_season():
    ranker = Ranker(football(ROWS))
    assert len(forecast(ranker, as_of=ROWS[26][0])) == 3
    assert len(forecast(ranker, as_of="2020-12-31")) == 30


def test_a_fixture_later_on_the_day_of_the_last_result_is_still_to_come():
    assert len(forecast(Ranker(football(ROWS[:-2] + unplayed(ROWS[-2:]))))) == 2


def test_answers_long_after_the_last_result_say_so():
    ranker = Ranker(football(round_robin(2020)))
    for as_of, warned in (("2020-12-01", False), ("2030-01-01", True)):
        for table in (ranker.rank(as_of), forecast(ranker, "A", "B", as_of=as_of)):
            assert ("The last result was on 2020-04-04" in "".join(table.notes)) is warned


def test_a_match_between_groups_that_never_met_is_called_a_guess():
    ranker = Ranker(football(round_robin(2020, "ABCD") + round_robin(2020, "WXYZ")))
    assert "A v Z are a guess" in forecast(ranker, "A", "Z").notes[0]
    assert not forecast(ranker, "A", "D").notes


def test_partners_need_not_have_played_together():
    rows = club_rows(np.linspace(2, -2, 8))
    ranker = Ranker(doubles_history([row for row in rows if "P00/P01" not in row]))
    (row,) = forecast(ranker, "p01 / P00", "P07/P06")
    assert (row["home"], row["away"]) == ("P00/P01", "P06/P07")
    assert row["p_home"] == pytest.approx(forecast(ranker, "P06/P07", "P00/P01")["p_away"][0])
    assert row["p_home"] > forecast(ranker, "P00/P05", "P06/P07")["p_home"][0] > 0.5
    with pytest.raises(UsageError, match="named twice"):
        forecast(ranker, "P00/P01", "P01/P02")
    with pytest.raises(UnknownNameError, match="no player 'Zed'"):
        forecast(ranker, "P00/Zed", "P01/P02")


def test_a_withdrawn_teams_fixtures_are_not_forecast():
    rows = round_robin(2021)
    history = football(rows[:9] + unplayed(rows[9:]))
    found = forecast(Ranker(history.with_settings({"withdrawn": "A"}, season="2021")))
    assert len(found) == sum("A" not in row[1:3] for row in rows[9:])
