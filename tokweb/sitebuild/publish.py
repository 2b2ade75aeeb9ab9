"""Moves a finished build into a folder that may hold an earlier build and the user's own files.

The record file lists what tokweb wrote there, with hashes. Only a file that still has its
recorded hash is ever replaced or removed.
"""

import glob
import json
import os
import shutil
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path, PurePath

from tokweb.sitebuild.cache import sha256
from tokweb.sitebuild.tools import BuildError

RECORD = ".tokweb-site.json"
_PARTIAL = ".tokweb-partial-"
# A browser that looks in during the move should meet these only once the rest is in place.
_ENTRY_POINTS = ("index.html", "site.json", "sw.js")


def file_hashes(folder: Path) -> dict[str, str]:
    """The SHA-256 of every file under `folder`, by its path there."""
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): sha256(path) for path in paths}


def is_users_file(folder: Path, name: str) -> bool:
    """Whether `folder` has something called `name` that tokweb did not leave there like that."""
    path = folder / name
    if _obstacle(folder, name):
        return True
    return path.exists() and sha256(path) not in _read_record(folder).get(name, ())


def publish(build: Path, folder: Path) -> list[str]:
    """Make `folder` hold the files of `build`, or else leave it as it was. Returns their names."""
    wanted = file_hashes(build)
    beside = f".{folder.name}{_PARTIAL}"
    # What a build that was killed outright has left.
    for place, prefix in ((folder, _PARTIAL), (folder.parent, beside)):
        for leftover in place.glob(f"{glob.escape(prefix)}*"):
            shutil.rmtree(leftover, ignore_errors=True)
    if os.path.lexists(folder):
        _update(build, folder, wanted)
        return list(wanted)
    # A new folder is filled under another name, and so appears whole or not at all.
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=beside) as scratch:
        whole = Path(scratch, "site")
        _update(build, whole, wanted)
        whole.rename(folder)
    return list(wanted)


def _update(build: Path, folder: Path, wanted: Mapping[str, str]) -> None:
    recorded = _read_record(folder)
    present = {
        name: sha256(folder / name)
        for name in {*wanted, *recorded}
        if _obstacle(folder, name) is None and (folder / name).exists()
    }
    ours = {name for name, found in present.items() if found in recorded.get(name, ())}
    changed = [name for name in wanted if present.get(name) != wanted[name]]
    blocked = {_obstacle(folder, name) for name in changed} | (present.keys() & changed) - ours
    if names := sorted(filter(None, blocked)):
        more = f" and {len(names) - 3} more" if len(names) > 3 else ""
        raise BuildError(
            f"building in {folder} would overwrite {', '.join(names[:3])}{more}, which tokweb did "
            "not write or which changed since: move that away, or choose another folder"
        )

    folder.mkdir(parents=True, exist_ok=True)
    # A file of the user's that happens to equal ours stays the user's.
    record = {name: [wanted[name]] for name in wanted if name in ours or name not in present}
    with tempfile.TemporaryDirectory(dir=folder, prefix=_PARTIAL) as name:
        scratch = Path(name)
        # If the process is killed during the move, the next build must know both generations.
        both = {key: [*recorded.get(key, ()), *record.get(key, ())] for key in recorded | record}
        changed.sort(key=_ENTRY_POINTS.__contains__)
        for index, file in enumerate(changed):
            shutil.copyfile(build / file, scratch / f"new-{index}")
        _write_record(folder, scratch, both)
        _swap(folder, scratch, changed, stale=sorted(ours - wanted.keys()))
        _write_record(folder, scratch, record)


def _swap(folder: Path, scratch: Path, changed: list[str], stale: list[str]) -> None:
    moves: list[tuple[Path, Path]] = []
    try:
        for index, name in enumerate([*changed, *stale]):
            target = folder / name
            if target.exists():
                moves.append((target, scratch / f"old-{index}"))
                os.replace(*moves[-1])
            if index < len(changed):
                target.parent.mkdir(parents=True, exist_ok=True)
                moves.append((scratch / f"new-{index}", target))
                os.replace(*moves[-1])
    except BaseException:
        for source, destination in reversed(moves):
            if destination.exists():
                os.replace(destination, source)
        raise
    finally:
        for name in [*changed, *stale]:
            for parent in PurePath(name).parents[:-1]:
                with suppress(OSError):
                    (folder / parent).rmdir()


def _obstacle(folder: Path, name: str) -> str | None:
    """The link, file or folder that keeps `name` from being a plain file inside `folder`."""
    for step in [*reversed(PurePath(name).parents[:-1]), PurePath(name)]:
        path = folder / step
        fits = path.is_file() if step == PurePath(name) else path.is_dir()
        if path.is_symlink() or (path.exists() and not fits):
            return step.as_posix()
    return None


def _read_record(folder: Path) -> dict[str, list[str]]:
    path = folder / RECORD
    if not path.exists():
        return {}
    try:
        record = json.loads(path.read_bytes())
        files = {name: list(hashes) for name, hashes in record["files"].items()}
        inside = all(
            not PurePath(name).anchor and ".." not in PurePath(name).parts for name in files
        )
        if record["version"] == 1 and inside:
            return files
    except (ValueError, TypeError, KeyError, AttributeError):
        pass
    raise BuildError(f"{path} is damaged or from a newer tokweb: build in an empty folder")


def _write_record(folder: Path, scratch: Path, files: Mapping[str, list[str]]) -> None:
    (scratch / RECORD).write_text(json.dumps({"version": 1, "files": files}, indent=1))
    os.replace(scratch / RECORD, folder / RECORD)
