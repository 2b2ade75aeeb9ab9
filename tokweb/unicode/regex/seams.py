"""Whether a text can be cut between two characters without changing a pattern's matches."""

from typing import NamedTuple

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.facts import certain_starts, may_be_empty
from tokweb.unicode.regex.tree import Atomic, Chars, Choice, Look, Node, Repeat, Series


class _Reach(NamedTuple):
    """What a node may do, erring towards True."""

    starts_at_right: bool
    """The first character that it takes or looks at is `right`."""
    ends_with_left: bool
    crosses: bool


_NOTHING = _Reach(False, False, False)


def is_seam(tree: Node, left: str, right: str) -> bool:
    """True only if each side of `left + right`, matched alone, gives what it gives in any text.

    That holds when no attempt can take or see `right` straight after `left`, nothing looks
    behind, and a match always starts at `right`.
    """
    return charset.contains(certain_starts(tree), ord(right)) and is_apart(tree, left, right)


def is_apart(tree: Node, left: str, right: str) -> bool:
    """True only if a cut inside `left + right` changes no match. It may part unmatched text."""
    return not may_be_empty(tree) and not _reach(tree, ord(left), ord(right)).crosses


def _reach(node: Node, left: int, right: int) -> _Reach:
    match node:
        case Chars(members):
            return _Reach(charset.contains(members, right), charset.contains(members, left), False)
        case Look(Chars(members), behind=False):
            return _Reach(charset.contains(members, right), False, False)
        case Atomic(body):
            return _reach(body, left, right)
        case Choice(parts):
            reaches = [_reach(part, left, right) for part in parts]
            return _Reach(*map(any, zip(*reaches, strict=True))) if parts else _NOTHING
        case Repeat(body, _, high):
            once = _reach(body, left, right)
            again = high != 1 and once.ends_with_left and once.starts_at_right
            return once._replace(crosses=once.crosses or again)
        case Series(parts):
            (starts, ends, crosses), at_start = _NOTHING, True
            for part in parts:
                reach = _reach(part, left, right)
                starts |= at_start and reach.starts_at_right
                crosses |= reach.crosses or (ends and reach.starts_at_right)
                ends = reach.ends_with_left or (ends and may_be_empty(part))
                at_start &= may_be_empty(part)
            return _Reach(starts, ends, crosses)
    return _Reach(True, True, True)
