"""Keeps a site whole in Git, where a stock Python .gitignore drops wheels/ and build/."""

import shutil
import subprocess
from collections.abc import Iterable
from pathlib import Path

from tokweb.sitebuild.tools import Note

NAME = ".gitignore"


def rules(build: Path) -> str:
    """Rules that take back the site's own folders, and say nothing of the user's files."""
    folders = sorted(path.name for path in build.iterdir() if path.is_dir())
    lines = [f"!/{name}/{inside}\n" for name in folders for inside in ("", "**")]
    return "".join(["# The site needs these, whatever else is ignored.\n", *lines])


def warn_of_ignored(folder: Path, names: Iterable[str], advice: str, note: Note) -> None:
    """Say so if Git would commit the page, but not all of the files `names`."""
    git = shutil.which("git")
    if git is None:
        return
    answer = subprocess.run(
        [git, "check-ignore", "--stdin", "-z"],
        cwd=folder,
        input="\0".join(names).encode(),
        capture_output=True,
    )
    ignored = sorted(filter(None, answer.stdout.decode(errors="replace").split("\0")))
    # A site that is ignored as a whole is not meant to be committed.
    if ignored and "index.html" not in ignored:
        more = f" and {len(ignored) - 1} more" if len(ignored) > 1 else ""
        note(
            f"Git would leave out {ignored[0]}{more} of the site's files. "
            f"Add this to {folder / NAME}:\n{advice}"
        )
