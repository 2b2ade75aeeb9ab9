"""Cutting long text into blocks that encode alone, where the pipeline allows it.

A block ends at a "seam": after a full stop or comma that a space follows. That is sound if no
stage looks across a seam. Blocks are cached whole, so an edit costs one block; and most are ASCII
even when the text is not, which every stage does faster.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tokweb import spec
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


class Seams(NamedTuple):
    """What stays the same, for one pipeline, when a text is cut into blocks."""

    keep_words: bool
    """Cutting the input changes no word, and so no id."""
    keep_offsets: bool
    """It moves no offset either."""
    hold_once_normalized: bool
    """Cutting the text after the normalizers have run changes nothing."""


def seams(
    normalizers: Sequence[spec.Normalizer],
    normalized_tokens: Mapping[str, spec.Added],
    pre_tokenizers: Sequence[spec.PreTokenizer],
) -> Seams:
    """Only the first pre-tokenizer matters, since the later ones see each piece alone anyway."""
    first = pre_tokenizers[0] if pre_tokenizers else None
    cuts_there = _cuts_at_seams(first)
    others = [stage for stage in normalizers if not isinstance(stage, _LOCAL_NORMALIZERS)]
    token_may_cross = any(_SEAM.search(text) or t.rstrip for text, t in normalized_tokens.items())
    keep_offsets = cuts_there and not others and not token_may_cross
    # A charsmap rewrites one grapheme cluster at a time, and the space of a seam opens one. But the
    # reference slides every offset left if the charsmap deletes the first character of the text.
    # A step that marks the text's opening is safe: only format 2.0 has one, and puts it first.
    has_local_charsmap = (
        len(others) == 1
        and isinstance(others[0], spec.Precompiled)
        and not Charsmap(others[0].charsmap).has_prefix(" ")
        and not normalized_tokens
        and isinstance(first, _SPLITS_ON_SPACES)
    )
    return Seams(keep_offsets or has_local_charsmap, keep_offsets, cuts_there)


def _cuts_at_seams(stage: spec.PreTokenizer | None) -> bool:
    if isinstance(stage, spec.ByteLevel) and stage.use_regex:
        # A prefix space changes nothing, since every block but the first starts with a space.
        stage = spec.Split(spec.Pattern(GPT2))
    if isinstance(stage, spec.Split) and stage.behavior == "Isolated":
        return all(compiled(stage.pattern).has_seam(ending, " ") for ending in _ENDINGS)
    return isinstance(stage, _SPLITS_ON_SPACES)
