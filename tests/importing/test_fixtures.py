"""A league that starts from its teams, and whose sheet comes back filled in."""

import csv
import io
import itertools
from collections import Counter

import pytest

from sportsrank import SportsrankError, Store, fixtures, load, undo
from tests.tournament.events import names

pytest_plugins = ["tests.databases"]
TEAMS = ["Anchor", "=Bell", "Crown, The", "007", "Café Olé"]


def drawn(teams, **options):
    return fixtures(":memory:", teams, **{"league": "L", "start": "2026-10-01"} | options)


@pytest.mark.parametrize(("count", "legs"), [(2, 3), (3, 2), (4, 4), (6, 1), (9, 3), (12, 3)])
def test_homes_and_aways_are_balanced(count, legs):
    rows = list(drawn(names(count), legs=legs))
    hosted = Counter((row["home"], row["away"]) for row in rows)
    for one, other in itertools.combinations(names(count), 2):
        assert sorted([hosted[one, other], hosted[other, one]]) == [legs // 2, (legs + 1) // 2]
    assert len({row["date"] for row in rows}) == legs * (count - 1 + count % 2)
    for team in names(count):
        own = [row for row in rows if team in (row["home"], row["away"])]
        venues = "".join("H" if row["home"] == team else "A" for row in own)
        assert len({row["date"] for row in own}) == len(own)
        assert abs(venues.count("H") - venues.count("A")) <= 1
        assert "HHH" not in venues
        assert "AAA" not in venues


def test_skipped_days_move_the_later_rounds_and_byes_are_named():
    sheet = drawn(["A", "B", "C"], legs=1, every=14, skip=["2026-10-15", "2026-10-16"])
    assert list(map(str, sheet["date"])) == ["2026-10-01", "2026-10-29", "2026-11-12"]
    resting = [({"A", "B", "C"} - {row["home"], row["away"]}).pop() for row in sheet]
    assert ", ".join(resting) in sheet.notes[1]
    assert "No round falls on 2026-10-16," in sheet.notes[2]


@pytest.mark.parametrize("exported_by", ["fixtures", "matches"])
def test_the_sheet_loads_back_week_after_week(cli, tmp_path, exported_by):
    path = tmp_path / "sheet.csv"
    cli("fixtures", *TEAMS, "--league", "Darts", "--start", "2026-10-01", "--output", path)
    if exported_by == "matches":
        cli("matches", "--output", path)
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    for edits in (
        {row: {"home_score": 5, "away_score": row} for row in range(4)},
        {0: {"home_score": 3}, 4: {"date": "2026-10-20"}},
    ):
        for row, cells in edits.items():
            rows[row] |= cells
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        (loaded,) = cli.json("load", path)
        assert (loaded["added"], loaded["updated"], loaded["withdrawn"]) == (0, len(edits), 0)
    table = cli.json("standings")
    assert sorted(row["team"] for row in table) == sorted(TEAMS)
    assert [m["home_score"] for m in cli.json("matches") if m["status"] == "played"] == [3, 5, 5, 5]


def test_further_divisions_and_seasons_leave_the_earlier_ones(database):
    options = {"league": "L", "start": "2026-10-01"}
    fixtures(database, names(4), **options)
    with pytest.raises(SportsrankError, match="already has matches in 2026-27"):
        fixtures(database, names(5), **options)
    fixtures(database, ["X", "Y"], competition="Second", **options)
    fixtures(database, names(4), league="L", start="2026-12-03", season="Winter")
    fixtures(database, names(4), league="L", start="2027-10-07")
    with Store(database) as store:
        assert [season.match_count for season in store.league().seasons] == [14, 12, 12]
        undo(store)
        assert store.league().match_count == 26


@pytest.mark.parametrize(
    ("teams", "options", "cause"),
    [
        (["A"], {}, "at least two"),
        (["Ann", "ann"], {}, "listed twice"),
        (["Ann", "Bob", "2026-12-31"], {}, "a date, not a team"),
        (["Ann", "Bob", "Cy", "Bye"], {}, "Choose another"),
        (names(4), {"legs": 0}, "Legs"),
        (names(4), {"every": 0}, "Every"),
        (names(4), {"every": 10**9}, "ten years"),
        (names(400), {}, "past the limit"),
    ],
)
def test_bad_requests_are_refused(teams, options, cause):
    with pytest.raises(SportsrankError, match=cause):
        drawn(teams, **options)


@pytest.mark.parametrize(("name", "encoding"), [("Café, Le", "cp1252"), ("Plzeň", "cp1250")])
def test_the_leagues_names_settle_the_code_page_of_its_sheet(name, encoding):
    with Store(":memory:") as store:
        sheet = fixtures(store, ["Bell", name], league="L", start="2026-10-01", legs=1)
        assert "1 fixture in L" in sheet.notes[0]
        text = f'date,home,away,home_score,away_score\n2026-10-01,Bell,"{name}",2,1\n'
        load(store, io.BytesIO(text.encode(encoding)))
        assert set(store.history().teams) == {"Bell", name}
        assert len(store.history().played) == 1


def test_a_workbook_has_room_for_its_dates_and_names(tmp_path):
    from openpyxl import load_workbook

    drawn(["The Hare and Hounds", "Bell"]).save(tmp_path / "sheet.xlsx")
    sheet = load_workbook(tmp_path / "sheet.xlsx").active
    assert sheet.freeze_panes == "A2"
    assert sheet.column_dimensions["A"].width > len("2026-10-01")
    assert sheet.column_dimensions["C"].width > len("The Hare and Hounds")
