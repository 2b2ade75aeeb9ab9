"""Where each character came from.

Origins hold, for each character of a changed text, its index in the text before the change.
They are a `range` for as long as nothing has moved. A negative origin `~n` marks a character
that came from nowhere and sits at position n.
"""

import re
from collections.abc import Sequence
from itertools import chain, repeat

from tokweb.unicode.alignment import collected
from tokweb.unicode.classes import WHITESPACE

Origins = Sequence[int]
Span = tuple[int, int]

_WIDE_SPACE = re.compile(f"[{''.join(char for char in WHITESPACE if ord(char) > 0xFF)}]")
_IS_INK = bytes(chr(byte) not in WHITESPACE for byte in range(256))


def follow(origins: Origins, sources: Origins, start: int) -> Origins:
    """The origins after a step that gave `sources`; a source of -1 sits at position `start`."""
    if isinstance(sources, range):
        return origins[sources.start : sources.stop]
    if origins == range(len(origins)) and not start:
        return sources
    table = collected(sources, origins)
    table.append(~start)
    return collected(sources, map(table.__getitem__, sources))


def per_byte(origins: Origins, text: str) -> Origins:
    """The origins after each character of `text` has become its UTF-8 bytes."""
    if text.isascii():
        return origins
    sizes = map(len, map(str.encode, text))
    return collected(text, chain.from_iterable(map(repeat, origins, sizes)))


def ink_mask(text: str) -> bytes:
    """For each character, 1 if it is ink, which is anything but whitespace, and otherwise 0."""
    if not text.isascii():
        text = _WIDE_SPACE.sub(" ", text)
    return text.encode("latin-1", "replace").translate(_IS_INK)


def span_between(first: int, last: int) -> Span:
    """The span from the character with origin `first` to the one with origin `last`."""
    return (first if first >= 0 else ~first, last + 1 if last >= 0 else ~last)
