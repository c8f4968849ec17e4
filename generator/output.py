"""The output folder. Files appear only when all are ready, and a user's own file is never replaced."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from ..templates.errors import InputError
from .textfile import replace_file

_MANIFEST = ".bellmark.json"
_STAGING = ".bellmark-staging"


class OutputFolder:
    """Its manifest names the exam that it belongs to, and lists each group of files that was written."""

    def __init__(self, path: Path, exam_id: str | None) -> None:
        """`exam_id` is None when the exam has no lock."""
        self.path, self.exam_id = path, exam_id
        self._groups: dict[str, dict[str, Any]] = {}
        if path.exists() and not path.is_dir():
            raise InputError(
                f"{path}: is a file, so it cannot be the output folder; choose another with --out"
            )
        if (path / _MANIFEST).exists():
            self._read_manifest()

    def _read_manifest(self) -> None:
        try:
            manifest = json.loads((self.path / _MANIFEST).read_bytes())
            owner, self._groups = manifest["exam"], dict(manifest["groups"])
        except (ValueError, KeyError, TypeError) as error:
            raise InputError(
                f"{self.path / _MANIFEST}: is damaged; move {self.path} away, or use --out"
            ) from error
        if self.exam_id is None:
            raise InputError(
                f"{self.path}: was made from a lock file that is not beside this exam file. "
                "If these papers were issued, restore the lock from your backup: a new build would draw "
                "different ones. Otherwise delete the folder, or choose another with --out."
            )
        if owner != self.exam_id:
            raise InputError(
                f"{self.path}: was made from another exam's lock file; choose another folder with --out"
            )

    @contextmanager
    def writing(self, stamp: str = "") -> Iterator["Staging"]:
        """Files written in the block replace their groups' earlier files when it ends without an error.

        Groups that were written under another non-empty `stamp` are out of date, and are removed.
        """
        existed = self.path.exists()
        staging = Staging(self.path / _STAGING)
        shutil.rmtree(staging.path, ignore_errors=True)  # left by a run that was killed
        staging.path.mkdir(parents=True)
        try:
            yield staging
            self._publish(staging, stamp)
        finally:
            shutil.rmtree(staging.path, ignore_errors=True)
            if not existed:
                with suppress(OSError):
                    self.path.rmdir()

    def outdated(self, stamp: str) -> list[str]:
        return [name for name, group in self._groups.items() if stamp and group["stamp"] not in ("", stamp)]

    def _publish(self, staging: "Staging", stamp: str) -> None:
        new = {
            name: {
                file.relative_to(folder).as_posix(): file
                for file in sorted(folder.rglob("*"))
                if file.is_file()
            }
            for name, folder in staging.groups.items()
        }
        sources = {name: file for files in new.values() for name, file in files.items()}
        ours = {name for group in self._groups.values() for name in group["files"]}
        for name in sorted(sources.keys() - ours):
            self._check_free(name, sources[name])
        replaced = {*new, *self.outdated(stamp)}
        kept = {name: group for name, group in self._groups.items() if name not in replaced}
        fresh = {name: {"stamp": stamp, "files": list(files)} for name, files in new.items()}
        stale = ours - sources.keys() - {name for group in kept.values() for name in group["files"]}
        # Claim every file first: a run killed among the moves must not leave files that look like the user's.
        self._save(kept | fresh | {"unfinished": {"stamp": "unfinished", "files": sorted(stale)}})
        for name in stale:
            self._remove(name)
        for folder in {(self.path / name).parent for name in sources}:
            folder.mkdir(parents=True, exist_ok=True)
        for name, source in sources.items():
            source.replace(self.path / name)
        self._save(kept | fresh)

    def _check_free(self, name: str, source: Path) -> None:
        target = self.path / name
        if target.exists() and not (target.is_file() and target.read_bytes() == source.read_bytes()):
            raise InputError(
                f"{target}: is not a file that Bellmark wrote, so it is left alone; move it, or use --out"
            )

    def _remove(self, name: str) -> None:
        target = self.path / name
        if (
            self.path.resolve() in target.resolve().parents
        ):  # the manifest is only a file, and may have been edited
            target.unlink(missing_ok=True)
            with suppress(OSError):
                target.parent.rmdir()

    def _save(self, groups: dict[str, dict[str, Any]]) -> None:
        self._groups = groups
        replace_file(self.path / _MANIFEST, json.dumps({"exam": self.exam_id, "groups": groups}).encode())


class Staging:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.groups: dict[str, Path] = {}

    def folder(self, group: str, under: str = "") -> Path:
        """An empty folder that stands for the output folder, or for its subfolder `under`."""
        root = self.groups[f"{under}/{group}" if under else group] = self.path / str(len(self.groups))
        (root / under).mkdir(parents=True)
        return root / under
