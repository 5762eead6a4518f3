"""The tables, odds, bracket and stakes on a page, against the commands and against real seasons."""

import re
from dataclasses import replace

import pandas as pd
import pytest

from sportsrank import Ranker, odds, read_results, report_season, report_weekly, stakes, standings
from sportsrank.reports.scope import ReportScope
from sportsrank.reports.sections.race_days import Races
from sportsrank.reports.words import chance
from sportsrank.results.codes import DecidedBy
from sportsrank.results.wording import win_percentage
from tests.forecasting.seasons import football, round_robin, unplayed
from tests.forecasting.structured import after_rounds, structured_season
from tests.leagues import simulated_rows
from tests.reports.reading import column, read_page, section, text

COLUMNS = ["date", "home", "away", "home_score", "away_score", "competition"]


def races(history, as_of=None, competition=None):
    return Races().of(ReportScope.of(Ranker(history), competition, as_of, None, 0))


def page_of(history, folder, **options):
    return read_page(report_weekly(Ranker(history), folder, **options).path)


def printed(value):
    return {0: "No", 1: "Yes"}.get(value) or chance(value)


def chances_in(page, name, heading):
    """By team, without the week's change."""
    cells = (re.match(r"Yes|No|[<>]?\d+%", cell)[0] for cell in column(page, name, heading))
    return dict(zip(column(page, name, "Team"), cells, strict=True))


def ties_of(race):
    """Each round's ties, as each side's name and score."""
    return {
        each.label: [[(" or ".join(side.teams), side.score) for side in t.sides] for t in each.ties]
        for each in race.rounds
    }


@pytest.mark.parametrize(
    ("structure", "rounds", "groups"),
    [("nfl-14", 15, 8), ("nba-play-in", 9, 2), ("world-cup-32", 2, 8)],
)
def test_groups_odds_and_stakes_equal_the_commands(structure, rounds, groups, tmp_path):
    history, day = structured_season(structure), after_rounds(rounds)
    page, ranker = page_of(history, tmp_path, as_of=day), Ranker(history)
    names = [text(each) for each in section(page, "table").iter("caption")]
    rows = [row for name in names for row in standings(history, as_of=day, group=name)]
    assert len(names) == groups
    assert column(page, "table", "Team") == [row["team"] for row in rows]
    marked = ["zone" in row.get("class") for row in section(page, "table").findall(".//tbody/tr")]
    assert marked == [bool(row["seed"]) for row in rows]
    if structure == "nfl-14":
        assert column(page, "table", "Seed") == [str(row["seed"] or "") for row in rows]
        assert column(page, "table", "W–L") == [f"{row['won']}–{row['lost']}" for row in rows]

    expected = {row["team"]: row for row in odds(ranker, as_of=day)}
    heading, key = (
        ("Round of 16", "p_round-of-16") if "cup" in structure else ("Playoffs", "p_playoffs")
    )
    assert chances_in(page, "odds", heading) == {
        t: printed(row[key]) for t, row in expected.items()
    }
    assert chances_in(page, "bracket", "Title") == {
        team: printed(row["p_champion"]) for team, row in expected.items() if row[key] >= 0.01
    }

    first = {}
    for row in stakes(ranker, as_of=day):
        first.setdefault(f"{row['home']} v {row['away']}", row)
    told = [(text(each.find("h3")), text(each[-1])) for each in section(page, "stakes").iter("li")]
    assert {match for match, _ in told} == {*list(first)[:3]}
    for match, sentence in told:
        given = [first[match][f"p_if_{result}"] for result in ("win", "draw", "loss")]
        assert sentence.startswith(first[match]["team"])
        assert re.findall(r"[<>]?\d+%", sentence) == [chance(p) for p in given if p is not None]


def seeded(history):
    return [None, *(row["team"] for row in standings(history) if row["seed"])]


