"""Formats, encodings, streams, URLs and limits."""

import base64
import gzip
import io
import json
import threading
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pandas as pd
import pytest
from openpyxl import Workbook

from sportsrank import SportsrankError, read_results
from sportsrank.importing import limits
from sportsrank.importing.tables.sources import source_name
from sportsrank.results.export import save
from sportsrank.results.listings import matches as match_table
from tests.importing.reading import lines, matches, read, refusal

TEXT = "date,home,away,score\n2024-01-06,São Telmo,Müller’s,2–1\n2024-01-13,Müller’s,Ayr,\n"
EXPECTED = ["São Telmo 2-1 Müller’s", "Müller’s v Ayr"]
FRAME = pd.read_csv(io.StringIO(TEXT), parse_dates=["date"])

SAVED = {
    "byte-order mark": TEXT.encode("utf-8-sig"),
    "windows": TEXT.replace(",", ";").replace("\n", "\r\n"),
    "unicode text": TEXT.replace(",", "\t").encode("utf-16"),
    "old mac lines": TEXT.replace("\n", "\r").encode(),
    "gzip": gzip.compress(TEXT.encode(), mtime=0),
    "separator line": "sep=;\n" + TEXT.replace(",", ";"),
    "titles": "Results, 2024\nHome and away,,,\n\n" + TEXT,
    "blank and ragged rows": TEXT.replace("2–1\n", "2–1,,\n\n,,\n").replace("Ayr,", "Ayr"),
    "spaces and quotes": TEXT.replace(",", " , ").replace("Ayr", '"Ayr"'),
    "margin": "".join(f",{line},\n" for line in TEXT.splitlines()),
    "every column saved": TEXT.replace("\n", "," * 16_380 + "\n"),
    "two files joined": TEXT.replace("2–1\n", "2–1\n\ufeffdate,home,away,score\n"),
    "json": FRAME.to_json(orient="records", date_format="iso"),
    "json lines": FRAME.to_json(orient="records", lines=True, date_format="iso"),
    "json columns": FRAME.to_json(date_format="iso"),
    "json rows": json.dumps([line.split(",") for line in TEXT.splitlines()]),
    "dataframe": FRAME,
    "indexed dataframe": FRAME.set_index("date").astype("category"),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_matches(form):
    history = read(SAVED[form]).history
    assert lines(history) == EXPECTED
    assert history.date.astype(str).tolist() == ["2024-01-06", "2024-01-13"]


@pytest.mark.parametrize("name", ["€uro", "北京", "🙂🙂🙂", "Łódź", "ÉÉÉ", "<<&&%%$$>>"])
def test_valid_utf8_is_always_read_as_such(name):
    assert name in read(f"home,away\nA,{name}").history.teams


def test_a_dataframe_with_missing_numbers():
    frame = pd.DataFrame(
        {"season": [2024.0, None], "home": [7, 8], "away": [8, 7], "hg": [1, None], "ag": [0, None]}
    )
    history = read_results(frame)
    assert (lines(history), history.seasons) == (["7 1-0 8", "8 v 7"], ("2024",))


def test_a_workbook_is_read_from_every_visible_sheet_of_matches(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes", "for the secretary"])
    for title, day, home in (("May", 4, "007"), ("June", 5, "NA"), ("Old", 6, "Gone")):
        sheet = workbook.create_sheet(title)
        for row in (["Results"], [], ["Date", "Home", "Away", "HG", "AG"]):
            sheet.append(row)
        sheet.append([datetime(2024, 5, day, 15), home, "Ayr", 2, 1.0])
    sheet.sheet_state = "hidden"
    workbook.save(tmp_path / "book.xlsx")
    reading = read(tmp_path / "book.xlsx")
    assert lines(reading.history) == ["007 2-1 Ayr", "NA 2-1 Ayr"]
    assert reading.history.id.tolist() == [4, 4]
    assert "'May' and 'June'" in reading.notes[0]


@pytest.mark.parametrize("ending", ["csv", "json", "xlsx"])
def test_an_export_reads_back_whole(tmp_path, ending):
    history = read("""
        date,season,stage,home,away,score,winner,status,neutral,home_id,away_id
        2024-01-06,2023-24,regular,=SUM(A1),''+x,2-1 OT,,,false,1,2
        2024-01-07,2023-24,playoff,NA,007,1-1 (3-4 pens),,,true,,
        2024-01-08,2023-24,regular,007,"Ash, ""Al"" ",,draw,,false,,
        2024-01-09,2023-24,regular,NA,-1,W/O,-1,,false,,
        2024-01-10,2023-24,regular,NA,Draw,0-6 7-6 7-6,NA,,false,,
        2024-01-11,2023-24,regular,Draw,NA,0-3 RET,Draw,,false,,
        2024-01-12,2023-24,regular,Al,Al,2½-1½,,,false,3,4
        2024-08-12,2024,regular,NA,007,,,postponed,false,,
        2024-08-13,2024,regular,NA,007,,,cancelled,false,,
        ,2024,regular,007,NA,,,,false,,
    """).history
    path = tmp_path / f"matches.{ending}"
    save(match_table(history), path)
    again = read_results(path)
    assert len(again) == 10
    before, after = (match_table(each).to_frame().drop(columns="id") for each in (history, again))
    pd.testing.assert_frame_equal(before, after)


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode("utf-16"))))
    assert lines(read_results("-")) == EXPECTED


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"home,away\n", "a header, but no matches"),
        (b"<!DOCTYPE html><p>Sign in", "is a web page"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not text"),
        (b"PK\x03\x04 and no more", "not a readable .xlsx"),
        (b"\xd0\xcf\x11\xe0", "Save it as .xlsx"),
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], "cut short"),
        (b'[{"home": "A",]', "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"matches": []}', "no list of matches"),
        (b'[{"home": "A\\ud800", "away": "B"}]', "control character"),
        (b'home,away,notes\nA,B,"wet\nB,C,\nC,A,dry\n', "row 2: a cell has a stray quotation"),
        (b"winner,loser\nA,B\nAsh, Al,B\n", "row 3: there are 3 cells under 2 headers"),
    ],
)
def test_broken_files(content, cause):
    assert cause in refusal(content)


