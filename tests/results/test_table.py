import csv
import io
import json

import numpy as np
import openpyxl
from hypothesis import given
from hypothesis import strategies as st

from sportsrank.results import export
from sportsrank.results.table import Table, whole_where_possible

TABLE = Table(
    {
        "team": ["=1+1", "<b>東京</b>"],
        "rating": np.array([-1 / 3, np.nan]),
        "date": np.array(["2024-01-06", "NaT"], "datetime64[D]"),
        "top": np.array([True, False]),
    }
)


def written(write):
    stream = io.StringIO()
    write(TABLE, stream)
    return stream.getvalue()


def test_json_keeps_every_digit_and_uses_null():
    assert json.loads(written(export.write_json)) == [
        {"team": "=1+1", "rating": -1 / 3, "date": "2024-01-06", "top": True},
        {"team": "<b>東京</b>", "rating": None, "date": None, "top": False},
    ]


def test_csv_guards_text_that_a_spreadsheet_would_run_and_leaves_numbers():
    rows = list(csv.reader(io.StringIO(written(export.write_csv))))
    assert rows[1:] == [
        ["'=1+1", repr(-1 / 3), "2024-01-06", "true"],
        ["<b>東京</b>", "", "", "false"],
    ]


@given(st.text("'=+-@a "))
def test_the_guard_is_reversible(text):
    assert export.unguard_formula(export.guard_formula(text)) == text
    assert not export.guard_formula(text).startswith(tuple("=+-@"))


def test_a_workbook_stores_a_formula_like_name_as_text(tmp_path):
    export.save(TABLE, tmp_path / "table.xlsx")
    cell = openpyxl.load_workbook(tmp_path / "table.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_text_lines_up_wide_characters_and_disarms_control_codes():
    table = Table({"team": ["東京", "A\x1b"], "won": [1, 20]})
    assert table.to_text().splitlines() == ["team   won", "-----  ---", "東京     1", "A\\x1b   20"]


def test_a_notebook_shows_names_as_text():
    assert "&lt;b&gt;" in TABLE._repr_html_()
    assert "<b>" not in TABLE._repr_html_()


def test_scores_are_whole_unless_some_are_fractions():
    assert repr(whole_where_possible(np.array([3.0, np.nan]))) == "[3, None]"
    assert list(whole_where_possible(np.array([0.5, 1]))) == [0.5, 1]


def test_a_long_table_exports_whole(monkeypatch):
    whole = [written(write) for write in (export.write_csv, export.write_json)]
    monkeypatch.setattr("sportsrank.results.table._PART_ROWS", 1)
    assert [written(write) for write in (export.write_csv, export.write_json)] == whole
