"""PGN, byes and double forfeits, and the files that sportsrank writes itself."""

import pytest

from sportsrank.results import listings
from sportsrank.results.export import save
from tests.importing.reading import labels, lines, matches, read

PGN = """\
[Event "Club night"]
[Site "https://example.invalid/1"]
[Date "2025.03.01"]
[Round "1"]
[White "Ann \\"Ace\\" Ash"]
[Black "Bo"]
[Result "1/2-1/2"]

1. e4 {a remark
[%clk 0:01:00]} e5 1/2-1/2

[White "Bo"]
[Black "Cy"]
[Date "2025.04.??"]
[Result "0-1"]
0-1
[Event "?"]
[Date "????.??.??"]
[White "Cy"]
[Black "Bo"]
[Result "*"]
"""


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_pgn(ending):
    history = read(PGN.replace("\n", ending).encode(), "chess").history
    assert lines(history) == ['Ann "Ace" Ash 0.5-0.5 Bo', "Bo 0-1 Cy", "Cy v Bo"]
    assert labels(history, "competition") == ["Club night", "", ""]
    assert history.date.astype(str).tolist() == ["2025-03-01", "2025-04-01", "NaT"]
    assert history.grounds == ("",)


@pytest.mark.parametrize("cell", ["0-0", "-/-", "0F-0F", "0-0 w/o", "double forfeit"])
def test_a_double_forfeit(cell):
    expected = ["A v B drawn awarded double-forfeit"]
    assert matches(f"white,black,result\nA,B,{cell}", "chess") == expected
    assert matches(f"home,away,score\nA,B,{cell}", "football") == (
        ["A 0-0 B"] if cell == "0-0" else expected
    )


@pytest.mark.parametrize(
    ("row", "outcome"),
    [
        ("Ed,BYE,1-0", 1),
        ("bye,Ed,0-1", 1),
        ("Ed,(bye),+/-", 1),
        ("Ed,BYE,1/2-1/2", 0.5),
        ("Ed,BYE,½-0", 0.5),
        ("Ed,BYE,0-0", 0),
        ("Ed,BYE,0-1", 0),
        ("Ed,BYE,1", 1),
    ],
)
def test_a_bye(row, outcome):
    history = read(f"white,black,result\nAnn,Bo,1-0\n{row}", "chess").history
    assert (history.teams, len(history)) == (("Ann", "Bo", "Ed"), 1)
    assert (history.byes.home.tolist(), history.byes.outcome.tolist()) == ([2], [outcome])


@pytest.mark.parametrize("row", ["Ed,BYE,", "Ed,,bye", "Ed,BYE,0-0", "BYE,BYE,1-0"])
def test_a_bye_with_no_result_is_skipped(row):
    reading = read(f"home,away,result\nAnn,Bo,1-0\n{row}")
    assert (reading.history.teams, reading.history.byes) == (("Ann", "Bo"), None)
    assert [skipped.row for skipped in reading.skipped] == [3]


def test_nil_nil_is_no_draw_where_draws_are_halves():
    assert (
        matches("white,black,result\nA,B,½-½\nC,D,0-0")[1] == "C v D drawn awarded double-forfeit"
    )


def test_byes_in_an_export():
    reading = read("""
        season,home,away,home_score,away_score,winner,decided_by,status
        S,Ann,,,,Ann,bye,awarded
        S,Bo,,,,,bye,awarded
        S,Cy,,0,,,bye,awarded
        S,Di,Ed,,,,double-forfeit,awarded
    """)
    assert reading.is_export
    assert reading.history.byes.outcome.tolist() == [1, 0.5, 0]
    assert lines(reading.history) == ["Di v Ed drawn awarded double-forfeit"]


def test_the_results_of_a_tournament():
    reading = read("match,round,home,away,winner\n1,1,Ann,Bye,Bye\n2,,D,Ann,\n3,2,D,A,D")
    assert lines(reading.history) == [
        "Ann v Bye won:Bye neutral",
        "D v Ann drawn neutral",
        "D v A won:D neutral",
    ]
    assert not reading.is_export
    assert matches("match,round,home,away,winner,court\n1,1,Ann,Bo,,1") == ["Ann v Bo"]


@pytest.mark.parametrize(("name", "how"), [("shootouts.csv", " shootout"), ("results.csv", "")])
def test_the_older_list_of_shoot_outs_is_known_by_its_name(tmp_path, name, how):
    (tmp_path / name).write_text("date,home_team,away_team,winner\n2022-12-05,Ayr,Bude,Bude")
    assert matches(tmp_path / name) == [f"Ayr v Bude won:Bude{how}"]


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_labels_times_and_byes_read_back_whole(tmp_path, ending):
    text = """
        date,time,competition,round,group,ground,white,black,result
        2024-01-06,00:00,Open,Final,North,Neutral Hall,Ann,Bo,1-0
        2024-01-06,19:30:05,Cup,1,,,Cy,Di,0-0
        2024-01-06,,Cup,1,,,Ed,BYE,1-0
        2024-01-07,,Cup,2,,,Ed,BYE,½-½
    """
    history = read(text, "chess").history
    save(listings.matches(history), path := tmp_path / f"matches.{ending}")
    again = read(path).history
    before, after = (
        listings.matches(each).to_frame().drop(columns="id") for each in (history, again)
    )
    assert before.equals(after)
    assert again.byes.outcome.tolist() == [1, 0.5]
