"""Long text in portions that the page can draw."""

import re
from typing import NotRequired, TypedDict

BLOCK = 1000

_LOOKAHEAD = 400
_WORD_END = re.compile(r"\s+")


class DecodedPart(TypedDict):
    """A part of a block of decoded text. One that differs from the text has `was` and `stage`."""

    text: str
    was: NotRequired[str]
    stage: NotRequired[str]
    ignored: NotRequired[int]
    """Among pasted labels, how many of -100 stand in this place."""


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def block_count(text: str) -> int:
    return -(-len(text) // BLOCK)


def block_span(text: str, number: int) -> tuple[int, int]:
    """Blocks meet at a line end, or failing that between words."""
    return _edge(text, number * BLOCK), _edge(text, (number + 1) * BLOCK)


def _edge(text: str, at: int) -> int:
    if at == 0 or at >= len(text):
        return min(at, len(text))
    if line_end := text.find("\n", at, at + _LOOKAHEAD) + 1:
        return line_end
    word_end = _WORD_END.search(text, at, at + _LOOKAHEAD)
    return word_end.end() if word_end else at
