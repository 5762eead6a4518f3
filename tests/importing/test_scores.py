"""Scores, and the words that say how a match ended."""

import pytest

from tests.importing.reading import matches, read, refusal


def with_scores(*cells, sides="home,away", sport="generic"):
    return matches("\n".join([f"{sides},score", *(f'A,B,"{cell}"' for cell in cells)]), sport)


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        *[(cell, "A 2-1 B") for cell in ("2–1", "2 - 1", "2:1", "2—1", "2−1", "2x1", "2 to 1")],
        *[(cell, "A 2-1 B") for cell in ("2-1 (0-1)", "2:1 (0:1, 1:0, 1:0)", "2-1*", "FT 2-1")],
        *[(cell, "A v B") for cell in ("", "-", "v", "vs.", "NA", "-:-", "?-?", "*", "15:00")],
        *[(cell, "A 3-2 B overtime") for cell in ("3-2 OT", "3-2 (aet)", "3-2 a.e.t.", "3-2 2OT")],
        *[
            (cell, "A 1-1 B won:B shootout")
            for cell in (
                "1-1 (3-4 pens)",
                "1-1 aet (pens 3-4)",
                "(3) 1–1 (4)",
                "1-1, 3-4 pen.",
                "1-1 (3-4)",
            )
        ],
        ("2-2 (2-1)", "A 2-2 B"),
        ("3-2 SO", "A 3-2 B shootout"),
        ("½-½", "A 0.5-0.5 B"),
        ("2½–1½", "A 2.5-1.5 B"),
        ("2,5 - 1,5", "A 2.5-1.5 B"),
        ("-/+", "A v B won:B awarded walkover"),
        ("3-0 (awarded)", "A 3-0 B awarded"),
        ("P-P", "A v B postponed"),
        ("Postponed", "A v B postponed"),
        ("1-0 abandoned", "A v B cancelled"),
        ("6-7(5) 0-6 7-6 7-5 7-6", "A 27-30 B won:A"),
    ],
)
def test_one_cell(cell, expected):
    assert with_scores(cell) == [expected]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("7-6(4) 7-6(10-8)", "A 14-12 B"),
        ("7-6(4)", "A 7-6 B"),
        ("6-4, 3-6, 70-68", "A 79-78 B"),
        ("6-4 1-6 [10-8]", "A 7-10 B won:A"),
        ("6-4 1-6 10-3", "A 7-10 B won:A"),
        ("6-4 1-6 10-8", "A 17-18 B won:A"),
        ("6/4 7/5", "A 13-9 B"),
        ("6-36-3", "A 12-6 B"),
        ("2-6 0-1 RET", "A 2-7 B won:A retirement"),
        ("1-4 ret.", "A 1-4 B won:A retirement"),
        ("RET", "A v B won:A retirement"),
        ("W/O", "A v B won:A awarded walkover"),
        ("UNK", "A v B won:A"),
        ("6-4 ?-?", "A v B won:A"),
        ("6-4 3-1 Played and unfinished", "A v B cancelled"),
    ],
)
def test_tennis_scores_are_games(cell, expected):
    assert with_scores(cell, sides="winner,loser", sport="tennis") == [f"{expected} neutral"]


def test_games_to_eleven_count_as_games_won():
    assert with_scores("11-9 3-11 12-10", "9-11 9-11") == ["A 2-1 B", "A 0-2 B"]


def test_a_time_stands_for_a_fixture_only_among_other_scores():
    assert with_scores("2-1", "19:45") == ["A 2-1 B", "A v B"]
    assert with_scores("31:28", "19:25") == ["A 31-28 B", "A 19-25 B"]


def test_scores_that_always_put_the_winner_first():
    assert matches("home,away,winner,score\nA,B,A,6-1 6-2\nA,B,B,6-3 6-4\nA,B,B,1-2 RET") == [
        "A 12-3 B",
        "A 7-12 B",
        "A 2-1 B won:B retirement",
    ]


