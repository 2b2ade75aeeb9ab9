"""Anchors and other shorthands, spelled with character sets and lookaround."""

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.tree import Atomic, Chars, Choice, Look, Node, Repeat, Series

ANY = Chars(charset.EVERYTHING, r"[\s\S]")
LF = Chars(charset.of("\n"))
NOT_LF = Chars(charset.invert(LF.members), r"[^\n]")

TEXT_START = Look(ANY, behind=True, negated=True)
TEXT_END = Look(ANY, negated=True)
LINE_START = Look(NOT_LF, behind=True, negated=True)
LINE_END = Look(NOT_LF, negated=True)
START_OF_NONEMPTY_REST = Series((LINE_START, Look(ANY)))
"""The start of a line, but not the place after a final line feed."""
BEFORE_FINAL_LF = Look(Series((Repeat(LF, 0, 1), TEXT_END)))
BEFORE_FINAL_LFS = Look(Series((Repeat(LF, 0, None), TEXT_END)))
LINE_BREAK = Atomic(
    Choice((Series((Chars(charset.of("\r")), LF)), Chars(charset.of("\n\v\f\r\x85\u2028\u2029"))))
)


def word_edge(word: CharSet, *sides: tuple[bool, bool]) -> Node:
    """A place where (a word character is before, one is after) is among `sides`."""
    chars = Chars(word, r"\w")
    options = tuple(
        Series((Look(chars, behind=True, negated=not before), Look(chars, negated=not after)))
        for before, after in sides
    )
    return options[0] if len(options) == 1 else Choice(options)


def word_boundary(word: CharSet, *, negated: bool) -> Node:
    return word_edge(word, (True, negated), (False, not negated))
