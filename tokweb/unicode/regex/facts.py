"""What can be told about a tree without running it. Each answer errs on its stated side."""

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.tree import (
    Atomic,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Reference,
    Repeat,
    Series,
)


def may_be_empty(node: Node) -> bool:
    """False only if every match takes a character."""
    match node:
        case Chars():
            return False
        case Series(parts):
            return all(map(may_be_empty, parts))
        case Choice(parts):
            return any(map(may_be_empty, parts))
        case Repeat(body, low):
            return low == 0 or may_be_empty(body)
        case Atomic(body) | Capture(body):
            return may_be_empty(body)
        case Reference():
            return node.may_be_empty
    return True


def never_fails(node: Node) -> bool:
    """True only if the node matches at every position of every text."""
    match node:
        case Series(parts):
            return all(map(never_fails, parts))
        case Choice(parts):
            return any(map(never_fails, parts))
        case Repeat(body, low):
            return low == 0 or never_fails(body)
        case Atomic(body) | Capture(body):
            return never_fails(body)
    return False


def possible_starts(node: Node) -> CharSet:
    """At least every character that can be the first of a match."""
    match node:
        case Chars(members):
            return members
        case Series(parts):
            starts = []
            for part in parts:
                starts.append(possible_starts(part))
                if not may_be_empty(part):
                    break
            return charset.union(*starts)
        case Choice(parts):
            return charset.union(*map(possible_starts, parts))
        case Repeat(body) | Atomic(body) | Capture(body):
            return possible_starts(body)
        case Look():
            return charset.NOTHING
    return charset.EVERYTHING


def certain_starts(node: Node) -> CharSet:
    """Only characters at which the node matches, whatever comes before and after them."""
    match node:
        case Chars(members):
            return members
        case Choice(parts):
            return charset.union(*map(certain_starts, parts))
        case Repeat(body, 0 | 1) | Atomic(body):
            return certain_starts(body)
        case Series(parts):
            return _certain_starts_of_series(parts)
    return charset.NOTHING


def _certain_starts_of_series(parts: tuple[Node, ...]) -> CharSet:
    """Handles one required part with optional ones around it, as in ` ?\\p{L}+[\\r\\n]*`."""
    required = [index for index, part in enumerate(parts) if not never_fails(part)]
    if len(required) != 1:
        return charset.NOTHING
    starts = certain_starts(parts[required[0]])
    for optional in parts[: required[0]]:
        # An optional repeat gives back what it took; anything else might keep it.
        if not (isinstance(optional, Repeat) and optional.low == 0):
            starts = charset.subtract(starts, possible_starts(optional))
    return starts
