import re
from dataclasses import replace
from datetime import date
from itertools import combinations

import pandas as pd
import pytest

from sportsrank import (
    Ranker,
    backtest,
    forecast,
    odds,
    read_results,
    report_season,
    report_weekly,
    standings,
)
from sportsrank.forecasting.season.luck import luck
from sportsrank.progress import watching
from sportsrank.reports.season.sentences import likely_place
from sportsrank.reports.words import chance, ordinal, signed
from sportsrank.results.history import Adjustment
from tests.leagues import history_of, simulated_history, simulated_rows
from tests.reports import leagues
from tests.reports.reading import column, read_page, section, text


def test_the_front_page_has_the_numbers_of_the_library(demo, demo_ranker):
    page = read_page(demo / "season/index.html")
    lucky = {row["team"]: row for row in luck(demo_ranker)}
    ranked = column(page, "ranking", "Team")
    assert ranked == demo_ranker.rank()["team"]
    alone = {row["team"]: row["rank"] for row in demo_ranker.rank(season_only=True)}
    assert column(page, "ranking", "This season") == [ordinal(alone[team]) for team in ranked]
    assert column(page, "luck", "Team") == list(lucky)
    assert column(page, "luck", "Luck") == [signed(row["luck"], 1) for row in lucky.values()]
    assert column(page, "luck", "Schedule") == [signed(row["schedule"]) for row in lucky.values()]
    log_loss = backtest(demo_ranker, season="2025-26")["log_loss"][0]
    assert f"Log loss is {log_loss:.3f}" in text(section(page, "forecasts"))
    assert len(section(page, "teams").findall(".//svg")) == 16
    assert "The season so far" in text(page.find(".//main"))


def test_each_archived_week_is_that_weeks_report(demo, demo_ranker, tmp_path):
    archive = sorted((demo / "season/weeks").iterdir())
    assert len(archive) == 22
    for path in (archive[0], archive[9], archive[-1]):
        kept = read_page(path)
        fresh = read_page(report_weekly(demo_ranker, tmp_path, as_of=path.stem).path)
        for name in ("table", "trends", "results", "forecasts"):
            assert text(section(kept, name)) == text(section(fresh, name))
        assert text(kept.find(".//table")) == text(fresh.find(".//table"))
        # Early weeks are played out fewer times, and say how many.
        runs = re.search(r"([\d,]+) times", text(section(kept, "odds")))[1].replace(",", "")
        expected = odds(demo_ranker, as_of=path.stem, runs=int(runs))["expected_points"]
        assert column(kept, "odds", "Expected points") == [
            f"{each:.1f}" for each in sorted(expected, reverse=True)
        ]


def test_a_teams_page_lists_its_matches_from_its_own_side(demo, demo_cli):
    page = read_page(demo / "season/teams/sao-telmo.html")
    expected = []
    for match in demo_cli.json("matches", "--season", "2025-26", "--team", "São Telmo"):
        if match["status"] == "played":
            sides = ("home", "away") if match["home"] == "São Telmo" else ("away", "home")
            letter = {"São Telmo": "W", None: "D"}.get(match["winner"], "L")
            expected.append(f"{letter} " + "–".join(str(match[f"{side}_score"]) for side in sides))
    assert column(page, "results", "Result") == expected
    weeks = sorted(path.stem for path in (demo / "season/weeks").iterdir())
    for at in (3, -1):
        for command, heading, key in (
            ("standings", "In the table", "position"),
            ("rank", "By strength", "rank"),
        ):
            rows = demo_cli.json(command, "--as-of", weeks[at])
            (place,) = (row[key] for row in rows if row["team"] == "São Telmo")
            assert column(page, "weeks", heading)[at] == ordinal(place)


def test_a_real_rise_and_a_constant_leader_are_found(tmp_path):
    def boost(team, day):
        return 35 * (team == "T00") + 30 * (team == "T07") * (1 if day > "2020-04-20" else -0.3)

    rows = [
        (day, home, away, score + boost(home, day), other + boost(away, day))
        for day, home, away, score, other in simulated_rows(rounds=70, spread=3)
    ]
    report = report_season(Ranker(history_of(rows, "basketball")), tmp_path)
    page = read_page(report.path)
    assert column(page, "change", "Team")[0] == "T07"
    assert "T07 grew stronger" in " ".join(report.headlines)
    assert "sure that T00 stayed " in text(section(page, "change").find("details"))

    # T07 has no row here, but the league's story is the same.
    assert (
        report_season(Ranker(history_of(rows, "basketball")), tmp_path, top=1).headlines
        == report.headlines
    )


def test_the_race_in_the_table_allows_for_matches_in_hand(tmp_path):
    results = [("06", "A", "B"), ("13", "A", "C"), ("20", "B", "C"), ("21", "A", "C")]
    rows = [(f"2025-09-{day}", winner, loser, 1, 0) for day, winner, loser in results]
    chart = report_season(Ranker(history_of(rows, "football")), tmp_path).figures["table"]
    # The average is 1.5 points a match. A has 9 from three, B 3 from two, and C none from three.
    assert [line.get_ydata()[-1] for line in chart.axes[0].lines[:3]] == [4.5, 0, -4.5]


