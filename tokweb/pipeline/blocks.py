"""Cutting long text into blocks that encode alone, where the pipeline allows it.

A block ends after a full stop or comma that a space follows. Blocks are cached whole, so an edit
costs one block; and most are ASCII even when the text is not, which every stage does faster.
"""

import re
from collections.abc import Iterator, Sequence

from tokweb import spec
from tokweb.pipeline.added_tokens import AddedVocabulary
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.patterns import compiled
from tokweb.unicode.charsmap import Charsmap
from tokweb.unicode.patterns import GPT2

BLOCK_SIZE = 1000

_ENDINGS = ".,"
_SEAM = re.compile(f"[{_ENDINGS}] ")
# These keep a stop, a comma and a space as they are, and nothing reorders or composes across them.
_LOCAL_NORMALIZERS = (
    spec.UnicodeForm,
    spec.Lowercase,
    spec.StripAccents,
    spec.BertNormalizer,
    spec.Nmt,
)
_SPLITS_ON_SPACES = (spec.Whitespace, spec.WhitespaceSplit, spec.BertPreTokenizer)


def blocks(text: str, start: int, end: int) -> Iterator[Span]:
    """Seams come from the content, so after an edit the blocks soon fall in step again."""
    while seam := _SEAM.search(text, start + BLOCK_SIZE, end):
        yield start, seam.start() + 1
        start = seam.start() + 1
    yield start, end


def allows_blocks(
    normalizers: Sequence[spec.Normalizer],
    added: AddedVocabulary,
    pre_tokenizers: Sequence[spec.PreTokenizer],
) -> bool:
    """Whether no stage looks across a seam. Later pre-tokenizers see each piece alone anyway."""
    return (
        all(isinstance(stage, _LOCAL_NORMALIZERS) for stage in normalizers)
        and not any(
            _SEAM.search(text) or added.tokens[id].rstrip
            for text, id in added.normalized.ids.items()
        )
        and cuts_at_seams(pre_tokenizers)
    )


def charsmap_allows_blocks(
    normalizers: Sequence[spec.Normalizer],
    added: AddedVocabulary,
    pre_tokenizers: Sequence[spec.PreTokenizer],
) -> bool:
    """The same for a pipeline with one charsmap, where it holds for the words but not for offsets.

    A charsmap rewrites one grapheme cluster at a time, and the space of a seam opens one. But the
    reference slides every offset left if it deletes the first character of the text. A step that
    marks the text's opening is safe, since only format 2.0 has one, and puts it first.
    """
    others = [stage for stage in normalizers if not isinstance(stage, _LOCAL_NORMALIZERS)]
    return (
        len(others) == 1
        and isinstance(others[0], spec.Precompiled)
        and not Charsmap(others[0].charsmap).has_prefix(" ")
        and not added.normalized.ids
        and bool(pre_tokenizers)
        and isinstance(pre_tokenizers[0], _SPLITS_ON_SPACES)
    )


def cuts_at_seams(pre_tokenizers: Sequence[spec.PreTokenizer]) -> bool:
    """Whether text that is already normalized may be cut into blocks."""
    stage = pre_tokenizers[0] if pre_tokenizers else None
    if isinstance(stage, spec.ByteLevel) and stage.use_regex:
        # A prefix space changes nothing, since every block but the first starts with a space.
        stage = spec.Split(spec.Pattern(GPT2))
    if isinstance(stage, spec.Split) and stage.behavior == "Isolated":
        return all(compiled(stage.pattern).has_seam(ending, " ") for ending in _ENDINGS)
    return isinstance(stage, _SPLITS_ON_SPACES)
