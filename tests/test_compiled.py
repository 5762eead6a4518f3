"""The cache of compiled code, as new processes see it in a copy of the package."""

import ast
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FILES = {
    "constants.py": "STEP = 1\n",
    "callees/step.py": """
from sportsrank import (
    constants,
)
from sportsrank.compiled import compiled
STEP = constants.STEP
@compiled
def step(x):
    return x + STEP
""",
    "loops/main.py": """
from sportsrank.callees.step import step
from sportsrank.compiled import compiled
@compiled
def twice(x):
    return step(step(x))
""",
    "loops/neighbour.py": "UNUSED = 1\n",
}
CALL = """
import numba
before = dict(vars(numba.config))
from sportsrank.loops.main import twice
print(twice(10), "cached" if twice.stats.cache_hits else "compiled")
assert vars(numba.config) == before
"""


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "sportsrank"
    shutil.copytree(ROOT / "sportsrank", copy, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "config", copy / "config", ignore=shutil.ignore_patterns("__pycache__"))
    for name, text in FILES.items():
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(text)
    return copy


def run(package, script=CALL, **variables):
    env = os.environ | {"NUMBA_CACHE_DIR": "", "PYTHONDONTWRITEBYTECODE": "1"} | variables
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, cwd=package.parent, env=env, text=True).strip()


def edit(path, old, new):
    """Keeps the file's time, as an installer might."""
    stat = path.stat()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))


def test_edits_take_effect_and_only_the_latest_code_is_kept(package):
    assert run(package) == "12 compiled"
    files = len(list(package.rglob("*.nb?")))

    edit(package / "importing/load.py", "import", "import ")
    assert run(package) == "12 cached"

    edit(package / "constants.py", "1", "2")
    assert run(package) == "14 compiled"

    edit(package / "callees/step.py", "+", "*")
    assert run(package) == "40 compiled"

    # A tournament's loop calls the methods of policies that it does not import.
    edit(package / "loops/neighbour.py", "1", "2")
    assert run(package) == "40 compiled"
    assert len(list(package.rglob("*.nb?"))) == files > 0


def test_a_cache_folder_of_the_users_choice_keeps_other_projects_code(package, tmp_path):
    (tmp_path / "other.py").write_text("import numba\nf = numba.njit(cache=True)(lambda: 1)\n")
    folder = tmp_path / "cache"
    run(package, "import other; other.f()", NUMBA_CACHE_DIR=str(folder))
    others = set(folder.rglob("*.nb?"))
    assert run(package, NUMBA_CACHE_DIR=str(folder)) == "12 compiled"
    assert set() < others < set(folder.rglob("*.nb?"))


def test_elo_runs_with_no_writable_cache_folder(package, tmp_path):
    # A file where a folder should be stops root too, which permissions do not.
    for folder in [path for path in package.rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()
    home = tmp_path / "home"
    home.touch()
    results = "date,home,away,home_score,away_score\n2024-01-20,Avon,Bude,0,2\n"
    (tmp_path / "results.csv").write_text(results)
    script = """
from sportsrank import Ranker, read_results
print(Ranker(read_results("results.csv"), model="elo").rank()["team"][0])
"""
    assert run(package, script, HOME=str(home), XDG_CACHE_HOME=str(home)) == "Bude"
    assert not list(tmp_path.rglob("*.nb?"))


def test_the_package_imports_itself_only_in_the_way_that_the_fingerprint_follows():
    for path in (ROOT / "sportsrank").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, path
            elif isinstance(node, ast.Import):
                assert not any(name.name.startswith("sportsrank.") for name in node.names), path