def test_a_past_season_uses_no_later_result_and_replaces_the_last_site(tmp_path):
    rows = simulated_rows(teams=4, rounds=8, seasons=2)
    changed = [row if row[0] < "2021" else (*row[:3], row[4], row[3]) for row in rows]
    jobs = set()
    with watching(lambda job, done, total: jobs.add(job)):
        latest = report_season(Ranker(history_of(rows, "basketball")), tmp_path / "one")
    assert "Writing each week" in jobs
    latest.path.unlink()
    one, other = (
        report_season(Ranker(history_of(each, "basketball")), tmp_path / name, season="2020")
        for name, each in (("one", rows), ("other", changed))
    )
    assert [path.read_bytes() for path in one.files] == [path.read_bytes() for path in other.files]
    assert "The final table" in text(read_page(one.path))
    assert not any(path.exists() for path in latest.files if path.parent.name == "weeks")


def test_a_deduction_after_the_last_match_counts_in_the_final_table(tmp_path):
    history = simulated_history(teams=4, rounds=6, seasons=2)
    history = replace(history, adjustments=(Adjustment("T00", "2020", -9, date(2020, 7, 1)),))
    page = read_page(report_season(Ranker(history), tmp_path, season="2020").path)
    assert column(page, "table", "Team") == standings(history, season="2020")["team"]
    assert column(page, "table", "Team")[-1] == "T00"


def test_every_odd_name_has_its_own_page_inside_the_folder(odd):
    pages = list((odd / "season/teams").iterdir())
    assert sorted(text(read_page(path).find(".//h1")) for path in pages) == sorted(
        leagues.ODD_NAMES
    )
    assert len({path.name.lower() for path in pages}) == len(pages)
    assert not list(odd.parent.rglob("outside"))


@pytest.mark.parametrize(
    ("history", "top", "folders"),
    [
        (leagues.first_week, None, {"teams": 6, "weeks": 1}),
        (lambda: leagues.wins_and_losses(dated=False), None, {"teams": 8, "weeks": 0}),
        (leagues.tour, 3, {"teams": 3, "weeks": 6}),
        (leagues.tour, None, {"teams": 90, "weeks": 6}),
    ],
)
def test_what_cannot_be_computed_is_left_out(tmp_path, history, top, folders):
    report = report_season(Ranker(history()), tmp_path, top=top)
    assert {name: len(list(tmp_path.glob(f"{name}/*"))) for name in folders} == folders
    for path in report.files:
        assert not {"nan", "None", "1970"} & set(text(read_page(path).find("body")).split())


def test_a_teams_page_has_its_odds_and_fixtures_from_its_own_side(demo, demo_ranker):
    page, team = read_page(demo / "season/teams/sao-telmo.html"), "São Telmo"
    expected = []
    for match in forecast(demo_ranker):
        for own, other in (("home", "away"), ("away", "home")):
            if match[own] == team:
                scores = (f"{match[f'expected_{side}_score']:.1f}" for side in (own, other))
                expected.append(
                    (f"{match[other]} {own}", chance(match[f"p_{own}"]), "–".join(scores))
                )
    listed = (column(page, "fixtures", name) for name in ("Opponent", "Win", "Expected score"))
    assert len(expected) == 8
    assert list(zip(*listed, strict=True)) == expected
    (risk,) = (row["p_relegation"] for row in odds(demo_ranker) if row["team"] == team)
    assert f"Relegation{chance(risk)}" in text(section(page, "odds"))


@pytest.mark.parametrize(
    ("best", "worst", "told"),
    [(1, 1, "likely 1st"), (2, 11, "likely 2nd to 11th"), (2, 19, "too close to tell")],
)
def test_a_range_that_covers_nearly_everyone_is_not_given(best, worst, told):
    assert likely_place(best, worst, 20) == told


KNOCKOUT = [
    ("2025-09-06", "Ash", "Elm", 2, 0, "SF"),
    ("2025-09-06", "Oak", "Yew", 1, 0, "SF"),
    ("2025-09-13", "Ash", "Oak", 0, 1, "Final"),
]


def read_rounds(rows):
    columns = ["date", "home", "away", "home_score", "away_score", "round"]
    return Ranker(read_results(pd.DataFrame(rows, columns=columns), sport="football"))


def test_a_cup_is_won_in_its_final(tmp_path):
    report = report_season(read_rounds(KNOCKOUT), tmp_path)
    assert report.headlines[:2] == ("Oak win the title", "After beating Ash 1–0 in the final.")


def test_the_winner_of_the_playoffs_is_the_champion_and_the_foot_goes_down(tmp_path):
    # The earlier name wins every match of the table, and the later one every playoff match.
    pairs = combinations("ABCDEFGH", 2)
    rows = [(f"2025-08-{day:02}", *pair, 1, 0, "") for day, pair in enumerate(pairs, 1)]
    ties = {"06": ("CF", "DE"), "13": ("AE", "BF"), "20": ("EA", "FB"), "27": ("EF",)}
    rows += [
        (f"2025-09-{day}", home, away, 2 * (home > away), 2 * (home < away), "Playoffs")
        for day, pairs in ties.items()
        for home, away in pairs
    ]
    rules = {"structure": "six-team-playoffs", "zones": "relegation=7-8", "format": "listed"}
    report = report_season(Ranker(read_rounds(rows).results.with_settings(rules)), tmp_path, top=1)
    assert report.headlines[:4] == (
        "F win the title",
        "After beating E 2–0 in the final.",
        "A finish three points clear at the top of the table, on 21 points against 18 for B.",
        "G and H finished in the relegation places.",
    )
