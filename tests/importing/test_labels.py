"""Competitions, groups, rounds, grounds, times, lists of teams and the summary."""

import io
import json

import pytest

from sportsrank import read_results
from sportsrank.errors import UsageError
from sportsrank.results.codes import Stage
from sportsrank.results.history import LINE_UP, Membership
from tests.importing.reading import answers, labels, read, refusal, workbook


def competitions(header, *cells, **options):
    rows = [f"T{at},U{at},{cell}" for at, cell in enumerate(cells)]
    return labels(read("\n".join([f"home,away,{header}", *rows]), **options).history, "competition")


class TestCompetitions:
    @pytest.mark.parametrize(
        "header", ["Div", "tournament", "tourney_name", "League", "Competição"]
    )
    def test_headers(self, header):
        assert competitions(header, "North", "South") == ["North", "South"]

    def test_spellings_are_one(self):
        assert competitions("comp", "town  cup", "Town Cup", "Town Cup") == ["Town Cup"] * 3

    def test_the_option_labels_only_the_rest(self):
        assert competitions("comp", "Cup", "", competition="League") == ["Cup", "League"]
        assert "competition" in read("home,away\nA,B", competition="League").stated
        with pytest.raises(UsageError, match="empty"):
            read("home,away\nA,B", competition=" ")

    def test_a_league_and_its_division(self):
        assert competitions("league,division", "Sunday,1", "Sunday,2", "Cup,") == [
            "Sunday 1",
            "Sunday 2",
            "Cup",
        ]

    @pytest.mark.parametrize("cells", [("1", "0"), ("Y", ""), ("TRUE", "TRUE")])
    def test_a_flag_is_no_competition(self, cells):
        assert competitions("division", *cells) == ["", ""]

    def test_a_first_division_on_its_own(self):
        assert competitions("division", "1", "1") == ["1", "1"]

    def test_a_type_of_match_sets_cup_ties_apart(self):
        assert competitions("Type", "League", "Town Cup", "Friendly") == [
            "",
            "Town Cup",
            "Friendly",
        ]
        assert competitions("Type", "Singles", "T20") == ["", ""]

    def test_an_unknown_header_over_the_names_of_competitions(self):
        assert competitions("nature", "Town League", "Friendly") == ["Town League", "Friendly"]

    def test_each_half_of_a_split_season_has_its_table(self):
        rounds = ('"Apertura, Matchday 1"', '"Clausura, Matchday 1"', '"Clausura Playoffs, Final"')
        assert competitions("round", *rounds) == ["Apertura", "Clausura", "Clausura"]

    def test_the_division_of_each_host_is_asked_about(self):
        sides = {"A": "East", "B": "East", "C": "West"}
        rows = [f"{home},{away},{sides[home]}" for home in sides for away in sides if home != away]
        readings = answers("\n".join(["home,away,Division", *rows]))
        assert [each.history.competitions for each in readings] == [("",), ("East", "West")]

    def test_each_team_s_own_division_is_left_out(self):
        text = "game_id,team,division,pts\n1,Ayr,East,80\n1,Bude,West,70"
        assert read(text).history.competitions == ("",)

    @pytest.mark.parametrize(
        ("title", "competition", "season"),
        [("Orchard League 2023/24", "Orchard League", "2023-24"), ("2030 Cup", "Cup", "2030")],
    )
    def test_a_title_states_both(self, title, competition, season):
        match = {"date": "2024-09-01", "home": "A", "away": "B"}
        text = json.dumps({"name": title, "matches": [match]})
        history = read(text).history
        assert (history.competitions, history.seasons) == ((competition,), (season,))
        assert history.season_named.all()
        assert read(text, season="Mine").history.seasons == ("Mine",)


def test_sheets_named_for_divisions_and_cups():
    result = "Date,Home,Away,Score\n2024-05-04,{},B,1-0"
    sheets = {
        "Division 1": result.format("A"),
        "Cup results": result.format("D"),
        "May": result.format("C"),
        "Fixtures": "Date,Home,Away,Time\n2024-05-04,C,B,15:00",
    }
    history = read(workbook(**sheets)).history
    assert sorted(labels(history, "competition")) == ["", "Cup", "Division 1"]


def test_groups_rounds_and_grounds():
    reading = read("home,away,Round,Group,Venue\nA,B,1,G1,The Barn\nB,A,Final,,neutral\nA,C,2,G1,A")
    assert labels(reading.history, "group") == ["G1", "", "G1"]
    assert labels(reading.history, "round") == ["1", "Final", "2"]
    assert labels(reading.history, "ground") == ["The Barn", "", ""]
    assert {"group", "round", "ground"} <= reading.stated


