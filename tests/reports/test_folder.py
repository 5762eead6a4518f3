import json
import re
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sportsrank.errors import SportsrankError
from sportsrank.reports.output.folder import MANIFEST, file_names, write_files


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_second_run_replaces_its_own_files_and_removes_stale_ones(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write_files(tmp_path, "season", {"index.html": "1", "teams/a.html": "a", "weeks/1.html": "w"})
    (tmp_path / "teams/logo.svg").write_text("mine too")
    write_files(tmp_path, "season", {"index.html": "2"})
    assert contents(tmp_path) == {
        "index.html": "2",
        "notes.txt": "mine",
        "teams/logo.svg": "mine too",
    }
    assert not (tmp_path / "weeks").exists()


def test_a_users_own_file_stops_everything(tmp_path):
    (tmp_path / "index.html").write_text("my home page")
    with pytest.raises(SportsrankError, match=r"index\.html is already there"):
        write_files(tmp_path, "weekly", {"ranking.md": "new", "index.html": "new"})
    assert [path.name for path in tmp_path.iterdir()] == ["index.html"]
    assert contents(tmp_path) == {"index.html": "my home page"}


def test_an_edited_file_is_neither_replaced_nor_removed(tmp_path):
    write_files(tmp_path, "weekly", {"index.html": "1", "ranking.md": "1"})
    (tmp_path / "ranking.md").write_text("with my comments")
    with pytest.raises(SportsrankError, match="has changed since"):
        write_files(tmp_path, "weekly", {"index.html": "2", "ranking.md": "2"})
    write_files(tmp_path, "weekly", {"index.html": "3"})
    assert contents(tmp_path) == {"index.html": "3", "ranking.md": "with my comments"}


def test_windows_line_endings_are_not_an_edit(tmp_path):
    write_files(tmp_path, "weekly", {"index.html": "a\nb\n"})
    (tmp_path / "index.html").write_bytes(b"a\r\nb\r\n")
    write_files(tmp_path, "weekly", {"index.html": "new"})
    assert contents(tmp_path) == {"index.html": "new"}


def test_one_kind_of_output_leaves_anothers_files(tmp_path):
    write_files(tmp_path, "demo", {"results.csv": "r", "index.html": "old"})
    write_files(tmp_path, "weekly", {"index.html": "new"})
    assert contents(tmp_path) == {"results.csv": "r", "index.html": "new"}


REPORTS = [
    ("weekly", "A & B", "A &amp; B power rankings, 3 May 2025"),
    ("weekly", "A & B Cup", "A &amp; B Cup power rankings"),
    ("season", "A & B 2024-25", "A &amp; B 2024/25 in review"),
    ("season", "A & B 2025-26", "A &amp; B 2025-26 in review"),
    ("tournament", "A & B", "a &amp; b"),
    ("tournament", "A & B in review", "A &amp; B in review"),
]


@pytest.mark.parametrize("by_first_release", [False, True])
def test_a_report_replaces_only_its_own_earlier_edition(tmp_path, by_first_release):
    for number, (first, second) in enumerate(product(REPORTS, REPORTS)):
        out = tmp_path / str(number)
        pages = {"index.html": f"<title>{first[2]}</title>", "teams/a.html": "a"}
        write_files(out, first[0], pages, None if by_first_release else first[1])
        if first != second:
            with pytest.raises(SportsrankError, match=f"is the {first[0]} report of"):
                write_files(out, second[0], {"index.html": "new"}, second[1])
            assert contents(out) == pages
            (out / "index.html").unlink()
        for edition in ("new", "newer"):
            write_files(out, second[0], {"index.html": edition}, second[1])
            assert contents(out)["index.html"] == edition


def test_the_commands_keep_each_others_reports(demo_cli, tmp_path):
    out = tmp_path / "out"
    for day in ("2025-05-04", "2025-09-07"):
        demo_cli("report", "weekly", "--as-of", day, "--out", out)
    page = (out / "index.html").read_bytes()
    for other in (["season"], ["tournament", "Darts Open"]):
        refusal = demo_cli("report", *other, "--out", out, status=1)
        assert "is the weekly report of Demo" in refusal.stderr
    assert (out / "index.html").read_bytes() == page


def test_an_interrupted_run_can_be_repeated(tmp_path, monkeypatch):
    write_files(tmp_path, "season", {"a": "1", "b": "1"})
    replace = Path.replace

    def fail_at_b(draft, path):
        if path.name == "b":
            raise KeyboardInterrupt
        return replace(draft, path)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", fail_at_b)
        with pytest.raises(KeyboardInterrupt):
            write_files(tmp_path, "season", {"a": "2", "b": "2"})
    assert contents(tmp_path) == {"a": "2", "b": "1"}
    write_files(tmp_path, "season", {"a": "3", "b": "3"})
    assert contents(tmp_path) == {"a": "3", "b": "3"}


def test_nothing_outside_the_folder_is_touched(tmp_path):
    out, elsewhere = tmp_path / "out", tmp_path / "elsewhere"
    write_files(elsewhere, "weekly", {"index.html": "theirs"})
    digests = json.loads((elsewhere / MANIFEST).read_text())["weekly"]["index.html"]
    out.mkdir()
    (out / MANIFEST).write_text(json.dumps({"season": {"../elsewhere/index.html": digests}}))
    write_files(out, "season", {"index.html": "new"})
    (out / "teams").symlink_to(elsewhere)
    with pytest.raises(SportsrankError, match="leads outside"):
        write_files(out, "season", {"teams/a.html": "a"})
    assert contents(elsewhere) == {"index.html": "theirs"}


@pytest.mark.parametrize(("name", "cause"), [("teams", "not a folder"), (MANIFEST, "is damaged")])
def test_an_obstacle_is_named(tmp_path, name, cause):
    (tmp_path / name).write_text("[1]")
    with pytest.raises(SportsrankError, match=cause):
        write_files(tmp_path, "season", {"teams/a.html": "a"})


def test_file_names_are_plain_where_they_can_be():
    names = file_names(["São Telmo", "../../etc/passwd", "CON"])
    assert names["São Telmo"] == "sao-telmo"
    assert names["../../etc/passwd"] == "etc-passwd"
    assert names["CON"].startswith("con--")


@given(st.sets(st.text("aA é/\\.-東京$|", max_size=4) | st.text(max_size=300), max_size=30))
def test_file_names_are_safe_and_distinct(names):
    given_names = list(file_names(names).values())
    assert len(set(given_names)) == len(names)
    assert all(re.fullmatch("[a-z0-9][a-z0-9-]{0,79}", name) for name in given_names)


def test_outputs_written_in_one_folder_at_once_are_all_listed(tmp_path):
    kinds = [f"kind-{number}" for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda kind: write_files(tmp_path, kind, {kind: "text"}), kinds))
    assert set(json.loads((tmp_path / MANIFEST).read_text())) == set(kinds)