@pytest.mark.parametrize(
    ("columns", "cells", "expected"),
    [
        ("winner", "1,1,B", "A 1-1 B won:B shootout"),
        ("penalties", "1,1,5-4", "A 1-1 B won:A shootout"),
        ("home pens,away pens", "1,1,2,4", "A 1-1 B won:B shootout"),
        ("overtime", "2,1,yes", "A 2-1 B overtime"),
        ("ot", "2,1,SO", "A 2-1 B shootout"),
        ("status", "2,1,Final/OT", "A 2-1 B overtime"),
        ("status", "0,0,scheduled", "A v B"),
        ("status", "1,0,live", "A v B"),
        ("status", "2,1,scheduled", "A 2-1 B"),
        ("status", "2,1,postponed", "A 2-1 B"),
        ("status", "2,1,abandoned", "A v B cancelled"),
        ("status,winner", "2,1,awarded,B", "A 2-1 B won:B awarded"),
        ("notes", ",,Match Postponed", "A v B postponed"),
        ("notes", "2,1,postponed from May", "A 2-1 B"),
        ("notes", "P,P,", "A v B postponed"),
        ("notes", "2.0,1E+00,", "A 2-1 B"),
        ("stage", "2,1,Quarter-finals", "A 2-1 B playoff"),
        ("playoff", "2,1,Regular", "A 2-1 B"),
        ("stage", "2,1,Group A", "A 2-1 B"),
    ],
)
def test_other_columns(columns, cells, expected):
    text = f"home,away,home_score,away_score,{columns}\nA,B,{cells}"
    assert matches(text, "football") == [expected]


def test_teams_whose_names_are_codes():
    assert matches("home,away,winner\nA,D,H\nA,D,A\nA,D,D") == [
        "A v D won:A",
        "A v D won:D",
        "A v D drawn",
    ]
    assert matches("home,away,winner\nA,D,A\nA,D,D") == ["A v D won:A", "A v D won:D"]


def test_a_goalless_draw_typed_into_a_list_of_fixtures():
    text = "home,away,score,status\nA,B,0-0,scheduled\nB,A,,scheduled"
    assert matches(text) == ["A 0-0 B", "B v A"]


def test_a_final_is_no_playoff_in_a_year_round_sport():
    assert matches("home,away,score,round\nA,B,2-1,Final", "chess") == ["A 2-1 B"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("score\nA,B,two", "row 2, column 'score': 'two' is not a score"),
        ("score\nA,B,2-1-3", "is not a score"),
        ("score\nA,B,2-1 or so", "is not a score"),
        ("score\nA,B,02-Jan", "A spreadsheet has made it a date"),
        ("score\nA,B,W/O", "nothing says who won"),
        ("score\nA,B,6-1 2-0 RET", "nothing says who won"),
        ("score\nA,B,1-1 pens", "nothing says who won"),
        ("hg,ag\nA,B,1,0\nA,B,2,", "row 3, column 'ag': only one side has a score"),
        ("hg,ag\nA,B,-1,0", "'-1' is not a score"),
        ("hg,ag\nA,B,inf,0", "'inf' is not a score"),
        ("hg,other\nA,B,1,0", "--column away_score="),
        ("hg,ag,ftr\nA,B,1,0,A", "'A' goes against the score"),
        ("hg,ag,winner\nA,B,1,0,draw", "'draw' goes against the score"),
        ("score,winner\nA,B,2-1,B", "'B' goes against the score"),
        ("winner\nA,B,C", "'C' is neither of the two sides"),
        ("result\nA,B,maybe", "'maybe' is not a score, a winner or a draw"),
        ("status\nA,B,maybe", "'maybe' is not a known word"),
        ("status\nA,B,played", "nothing says who won"),
        ("neutral\nA,B,maybe", "Write true or false"),
    ],
)
def test_what_cannot_be_read(text, cause):
    assert cause in refusal(f"home,away,{text}")


def test_the_columns_that_a_file_states():
    assert read("home,away\nA,B").stated == set()
    assert read("date,home,away,result\n2024-01-06,A,B,H").stated == {"date", "outcome", "status"}


def test_a_shoot_out_after_two_legs_leaves_the_match_its_winner():
    text = "home,away,score,pens\nA,B,1-0,2-4\nB,C,0-0,5-4"
    assert matches(text, "football") == ["A 1-0 B", "B 0-0 C won:B shootout"]
