"""Tells the files that sportsrank wrote in a folder from the user's, and writes each one whole.

A hidden manifest in the folder holds a digest of each file that sportsrank wrote there. A file is
ours only while it still matches, so one that has been edited since is the user's too.
"""

import hashlib
import json
import os
import shutil
import sys
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

from sportsrank.errors import SportsrankError

# For each kind of output, each file's digests. A file has two only while it is being replaced.
_Manifest: TypeAlias = dict[str, dict[str, list[str]]]
# Under this key the manifest says instead what each kind of output was about.
_SUBJECTS = "subjects"


@dataclass(frozen=True)
class OwnFiles:
    """The files in ``folder`` that the manifest of that name lists, by relative path."""

    folder: Path
    manifest_name: str

    def objection(self, name: str) -> str | None:
        """Why that file must not be replaced, or None if it is ours or is not there."""
        path = self.folder / name
        if not os.path.lexists(path):
            return None
        digests = [each for files in self._read().values() for each in files.get(name, [])]
        if self._matches(path, digests):
            return None
        cause = "has changed since sportsrank wrote it" if digests else "is already there"
        return f"{path} {cause}"

    def origin(self, name: str) -> tuple[str, str | None] | None:
        """The kind of output that a file of ours belongs to, and its subject if that was noted."""
        manifest = self._read()
        for kind, files in manifest.items():
            if self._matches(self.folder / name, files.get(name, [])):
                return kind, next(iter(manifest.get(_SUBJECTS, {}).get(kind, [])), None)
        return None

    def contains(self, path: Path) -> bool:
        """Whether the path stays inside the folder once its links are followed."""
        return path.resolve().is_relative_to(self.folder.resolve())

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Make other writers of the folder wait, where the system can lock a folder.

        Where it cannot, an entry of the manifest may be lost, and that file counts as the user's.
        """
        with ExitStack() as exits:
            if sys.platform != "win32":
                import fcntl

                with suppress(OSError):
                    descriptor = os.open(self.folder, os.O_RDONLY)
                    exits.callback(os.close, descriptor)
                    fcntl.flock(descriptor, fcntl.LOCK_EX)
            yield

    def write(self, kind: str, contents: Mapping[str, bytes], subject: str | None = None) -> None:
        """Write the files, and remove those of ours that the last output of this kind left over."""
        manifest = self._read()
        if subject is not None:
            manifest.setdefault(_SUBJECTS, {})[kind] = [subject]
        earlier = manifest.get(kind, {})
        written = {name: [_digest(content)] for name, content in contents.items()}

        # Both versions are listed first, so that the files of an interrupted run are still ours.
        either = {name: earlier.get(name, []) + written.get(name, []) for name in earlier | written}
        self._record(manifest | {kind: either})
        for name, content in contents.items():
            _replace(self.folder / name, content)
        for name in earlier.keys() - written.keys():
            if self._matches(self.folder / name, earlier[name]):
                self._remove(self.folder / name)
        self._record(manifest | {kind: written})

    def _matches(self, path: Path, digests: list[str]) -> bool:
        if not digests or path.is_symlink() or not path.is_file() or not self.contains(path):
            return False
        return _digest(path.read_bytes()) in digests

    def _remove(self, path: Path) -> None:
        path.unlink()
        if path.parent != self.folder:
            with suppress(OSError):
                path.parent.rmdir()

    def _read(self) -> _Manifest:
        path = self.folder / self.manifest_name
        try:
            return {
                kind: {name: list(digests) for name, digests in files.items()}
                for kind, files in json.loads(path.read_bytes()).items()
            }
        except OSError:
            return {}
        except (ValueError, TypeError, AttributeError):
            raise SportsrankError(
                f"{path} is damaged, so sportsrank cannot tell which files there are its own. "
                "Delete it and those files, or write to another folder."
            ) from None

    def _record(self, manifest: _Manifest) -> None:
        # In a shared folder such as /tmp, the manifest may belong to another user.
        with suppress(PermissionError):
            text = json.dumps(manifest, indent=1, sort_keys=True)
            _replace(self.folder / self.manifest_name, text.encode())


def _digest(content: bytes) -> str:
    # Git on Windows changes the line endings of a published folder, which is not an edit.
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()


def _replace(path: Path, content: bytes) -> None:
    """Rename a finished draft over the file, so that no reader or failure meets half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".sportsrank-draft-{uuid.uuid4().hex}")
    try:
        with draft.open("xb") as stream:
            if path.exists():
                shutil.copymode(path, draft)
            stream.write(content)
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        with suppress(OSError):
            draft.unlink()
