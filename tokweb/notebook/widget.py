"""`widget`: a live playground in a notebook cell."""

from typing import TYPE_CHECKING

from tokweb.runtime.extras import require
from tokweb.tokenizer import AnyTokenizer, backend

if TYPE_CHECKING:
    from tokweb.notebook.controls import Playground


def widget(tok: AnyTokenizer | None = None) -> "Playground":
    """Controls for typing, padding and uploading a tokenizer, starting on `tok` or an example.

    Read the current result from `.encoding`, `.text` and `.tokenizer`. `tok` is not changed.
    """
    require("ipywidgets", "widget()")
    # That module imports ipywidgets, so it has to wait for the check above.
    from tokweb.notebook.controls import Playground

    return Playground(None if tok is None else backend(tok))
