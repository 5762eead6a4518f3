"""What a league remembers for files with the same headers."""

import io

import pytest

from sportsrank.importing.source_reader import read_sources
from tests.importing.reading import lines, read, refusal

SIDES = {"home": "Us", "away": "Them"}


def dated(*dates):
    return "\n".join(["date,home,away", *(f"{date},A,B" for date in dates)])


def test_columns():
    remembered = read("Us,Them,Score\nA,B,1-0", columns=SIDES).remember
    again = read("Week 2\nus,THEM,score\nC,D,2-0", remembered=remembered)
    assert lines(again.history) == ["C 2-0 D"]
    assert "Remembered for these headers: --column away=Them --column home=Us" in again.summary
    assert again.remember == remembered
    assert "cannot tell" in refusal("Us,Them,Result\nC,D,2-0", remembered=remembered)


def test_options_given_now_win():
    text = "Us,Them,Score\nA,B,1-0"
    remembered = read(text, columns=SIDES).remember
    turned = read(text, columns={"first": "Them", "second": "Us"}, remembered=remembered)
    assert lines(turned.history) == ["B 1-0 A neutral"]
    assert lines(read(text, remembered=turned.remember).history) == ["B 1-0 A neutral"]


def test_a_score_given_now_replaces_remembered_columns_of_scores():
    text = "home,away,x,y,Final\nA,B,1,0,3-2"
    remembered = read(text, columns={"home_score": "x", "away_score": "y"}).remember
    assert lines(read(text, columns={"score": "Final"}, remembered=remembered).history) == [
        "A 3-2 B"
    ]


def test_a_file_with_no_header():
    columns = {"date": "#1", "home": "#3", "away": "#2"}
    remembered = read("2024-01-06,A,B", columns=columns).remember
    assert lines(read("2024-01-13,C,D", remembered=remembered).history) == ["D v C"]
    assert (
        lines(read(dated("2024-01-13", "2024-01-20"), remembered=remembered).history)
        == ["A v B"] * 2
    )


@pytest.mark.parametrize(
    ("first", "date_format", "later", "expected"),
    [
        ("21/03/2024", None, "04/05/2024", "2024-05-04"),
        ("3/21/2024", None, "04/05/2024", "2024-04-05"),
        ("01/02/2024", "%m/%d/%Y", "04/05/2024", "2024-04-05"),
        ("01/02/2024", "%m/%d/%Y", "21/03/2024", "2024-03-21"),
        ("01/02/2024", "%d/%m/%Y", "2024-04-05", "2024-04-05"),
        ("3/21/2024", None, "Sat 04/05/2024", "2024-05-04"),
        ("24-03-09", "ymd", "24-03-16", "2024-03-16"),
        ("24-03-09", "ymd", "16/03/2024", "2024-03-16"),
        ("09032024", "%d%m%Y", "16032024", "2024-03-16"),
    ],
)
def test_dates(first, date_format, later, expected):
    remembered = read(dated(first), date_format=date_format).remember
    for _ in range(2):
        reading = read(dated(later), remembered=remembered)
        assert str(reading.history.date[0]) == expected
        remembered = remembered | reading.remember


def test_dots_after_month_first_are_asked_about():
    remembered = read(dated("3/21/2024")).remember
    assert "--date-format" in refusal(dated("04.05.2024"), remembered=remembered)


def test_files_read_together_learn_from_each_other():
    _, second = read_sources([io.StringIO(dated(day)) for day in ("21/03/2024", "04/05/2024")])
    assert str(second.history.date[0]) == "2024-05-04"


class TestEncodings:
    TEXT = "Heim,Auswärts\nMalmö,Brøndby"

    @pytest.mark.parametrize("encoding", ["cp1252", "latin-1", "mac_roman"])
    def test_it_is_asked_for_once(self, encoding):
        remembered = read(self.TEXT.encode(encoding), encoding=encoding).remember
        for data in (self.TEXT.encode(encoding), self.TEXT.encode(), self.TEXT.encode("utf-16")):
            reading = read(data, remembered=remembered)
            assert reading.history.teams == ("Brøndby", "Malmö")
            remembered = remembered | reading.remember

    def test_another_alphabet_is_not_read_in_it(self):
        remembered = read("home,away\nMalmö,A".encode("cp1252"), encoding="cp1252").remember
        data = "home,away\nСпартак,Зенит".encode("cp1251")
        assert "--encoding cp1251 for 'Спартак'" in refusal(data, remembered=remembered)
