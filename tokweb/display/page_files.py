"""Where the page's own files are. The example tokenizer is among them."""

from pathlib import Path

from tokweb.errors import TokwebError

PACKAGE = Path(__file__).resolve().parents[1]
STATIC = "tokweb/display/static/"


def page_folder() -> Path:
    """The installed copy, or a checkout's site/."""
    for folder in (PACKAGE.parent / STATIC, PACKAGE.parent / "site"):
        if (folder / "index.html").is_file():
            return folder
    raise TokwebError(f"{PACKAGE} lacks the page's files: install tokweb again")
