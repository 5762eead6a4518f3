"""No typo in an address puts its password in a message or in a file's name."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from sportsrank import SportsrankError, Store, read_results
from sportsrank.cli.main import main
from sportsrank.importing.tables.sources import source_name
from sportsrank.storage.address import backend_for
from tests.databases import HEADER, load_rows

pytest_plugins = ["tests.databases"]

ROW = "2024-09-01,Ayr,Bude,2,1"
SEPARATORS = ["://", "", ":", "/", "//", ":/", ":///", "::/", ":://", ";//", ": //", ":\\\\"]
PASSWORDS = [f"hunter{character}hunter" for character in ["", *"@/:?#%&= \\[", "@a/", "@a?"]]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def shown(database):
    """The refusal, or the name by which messages would call the database."""
    try:
        return backend_for(database).name
    except SportsrankError as error:
        return str(error)


@pytest.mark.parametrize("scheme", ["postgresql", "postgersql", "jdbc:postgresql", "sqlite", ""])
def test_a_database_with_a_mistyped_scheme_or_an_unescaped_password(scheme):
    for separator in SEPARATORS:
        for password in PASSWORDS:
            for place in ("host", "host:5432/db", "host/db?sslmode=require"):
                typed = f"{scheme}{separator}me:{password}@{place}"
                assert "hunter" not in shown(typed), typed


@pytest.mark.parametrize(
    "typed",
    [
        "postgresql://me:hunter2host/db",
        "postgresql:me:hunter2host",
        "postgresql://me/hunter2@host/db",
        "postgresql://host/db&password=hunter2",
        "postgresql://host/db?sslmode=require?password=hunter2",
        "postgresql://host:5432/db?password=a@hunter2",
        "postgresql//host/db?password=hunter2",
        "Host=host;Password=hunter2",
    ],
)
def test_a_misplaced_password_is_refused(typed):
    with pytest.raises(SportsrankError, match="malformed") as refusal:
        backend_for(typed)
    assert "hunter" not in str(refusal.value)


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("postgres://me:a%40b@host:5432/db", "postgres://me:***@host:5432/db"),
        ("postgresql://me:a/b?c@host/db?user=me@work", "postgresql://me:***@host/db"),
        ("postgresql://host/db?password=x&options=-csearch_path%3DA", "postgresql://host/db"),
        ("postgresql:///db", "postgresql:///db"),
        ("postgres/me@home.db", "postgres/me@home.db"),
        ("sqlite:///backup-12:30.db", "backup-12:30.db"),
    ],
)
def test_a_sound_address_is_taken(typed, name):
    assert shown(typed) == name


@pytest.mark.parametrize("query", ["password=a&hunter2=b", "port=hunter2"])
def test_an_option_that_the_driver_refuses_is_not_quoted(postgres, query):
    with pytest.raises(SportsrankError, match="in the URL") as refusal:
        Store(f"{postgres.partition('?')[0]}?{query}")
    assert "hunter2" not in str(refusal.value)


def test_a_folder_that_exists_may_look_like_a_login():
    folder = Path("share:user=me@work")
    folder.mkdir()
    (folder / "r.csv").write_text(f"{HEADER}\n{ROW}")
    load_rows(folder / "league.db", ROW)
    with Store(folder / "league.db", "read") as store:
        assert len(store.history()) == len(read_results(folder / "r.csv")) == 1


@pytest.mark.parametrize(
    ("arguments", "variable"),
    [
        ("--db postgresql:me:hunter2@host load - --league L", None),
        ("load - --league L", "me:hunter2@host"),
        ("leagues postgresql://me:hunter2@host/db", None),
        ("postgresql://me:hunter2@host/db leagues", None),
    ],
)
def test_a_command_shows_no_password_and_makes_no_file(arguments, variable):
    environment = {"SPORTSRANK_DB": variable}
    result = CliRunner().invoke(main, arguments, input=f"{HEADER}\n{ROW}", env=environment)
    assert (result.exit_code, "hunter2" in result.output) == (2, False)
    assert not list(Path().iterdir())


@pytest.mark.parametrize("scheme", ["https", "htps", " https", ""])
def test_the_name_of_a_mistyped_results_url(scheme):
    logins = [f"me:{password}@" for password in [*PASSWORDS, "12/hunter", "hunter?a=hunter"]]
    for separator in SEPARATORS:
        for rest in [*(f"{login}a.org/r" for login in logins), "a.org/r?key=hunter@hunter"]:
            assert "hunter" not in source_name(typed := scheme + separator + rest), typed


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("https://me:hunter2a.org/r.csv", "https://…"),
        ("https://me/hunter2@a.org/r.csv", "https://a.org/r.csv"),
        ("https://me:pw@a.org/r.csv?key=a@hunter2", "https://a.org/r.csv"),
        ("https://a.org/r.csv&key=hunter2", "https://a.org/r.csv"),
        ("https://a.org:8443/data@2/r.csv", "https://a.org:8443/data@2/r.csv"),
        ("http://[::1]:8000/r.csv", "http://[::1]:8000/r.csv"),
    ],
)
def test_a_results_url_is_named_by_its_host_and_path(typed, name):
    assert source_name(typed) == name


def test_a_results_url_that_reads_as_a_path_is_explained():
    with pytest.raises(SportsrankError, match="mistyped URL") as refusal:
        read_results("https//me:hunter2@host/r.csv")
    assert "hunter2" not in str(refusal.value)
