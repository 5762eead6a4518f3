"""Install the committed project as users do, and run it from another folder.

The wheel goes with the lowest dependencies that pyproject.toml allows, into a folder that the
user who runs it cannot write to. The git URL goes with the newest.
"""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

PROJECT = Path(__file__).resolve().parent.parent
UV = [sys.executable, "-m", "uv", "--quiet"]


def run(*command, **options):
    return subprocess.run(list(map(str, command)), check=True, **options)


def build_wheel(scratch):
    source = scratch / "source"
    run("git", "clone", "--quiet", PROJECT, source)
    run(*UV, "build", "--wheel", "--out-dir", scratch, source)
    (wheel,) = scratch.glob("*.whl")
    listed = run(
        "git", "ls-files", "sportsrank", "config", "migrations", cwd=source, stdout=subprocess.PIPE
    )
    tracked = listed.stdout.decode().split()
    expected = {"sportsrank/" + name.removeprefix("sportsrank/") for name in tracked}
    if missing := expected - set(zipfile.ZipFile(wheel).namelist()):
        sys.exit(f"The wheel lacks {sorted(missing)}")
    return wheel, source


def environment(folder):
    run(sys.executable, "-m", "venv", folder)
    return folder / "bin/python"


def without_write_access():
    """Root may write anywhere, until it gives up the capability to."""
    return ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []


def try_out(python, folder):
    folder.mkdir()
    program = [*without_write_access(), python.with_name("sportsrank")]
    commands = [["--version"], ["demo"], ["--db", "demo/sportsrank.db", "rank", "--model", "elo"]]
    if shared := os.environ.get("SPORTSRANK_SHARED"):
        nba = Path(shared).resolve() / "data/nba-2008-2019.csv"
        commands.append(["load", nba, "--league", "NBA", "--sport", "basketball"])
        commands.append(["report", "weekly", "--as-of", "2016-01-18", "--out", "week"])
    for command in commands:
        env = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
        run(*program, *command, cwd=folder, env=env, stdout=subprocess.DEVNULL)
    print(f"{folder.name}: ran {len(commands)} commands")


def main():
    # Otherwise the checkout could stand in for what was installed.
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        wheel, source = build_wheel(scratch)

        python = environment(scratch / "lowest")
        install = [*UV, "pip", "install", "--python", python, "--link-mode", "copy"]
        run(*install, "--resolution", "lowest-direct", "-r", source / "pyproject.toml")
        run(*install, wheel)
        run("chmod", "-R", "a-w", scratch / "lowest")
        try_out(python, scratch / "wheel-read-only-lowest")

        python = environment(scratch / "newest")
        run(python, "-m", "pip", "install", "--quiet", f"git+{PROJECT.as_uri()}")
        try_out(python, scratch / "git-newest")


if __name__ == "__main__":
    main()
