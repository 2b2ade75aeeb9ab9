"""`widget`: a live playground in a notebook cell."""

from typing import TYPE_CHECKING

from tokweb.errors import TokwebError
from tokweb.tokenizer import Tokenizer

if TYPE_CHECKING:
    from tokweb.notebook.controls import Playground


class MissingWidgetsError(TokwebError, ImportError):
    """ipywidgets is not installed."""


def widget(tok: Tokenizer | None = None) -> "Playground":
    """Controls for typing, padding and uploading a tokenizer, starting on `tok` or an example.

    Read the current result from `.encoding`, `.text` and `.tokenizer`. `tok` is not changed.
    """
    try:
        import ipywidgets  # noqa: F401
    except ImportError:
        raise MissingWidgetsError("widget() needs ipywidgets: %pip install ipywidgets") from None
    from tokweb.notebook.controls import Playground

    return Playground(tok)
