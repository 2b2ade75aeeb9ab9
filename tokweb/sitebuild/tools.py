"""Running the outside programs that a build needs."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from tokweb.errors import TokwebError

SITE_EXTRA_ADVICE = "install tokweb with its `site` extra"


class BuildError(TokwebError):
    """The site cannot be built or served."""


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
        raise BuildError(f"cannot {purpose}: {' '.join(cause) or f'exit code {done.returncode}'}")
