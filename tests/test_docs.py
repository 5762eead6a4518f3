"""The manual's examples run, and its links lead somewhere.

Each page's sh and python blocks run in order, in an empty folder or a copy of the demo's, beside
the files that the page shows in blocks opened with ```csv title="NAME".
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from sportsrank.demo.build import build_database
from sportsrank.settings.presets import preset

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.MULTILINE | re.DOTALL)
FROM_AN_EMPTY_FOLDER = {"README", "league", "files", "guarantees"}

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(PROJECT)))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    build_database(folder)
    return folder


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("^```(sh|python)$", page.read_text(), re.MULTILINE)],
    ids=lambda page: page.stem,
)
def test_the_examples_run(page, demo, tmp_path, monkeypatch):
    if page.stem not in FROM_AN_EMPTY_FOLDER:
        shutil.copytree(demo, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SPORTSRANK_DB", raising=False)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names = {}
    for language, title, text in BLOCK.findall(page.read_text()):
        if title:
            Path(title).write_text(text)
        elif language == "python":
            exec(text, names)
        elif language == "sh":
            shell = subprocess.run(["bash", "-ec", text], input="", capture_output=True, text=True)
            assert shell.returncode == 0, f"{text}\n{shell.stderr}"


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not anchor or anchor in anchors(linked), f"{target}#{anchor}"


def test_every_setting_is_explained():
    manual = "".join(page.read_text() for page in PAGES)
    assert [key for key in preset("generic") if f"`{key}`" not in manual] == []
