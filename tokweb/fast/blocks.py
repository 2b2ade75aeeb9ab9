"""Cutting long text into blocks that encode alone, where the pipeline allows it.

A block ends at a "seam": after a full stop or comma that a space follows. That is sound if no
stage looks across a seam. Blocks are cached whole, so an edit costs one block; and most are ASCII
even when the text is not, which every stage does faster. A huge text may have no stops, and all its
words would be in memory at once, so there a lowercase letter before a space is a seam too.
"""

import re
import string
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from tokweb import spec
from tokweb.pipeline.alignment import Span
from tokweb.pipeline.patterns import compiled
from tokweb.unicode.charsmap import Charsmap
from tokweb.unicode.patterns import GPT2

BLOCK_SIZE = 1000

STOPS = ".,"
STOPS_AND_LETTERS = STOPS + string.ascii_lowercase
# These keep the two characters of a seam as they are, and nothing reorders or composes across them.
_LOCAL_NORMALIZERS = (
    spec.UnicodeForm,
    spec.Lowercase,
    spec.StripAccents,
    spec.BertNormalizer,
    spec.Nmt,
)
_SPLITS_ON_SPACES = (spec.Whitespace, spec.WhitespaceSplit, spec.BertPreTokenizer)


def blocks(text: str, start: int, end: int, endings: str = STOPS) -> Iterator[Span]:
    """Seams come from the content, so after an edit the blocks soon fall in step again."""
    search = _seam(endings).search
    while seam := search(text, start + BLOCK_SIZE, end):
        yield start, seam.start() + 1
        start = seam.start() + 1
    yield start, end


def _seam(endings: str) -> re.Pattern[str]:
    return re.compile(f"[{endings}] ")


class Seams(NamedTuple):
    """What stays the same, for one pipeline, when a text is cut into blocks."""

    endings: str
    """The characters that a block may end with."""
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
    endings: str,
) -> Seams:
    """Once a pre-tokenizer has cut at the seams, the later ones see each piece alone anyway."""
    first = next((stage for stage in pre_tokenizers if not _passes_over(stage, endings)), None)
    cuts_there = _cuts_at_seams(first, endings)
    others = [stage for stage in normalizers if not isinstance(stage, _LOCAL_NORMALIZERS)]
    token_may_cross = any(
        _seam(endings).search(text) or t.rstrip for text, t in normalized_tokens.items()
    )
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
    return Seams(endings, keep_offsets or has_local_charsmap, keep_offsets, cuts_there)


def _passes_over(stage: spec.PreTokenizer, endings: str) -> bool:
    """Whether the stage only sets text such as digits apart, and leaves seams to the next."""
    if isinstance(stage, spec.Split) and stage.behavior == "Isolated":
        is_apart = all(compiled(stage.pattern).keeps_apart(ending, " ") for ending in endings)
        return is_apart and not _cuts_at_seams(stage, endings)
    return isinstance(stage, spec.Digits)


def _cuts_at_seams(stage: spec.PreTokenizer | None, endings: str) -> bool:
    if isinstance(stage, spec.ByteLevel) and stage.use_regex:
        # A prefix space changes nothing, since every block but the first starts with a space.
        stage = spec.Split(spec.Pattern(GPT2))
    if isinstance(stage, spec.Split) and stage.behavior == "Isolated":
        return all(compiled(stage.pattern).has_seam(ending, " ") for ending in endings)
    return isinstance(stage, _SPLITS_ON_SPACES)
