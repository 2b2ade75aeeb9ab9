"""Whether transformers, which rebuilds a pipeline from a class name, gives the file's ids."""

from collections.abc import Iterator

from tokweb.analysis.diff_tokenizers import diff_tokenizers
from tokweb.checkpoint import AutoTokenizer, as_transformers
from tokweb.errors import LoadError
from tokweb.results import Finding
from tokweb.results.words import around, escaped, quoted
from tokweb.tokenizer import Tokenizer, backend, bare

DIFFERS = "transformers differs"
NOT_CHECKED = "transformers not checked"


def compared_with_transformers(tok: Tokenizer) -> Iterator[Finding]:
    """A finding if some text gets other ids there, or if tokweb cannot tell."""
    return comparison(tok, view_of_transformers(tok))


def view_of_transformers(tok: Tokenizer) -> AutoTokenizer | LoadError | None:
    """What `as_transformers` gives, or else why it gives nothing."""
    try:
        return as_transformers(tok)
    except LoadError as error:
        return error


def needs_the_folder(theirs: AutoTokenizer | LoadError | None) -> bool:
    """Whether tokweb has the class, but it reads other files. M2M100's takes its ids from those."""
    return isinstance(theirs, LoadError) and theirs.remedy == "as transformers"


def comparison(tok: Tokenizer, theirs: AutoTokenizer | LoadError | None) -> Iterator[Finding]:
    """`compared_with_transformers`, for a caller that has the view already."""
    if isinstance(theirs, LoadError):
        message = f"transformers may give other ids, and tokweb cannot tell: {escaped(theirs.fact)}"
        advice = "To check those ids against the configs, load the folder as transformers does."
        yield Finding(NOT_CHECKED, "warning", message, advice if needs_the_folder(theirs) else "")
    if not isinstance(theirs, AutoTokenizer):
        return
    # transformers turns stored padding and truncation off. Other findings report those.
    diff = diff_tokenizers(bare(tok), backend(theirs))
    if diff.witness is not None:
        here, there = (
            around(*side, diff.index or 0) for side in zip(diff.ids, diff.tokens, strict=True)
        )
        message = (
            f"transformers loads these files as {escaped(theirs.class_name)}, and gives other ids "
            f"for {quoted(diff.witness)}: {there} in place of {here}. "
            f"They differ in: {', '.join(diff.parts_affecting_ids)}."
        )
        yield Finding(DIFFERS, "warning", message)
