"""What a weekly report leads with, and that it holds for the whole league."""

import re
from datetime import date, timedelta
from itertools import permutations

import pytest

from sportsrank import Ranker, forecast, odds, read_results, report_weekly
from sportsrank.reports.charts.card import ranking_card
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.power_ranking import PowerRanking
from sportsrank.reports.stories import sentences
from sportsrank.reports.stories.grammar import Who
from sportsrank.reports.weekly.page import Week
from sportsrank.reports.words import chance
from sportsrank.results.codes import DecidedBy
from tests.leagues import history_of, simulated_history
from tests.reports import leagues
from tests.reports.reading import read_page, section, text

START = date(2025, 3, 2)


def week_of(history, as_of=None, top=None):
    return Week.of(ReportScope.of(Ranker(history), None, as_of, top, 0).to_end_of_week())


def told(week):
    return [story.sentence for story in week.news.stories()]


@pytest.fixture(scope="module")
def season():
    """Each week's report, in a league where a team beats all that follow it in the alphabet."""
    rounds = [("AD", "BC"), ("AC", "BD"), ("AB", "CD"), ("DA", "CB"), ("BA", "DC"), ("CA", "DB")]
    rows = [
        (START + timedelta(weeks=week), *pair, *((2, 0) if pair[0] < pair[1] else (0, 1)))
        for week, pairs in enumerate(rounds)
        for pair in pairs
    ]
    history = history_of(rows, "football").with_settings({"zones": "relegation=4"})
    return [week_of(history, START + timedelta(weeks=week)) for week in range(7)]


def test_a_title_is_news_only_in_the_week_that_it_becomes_certain(season):
    """With two rounds left A lead by three points, and with one left by six."""
    assert [week.bulletin.headline == "A win the title" for week in season] == [0, 0, 0, 0, 1, 0, 0]
    assert season[4].bulletin.standfirst == "On 15 points, six ahead of B."
    assert "The title" not in season[4].bulletin.stories
    assert ["D are relegated." in told(week) for week in season] == [0, 0, 0, 0, 1, 0, 0]


def test_the_table_is_told_as_it_changed(season):
    assert [
        s.sentence for week in season[2:6] for s in week.news.stories() if s.label == "In the table"
    ] == [
        "A go top of the table, on nine points, three ahead of B.",
        "A stay three points clear at the top of the table, on 12 points against nine for B.",
        "A finish six points clear at the top of the table, on 18 points against 12 for B.",
    ]
    assert season[6].bulletin.headline == "No results this week"


def test_a_title_won_at_the_last_says_how_and_against_what_odds():
    """A need only beat C again, whom they have beaten 9–0."""
    rounds = [("AB", 0, 0), ("CA", 0, 9), ("BC", 1, 0), ("CB", 0, 1), ("BA", 0, 0), ("AC", 0, 1)]
    rows = [
        (START + timedelta(weeks=at), *pair, *score) for at, (pair, *score) in enumerate(rounds)
    ]
    history = history_of(rows, "football").with_settings({"format": "double-round-robin"})
    assert told(week_of(history, rows[3][0]))[0] == (
        "B go top of the table, on seven points, three ahead of A, who have played one match fewer."
    )
    week = week_of(history)
    before = odds(Ranker(history), as_of=rows[4][0])
    chances = dict(zip(before["team"], before["p_first"], strict=True))
    assert told(week)[:2] == [
        "B win the title, on eight points, three ahead of A.",
        f"B’s chance of winning the title was {chance(chances['B'])} on 30 March.",
    ]
    rows[-1] = (*rows[-1][:3], 1, 0)
    week = week_of(history_of(rows, "football").with_settings({"format": "double-round-robin"}))
    assert week.bulletin.standfirst == "On eight points, ahead of B on goal difference."


def test_a_division_that_has_not_played_is_not_news(tmp_path):
    rows = [
        f"{START + timedelta(weeks=week)},{name}{home},{name}{away},{home},{away},{name}"
        for name, weeks in (("Lower", 3), ("Upper", 4))
        for week, (home, away) in enumerate([*permutations(range(3), 2)][:weeks])
    ]
    (tmp_path / "in.csv").write_text("\n".join(["date,home,away,hg,ag,competition", *rows]))
    history = read_results(tmp_path / "in.csv", sport="football")
    week = week_of(history.with_settings({"format": "double-round-robin"}))
    assert len(week.races) == 2
    assert "Upper table" in " ".join(told(week))
    assert "Lower" not in " ".join(told(week))


def test_every_place_is_by_strength_or_in_the_table(season):
    for sentence in (each for week in season for each in told(week)):
        if re.search(r"\btop\b|\dst|\d[nr]d|\dth", sentence):
            assert re.search("by strength|the table", sentence)


