import csv

import pytest

from tests.leagues import simulated_rows


@pytest.fixture
def league(cli, tmp_path):
    with (tmp_path / "results.csv").open("w", newline="") as file:
        header = ("date", "home", "away", "home_score", "away_score")
        csv.writer(file).writerows([header, *simulated_rows(rounds=60, spread=7)])
    cli("load", file.name, "--league", "Test", "--sport", "basketball")
    return cli


def test_rank(league):
    assert "Test: ranks as of 2020-07-01" in league("rank").stderr
    rows = league.json("rank", "--as-of", "2020-05-01", "--among", "T07, t00", "--joint")
    assert [(row["team"], row["band_best"], row["played"]) for row in rows] == [
        ("T00", 1, 39),
        ("T07", 2, 39),
    ]
    assert league.json("rank", "--bandwidth", 9, "--kernel", "gaussian") != league.json("rank")


def test_history(league):
    rows = league.json("history", "--team", "T00", "--at", "2020-03-01", "--at", 1, "--bands")
    assert [row["date"] for row in rows] == ["2020-03-01", "2020-07-01"]
    assert " ".join(rows[0]) == "date team rank rating rating_se score band_best band_worst"
    assert len(league.json("history", "--no-hindsight")) == 26 * 8


@pytest.mark.parametrize(
    ("command", "columns", "sentence"),
    [
        ("variation --p-values normal", "team statistic p_value varies change", "in strength"),
        ("equality T00 T07 --season 2020", "statistic p_value", "show that T00 and T07 differed"),
        ("top-k T00 --top 5 --method dri", "team top p_value", "show that T00 was in the top 5"),
        ("top-k --top 6", "team top p_value proven", "all teams at once"),
        ("above T00 T07 --from 0.2 --to 2020-06-01", "p_value", "T00 was better than T07"),
        ("between T07 --best 1 --worst 2 --static", "p_value", "do not show"),
    ],
)
def test_each_test_prints_its_columns_and_a_conclusion(league, command, columns, sentence):
    assert list(league.json("test", *command.split())[0]) == columns.split()
    assert sentence in league("test", *command.split()).stdout


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("rank --level 2", 2, "level must be"),
        ("rank --model elo --bandwidth 30", 2, "elo has no bandwidth"),
        ("rank --group East", 1, "no group 'East'"),
        ("history --at yesterday", 2, "is not a"),
        ("test top-k T0O --top 3", 1, "Did you mean"),
        ("test top-k T00 --top 8", 1, "from 1 to 7"),
    ],
)
def test_errors_have_a_status_and_a_mend(league, command, status, message):
    assert message in league(*command.split(), status=status).stderr
