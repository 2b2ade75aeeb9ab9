"""Running the outside programs that a build needs, and saying why a build failed."""

import errno
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from tokweb.errors import TokwebError

SITE_EXTRA_ADVICE = "install tokweb with its `site` extra"
_WRITE_FAILURES = {
    errno.EACCES: "it is read-only for you; change its permissions",
    errno.EPERM: "it is read-only for you; change its permissions",
    errno.EROFS: "its disk is read-only; mount it for writing",
    errno.ENOSPC: "its disk is full; free some space",
    errno.EDQUOT: "your disk quota is used up; free some space",
    errno.ENOTDIR: "a file stands where a folder should be; move that away",
}

Note = Callable[[str], object]
"""Tells the user of something that a build goes on without."""


class BuildError(TokwebError):
    """The site cannot be built or served."""


@contextmanager
def writing_to(place: str, other_way: str) -> Iterator[None]:
    """Turn a full or read-only disk into an error that names the `place` and what to do."""
    try:
        yield
    except OSError as error:
        if error.errno not in _WRITE_FAILURES:
            raise
        cause = _WRITE_FAILURES[error.errno]
        raise BuildError(f"cannot write to {place}: {cause}, or {other_way}") from error


def run(purpose: str, command: Sequence[str | Path], folder: Path) -> None:
    """Run `command` in `folder`. A failure quotes the program's own last word on it."""
    done = subprocess.run(
        command,
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if done.returncode:
        lines = [line.strip() for line in (done.stderr or done.stdout).splitlines() if line.strip()]
        # npm puts the cause first and advice after it; Python programs end on the cause.
        cause = [line for line in lines if line.startswith("npm error")][:2] or lines[-1:]
        if any("No space left on device" in line or "ENOSPC" in line for line in lines):
            raise BuildError(f"cannot {purpose} in {folder}: a disk is full; free some space")
        raise BuildError(f"cannot {purpose}: {' '.join(cause) or f'exit code {done.returncode}'}")


def run_npm(purpose: str, npm: str, arguments: Sequence[str], folder: Path) -> None:
    """npm gets a cache of its own for the while, since the home folder may be read-only."""
    with tempfile.TemporaryDirectory(dir=folder) as cache:
        run(purpose, [npm, f"--cache={cache}", "--loglevel=error", *arguments], folder)