@pytest.mark.parametrize(
    ("scores", "sentence"),
    [
        ([(1, 1)], "Nothing separates the teams by strength yet"),
        ([(2, 0)], "A are top by strength"),
        ([(2, 0), (2, 0)], "A stay top by strength"),
        ([(1, 0), (0, 5)], "B take top spot by strength from A"),
    ],
)
def test_who_is_strongest(scores, sentence):
    rows = [(START + timedelta(weeks=week), "A", "B", *score) for week, score in enumerate(scores)]
    week = week_of(history_of(rows, "football", neutral=True))
    assert sentence in [story.headline for story in week.news.stories()]


def test_playoffs_are_told_round_by_round():
    pairs = [pair for pair in permutations("ABCDEF", 2) if pair[0] < pair[1]]
    rows = [(START + timedelta(days), *pair, 2, 0) for days, pair in enumerate(pairs)]
    playoffs = [(21, "CF"), (21, "DE"), (24, "DA"), (28, "AD"), (24, "CB"), (28, "BC"), (35, "CA")]
    goals = {"A": 2, "B": 0, "C": 3, "D": 1, "E": 0, "F": 0}
    rows += [(START + timedelta(days), *pair, *map(goals.get, pair)) for days, pair in playoffs]
    history = history_of(rows, "football", stage=[0] * 15 + [1] * 7)
    history = history.with_settings({"structure": "six-team-playoffs", "format": "listed"})
    semi_finals, final = (week_of(history, START + timedelta(days)) for days in (28, 35))
    assert (
        told(semi_finals)[0]
        == "A and C reach the final: A beat D 4–2 on aggregate; C beat B 6–0 on aggregate."
    )
    assert told(final)[0] == "C win the title, after beating A 3–2 in the final."


def test_a_tours_week_leads_with_its_largest_final_and_forecasts_no_later_round(tmp_path):
    (tmp_path / "tour.csv").write_text(
        "date,winner,loser,tournament,round\n"
        "2025-03-03,Ann,Bo,Open,SF\n2025-03-03,Cy,Di,Open,SF\n2025-03-03,Cy,Ann,Open,F\n"
        "2025-03-03,Ed,Flo,Invitational,F\n"
        "2025-03-04,Bo,Di,Cup,F\n2025-03-11,Di,Bo,Cup,F\n2025-03-10,Ann,Ed,Masters,F\n"
    )
    week = week_of(read_results(tmp_path / "tour.csv", sport="tennis"), "2025-03-09")
    assert [each for each in told(week) if "final" in each] == [
        "Cy beats Ann in the Open final.",
        "Ed beats Flo in the Invitational final.",
    ]
    assert week.bulletin.headline == "Cy beats Ann in the Open final"
    assert not week.schedule.fixtures


def test_a_tours_results_have_their_event_and_no_totals_of_games(tmp_path):
    (tmp_path / "tour.csv").write_text(
        "date,winner,loser,score,tournament,round\n2025-03-03,Ann,Bo,0-6 7-6 7-6,Open,SF\n"
        "2025-03-03,Cy,Di,6-0 6-0,Open,SF\n2025-03-03,Cy,Ann,6-4 6-4,Open,F\n"
        "2025-03-04,Ed,Flo,6-1 6-1,Cup,F\n"
    )
    report = report_weekly(Ranker(read_results(tmp_path / "tour.csv", sport="tennis")), tmp_path)
    results = text(section(read_page(report.path), "results"))
    assert (
        "under one date, which may be the day they began. Monday 3 March · Open Cy beat Ann"
        in results
    )
    assert "Ann beat Bo" in results
    assert "No chain of matches links Ed and Flo with the rest" in report.path.read_text("utf-8")


def test_a_shoot_out_is_no_upset():
    rows = [(START + timedelta(weeks=week), "A", "B", 4, 0) for week in range(6)]
    for score, how, upsets in (((0, 1), 0, 1), ((1, 1), DecidedBy.SHOOTOUT, 0)):
        last = (START + timedelta(weeks=6), "A", "B", *score)
        history = history_of(
            [*rows, last], "football", outcome=[1] * 6 + [0], decided_by=[0] * 6 + [how]
        )
        assert sum(each.is_upset for each in week_of(history).results) == upsets


def test_a_past_week_forecasts_group_matches_whatever_their_rounds_are_called(tmp_path):
    (tmp_path / "cup.csv").write_text(
        "date,home,away,home_score,away_score,round,group\n"
        "2025-03-03,A,B,1,0,Matchday 1,G\n2025-03-03,C,D,1,0,Matchday 1,G\n"
        "2025-03-10,A,C,1,0,Matchday 2,G\n2025-03-12,A,D,1,0,Round 2,\n"
    )
    week = week_of(read_results(tmp_path / "cup.csv", sport="international-football"), "2025-03-09")
    assert [(each.home, each.away) for each in week.schedule.fixtures] == [("A", "C")]


