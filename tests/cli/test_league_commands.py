"""The commands that load, list and edit a league."""

import pytest

from tests.conftest import Cli
from tests.databases import HEADER

pytest_plugins = ["tests.databases"]

ROWS = ["2024-09-01,Ayr,Bude,2,1", "2024-09-08,Bude,Cork,1,1", "2024-09-15,Cork,Ayr,,"]
UNCHANGED = ("updated", "unchanged", "skipped", "withdrawn")


@pytest.fixture
def cli(database, tmp_path):
    cli, file = Cli(database), tmp_path / "results.csv"
    file.write_text("\n".join([HEADER, *ROWS]))
    loaded = cli.json("load", file, "--league", "County", "--sport", "football")
    assert loaded == [{"file": str(file), "added": 3} | dict.fromkeys(UNCHANGED, 0)]
    return cli


def points(cli, *options):
    return {row["team"]: row["points"] for row in cli.json("standings", *options)}


def test_listings(cli):
    span = {"matches": 3, "played": 2, "first": "2024-09-01", "last": "2024-09-15"}
    assert cli.json("seasons") == [{"season": "2024-25", "teams": 3, **span}]
    assert cli.json("leagues") == [
        {"league": "County", "sport": "football", "seasons": 1, "teams": 3, **span}
    ]
    assert cli.json("teams")[0] == {"team": "Ayr", **span, "matches": 2, "played": 1}
    assert cli("matches", "--team", "cork", "--format", "csv").stdout.splitlines() == [
        "id,date,season,stage,home,away,home_score,away_score,winner,decided_by,neutral,status,"
        "home_id,away_id,competition,round,time",
        "2,2024-09-08,2024-25,regular,Bude,Cork,1,1,,regulation,false,played,,,,,",
        "3,2024-09-15,2024-25,regular,Cork,Ayr,,,,,false,scheduled,,,,,",
    ]
    assert points(cli, "--as-of", "2024-09-01") == {"Ayr": 3, "Bude": 0, "Cork": 0}


def test_editing_matches(cli):
    assert "Added match 4" in cli("match", "add", "Ayr", "Cork", "--date", "2024-10-01").stdout
    cli("match", "set", 4, "--score", "0-2")
    cli("match", "set", 3, "--score", "1-0", "--stage", "playoff")
    assert points(cli) == {"Cork": 4, "Ayr": 3, "Bude": 1}


@pytest.mark.parametrize(
    "command",
    [
        ("match", "remove", 1),
        ("match", "set", 1, "--status", "cancelled"),
        ("season", "remove", "2024-25"),
        ("league", "remove", "County"),
    ],
)
def test_deleting_results_asks_first(cli, command):
    def played():
        return sum(league["played"] for league in cli.json("leagues"))

    for answer in ("n\n", ""):
        assert "Delete" in cli(*command, input=answer, status=1).stderr
    assert played() == 2
    cli(*command, "--yes")
    assert played() < 2


def test_a_merge_asks_only_if_it_deletes_a_repeat(cli):
    for name, day in (("Air", "2024-09-01"), ("Ayre", "2024-09-02")):
        cli("match", "add", name, "Bude", "--date", day, "--score", "2-1", "--new-teams")
    cli("team", "merge", "Ayre", "Ayr")
    cli("team", "merge", "Air", "Ayr", input="n\n", status=1)
    assert "Air" in points(cli)
    cli("team", "merge", "Air", "Ayr", input="y\n")
    assert points(cli) == {"Ayr": 6, "Bude": 1, "Cork": 1}


def test_rules_groups_and_names(cli):
    shown = cli.json("config", "set", "points", "2-1-0", "--season", "2024-25")
    assert shown == [{"key": "points", "value": "2-1-0", "source": "season 2024-25"}]
    cli("season", "adjust", "Ayr", "--points", "-5")
    cli("team", "rename", "Ayr", "Air")
    cli("team", "group", "North", "Ayr", "Cork")
    cli("league", "rename", "County", "Shire")
    assert points(cli, "--group", "north", "--league", "Shire") == {"Cork": 1, "Air": -3}
    cli("config", "unset", "points", "--season", "2024-25")
    cli("season", "adjust", "Air", "--clear")
    assert points(cli)["Air"] == 3
    assert cli.json("config", "set", "link.home", "-0.1")[0]["value"] == "-0.1"
    assert cli.json("config", "show")[0] == {
        "key": "sport",
        "value": "football",
        "source": "league",
    }


def test_a_league_with_no_matches_left_still_lists(cli):
    cli("season", "remove", "2024-25", "--yes")
    assert [cli.json(command) for command in ("seasons", "teams", "matches")] == [[], [], []]
    assert "Error" in cli("standings", status=1).stderr


def test_mistakes_name_the_mend(cli):
    for command, status, mend in [
        (("match", "add", "Ayrr", "Bude"), 1, "Did you mean 'Ayr'? If it is a new team"),
        (("match", "add", "Ayr", "Bude", "--score", "1-0"), 2, "--date"),
        (("match", "set", 1, "--score", "two"), 2, "like 2-1"),
        (("match", "set", 1), 2, "Say what to change"),
        (("match", "remove", 10**30), 1, "`matches` lists"),
        (("season", "adjust", "Ayr", "--points", "nan"), 2, "such as -3"),
        (("config", "set", "pionts", "3-1-0"), 1, "Did you mean 'points'"),
        (("matches", "--league", "Country"), 1, "Did you mean 'County'"),
        (("load", "x.csv", "--column", "home"), 2, "ROLE=HEADER"),
    ]:
        assert mend in cli(*command, status=status).stderr
    assert len(cli.json("matches")) == 3


def test_a_column_can_be_left_out(cli):
    sheet = "date,home,away,score,status\n2024-09-22,Ayr,Cork,1-0,paid"
    assert "--column status=" in cli("load", "-", input=sheet, status=1).stderr
    cli("load", "-", "--column", "status=", input=sheet)
    assert points(cli)["Ayr"] == 6


def test_an_unknown_sport_is_bad_usage(cli):
    assert "'football'" in cli("load", "-", "--sport", "fooball", status=2).stderr
