"""Writes files into a user's folder without ever replacing or removing one of theirs.

A hidden list in the folder holds a digest of each file that sportsrank wrote there. A file is ours
only while it still matches, so one that has been edited since is the user's too.
"""

import hashlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from sportsrank.errors import SportsrankError

# For each kind of output, each file's digests: two only while a new version is being written.
_Manifest: TypeAlias = dict[str, dict[str, list[str]]]

MANIFEST = ".sportsrank-files.json"
_LONGEST_SLUG = 60
_WINDOWS_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")


def write_files(out: str | Path, kind: str, files: Mapping[str, str | bytes]) -> None:
    """Write ``files``, by relative path, and remove what an earlier output of this kind left over.

    Nothing is written if any of them would replace a file that is not ours.
    """
    folder = Path(out)
    check_free(folder, files)
    contents = {
        name: content.encode() if isinstance(content, str) else content
        for name, content in files.items()
    }
    manifest = _read_manifest(folder)
    earlier = manifest.get(kind, {})
    written = {name: [_digest(content)] for name, content in contents.items()}

    # Listed first, so that the files of an interrupted run are still known to be ours.
    either = {name: earlier.get(name, []) + written.get(name, []) for name in earlier | written}
    _write_manifest(folder, manifest | {kind: either})
    for name, content in contents.items():
        _replace(folder / name, content)
    for name in earlier.keys() - written.keys():
        if _is_ours(folder, name, {kind: earlier}):
            _remove(folder, name)
    _write_manifest(folder, manifest | {kind: written})


def check_free(out: str | Path, names: Iterable[str]) -> None:
    """Refuse if something of the user's stands where one of these files would go."""
    folder = Path(out)
    manifest = _read_manifest(folder)
    for name in names:
        path = folder / name
        for parent in path.parents:
            if parent.exists() and not parent.is_dir():
                raise SportsrankError(f"{parent} is a file, not a folder. Choose another --out.")
        if not _is_inside(folder, path.parent):
            raise SportsrankError(f"{path.parent} leads outside {folder}. Choose another --out.")
        if (path.exists() or path.is_symlink()) and not _is_ours(folder, name, manifest):
            listed = any(name in files for files in manifest.values())
            cause = "has changed since sportsrank wrote it" if listed else "is already there"
            raise SportsrankError(
                f"{path} {cause}, so nothing was written. "
                "Move or delete it, or choose another --out."
            )


def file_names(names: Iterable[str]) -> dict[str, str]:
    """For each name, its own plain file name, which is safe on any disk and in any address."""
    slugs = {name: _slug(name) for name in names}
    uses = Counter(slugs.values())

    def distinct(name: str, slug: str) -> str:
        if slug and uses[slug] == 1 and not _WINDOWS_DEVICES.fullmatch(slug):
            return slug
        # No slug has two hyphens together, so this cannot be another name's.
        return f"{slug or 'team'}--{_digest(name.encode())[:10]}"

    return {name: distinct(name, slug) for name, slug in slugs.items()}


def _slug(name: str) -> str:
    unaccented = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    return "-".join(re.findall("[a-z0-9]+", unaccented.lower()[:_LONGEST_SLUG]))


def _digest(content: bytes) -> str:
    # Git on Windows changes the line endings of a published folder, which is not an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _is_inside(folder: Path, path: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _is_ours(folder: Path, name: str, manifest: _Manifest) -> bool:
    path = folder / name
    digests = [digest for files in manifest.values() for digest in files.get(name, [])]
    if not digests or path.is_symlink() or not path.is_file() or not _is_inside(folder, path):
        return False
    return _digest(path.read_bytes()) in digests


def _read_manifest(folder: Path) -> _Manifest:
    path = folder / MANIFEST
    if not path.is_file():
        return {}
    try:
        return {
            kind: {name: list(digests) for name, digests in files.items()}
            for kind, files in json.loads(path.read_bytes()).items()
        }
    except (ValueError, TypeError, AttributeError):
        raise SportsrankError(
            f"{path} is damaged, so sportsrank cannot tell which files there are its own. "
            "Delete it and the old report, or choose another --out."
        ) from None


def _write_manifest(folder: Path, manifest: _Manifest) -> None:
    _replace(folder / MANIFEST, json.dumps(manifest, indent=1, sort_keys=True).encode())


def _replace(path: Path, content: bytes) -> None:
    """All at once, so that a web server never sends half a page."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.sportsrank-draft")
    try:
        draft.unlink(missing_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _remove(folder: Path, name: str) -> None:
    path = folder / name
    path.unlink()
    if path.parent != folder:
        with suppress(OSError):
            path.parent.rmdir()
