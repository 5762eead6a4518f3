from itertools import pairwise

import pytest

from sportsrank import Ranker, Store, read_results, report_weekly, standings
from sportsrank.demo.build import build_database
from sportsrank.demo.league import simulate_results
from sportsrank.errors import SportsrankError
from tests.leagues import simulated_history


def test_the_demo_writes_its_reports_and_can_be_run_again(cli, tmp_path):
    out = tmp_path / "demo"
    printed = cli("demo", "--out", out).stdout
    pages = [out / report / "index.html" for report in ("weekly", "season", "tournament")]
    assert all(str(page) in printed for page in pages)
    first = [page.read_bytes() for page in pages]
    cli("--db", out / "sportsrank.db", "rank")
    cli("demo", "--out", out)
    assert [page.read_bytes() for page in pages] == first
    assert not cli.db.exists()


@pytest.mark.parametrize(
    "name", ["results.csv", "sportsrank.db", "sportsrank.db-wal", "season/index.html"]
)
def test_a_users_own_file_is_left_alone(cli, tmp_path, name):
    theirs = tmp_path / name
    theirs.parent.mkdir(exist_ok=True)
    theirs.write_text("mine")
    assert "nothing was written" in cli("demo", "--out", tmp_path, status=1).stderr
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [theirs]
    assert theirs.read_text() == "mine"


def test_a_report_of_the_users_own_league_is_left_alone(cli, tmp_path):
    page = report_weekly(Ranker(simulated_history()), tmp_path / "weekly").path
    before = page.read_bytes()
    cli("demo", "--out", tmp_path, status=1)
    assert page.read_bytes() == before


def test_a_league_added_to_the_demos_database_is_not_lost(tmp_path):
    build_database(tmp_path)
    with Store(tmp_path / "sportsrank.db") as store:
        store.add_league("Mine", "chess")
    with pytest.raises(SportsrankError, match="has changed since"):
        build_database(tmp_path)
    with Store(tmp_path / "sportsrank.db", mode="read") as store:
        assert store.league("Mine").sport == "chess"


def test_each_season_is_a_double_round_robin_and_the_bottom_two_go_down():
    frame = simulate_results().to_frame()
    history = read_results(frame, sport="football")
    assert not frame.duplicated(["season", "home", "away"]).any()
    assert list(frame.groupby("season").size()) == [16 * 15] * 4
    assert history.is_fixture.sum() == 8 * 8
    tables = [standings(history, season=season)["team"] for season in history.seasons]
    for table, following in pairwise(tables):
        assert set(table) - set(following) == set(table[-2:])
