"""The output folder. Files appear only when all are ready, and a user's own file is never replaced."""

import json
import shutil
from collections.abc import Collection, Generator, Iterable, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from hashlib import sha256
from pathlib import Path

from ...templates.framework.errors import InputError
from .privacy import PRIVATE_FILE, hide_files, ignore, make_private_folder, set_mode
from .replacing import replace_file
from .run_lock import sole_use_of

KEY_FILE = "instructor/key.csv"
_MANIFEST = ".bellmark.json"
_STAGING = ".bellmark-staging"
_UNFINISHED = "unfinished"
_FOR_A_WEB_SERVER = "students/site/*/index.html"
"""The look-up pages keep the usual permissions, so a copy can be served. students/ itself is private."""


@dataclass(frozen=True)
class _FileGroup:
    """Files that are written and replaced together, such as those of one format."""

    files: list[str]
    stamps: list[str]
    """Digests of the files' inputs. The group is out of date once any digest is no longer current."""
    seal: str = ""
    """A digest of all that the files were made from, and of their contents and permissions."""

    def is_current(self, current: Collection[str] | None) -> bool:
        return current is None or all(stamp in current for stamp in self.stamps)


class Staging:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._roots: dict[str, Path] = {}
        self._stamps: dict[str, list[str]] = {}
        self.made_from: dict[str, str] = {}
        """A group's name → a digest of all that decides its files. Only such a group can be kept later."""

    def folder(self, group: str, under: str = "", stamps: Iterable[str] = ()) -> Path:
        """Return an empty folder for a group's files. It stands for the output folder's subfolder `under`."""
        root = self._roots[group] = self._path / str(len(self._roots))
        self._stamps[group] = sorted(stamps)
        (root / under).mkdir(parents=True)
        return root / under

    def contents(self) -> tuple[dict[str, _FileGroup], dict[str, Path]]:
        """Return the staged groups, and the staged path of each file."""
        groups: dict[str, _FileGroup] = {}
        sources: dict[str, Path] = {}
        for name, root in self._roots.items():
            files = {path.relative_to(root).as_posix(): path for path in root.rglob("*") if path.is_file()}
            groups[name] = _FileGroup(sorted(files), self._stamps[name])
            sources |= files
        return groups, sources


