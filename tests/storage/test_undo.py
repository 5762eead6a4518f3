"""Taking loads back."""

import pytest
from sqlalchemy import select

from sportsrank import SportsrankError, Store, leagues, load, loads, undo
from sportsrank.domain.base import Base
from tests.conftest import Cli
from tests.databases import HEADER, load_rows, stored_rows

pytest_plugins = ["tests.databases"]

FIRST = ["2024-07-06,Ayr,Bude,2,1", "2024-07-06,Cork,Dael,0,0", "2024-07-13,Bude,Cork,1,3"]
FIXTURE = "2024-07-20,Ayr,Cork,,"
MENDED = [
    FIRST[0],
    "2024-07-06,Cork,Deal,0,0",
    "2024-07-13,Bude,Cork,1,4",
    "2024-07-20,Ayr,Cork,1,0",
]
LATER_LOADS = {
    "a newer copy": lambda store: load_rows(store, *MENDED),
    "a withdrawal": lambda store: load_rows(store, *FIRST[::2], FIXTURE, intent="update"),
    "a season guessed again": lambda store: load_rows(store, "2025-05-03,Ayr,Eton,1,0"),
    "overwriting": lambda store: load_rows(store, *FIRST, FIXTURE, overwrite=True),
    "another sport": lambda store: load_rows(store, *MENDED, sport="hockey"),
    "another league": lambda store: load_rows(store, *MENDED, league="Other"),
    "groups": lambda store: load_rows(store, "Ayr,West", "Fife,West", header="team,group"),
    "former names": lambda store: load_rows(store, "Bude,Dael", header="current,former"),
    "options": lambda store: load_rows(
        store, "Ayr,Fife", header="us,them", columns={"home": "us", "away": "them"}
    ),
}


def everything(store):
    store.session.flush()
    tables = Base.metadata.tables.items()
    return {name: sorted(map(str, store.session.execute(select(table)))) for name, table in tables}


@pytest.fixture
def league(store):
    load_rows(store, *FIRST, FIXTURE)
    league = store.league()
    league.match(1).correct(home_score=5)
    league.group("North", ["Ayr", "Cork"])
    league.configure("points", "2-1-0", season=league.season().label)
    league.season().adjust("Ayr", -1)
    return league


@pytest.mark.parametrize("kind", LATER_LOADS)
def test_every_table_is_as_it_was(store, league, kind):
    before = everything(store)
    LATER_LOADS[kind](store)
    assert everything(store) | {"loads": before["loads"]} != before
    undo(store)
    assert everything(store) == before


def test_loads_are_listed_and_taken_back_in_turn(store):
    empty = everything(store)
    load_rows(store, *FIRST, FIXTURE)
    load_rows(store, FIRST[0], *MENDED[2:], "2024-07-21,Eton,Ayr,,", intent="update")
    columns = ("load", "added", "updated", "withdrawn")
    assert [tuple(row[name] for name in columns) for row in loads(store)] == [
        (1, 4, 0, 0),
        (2, 1, 2, 1),
    ]
    assert [undo(store)["load"] for _ in range(2)] == [[2], [1]]
    assert everything(store) == empty
    with pytest.raises(SportsrankError, match="no load"):
        undo(store)


def test_what_was_done_by_hand_since_stays(store, league):
    load_rows(store, *MENDED, "2024-07-27,Eton,Fife,2,2", "2024-07-27,Ayr,Goole,0,1")
    league.match(3).correct(home_score=7)
    league.match(5).correct(away_score=0)
    league.add_match("Goole", "Bude", date="2024-07-28", home_score=3, away_score=3)
    assert len(undo(store).notes) == 2
    assert stored_rows(store) == [
        "2024-07-06,Ayr,Bude,5,1",
        FIRST[1],
        "2024-07-13,Bude,Cork,7,4",
        FIXTURE,
        "2024-07-27,Eton,Fife,2,0",
        "2024-07-28,Goole,Bude,3,3",
    ]


def test_a_load_whose_team_has_gone_is_refused_whole(store, league):
    load_rows(store, *FIRST[:2], FIXTURE, intent="update")
    league.team("Bude").merge_into(league.team("Dael"))
    before = everything(store)
    with pytest.raises(SportsrankError, match="cannot be undone"):
        undo(store)
    assert everything(store) == before


def test_the_command_asks_first(database, tmp_path):
    cli, file = Cli(database), tmp_path / "results.csv"
    for rows in (FIRST, MENDED):
        file.write_text("\n".join([HEADER, *rows]))
        cli("load", file, "--league", "L")
    cli("undo", input="n\n", status=1)
    assert len(cli.json("loads")) == 2
    assert "Took back load 2" in cli("undo", input="y\n").stdout
    with Store(database) as store:
        assert stored_rows(store) == FIRST


def test_the_listings_of_a_database_take_its_path(tmp_path):
    file, database = tmp_path / "results.csv", tmp_path / "league.db"
    file.write_text("date,home,away,home_score,away_score\n2025-01-04,Ash,Elm,2,1\n")
    load(database, file, league="Woods", sport="football")
    assert loads(database)["added"] == leagues(database)["matches"] == [1]