@pytest.mark.parametrize(
    ("date", "time", "expected"),
    [
        ("2024-03-21 19:45", "", "19:45:00"),
        ("2024-03-21T19:45:10-05:00", "", "19:45:10"),
        ("21.03.2024 7:45 pm", "", "19:45:00"),
        ("21/03/2024 7pm", "", "19:00:00"),
        ("45372.75", "", "18:00:00"),
        ("1711047600000", "", "19:00:00"),
        ("2024-03-21T00:00:00+01:00", "", None),
        ("21.03.2024", "TBC", None),
        ("2024-03-21", "12:30 AM", "00:30:00"),
        ("2024-03-21", "7:30p", "19:30:00"),
        ("2024-03-21", "19.30", "19:30:00"),
        ("2024-03-21", "20h45", "20:45:00"),
        ("2024-03-21", "13:00 UTC-6", "13:00:00"),
    ],
)
def test_times(date, time, expected):
    (seconds,) = read(f"date,time,home,away\n{date},{time},A,B").history.time
    clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
    assert (clock if seconds >= 0 else None) == expected


class TestListsOfTeams:
    def test_conferences_and_divisions(self):
        reading = read(
            "team,conference,division\nAyr,North,East\nBude,South,East\nCork,South,Coast"
        )
        assert not len(reading.history)
        assert [(each.team, each.group) for each in reading.history.memberships] == [
            ("Ayr", "North"),
            ("Ayr", "North East"),
            ("Bude", "South"),
            ("Bude", "South East"),
            ("Cork", "South"),
            ("Cork", "Coast"),
        ]

    def test_seasons_and_competitions(self):
        text = "season,group,team\n2023/24,A,Ayr\n,B,Ayr"
        history = read(text, competition="Cup", known_seasons={"2023-24": (0, 1)}).history
        assert history.memberships == (
            Membership("Ayr", "A", "2023-24", "Cup"),
            Membership("Ayr", "B", None, "Cup"),
        )

    def test_results_under_unknown_headers_are_no_list(self):
        assert "cannot tell" in refusal("date,team,foe,division\n2024-01-06,Ayr,Bude,1")
        assert "twice" in refusal("team,foe,division\nAyr,Bude,1\nAyr,Cork,1")

    def test_standings_are_no_list(self):
        assert "cannot tell" in refusal("season,team,wins,losses\n2024,Ayr,3,1")
        assert read("season,team\n2024,Ayr").history.memberships == (
            Membership("Ayr", LINE_UP, "2024"),
        )

    def test_a_title_is_no_list(self):
        assert len(read("Team,Ayr,Season,2024\nhome,away,score,notes\nAyr,Bude,1-0,").history) == 1


def test_the_summary():
    text = """
        Div,Date,Round,Home,Away,Score,Referee
        North,2024-01-06,1,Ayr,Bude,0-0,Ann
        North,2024-01-13,2,Bude,Cork,2-3 OT,Bo
        North,2024-05-04,Final,Ayr,Cork,,Cy
    """
    assert read(text).summary == (
        "Columns: division is 'Div', date is 'Date', round is 'Round', home is 'Home', "
        "away is 'Away', score is 'Score'.",
        "Ignored: 'Referee'.",
        "Found: 2 results and 1 fixture among 3 teams, with 1 playoff game.",
        "Season: 2024 (from the dates). Competition: North.",
        "Row 3: Cork beat Bude 3-2 in overtime away, on 13 January 2024.",
    )


def test_only_a_season_that_was_stated_is_named():
    history = read(io.StringIO("date,season,home,away\n2023-09-02,S,A,B\n2025-01-06,,A,B")).history
    assert history.season_named.tolist() == [True, False]


def test_a_skipped_row_takes_its_labels_with_it():
    history = read("home,away,competition\nA,A,Cup\nA,B,League\nB,C,Shield").history
    assert labels(history, "competition") == ["League", "Shield"]


def test_a_cup_tie_is_not_the_new_day_of_a_postponed_league_match():
    text = "date,home,away,score,comp\n2024-09-07,A,B,P-P,League\n2024-09-14,A,B,1-0,{}"
    assert len(read(text.format("Cup")).history) == 2
    assert len(read(text.format("League")).history) == 1


def test_a_tournaments_json_keeps_its_rounds_and_skips_its_placeholders():
    def match(home, away, **more):
        return {"date": "2024-06-14", "team1": home, "team2": away, **more}

    rounds = [
        {"name": "Matchday 1", "matches": [match("Ayr", "Bude", group="Group A", score="1-0")]},
        {"name": "Final", "matches": [match("Ayr", "Cork", score="2-0")]},
    ]
    history = read_results(io.BytesIO(json.dumps({"rounds": rounds}).encode()))
    assert history.stage.tolist() == [Stage.REGULAR, Stage.PLAYOFF]
    drawn = [match("Ayr", "Bude", group="Group A", score=None), match("1A", "2B", score=None)]
    assert read_results(io.BytesIO(json.dumps(drawn).encode())).teams == ("Ayr", "Bude")