def test_two_legs_add_up_and_the_champion_is_not_the_playoffs_winner(tmp_path):
    _, a, b, c, d = seeded(table := structured_season("promotion-playoffs"))
    legs = [(d, a, 2, 0), (c, b, 1, 1), (a, d, 3, 0), (b, c, 0, 1)]
    (race,) = races(structured_season("promotion-playoffs", legs[:2]))
    assert ties_of(race) == {
        "Semi-finals": [[(a, "0"), (d, "2")], [(b, "1"), (c, "1")]],
    }
    assert not any(tie.winner for tie in race.rounds[0].ties)

    history = structured_season("promotion-playoffs", [*legs, (a, c, 1, 1)])
    decided_by, outcome = history.decided_by.copy(), history.outcome.copy()
    decided_by[-1], outcome[-1] = DecidedBy.SHOOTOUT, 0
    history = replace(history, decided_by=decided_by, outcome=outcome)
    (race,) = races(history)
    semi, final = race.rounds[0].ties[0], race.rounds[1].ties[0]
    assert (semi.winner.teams, semi.winner.score, semi.remark) == ((a,), "3", "Legs: 0–2, 3–0.")
    assert (final.winner.teams, final.remark) == ((c,), f"{c} won the shoot-out.")
    assert race.is_over
    assert race.champion == standings(table)["team"][0]
    assert f"Playoff winners {c}" in text(section(page_of(history, tmp_path), "bracket"))


def test_a_final_that_was_played_settles_a_tie_whose_second_leg_is_missing():
    _, a, b, c, d = seeded(structured_season("promotion-playoffs"))
    games = [(d, a, 2, 0), (c, b, 0, 1), (a, b, 1, 0)]
    (race,) = races(structured_season("promotion-playoffs", games))
    assert (race.is_over, race.stakes) == (True, [])
    assert race.rounds[0].ties[0].remark == f"{a} went through."


def test_a_series_shows_matches_won_and_its_loser_leaves_the_odds():
    east = standings(structured_season("nba-16"), group="East")["team"]
    games = [(east[0], east[7], 9, 12)] * 4 + [(east[3], east[4], 12, 9), (east[3], east[4], 8, 9)]
    (race,) = races(structured_season("nba-16", games))
    ties = ties_of(race)
    assert ties["First round"][:2] == [
        [(east[0], "0"), (east[7], "4")],
        [(east[3], "1"), (east[4], "1")],
    ]
    assert {name for name, _ in ties["Conference semi-finals"][0]} == {
        east[7],
        " or ".join(sorted(east[3:5])),
    }
    assert len(race.contenders) == 15
    assert east[0] not in [row["team"] for row in race.contenders]
    assert race.champion is None


def test_each_certainty_is_news_in_just_one_week():
    rows = round_robin(2021, spread=1.2)
    history = football(rows, format="double-round-robin", zones="europe=1-2,relegation=6-6")
    told = []
    for day in sorted({row[0] for row in rows})[1:]:
        (race,) = races(history, day)
        told += [
            (each.phrase, team) for each, teams in race.newly_certain.items() for team in teams
        ]
    first, second, *_, last = standings(history)["team"]
    europe = "finish in the European places (1st to 2nd)"
    assert sorted(told) == sorted(
        [("win the title", first), (europe, first), (europe, second), ("be relegated", last)]
    )


def test_the_top_of_a_table_that_leads_to_playoffs_is_no_champion():
    history = football(round_robin(2021), format="listed")
    assert races(history)[0].champion == standings(history)["team"][0]
    assert races(history.with_settings({"zones": "playoffs=1-4"}))[0].champion is None


def test_each_division_has_a_table_and_a_cup_has_none():
    rows = [(*row, "Upper") for row in round_robin(2021, "ABCD")]
    rows += [(*row, "Lower") for row in round_robin(2021, "WXYZ")[:2]]
    rows += [("2021-02-03", *pair, 1, 0, "Cup") for pair in ("AW", "BX", "CY", "DZ")]
    rows += [("2021-02-10", *pair, 1, 0, "Cup") for pair in ("AB", "CD")]
    history = read_results(pd.DataFrame(rows, columns=COLUMNS), sport="football")
    assert [race.name for race in races(history)] == ["Lower", "Upper"]
    chosen = history.with_settings({"competition": "Upper"})
    assert [race.name for race in races(chosen)] == ["Upper", "Lower"]
    assert races(history, competition="Cup") == []


