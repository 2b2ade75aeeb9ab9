"""Python counts a text's code points; JavaScript counts its UTF-16 units."""

import re
from bisect import bisect_left
from typing import TypedDict

from tokweb.page.session import Session

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


class TextSpan(TypedDict):
    """A part of the text (`sequence` 0) or of the second text (1)."""

    sequence: int
    span: tuple[int, int]
    """In code points."""
    units: tuple[int, int]
    """The same span in UTF-16."""


class Positions:
    """Converts between the two ways of counting, for one text."""

    def __init__(self, text: str) -> None:
        self._points = [] if text.isascii() else [m.start() for m in _ASTRAL.finditer(text)]
        self._units = [point + before for before, point in enumerate(self._points)]

    def to_units(self, point: int) -> int:
        return point + bisect_left(self._points, point)

    def to_point(self, unit: int) -> int:
        """The second half of a surrogate pair belongs to the pair's code point."""
        return unit - bisect_left(self._units, unit)


def positions_of(session: Session, sequence: int) -> Positions:
    return session.remember(f"positions {sequence}", lambda: Positions(session.texts[sequence]))


def text_span(session: Session, sequence: int, start: int, end: int) -> TextSpan:
    to_units = positions_of(session, sequence).to_units
    return TextSpan(sequence=sequence, span=(start, end), units=(to_units(start), to_units(end)))
