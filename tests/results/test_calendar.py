import pytest

from sportsrank.results.calendar import infer_seasons
from sportsrank.results.days import to_day


def weekly(*spells):
    """Match days a week apart, for each "first last" spell."""
    ends = [[to_day(day) for day in spell.split()] for spell in spells]
    return sorted({day for first, last in ends for day in (*range(first, last, 7), last)})


LEAGUES = {
    "winter": {"2022-23": ["2022-08-06 2023-05-28"], "2023-24": ["2023-08-12 2023-10-28"]},
    "summer": {
        "2022": ["2022-03-05 2022-06-04", "2022-07-30 2022-11-05"],
        "2023": ["2023-02-25 2023-10-21"],
    },
    "long winter break": {
        "2021-22": ["2021-07-23 2021-11-06", "2022-04-02 2022-05-21"],
        "2022-23": ["2022-07-15 2022-11-12", "2023-03-04 2023-06-03"],
    },
    "suspended until June": {
        "2019-20": ["2019-08-09 2020-03-09", "2020-06-17 2020-07-26"],
        "2020-21": ["2020-09-12 2021-05-23"],
        "2021-22": ["2021-08-13 2022-05-22"],
    },
    "suspended until the end of July": {
        "2019-20": ["2019-10-22 2020-03-11", "2020-07-30 2020-10-11"],
        "2020-21": ["2020-12-22 2021-07-20"],
        "2021-22": ["2021-10-19 2022-06-16"],
    },
    "over by the end of March": {
        "2022-23": ["2022-08-20 2023-03-25"],
        "2023-24": ["2023-08-12 2024-03-30"],
    },
    "a late start in January": {
        "2011-12": ["2011-10-06 2012-06-11"],
        "2013": ["2013-01-19 2013-06-24"],
        "2013-14": ["2013-10-01 2014-06-13"],
    },
    "a summer league that began late": {
        "2019": ["2019-03-28 2019-10-30"],
        "2020-21": ["2020-07-23 2020-10-27"],
        "2021": ["2021-04-01 2021-11-02"],
    },
    "results that begin in mid-season": {
        "2023": ["2023-01-14 2023-05-28"],
        "2023-24": ["2023-08-12 2024-05-19"],
    },
    "results that begin in the spring": {
        "2023": ["2023-03-04 2023-05-20"],
        "2023-24": ["2023-08-12 2024-05-19"],
    },
    "a start that moves into June": {
        "2022-23": ["2022-07-09 2023-05-20"],
        "2023": ["2023-06-30 2023-12-16"],
    },
    "no break at all": {"2022": ["2022-01-08 2022-12-31"], "2023": ["2023-01-07 2023-12-30"]},
    "few matches": {
        "2023-24": ["2023-08-12 2023-08-12", "2024-05-19 2024-05-19"],
        "2024-25": ["2024-08-17 2024-08-17"],
    },
}


@pytest.mark.parametrize("league", LEAGUES)
@pytest.mark.parametrize("days_at_once", [1, 5, 1000])
def test_seasons(league, days_at_once):
    expected = {day: label for label, spells in LEAGUES[league].items() for day in weekly(*spells)}
    days, known, found = sorted(expected), {}, {}
    for at in range(0, len(days), days_at_once):
        found |= infer_seasons(days[at : at + days_at_once], known, year_round=False)
        for day, label in sorted(found.items()):
            known[label] = (known.get(label, (day,))[0], day)
    assert found == expected


@pytest.mark.parametrize(
    "seasons",
    [
        {
            "2019-20": ["2019-07-19 2020-02-23", "2020-06-19 2020-08-03"],
            "2020-21": ["2020-09-19 2021-05-21"],
        },
        {
            "2019-20": ["2019-07-12 2020-03-16", "2020-06-19 2020-07-22"],
            "2020-21": ["2020-08-08 2021-05-16"],
        },
        {
            "2020": ["2020-01-05 2020-03-17", "2020-05-16 2020-08-02"],
            "2020-21": ["2020-08-21 2021-05-23"],
        },
        {"2024-25": ["2024-07-06 2024-09-07"], "2025": ["2025-05-03 2025-09-06"]},
    ],
)
def test_seasons_that_are_told_from_all_their_days(seasons):
    expected = {day: label for label, spells in seasons.items() for day in weekly(*spells)}
    assert infer_seasons(sorted(expected), {}, year_round=False) == expected


def labels(days, known, year_round=False):
    spans = {label: tuple(map(to_day, span.split())) for label, span in known.items()}
    found = infer_seasons([to_day(day) for day in days], spans, year_round=year_round)
    return [found[to_day(day)] for day in days]


def test_days_join_a_known_season_under_its_own_label():
    known = {"2023": "2023-09-07 2023-12-31"}
    assert labels(["2023-08-30", "2024-01-07", "2024-09-05"], known) == ["2023", "2023", "2024-25"]


def test_a_named_term_ends_at_a_long_break():
    known = {"Spring": "2024-03-02 2024-05-25"}
    assert labels(["2024-06-01", "2024-09-07"], known) == ["Spring", "2024-25"]


def test_year_round_sports_use_calendar_years():
    assert labels(["2023-12-31", "2024-01-01"], {}, year_round=True) == ["2023", "2024"]