def test_a_tour_has_a_table_only_for_an_event_with_a_format():
    rows = [(*row, "Open") for row in simulated_rows(12, rounds=5)]
    rows += [(*row, "Finals") for row in simulated_rows(4, rounds=2)]
    history = read_results(pd.DataFrame(rows, columns=COLUMNS), sport="tennis")
    assert races(history) == races(history, competition="Open") == []
    history = history.with_settings({"format": "single-round-robin"}, competition="Finals")
    assert [race.name for race in races(history)] == ["Finals"]


def frame(rows, *more):
    return pd.DataFrame(rows, columns=[*COLUMNS[:5], *more])


def front_page(history, folder):
    report = report_season(Ranker(history), folder)
    return report, read_page(report.path)


def cup_rows(names=("Round 1", "Semi-finals", "Final")):
    pairs = (("AH", "BG", "CF", "DE"), ("AD", "BC"), ("AB",))
    return [
        (f"2021-02-{1 + 7 * at:02}", *pair, 2, 1, name)
        for at, name in enumerate(names)
        for pair in pairs[at]
    ]


@pytest.mark.parametrize(
    ("columns", "labels"),
    [(6, ["Round 1", "Semi-finals", "Final"]), (5, ["1 Feb", "Semi-finals", "Final"])],
)
def test_a_cup_alone_has_its_rounds_and_no_table(columns, labels, tmp_path):
    history = read_results(frame(cup_rows(), "round").iloc[:, :columns], sport="football")
    _, page = front_page(history, tmp_path)
    assert section(page, "table") is section(page, "luck") is None
    assert [text(each) for each in section(page, "rounds").iter("h3")] == labels
    assert [text(each) for each in [*section(page, "rounds").iter("li")][-1]] == [
        "A (winner)2",
        "B1",
    ]


def test_a_leagues_first_rounds_are_no_cup():
    rows = round_robin(2021, "ABCDEFGH")
    assert all(races(football(rows[:played])) for played in range(1, 10))


def test_matches_after_the_groups_stay_out_of_their_tables():
    rows = [(*row, name) for name in ("ABCD", "WXYZ") for row in round_robin(2021, name)]
    history = read_results(
        frame([*rows, ("2021-06-01", "A", "X", 1, 0, "")], "group"), sport="football"
    )
    assert set(standings(history)["played"]) == {6}
    assert races(history)[0].table.has_groups


def test_playoffs_with_no_structure_show_their_series(tmp_path):
    rows = [(*row, "regular") for row in round_robin(2021, "ABCD")]
    rows += [
        (f"2021-06-0{day}", "A", "B", 80, 70 + 20 * (day == 2), "playoff") for day in (1, 2, 3)
    ]
    report, page = front_page(read_results(frame(rows, "stage"), sport="football"), tmp_path)
    assert report.headlines[1] == "To make it 2–1 in their series."
    assert "matches won A2 B1" in text(section(page, "rounds"))
    assert "config set structure" in report.notes[-1]


def test_the_stronger_division_comes_first():
    rows = [(*row, "Alpha") for row in round_robin(2021, "WXYZ")]
    rows += [(*row, "Omega") for row in round_robin(2021, "ABCD")]
    rows += [("2021-02-03", *pair, 5, 0, "Cup") for pair in ("AW", "BX", "CY", "DZ")]
    history = read_results(frame(rows, "competition"), sport="football")
    assert [race.name for race in races(history)] == ["Omega", "Alpha"]


