"""A league is loaded a week at a time, and each report must follow on from the one before."""

import re
from collections import Counter
from dataclasses import replace
from datetime import date, timedelta
from itertools import pairwise, permutations
from typing import get_args

import numpy as np
import pytest

from sportsrank import Ranker, forecast, odds, report_weekly
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.weekly.page import Week
from sportsrank.reports.words import chance, long_date
from sportsrank.results.codes import Status
from sportsrank.results.history import Adjustment
from sportsrank.settings.schema import Weekday
from tests.leagues import history_of
from tests.reports.reading import column, read_page, section, text

TEAMS = ("Ash", "Elm", "Oak", "Yew")
WEEKDAYS = get_args(Weekday)


def loaded_until(rows, day, *, with_fixtures=True):
    later = [(*row[:3], None, None) for row in rows if row[0] > day and with_fixtures]
    history = history_of([row for row in rows if row[0] <= day] + later, "football")
    return history.with_settings({"format": "double-round-robin"})


def weekly_reports(seed):
    """Matches fall on any weekday, so that a week's last result seldom falls on its last day."""
    rng = np.random.default_rng(seed)
    pairs = rng.permutation([*permutations(TEAMS, 2)]).tolist()
    days = [date(2025, 3, 1) + timedelta(int(day)) for day in rng.choice(35, 12, replace=False)]
    rows = [(day, *pair, *rng.poisson(1.5, 2)) for day, pair in zip(days, pairs, strict=True)]
    ends = {day + timedelta((seed - day.weekday()) % 7) for day in days}
    weeks = []
    for end in sorted(ends):
        history = loaded_until(rows, end, with_fixtures=seed % 2)
        ranker = Ranker(history.with_settings({"week_ends": WEEKDAYS[seed % 7]}))
        weeks.append(Week.of(ReportScope.of(ranker, None, None, None, 0).to_end_of_week()))
    assert [week.scope.date for week in weeks] == sorted(ends)
    return rows, weeks


@pytest.mark.parametrize("seed", range(21))
def test_consecutive_reports_agree(seed, tmp_path):
    rows, weeks = weekly_reports(seed)
    listed = Counter()
    for week in weeks:
        (tmp_path / "page.html").write_text(
            week.page(site=None, links={}, downloads={})[0], "utf-8"
        )
        page = read_page(tmp_path / "page.html")
        for match in section(page, "results").findall(".//li[@class='match']"):
            listed[tuple(text(name) for name in match.iter("bdi"))] += 1
        if week.power.has_moves:
            since = long_date(week.scope.date - timedelta(7))
            assert f"Moves are since {since}" in text(section(page, "ranking"))
    assert listed == Counter(row[1:3] for row in rows)
    assert sum(week.bulletin.headline.partition(" ")[2] == "win the title" for week in weeks) <= 1

    for last, this in pairwise(weeks):
        if this.scope.last_week == last.scope.day:
            check_follows_on(last, this, has_fixtures=seed % 2)


def check_follows_on(last, this, has_fixtures):
    told = " ".join(story.sentence for story in this.news.stories())
    before = {row.team: row.rank for row in last.power.everyone}
    for row in this.power.everyone:
        assert row.move == (before[row.team] - row.rank if row.team in before else None)
    strongest = [team for team, rank in before.items() if rank == 1]
    for team in re.findall(r"(\w+) stay top by strength", told):
        assert strongest == [team]
    for team, deposed in re.findall(r"(\w+) take top spot by strength(?: from (\w+))?", told):
        assert strongest != [team]
        assert not deposed or strongest == [deposed]
    (race,) = last.races
    for team, verb in re.findall(r"(\w+) (go|stay|move) [\w ]*?top of the table", told):
        assert (race.leaders[""] == [team]) == (verb != "go")
    for team, was in re.findall(r"(\w+) are [^.]*win the title[^.]* from (\d+%)", told):
        if has_fixtures:
            assert was == chance(race.odds.chances(race.title)[team])
    fixtures = {(each.home, each.away): each.p_home for each in last.schedule.fixtures}
    for match in this.results if has_fixtures else ():
        assert match.p_home == pytest.approx(fixtures[match.home, match.away])


