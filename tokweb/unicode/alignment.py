"""How the reference lines a normalizer's output up with its input.

It does not track where a character came from. It walks along the input, and each output character
takes the next input character or shares the last one taken. A script records that walk, one symbol
a step. The scripts of neighbouring stretches of text join by concatenation.
"""

from array import array
from collections.abc import Iterable, Sequence, Sized
from itertools import accumulate, compress

TAKE = "\x01"
"""An output character that takes the next input character."""
SHARE = "\x00"
"""An output character that takes none."""
SKIP = "\x02"
"""One more input character, taken by the output character before."""

# A list is quicker, but past this its size matters more: an array takes a sixth.
LONG_TEXT = 2**16

_CONSUMED = bytes.maketrans(b"\x02", b"\x01")
_EMITTED = bytes.maketrans(b"\x00\x02", b"\x01\x00")


def collected(like: Sized, indexes: Iterable[int]) -> "list[int] | array[int]":
    """An array if `like` is one or is long, to save memory; or else a list, which is quicker."""
    is_packed = isinstance(like, array) or len(like) > LONG_TEXT
    return array("i", indexes) if is_packed else list(indexes)


def replacement_script(old_length: int, new_length: int) -> str:
    common = min(old_length, new_length)
    return TAKE * common + SHARE * (new_length - common) + SKIP * (old_length - common)


def script_sources(script: str) -> Sequence[int]:
    """`walk(script)`, for the normalizers in which the reference miscounts deletions."""
    if SKIP in script:
        # With no output before them, the reference forgets skips, and all that follows slides left.
        script = script.lstrip(SKIP).replace(SHARE + SKIP, TAKE)
    return walk(script)


def walk(script: str) -> Sequence[int]:
    """For each output character, the index of the input character whose offsets it gets."""
    if SHARE not in script and SKIP not in script:
        return range(len(script))
    steps = script.encode("ascii")
    last_taken = accumulate(steps.translate(_CONSUMED), initial=-1)
    next(last_taken)
    sources = compress(last_taken, steps.translate(_EMITTED)) if SKIP in script else last_taken
    return collected(script, sources)
