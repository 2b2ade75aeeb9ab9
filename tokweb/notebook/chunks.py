"""The view of a document's chunks."""

from tokweb.data.chunks import Chunks
from tokweb.notebook.markup import MAX_ROWS, Html, code, cut_note, join, line, table, visible
from tokweb.results.words import counted


def view(chunks: Chunks) -> Html:
    """A row for each chunk, with its span, its count and its text."""
    rows = [
        [f"{start}:{end}", f"{chunk.count:,}", code(visible(chunk.text, 400, spaces=False))]
        for chunk in chunks[:MAX_ROWS]
        for start, end in [chunk.span]
    ]
    listing = table(["Span", "Tokens", "Text"], rows) if rows else ""
    return join(
        [line(counted(len(chunks), "chunk")), listing, cut_note(MAX_ROWS, len(chunks), "chunk")]
    )
