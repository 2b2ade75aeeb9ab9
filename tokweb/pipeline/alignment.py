"""Where each character came from.

Origins hold, for each character of a changed text, its index in the text before the change.
They are a `range` for as long as nothing has moved. A negative origin `~n` marks a character
that came from nowhere and sits at position n.
"""

from array import array
from collections.abc import Iterable, Sequence
from itertools import chain, repeat

Origins = Sequence[int]
Span = tuple[int, int]


def collected(like: Origins, origins: Iterable[int]) -> "list[int] | array[int]":
    """A list is quicker, and an array a sixth of the size. A caller's choice is kept."""
    return array("i", origins) if isinstance(like, array) else list(origins)


def follow(origins: Origins, sources: Origins, start: int) -> Origins:
    """The origins after a step that gave `sources`; a source of -1 sits at position `start`."""
    if isinstance(sources, range):
        return origins[sources.start : sources.stop]
    if origins == range(len(origins)) and not start:
        return sources
    return list(map([*origins, ~start].__getitem__, sources))


def per_byte(origins: Origins, text: str) -> Origins:
    """The origins after each character of `text` has become its UTF-8 bytes."""
    if text.isascii():
        return origins
    return list(chain.from_iterable(map(repeat, origins, map(len, map(str.encode, text)))))


def span_between(first: int, last: int) -> Span:
    """The span from the character with origin `first` to the one with origin `last`."""
    return (first if first >= 0 else ~first, last + 1 if last >= 0 else ~last)