def test_a_middle_zone_counts_with_the_places_beyond_it():
    rows = round_robin(2021)
    history = football(rows[:21] + unplayed(rows[21:]), zones="top=1-1,europe=2-3,playoff=5-5")
    (race,), found = races(history), odds(Ranker(history))
    europe, playoff = (each.stretched for each in race.outcomes[2:])
    assert (europe.phrase, playoff.phrase) == ("finish 3rd or higher", "finish 5th or lower")
    assert race.odds.chances(europe) == pytest.approx(
        {row["team"]: row["p_top"] + row["p_europe"] for row in found}
    )
    assert not {swing.outcome for swing in race.swings} & {*race.outcomes[2:]}
    assert {*stakes(Ranker(history))["outcome"]} <= {
        "first",
        "top",
        "europe or better",
        "playoff or worse",
    }


def test_a_ladder_that_leads_to_finals_shows_its_ratio_and_no_title(tmp_path):
    history = football(round_robin(2021), zones="finals=1-4", tiebreakers="ratio", format="listed")
    ratios = [f"{100 * row['scored'] / row['conceded']:.1f}" for row in standings(history)]
    assert column(page_of(history, tmp_path), "table", "%") == ratios
    assert races(history)[0].champion is None


def test_a_win_percentage_rounds_a_half_upwards():
    assert [*map(win_percentage, (13 / 16, 1 / 16, 2 / 3, 1.0))] == [
        "0.813",
        "0.063",
        "0.667",
        "1.000",
    ]


def test_a_caveat_is_in_view_and_names_no_setting(tmp_path):
    rows = round_robin(2021)
    page = page_of(football(rows[:9] + unplayed(rows[9:12]), format="12-matches"), tmp_path)
    told = text(section(page, "odds"))
    assert "Who plays whom is a guess in 24 of the matches left." in told
    assert not re.search("`|format|stored", told)
    assert section(page, "odds").find(".//details") is None


def test_a_sites_chart_and_earlier_weeks_have_the_odds_of_the_runs_that_they_name(tmp_path):
    ranker = Ranker(structured_season("promotion-playoffs"))
    report = report_season(ranker, tmp_path)
    day = after_rounds(5)
    page = read_page(tmp_path / f"weeks/{day}.html")
    runs = int(re.search(r"([\d,]+) times", text(section(page, "odds")))[1].replace(",", ""))
    expected = {row["team"]: row["p_promoted"] for row in odds(ranker, as_of=day, runs=runs)}
    assert chances_in(page, "odds", "Promoted") == {t: printed(p) for t, p in expected.items()}
    drawn = [line.get_ydata() for line in report.figures["odds: promoted"].axes[0].lines]
    at_the_time = [values[4] for values in drawn if len(values) > 5]
    assert len(at_the_time) == 4
    assert all(pytest.approx(value) in expected.values() for value in at_the_time)


def test_leicester_are_champions_in_the_week_that_it_was_settled(shared):
    (file,) = (shared / "data/premier-league").glob("*1516*")
    history = read_results(file, sport="football").with_settings({"format": "double-round-robin"})
    (race,) = races(history, "2016-05-08")
    assert (race.before.champion, race.champion) == (None, "Leicester")
    assert race.newly_certain == {race.title: ["Leicester"]}


def test_the_real_brackets_of_a_world_cup_and_a_champions_league(shared):
    def last_race(name, structure):
        history = read_results(shared / f"data/layouts/openfootball-{name}.json", sport="football")
        return races(history.with_settings({"structure": structure}))[0]

    race = last_race("world-cup-2022", "world-cup-32")
    assert race.champion == "Argentina"
    assert [len(each.ties) for each in race.rounds] == [8, 4, 2, 1]
    assert ties_of(race)["Final"] == [[("Argentina", "3"), ("France", "3")]]
    assert race.rounds[-1].ties[0].remark == "Argentina won the shoot-out."

    race = last_race("champions-league-2024-25", "champions-league")
    assert race.champion is None  # The file ends before the final.
    assert [len(each.ties) for each in race.rounds] == [8, 8, 4, 2, 1]
    semis = {(tie.winner.score, tie.loser.score) for tie in race.rounds[-2].ties}
    assert semis == {("3", "1"), ("7", "6")}