def test_paths_that_are_not_files(tmp_path):
    assert "No such file" in refusal(tmp_path / "absent.csv")
    assert "is a folder" in refusal(tmp_path)
    assert "Cannot read results from" in refusal(7)


class TestLimits:
    @pytest.mark.parametrize(
        ("limit", "content", "cause"),
        [
            ("FILE_BYTES", TEXT, "more than 2 bytes, which"),
            ("UNPACKED_BYTES", SAVED["gzip"], "more than 2 bytes when unpacked"),
            ("ROWS", TEXT + "2024-01-20,A,B,\n", "more than 2 rows"),
            ("ROWS", pd.concat([FRAME, FRAME]), "more than 2 rows"),
            ("COLUMNS", TEXT, "more than 2 columns"),
            ("TEAMS", TEXT, "more than 2 teams"),
        ],
    )
    def test_each_limit(self, monkeypatch, limit, content, cause):
        monkeypatch.setattr(limits, limit, 2)
        assert cause in refusal(content)

    def test_a_workbook_is_measured_before_it_is_unpacked(self, monkeypatch):
        Workbook().save(stream := io.BytesIO())
        monkeypatch.setattr(limits, "UNPACKED_BYTES", len(stream.getvalue()))
        assert "when unpacked" in refusal(stream.getvalue())

    def test_a_huge_file_is_refused_unread(self, tmp_path):
        with (tmp_path / "huge.csv").open("wb") as file:
            file.truncate(limits.FILE_BYTES + 1)
        assert "500,000,000 bytes" in refusal(tmp_path / "huge.csv")

    def test_name_length(self):
        assert matches(f"home,away\nA,{'B' * 200}")
        message = refusal(f"home,away\nA,{'B' * 201}")
        assert "row 2, column 'away'" in message
        assert "limit of 200 characters" in message


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.logins.append(self.headers["Authorization"])
        page = self.path.split("?")[0]
        self.send_response({"/absent": 404, "/moved": 302}.get(page, 200))
        self.send_header("Location", "/results.csv")
        lengths = {"/short": 10_000, "/huge": 10**12}
        self.send_header("Content-Length", lengths.get(page, len(TEXT.encode())))
        self.end_headers()
        self.wfile.write(TEXT.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        running.logins = []
        running.host = f"127.0.0.1:{running.server_port}"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.shutdown()


class TestUrls:
    def test_a_login_is_sent_but_not_shown(self, server):
        reading = read(f"http://me:s%40cret@{server.host}/moved?key=s3cret")
        assert lines(reading.history) == EXPECTED
        assert reading.name == f"http://{server.host}/moved"
        assert server.logins == ["Basic " + base64.b64encode(b"me:s@cret").decode()] * 2

    @pytest.mark.parametrize(
        ("address", "cause"),
        [
            ("http://me:s3cret@{}/absent", "the server answered 404"),
            ("http://me:s3cret@{}/short", "cut short"),
            ("http://me:s3cret@{}/huge", "which is the limit"),
            ("http://me:s3cret/@{}/results.csv", "malformed"),
            ("ftp://me:s3cret@{}/results.csv", "only http and https"),
        ],
    )
    def test_failures_name_the_cause_and_no_password(self, server, address, cause):
        with pytest.raises(SportsrankError, match=cause) as error:
            read_results(address.format(server.host))
        assert "s3cret" not in str(error.value)
        assert error.value.__context__ is None

    @pytest.mark.parametrize("password", ["a@b", "a#b", "a?b", "a/b:c"])
    def test_no_password_is_part_of_a_name(self, password):
        assert source_name(f"https://me:{password}@host.invalid/r") == "https://host.invalid/r"