def test_a_week_with_no_table_and_no_shock_leads_with_its_big_match():
    history = leagues.tour()
    week = week_of(history, "2020-01-06")
    ranks = {row["team"]: row["rank"] for row in Ranker(history).rank("2020-01-06")}
    weaker = {f"{m.home} beats {m.away}": max(ranks[m.home], ranks[m.away]) for m in week.results}
    assert weaker[week.bulletin.headline] == min(weaker.values())


@pytest.mark.parametrize("seed", range(3))
def test_the_news_does_not_depend_on_the_rows_shown(seed):
    history = simulated_history(teams=12, rounds=12, seed=seed)
    whole, cut = week_of(history), week_of(history, top=1)
    assert told(whole) == told(cut)
    assert any(row.move for row in whole.power.everyone)
    assert not any("Nobody" in each for each in told(cut))


def test_the_card_draws_each_range_to_its_end():
    power = PowerRanking.of(ReportScope.of(Ranker(leagues.tour()), None, None, None, 0))
    worst = [row.likely_worst for row in power.shown[:10]]
    (axes,) = ranking_card("Tour", "News", power).axes
    scale, bars = (each.get_segments() for each in axes.collections[-2:])
    (left, _), (right, _) = scale[0]
    assert max(worst) > 40
    assert [(bar[1][0] - left) / (right - left) * max(worst) for bar in bars] == pytest.approx(
        worst
    )
    assert any(re.fullmatch(rf"{max(worst)}\w\w", label.get_text()) for label in axes.texts)


@pytest.mark.parametrize(
    ("sport", "heading", "records"),
    [
        ("american-football", "W–L–T", {"A": "2–0", "B": "0–1–1", "C": "0–1–1"}),
        ("hockey", "W–L–T–OTL", {"A": "2–0–0–0", "B": "0–0–1–1", "C": "0–1–1–0"}),
        ("football", "W–D–L", {"A": "2–0–0", "B": "0–1–1", "C": "0–1–1"}),
    ],
)
def test_a_record_is_in_its_sports_own_order(sport, heading, records):
    rows = [(START, "A", "B", 3, 2), (START, "A", "C", 4, 0), (START, "B", "C", 1, 1)]
    history = history_of(rows, sport, decided_by=[DecidedBy.OVERTIME, 0, 0])
    power = PowerRanking.of(ReportScope.of(Ranker(history), None, None, None, 0))
    assert power.record_heading == heading
    assert {row.team: power.record(row) for row in power.everyone} == records


def test_forecasts_have_the_commands_expected_scores(demo, demo_ranker):
    fixtures = section(read_page(demo / "weekly/index.html"), "forecasts").findall(".//li")
    shown = {text(each.find(".//bdi")): text(each[-1]) for each in fixtures}
    assert shown == {
        row["home"]: "Expected score {expected_home_score:.1f}–{expected_away_score:.1f}".format(
            **row
        )
        for row in forecast(demo_ranker, days=7)
    }


def test_a_busy_week_lists_every_result(tmp_path):
    week = week_of(tour := leagues.tour(), "2020-02-09")
    page = read_page(report_weekly(Ranker(tour), tmp_path, as_of="2020-02-09").path)
    assert len(page.findall(".//li[@class='match']")) == len(week.results) > 64


def test_a_fan_meets_no_jargon_on_the_page_or_in_the_markdown(demo):
    page = read_page(demo / "weekly/index.html")
    for details in page.iter("details"):
        details.clear()
    markdown = (demo / "weekly/ranking.md").read_text("utf-8")
    for written in (text(page.find("body/main")), text(page.find("body/footer")), markdown):
        assert not re.search(
            r"\b(tiers?|band|true rank|krc|kernel|config)\b|\s--\w|_", written, re.I
        )
    assert re.findall("^## (.*)", markdown, re.M) == [
        "The table",
        "The power ranking",
        "Results",
        "Forecasts",
    ]
    assert markdown.startswith(f"# {text(page.find('.//h1'))}")


@pytest.mark.parametrize(
    ("gap", "words"),
    [
        (0.1, "ahead of B, but too narrowly to be sure"),
        (0.4, "ahead of B, though not beyond doubt"),
        (1.3, "well ahead of B, though not beyond doubt"),
    ],
)
def test_only_a_narrow_lead_is_called_narrow(gap, words):
    story = sentences.strongest(Who(["A"], "team"), "be", "", "B", gap, is_clear=False)
    assert story.sentence == f"A are top by strength, {words}."