SEASON = [
    (date(2025, 3, 1) + timedelta(7 * (number // 2) + number % 2), *pair, 1 + number % 3, 1)
    for number, pair in enumerate(permutations(TEAMS, 2))
]
SATURDAY, SUNDAY = date(2025, 3, 15), date(2025, 3, 16)


def test_on_saturday_night_the_page_says_that_sunday_is_to_come(tmp_path):
    report = report_weekly(Ranker(loaded_until(SEASON, SATURDAY)), tmp_path)
    page = read_page(report.path)
    notice = "Results run to Saturday 15 March, with one match still to come"
    assert notice in text(page.find("body/main"))
    assert notice in (tmp_path / "ranking.md").read_text("utf-8")
    assert "Sunday 16 MarchElm" in text(section(page, "forecasts")).replace(" Elm", "Elm")
    assert "write this one again" in report.notes[0]

    report = report_weekly(Ranker(loaded_until(SEASON, SUNDAY)), tmp_path)
    assert "not over" not in report.path.read_text("utf-8")
    assert not report.notes


def test_a_day_that_has_passed_is_not_forecast(tmp_path):
    report = report_weekly(Ranker(loaded_until(SEASON, SATURDAY)), tmp_path, as_of=SUNDAY)
    page = read_page(report.path)
    assert "No result yet: Elm v Yew." in text(section(page, "results"))
    assert "16 March" not in text(section(page, "forecasts"))


@pytest.mark.parametrize("status", [Status.POSTPONED, Status.CANCELLED])
def test_a_match_that_is_called_off_is_not_forecast(tmp_path, status):
    history = loaded_until(SEASON, SATURDAY)
    called_off = np.isin(history.date, np.array([SUNDAY, "2025-03-22"], history.date.dtype))
    ranker = Ranker(replace(history, status=np.where(called_off, status, history.status)))
    page = read_page(report_weekly(ranker, tmp_path).path)
    assert f"{status.name.title()}: Elm v Yew." in text(section(page, "results"))
    assert [text(day) for day in section(page, "forecasts").iter("h3")] == ["Sunday 23 March"]
    assert forecast(ranker)["date"][0] == date(2025, 3, 23)


def test_a_withdrawn_teams_matches_are_neither_awaited_nor_forecast(tmp_path):
    history = loaded_until(SEASON, SATURDAY).with_settings({"withdrawn": "Yew"}, season="2025")
    page = read_page(report_weekly(Ranker(history), tmp_path, as_of=SUNDAY).path)
    assert "No result yet" not in text(section(page, "results"))
    assert {text(name) for name in section(page, "forecasts").iter("bdi")} == {"Oak", "Ash", "Elm"}


def test_a_withdrawal_is_told_and_no_claim_is_made_about_last_weeks_table(tmp_path):
    history = loaded_until(SEASON, SUNDAY).with_settings({"withdrawn": "Yew"}, season="2025")
    report = report_weekly(Ranker(history), tmp_path)
    told = " ".join(report.headlines)
    assert "Yew have withdrawn, so their matches no longer count in the table." in told
    assert not re.search(r"(go|stay|move) [\w ]*of the table|(up|down) from", told, re.I)
    assert "The matches of Yew count here" in text(section(read_page(report.path), "ranking"))


def test_a_deduction_since_the_last_result_counts(tmp_path):
    history = loaded_until(SEASON, SUNDAY)
    docked = replace(history, adjustments=(Adjustment("Ash", "2025", -20, date(2025, 3, 18)),))
    page = read_page(report_weekly(Ranker(docked), tmp_path).path)
    assert column(page, "table", "Team")[-1] == "Ash"
    assert "Ash lose 20 points in the table by a ruling" in text(page.find("body/main"))


def test_the_weeks_of_history_and_odds_follow_the_setting():
    ranker = Ranker(loaded_until(SEASON, date(2025, 4, 1)).with_settings({"week_ends": "tuesday"}))
    for table in (ranker.history(), odds(ranker, weekly=True, runs=100)):
        *ends, last = sorted(set(table["date"]))
        assert ({day.weekday() for day in ends}, last) == ({1}, date(2025, 3, 30))
