import csv
import io
import json
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import openpyxl
import pytest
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


@given(st.lists(st.text('ab ,"\r\n=é') | st.none() | st.floats(allow_nan=False), min_size=1))
def test_a_csv_reader_gets_back_every_cell(cells):
    export.write_csv(Table({"a,b": cells}), stream := io.StringIO(newline=""))
    stream.seek(0)
    found = [export.unguard_formula(cell) for (cell,) in csv.reader(stream)]
    assert found == ["a,b", *("" if cell is None else str(cell) for cell in cells)]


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


def test_saving_keeps_a_copy_of_each_file_that_was_not_ours(tmp_path):
    path = tmp_path / "t.csv"
    for text in ("first", "second"):
        path.write_text(text)
        with pytest.warns(UserWarning, match="a copy of it is kept"):
            TABLE.save(path)
    TABLE.save(path)
    path.write_text("third")
    TABLE.save(path, force=True)
    assert {each.name: each.read_text("utf-8") for each in tmp_path.glob("*.csv")} == {
        "t.csv": written(export.write_csv),
        "t.backup-1.csv": "first",
        "t.backup-2.csv": "second",
    }


def test_saving_again_keeps_a_link_and_the_permissions(tmp_path):
    path, link = tmp_path / "t.json", tmp_path / "link.json"
    Table({"team": ["Ayr"]}).save(path)
    path.chmod(0o600)
    link.symlink_to(path)
    TABLE.save(link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777) == (True, 0o600)
    assert path.read_text("utf-8") == written(export.write_json)


def test_tables_saved_in_one_folder_at_once_all_stay_ours(tmp_path):
    paths = [tmp_path / f"{number}.csv" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(TABLE.save, paths))
    for path in paths:
        export.check_destination(path, force=False)
    assert len(list(tmp_path.iterdir())) == len(paths) + 1
