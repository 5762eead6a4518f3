from datetime import date

import pytest

from sportsrank.errors import SportsrankError
from sportsrank.settings.configuration import Configuration
from sportsrank.settings.presets import sports


@pytest.mark.parametrize("sport", sports())
def test_every_preset_is_valid_and_each_value_can_be_typed_back(sport):
    configuration = preset = Configuration(sport)
    for key, (value, _) in preset.values().items():
        configuration = configuration.set(key, value)
    assert configuration.settings() == preset.settings()


def test_a_seasons_rule_beats_the_leagues_and_stays_in_its_season():
    configuration = Configuration().set("points", "2-1-0", season="1990").set("points", "4-2-0")
    assert configuration.values("1990")["points"] == ("2-1-0", "season 1990")
    assert configuration.values("1991")["points"] == ("4-2-0", "league")


def test_a_tuned_value_is_not_seen_before_its_date():
    tuned = Configuration("basketball").set("krc.bandwidth", 30, since=date(2020, 6, 1))
    assert tuned.until(date(2020, 6, 1)).settings().krc.bandwidth == 30
    assert tuned.until(date(2020, 5, 31)) == Configuration("basketball")


@pytest.mark.parametrize(
    ("key", "value", "season", "message"),
    [
        ("bandwith", "30", None, "Did you mean 'krc.bandwidth'"),
        ("krc.bandwidth", "-3", None, "krc.bandwidth cannot be '-3'"),
        ("krc.bandwidth", "nan", None, "krc.bandwidth cannot be 'nan'"),
        ("model", "glicko", None, "'state-space' or 'elo'"),
        ("model", "elo", "2020", "whole league"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(key, value, season, message):
    with pytest.raises(SportsrankError, match=message):
        Configuration().set(key, value, season=season)


def test_an_unknown_sport_gets_the_nearest():
    with pytest.raises(SportsrankError, match="basketball"):
        Configuration("basket ball")


def test_tuning_for_an_earlier_day_does_not_replace_a_later_tuning():
    tuned = Configuration().set("krc.bandwidth", 90, since=date(2019, 1, 1))
    tuned = tuned.set("krc.bandwidth", 50, since=date(2015, 1, 1))
    assert tuned.settings().krc.bandwidth == 90
    assert tuned.until(date(2016, 1, 1)).settings().krc.bandwidth == 50
    assert tuned.set("krc.bandwidth", 70).settings().krc.bandwidth == 70
