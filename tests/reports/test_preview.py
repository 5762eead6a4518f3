"""Reports on a season that has no result yet."""

import csv
from itertools import permutations

import pandas as pd
import pytest

from sportsrank import (
    Ranker,
    Store,
    forecast,
    load,
    odds,
    read_results,
    report_season,
    report_weekly,
)
from sportsrank.reports.words import chance
from tests.leagues import history_of
from tests.reports.reading import column, read_page, section, text

OLD, NEW = ["Ash", "Beech", "Cedar", "Elm"], ["Ash", "Beech", "Cedar", "Oak"]


def season(year, teams, played=True):
    """A double round robin, a match every third day, in which the earlier name always wins."""
    return [
        (f"{year}-0{3 + at // 9}-{1 + 3 * (at % 9):02}", home, away)
        + ((2 * (home < away), 2 * (home > away)) if played else (None, None))
        for at, (home, away) in enumerate(permutations(teams, 2))
    ]


def is_preview(report):
    return "Season preview" in text(read_page(report.path).find(".//main"))


@pytest.fixture(scope="module")
def ranker():
    return Ranker(history_of(season(2024, OLD) + season(2025, NEW, played=False), "football"))


@pytest.mark.parametrize("write", [report_season, report_weekly])
def test_a_preview_has_the_numbers_of_the_commands(ranker, tmp_path, write):
    report = write(ranker, tmp_path)
    page = read_page(report.path)
    assert report.headlines[0].startswith("Ash are the likeliest to win the title, at ")
    assert column(page, "ranking", "Team") == ranker.rank("2025-03-01")["team"]
    expected = sorted(odds(ranker, season="2025")["expected_points"], reverse=True)
    assert column(page, "odds", "Expected points") == [f"{points:.1f}" for points in expected]
    opening = [text(each) for each in section(page, "forecasts").iter("li")]
    assert len(opening) == 3
    for told, match in zip(opening, forecast(ranker), strict=False):
        assert match["away"] in told
        assert chance(match["p_home"]) in told
    assert "no result yet for Oak" in text(page.find(".//p[@class='notice']"))
    assert "For a report on 2024, give --as-of 2024-04-07" in report.notes[-1]


def test_a_weekly_preview_has_the_files_of_any_week(ranker, tmp_path):
    report = report_weekly(ranker, tmp_path)
    with (tmp_path / "ranking.csv").open(encoding="utf-8") as stream:
        assert sorted(row["team"] for row in csv.DictReader(stream)) == NEW
    assert "no result yet for Oak" in (tmp_path / "ranking.md").read_text(encoding="utf-8")
    words = {each.get_text() for each in report.figures["card"].axes[0].texts}
    assert {"* Oak", "Ash", "* a guess, with no results yet"} <= words
    assert not [each for each in words if each.startswith(("W–", "0–0"))]


def test_a_past_preview_uses_none_of_the_seasons_results(ranker, tmp_path):
    later = Ranker(history_of(season(2024, OLD) + season(2025, NEW), "football"))
    then, now = (
        report_season(each, tmp_path / name, as_of="2025-02-28").path.read_bytes()
        for name, each in (("then", ranker), ("now", later))
    )
    assert then == now


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        ({"as_of": "2024-04-07"}, False),
        ({"as_of": "2024-06-01"}, False),
        ({"as_of": "2025-01-01"}, True),
        ({"season": "2024"}, False),
        ({"season": "2025", "as_of": "2024-03-20"}, True),
    ],
)
def test_when_a_report_looks_ahead(ranker, tmp_path, asked, expected):
    assert is_preview(report_season(ranker, tmp_path, **asked)) == expected


def test_a_season_that_is_under_way_is_not_passed_over(tmp_path):
    rows = season(2024, OLD)[:6] + season(2024, OLD, played=False)[6:]
    ranker = Ranker(history_of(rows + season(2025, NEW, played=False), "football"))
    assert not is_preview(report_season(ranker, tmp_path))


@pytest.mark.parametrize("write", [report_season, report_weekly])
@pytest.mark.parametrize("is_dated", [True, False])
def test_a_new_league_gets_its_fixtures_and_no_ranking(tmp_path, write, is_dated):
    rows = [(day if is_dated else None, *rest) for day, *rest in season(2025, NEW, played=False)]
    report = write(Ranker(history_of(rows, "football")), tmp_path)
    page = read_page(report.path)
    assert report.headlines == ("4 teams are ready to start",)
    assert [text(each) for each in section(page, "teams").iter("bdi")] == NEW
    assert len(list(section(page, "forecasts").iter("li"))) == 12
    assert section(page, "ranking") is section(page, "odds") is None


def stored(tmp_path, rows):
    """The league of those results, two conferences and a plain list of next season's teams."""
    files = {
        "results": ["date,home,away,home_score,away_score", *(",".join(map(str, r)) for r in rows)],
        "groups": ["team,conference", "Ash,N", "Beech,N", "Cedar,S", "Elm,S", "Oak,S"],
        "list": ["team,season", *(f"{team},2025" for team in NEW)],
    }
    for name, lines in files.items():
        (tmp_path / f"{name}.csv").write_text("\n".join(lines) + "\n")
        load(tmp_path / "l.db", tmp_path / f"{name}.csv", league="Woods", sport="football")
    with Store(tmp_path / "l.db", mode="read") as store:
        return Ranker(store.history())


def test_a_list_of_teams_is_enough(tmp_path):
    ranker = stored(tmp_path, season(2024, OLD))
    page = read_page(report_season(ranker, tmp_path / "site").path)
    found = odds(ranker, season="2025")
    assert found.notes[0].startswith("12 of the matches left are not stored")
    expected = {row["team"]: f"{row['expected_points']:.1f}" for row in found}
    shown = zip(column(page, "odds", "Team"), column(page, "odds", "Expected points"), strict=True)
    assert dict(shown) == expected
    assert sorted(column(page, "ranking", "Team")) == NEW
    assert "12 matches left" in text(section(page, "odds"))
    assert "played as the last one was" in text(section(page, "odds"))
    assert [text(each) for each in section(page, "odds").iter("caption")] == ["N", "S"]
    assert section(page, "forecasts") is None


def test_a_list_of_teams_waits_for_the_season_to_end(tmp_path):
    ranker = stored(tmp_path, season(2023, OLD) + season(2024, OLD)[:8])
    assert not is_preview(report_weekly(ranker, tmp_path / "week"))
    assert is_preview(report_season(ranker, tmp_path / "site", season="2025"))


def test_a_past_preview_does_not_show_who_reached_a_later_round(tmp_path):
    rounds = [("Ash", "Elm", "SF"), ("Oak", "Yew", "SF"), ("Ash", "Oak", "F")]
    rows = [(f"{year}-07-01", *each, "Open") for year in (2024, 2025) for each in rounds]
    frame = pd.DataFrame(rows, columns=["date", "winner", "loser", "round", "competition"])
    ranker = Ranker(read_results(frame, sport="tennis").with_settings({"active_days": 400}))
    report = report_season(ranker, tmp_path, competition="Open", as_of="2025-06-25")
    assert is_preview(report)
    page = read_page(report.path)
    assert len(column(page, "ranking", "Player")) == 4
    assert section(page, "forecasts") is None
