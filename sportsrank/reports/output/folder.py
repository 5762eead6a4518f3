"""Writes a report into a folder without replacing a file of the user's, or another report."""

import csv
import hashlib
import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from sportsrank.errors import SportsrankError
from sportsrank.names import name_key, season_key
from sportsrank.own_files import OwnFiles
from sportsrank.results.export import unguard_formula

INDEX = "index.html"
MANIFEST = ".sportsrank-files.json"
_LONGEST_SLUG = 60
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
# Release 0.1.0 noted no subjects, but its titles are the subject followed by this.
_TITLE_ENDING = re.compile(r" (power rankings(, \d+ \w+ \d+)?|in review)$")


def write_files(
    out: str | Path, kind: str, files: Mapping[str, str | bytes], subject: str | None = None
) -> None:
    """Write ``files``, by relative path, and remove what an earlier output of this kind left over.

    Nothing is written if any of them would replace a file that is not ours. A report gives its
    ``subject``, which is its league, season or tournament, and replaces no report on another.
    """
    contents = {
        name: content.encode() if isinstance(content, str) else content
        for name, content in files.items()
    }
    own = OwnFiles(Path(out), MANIFEST)
    _check_is_folder(own.folder)
    own.folder.mkdir(parents=True, exist_ok=True)
    with own.locked():
        check_free(out, files)
        if subject is not None:
            check_same_report(out, kind, subject)
        own.write(kind, contents, subject)


def check_same_report(out: str | Path, kind: str, subject: str) -> None:
    """Refuse if the folder's front page is that of another kind of report, or another subject."""
    page = Path(out, INDEX)
    if not (origin := OwnFiles(Path(out), MANIFEST).origin(INDEX)):
        return
    found = re.search("<title>(.*?)</title>", page.read_text(encoding="utf-8"), re.DOTALL)
    title = html.unescape(found[1]) if found else ""
    its_kind, its_subject = origin
    if its_subject is None:
        its_subject = title if its_kind == "tournament" else _TITLE_ENDING.sub("", title)
    if (its_kind, _subject_key(its_subject)) != (kind, _subject_key(subject)):
        raise SportsrankError(
            f"{page} is the {its_kind} report of {its_subject}, and this is the {kind} report of "
            f"{subject}, so nothing was written. Choose another --out, or delete that file if "
            "this report is to take its place."
        )


def earlier_rows(out: str | Path, name: str) -> list[dict[str, str]]:
    """Those of a CSV file that a report wrote there, if there is one."""
    if not OwnFiles(Path(out), MANIFEST).origin(name):
        return []
    with Path(out, name).open(encoding="utf-8-sig", newline="") as file:
        return [
            {key: unguard_formula(cell) for key, cell in row.items()}
            for row in csv.DictReader(file)
        ]


def check_free(out: str | Path, names: Iterable[str]) -> None:
    """Refuse if something of the user's stands where one of these files would go."""
    own = OwnFiles(Path(out), MANIFEST)
    for name in names:
        parent = (own.folder / name).parent
        _check_is_folder(parent)
        if not own.contains(parent):
            raise SportsrankError(f"{parent} leads outside {own.folder}. Choose another --out.")
        if objection := own.objection(name):
            raise SportsrankError(
                f"{objection}, so nothing was written. Move or delete it, or choose another --out."
            )


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, its own plain file name, which is safe on any disk and in any address."""
    slugs = {name: _slug(name) for name in names}
    uses = Counter(slugs.values())

    def distinct(name: str, slug: str) -> str:
        if slug and uses[slug] == 1 and not _WINDOWS_DEVICES.fullmatch(slug):
            return slug
        # No slug has two hyphens together, so this cannot be another name's.
        return f"{slug or 'team'}--{hashlib.sha256(name.encode()).hexdigest()[:10]}"

    return {name: distinct(name, slug) for name, slug in slugs.items()}


def _subject_key(subject: str) -> list[str]:
    return [season_key(word) for word in name_key(subject).split()]


def _slug(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", unaccented.lower()[:_LONGEST_SLUG]))


def _check_is_folder(folder: Path) -> None:
    for path in (folder, *folder.parents):
        if path.exists() and not path.is_dir():
            raise SportsrankError(f"{path} is a file, not a folder. Choose another --out.")
