"""Whether transformers, which rebuilds a pipeline from a class name, gives the file's ids."""

from collections.abc import Iterator

from tokweb.analysis.diff_tokenizers import diff_tokenizers
from tokweb.checkpoint import as_transformers
from tokweb.errors import LoadError
from tokweb.results.words import around, escaped, quoted
from tokweb.tokenizer import Tokenizer, backend, bare


def transformers_differs(tok: Tokenizer) -> Iterator[str]:
    """A message with a text that gets other ids there, if the search finds one."""
    try:
        theirs = as_transformers(tok)
    except LoadError:
        return  # The next check reports this.
    if theirs is None:
        return
    # A plain call there neither pads nor truncates, but that has findings of its own.
    diff = diff_tokenizers(bare(tok), backend(theirs))
    if diff.witness is not None:
        here, there = (
            around(*side, diff.index or 0) for side in zip(diff.ids, diff.tokens, strict=True)
        )
        yield (
            f"transformers loads these files as {escaped(theirs.class_name)}, and gives other ids "
            f"for {quoted(diff.witness)}: {there} in place of {here}. "
            f"They differ in: {', '.join(diff.parts_affecting_ids)}."
        )


def transformers_not_checked(tok: Tokenizer) -> Iterator[str]:
    """A message if tokweb cannot tell what transformers makes of the files."""
    try:
        as_transformers(tok)
    except LoadError as error:
        yield f"transformers may give other ids, and tokweb cannot tell: {escaped(error.fact)}"
