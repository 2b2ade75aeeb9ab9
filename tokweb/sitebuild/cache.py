"""The user's cache folder, where downloads and compiled files wait for the next build."""

import hashlib
import os
import shutil
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from tokweb.sitebuild.tools import writing_to

DAY = 24 * 60 * 60
CACHE_ADVICE = "set TOKWEB_CACHE to another folder"


def cache_folder() -> Path:
    """The folder that TOKWEB_CACHE names, or else the usual one under the home folder."""
    if chosen := os.environ.get("TOKWEB_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "tokweb"


def cached(name: str, fill: Callable[[Path], object]) -> Path:
    """The cache folder `name`. `fill` makes it aside, so no other build sees half of it."""
    target = cache_folder() / name
    with writing_to(f"the cache in {target.parent}", CACHE_ADVICE):
        if target.exists():
            mark_used(target)
            return target
        target.parent.mkdir(parents=True, exist_ok=True)
        drop_unused(target.parent.glob(".partial-*"))
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".partial-") as scratch:
            folder = Path(scratch, "content")
            folder.mkdir()
            fill(folder)
            try:
                folder.rename(target)
            except OSError:
                if not target.exists():
                    raise
    return target


def cached_by_content(kind: str, inputs: Iterable[Path], fill: Callable[[Path], object]) -> Path:
    """A cache folder that is made again whenever one of the files `inputs` changes."""

    def replace_older(folder: Path) -> None:
        # Every edit to a checkout makes a new entry, so they would pile up.
        drop_unused(cache_folder().glob(f"{kind}-*"))
        fill(folder)

    key = hashlib.sha256(" ".join(map(sha256, inputs)).encode()).hexdigest()[:16]
    return cached(f"{kind}-{key}", replace_older)


def mark_used(entry: Path) -> None:
    """Keep `entry` from `drop_unused`. A cache that is complete may be read-only."""
    with suppress(OSError):
        os.utime(entry)


def drop_unused(entries: Iterable[Path], seconds: float = DAY) -> None:
    """Remove those of the files and folders that nothing has touched for `seconds`."""
    for entry in entries:
        with suppress(OSError):
            if entry.stat().st_mtime < time.time() - seconds:
                shutil.rmtree(entry) if entry.is_dir() else entry.unlink()


def sha256(path: Path) -> str:
    """The file's hash, in hexadecimal."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