class OutputFolder:
    """A folder of output, with a manifest that names its exam and lists each group of files written."""

    def __init__(self, path: Path, exam_id: str, *, new_lock: bool = False, public: bool = False) -> None:
        """Unless `public` is set, the files written are private to their owner and ignored by git."""
        self.path, self._exam_id, self._new_lock, self._public = path, exam_id, new_lock, public
        self.removed: list[str] = []
        """The groups that the last `writing` block removed as out of date."""
        if path.exists() and not path.is_dir():
            raise InputError(
                f"{path}: is a file, so it cannot be the output folder; choose another with --out"
            )
        self._groups = self._read_manifest()

    @property
    def is_unused(self) -> bool:
        return not self._groups

    def is_outdated(self, name: str, stamp: str) -> bool:
        """Return whether the file `name` was written without `stamp` among its stamps."""
        return any(name in group.files and stamp not in group.stamps for group in self._groups.values())

    def files_of(self, groups: Iterable[str]) -> set[str]:
        """Return the groups' files, relative to `path`."""
        return _files_of({name: self._groups[name] for name in groups})

    def can_keep(self, name: str, made_from: str, current: Collection[str]) -> bool:
        """Return whether a group was made from these very inputs, and its files are still as written."""
        group = self._groups.get(name)
        with suppress(OSError):  # a lost file
            return bool(group and group.is_current(current) and group.seal == self._seal(group, made_from))
        return False

    def _seal(self, group: _FileGroup, made_from: str) -> str:
        seal = sha256(made_from.encode())
        for path in (self.path / name for name in group.files):
            seal.update(f"{path.stat().st_mode} ".encode() + sha256(path.read_bytes()).digest())
        return seal.hexdigest()

    @contextmanager
    def writing(self, current: Collection[str] | None = None) -> Generator[Staging]:
        """Stage files, which replace their groups' earlier files if the block ends without an error.

        If `current` is given, earlier groups that have a stamp outside `current` are removed.
        """
        existed = self.path.exists()
        try:
            with self._staging() as staging:
                self._groups = self._read_manifest()  # another exam's run may have come first
                yield staging
                self._publish(staging, current)
        except OSError as error:
            if error.filename and not Path(error.filename).is_relative_to(self.path / _STAGING):
                raise
            raise OSError(error.errno, error.strerror or str(error), str(self.path)) from error
        finally:
            if not existed:
                with suppress(OSError):
                    self.path.rmdir()

    @contextmanager
    def _staging(self) -> Generator[Staging]:
        root = self.path / _STAGING
        if not (self._public or self.path.exists()):
            make_private_folder(self.path)
        make_private_folder(root)
        with sole_use_of(self.path, root / "busy"):
            shutil.rmtree(root / "files", ignore_errors=True)  # left by a run that was killed
            try:
                ignore(root, ["*"])
                yield Staging(root / "files")
            finally:
                shutil.rmtree(root / "files", ignore_errors=True)  # while the .gitignore still hides them
                shutil.rmtree(root, ignore_errors=True)

    def _read_manifest(self) -> dict[str, _FileGroup]:
        path = self.path / _MANIFEST
        if not path.exists():
            # A copy of the folder may lack its hidden files.
            if self._new_lock and (self.path / KEY_FILE).exists():
                raise self._from_another_lock()
            return {}
        try:
            manifest = json.loads(path.read_bytes())
            owner = manifest["exam"]
            groups = {
                name: _FileGroup(
                    [*map(str, group["files"])], [*map(str, group["stamps"])], str(group.get("seal", ""))
                )
                for name, group in dict(manifest["groups"]).items()
            }
        except (ValueError, KeyError, TypeError, RecursionError) as error:
            raise InputError(
                f"{path}: is damaged; delete it and the files that Bellmark wrote there, or use --out"
            ) from error
        if not any((self.path / name).exists() for name in _files_of(groups)):
            return {}  # the user has deleted everything but the hidden files
        if self._new_lock or owner != self._exam_id:
            raise self._from_another_lock()
        return groups

    def _from_another_lock(self) -> InputError:
        if not self._new_lock:
            return InputError(
                f"{self.path}: was made from another exam's lock file; choose another folder with --out"
            )
        return InputError(
            f"{self.path}: was made from a lock file that is not beside this exam file. "
            "If these papers were issued, restore the lock from your backup: a new build would draw "
            "different ones. Otherwise, as for a second exam here, choose another folder with --out."
        )

    def _publish(self, staging: Staging, current: Collection[str] | None) -> None:
        fresh, sources = staging.contents()
        earlier, ours = self._groups, _files_of(self._groups)
        targets = {name: self.path / name for name in sources}
        folders = {target.parent for target in targets.values()}
        for folder in sorted(folders):
            _check_folder(folder)
        for name in sorted(sources.keys() - ours):
            _check_free(targets[name], sources[name])
        others = {name: group for name, group in earlier.items() if name not in fresh}
        outdated = [name for name, group in others.items() if not group.is_current(current)]
        final = {name: group for name, group in others.items() if name not in outdated} | dict(fresh)
        # If the run is killed while moving files, the manifest must claim old and new files, as out of date.
        mixed = {
            name: _FileGroup(
                sorted({*group.files, *earlier.get(name, group).files}), [_UNFINISHED] if group.stamps else []
            )
            for name, group in fresh.items()
        }
        self._save(others | mixed)
        for name in ours - _files_of(final):
            self._remove(name)
        if not self._public:
            self._hide(sources, _files_of(final))
        for folder in folders:
            folder.mkdir(parents=True, exist_ok=True)
        for name, source in sources.items():
            try:
                source.replace(targets[name])
            except OSError as error:  # on Windows, a file that is open in another program
                raise OSError(error.errno, error.strerror, str(targets[name])) from error
        for name, made_from in staging.made_from.items():
            final[name] = replace(final[name], seal=self._seal(final[name], made_from))
        self._save(final)
        self.removed = outdated

    def _hide(self, sources: Mapping[str, Path], names: Iterable[str]) -> None:
        """Make the new files private, and hide them from git with any files that an older release wrote."""
        for name, source in sources.items():
            if not Path(name).match(_FOR_A_WEB_SERVER):
                set_mode(source, PRIVATE_FILE)
        present = {path.name for path in self.path.iterdir()}
        earlier = [name for name in names if name.partition("/")[0] in present and "/../" not in name]
        hide_files(self.path, {*sources, *earlier})

    def _remove(self, name: str) -> None:
        target = self.path / name
        # The manifest may have been edited, so nothing outside the folder is deleted.
        if self.path.resolve() in target.resolve().parents:
            target.unlink(missing_ok=True)
            with suppress(OSError):
                for folder in Path(name).parents[:-1]:
                    (self.path / folder).rmdir()

    def _save(self, groups: dict[str, _FileGroup]) -> None:
        self._groups = groups
        manifest = {"exam": self._exam_id, "groups": groups}
        replace_file(self.path / _MANIFEST, json.dumps(manifest, default=vars).encode(), public=self._public)


def _check_folder(folder: Path) -> None:
    nearest = next(path for path in (folder, *folder.parents) if path.exists())
    if not nearest.is_dir():
        raise _not_ours(nearest)


def _check_free(target: Path, source: Path) -> None:
    if target.exists() and not (target.is_file() and target.read_bytes() == source.read_bytes()):
        raise _not_ours(target)


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"{path}: is not a file that Bellmark wrote, so it is left alone; move it, or use --out"
    )


def _files_of(groups: Mapping[str, _FileGroup]) -> set[str]:
    return {name for group in groups.values() for name in group.files}
