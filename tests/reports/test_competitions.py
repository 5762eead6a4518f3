"""Reports on a league with several competitions, and on matches that nobody won."""

import csv

import pandas as pd
import pytest

from sportsrank import Ranker, odds, read_results, report_season, report_weekly, standings
from sportsrank.errors import UnknownNameError
from sportsrank.results.codes import DecidedBy, Status
from tests.leagues import history_of, simulated_rows
from tests.reports.reading import column, read_page, section, text

COLUMNS = ["date", "home", "away", "home_score", "away_score", "competition"]
DAY = "2020-01-26"
UPPER, LOWER = [f"T0{n}" for n in range(4)], [f"L0{n}" for n in range(4)]


@pytest.fixture(scope="module")
def matches():
    """Two divisions that play on the same days, and two cup ties in the week up to DAY."""
    rows = [(*row, "Upper") for row in simulated_rows(4, rounds=10)]
    for day, home, away, *scores in simulated_rows(4, rounds=10, seed=1):
        rows.append((day, f"L{home[1:]}", f"L{away[1:]}", *scores, "Lower"))
    rows += [("2020-01-22", "T00", "T01", 50, 51, "Cup"), ("2020-01-22", "T02", "L00", 7, 9, "Cup")]
    return pd.DataFrame(rows, columns=COLUMNS)


@pytest.fixture(scope="module")
def history(matches):
    return read_results(matches, sport="basketball").with_settings({"format": "listed"})


def named_in(page, name):
    return {text(each) for each in section(page, name).iter("bdi")}


def test_a_weekly_report_on_one_competition(history, tmp_path):
    ranker = Ranker(history)
    report = report_weekly(ranker, tmp_path, competition="upper", as_of=DAY)
    page = read_page(report.path)
    assert "Upper weekly report" in text(page.find(".//title"))
    assert not report.notes
    for name in ("ranking", "table", "odds", "results", "forecasts"):
        assert named_in(page, name) == set(UPPER)
    assert "50–51" not in text(section(page, "results"))

    with (tmp_path / "ranking.csv").open(encoding="utf-8") as stream:
        rows = list(csv.DictReader(stream))
    ranking = ranker.rank(DAY, competition="Upper")
    assert [float(row["rating"]) for row in rows] == pytest.approx(ranking["rating"])
    before = {row["team"]: row["rank"] for row in ranker.rank("2020-01-19", competition="Upper")}
    assert all(int(row["move"]) == before[row["team"]] - int(row["rank"]) for row in rows)
    table = standings(history, competition="Upper", as_of=DAY)
    records = {row["team"]: (int(row["won"]), int(row["lost"])) for row in rows}
    assert records == {row["team"]: (row["won"], row["lost"]) for row in table}
    expected = odds(ranker, competition="Upper", as_of=DAY)["expected_points"]
    assert column(page, "odds", "Expected wins") == [f"{wins:.1f}" for wins in expected]


def test_the_whole_league_has_the_default_table_under_its_name(history, tmp_path):
    ranker = Ranker(history.with_settings({"competition": "Upper"}))
    page = read_page(report_weekly(ranker, tmp_path, as_of=DAY).path)
    for name in ("ranking", "results", "forecasts"):
        assert named_in(page, name) == {*UPPER, *LOWER}
    assert "Records cover all competitions" in text(section(page, "ranking"))
    assert text(section(page, "table").find("h2")) == "The Upper table"
    assert text(section(page, "odds").find("h2")) == "Upper season odds"
    assert [sum(map(int, each.split("–"))) for each in column(page, "table", "W–L")] == [7] * 4


def test_with_no_default_each_division_has_its_table(history, tmp_path):
    report = report_weekly(Ranker(history), tmp_path, as_of=DAY, top=2)
    page = read_page(report.path)
    assert section(page, "ranking") is not None
    headings = [text(section(page, name).find("h2")) for name in ("table", "table-2")]
    assert headings == ["The Lower table", "The Upper table"]
    assert not report.notes


def test_a_season_tells_of_each_division(history, tmp_path):
    report = report_season(Ranker(history), tmp_path, top=2)
    told = " ".join(report.headlines)
    for name in ("Lower", "Upper"):
        teams = standings(history, competition=name)["team"]
        assert f"{teams[0]} finish top of the {name} table" in told
        assert f"{teams[-1]} finished last in the {name} table." in told


def test_a_season_report_on_one_competition(matches, cli, tmp_path):
    matches.to_csv(tmp_path / "results.csv", index=False)
    cli("load", str(tmp_path / "results.csv"), "--league", "County", "--sport", "basketball")
    cli("report", "season", "--competition", "Upper", "--out", str(tmp_path / "site"))
    page = read_page(tmp_path / "site/index.html")
    assert text(page.find(".//title")).startswith("County Upper ")
    assert named_in(page, "table") == named_in(page, "ranking") == set(UPPER)
    assert named_in(page, "luck") == set(UPPER)
    assert len(column(read_page(tmp_path / "site/teams/t02.html"), "results", "Result")) == 10


def test_a_competition_that_has_not_begun_or_does_not_exist(history, tmp_path):
    report = report_weekly(Ranker(history), tmp_path, competition="Cup", as_of="2020-01-19")
    assert named_in(read_page(report.path), "forecasts") == {"T00", "T01", "T02", "L00"}
    with pytest.raises(UnknownNameError, match="Did you mean 'Upper'"):
        report_weekly(Ranker(history), tmp_path, competition="Uper")


def test_a_promoted_teams_trend_reaches_back_before_its_promotion(matches, tmp_path):
    swapped = matches.replace({"T03": "L03", "L03": "T03"}).query("date < '2020-01-14'")
    both = pd.concat([matches, swapped.assign(date=swapped["date"].str.replace("2020", "2021"))])
    both["season"] = both["date"].str[:4]
    ranker = Ranker(read_results(both, sport="basketball"))
    page = read_page(report_weekly(ranker, tmp_path, competition="Upper").path)
    assert "L03" in named_in(page, "ranking")
    lines = section(page, "ranking").iter("polyline")
    assert [line.get("points").split(",")[0] for line in lines] == ["0"] * 4


def test_a_double_forfeit_is_a_loss_for_both(tmp_path):
    rows = [
        ("2025-09-06", "Ayr", "Bude", 2, 1),
        ("2025-09-07", "Bude", "Cork", 3, 0),
        ("2025-09-13", "Ayr", "Bude", 0, 0),
    ]
    history = history_of(
        rows,
        "football",
        status=[Status.PLAYED, Status.PLAYED, Status.AWARDED],
        decided_by=[DecidedBy.REGULATION, DecidedBy.REGULATION, DecidedBy.DOUBLE_FORFEIT],
    )
    report_season(Ranker(history), tmp_path)
    week = read_page(tmp_path / "weeks/2025-09-13.html")
    cells = (column(week, "ranking", heading) for heading in ("Team", "W–L", "Form"))
    assert {("Ayr", "1–1", "WL"), ("Bude", "1–2", "LWL")} < set(zip(*cells, strict=True))
    results = section(week, "results")
    assert "both lostdouble forfeit" in text(results)
    assert results.find(".//*[@class='won']") is None
    for team in ("ayr", "bude"):
        page = read_page(tmp_path / f"teams/{team}.html")
        assert column(page, "results", "Result")[-1] == "L double forfeit"
