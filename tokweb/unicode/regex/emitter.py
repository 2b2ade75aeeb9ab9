"""Spell a lowered tree for `re`, using nothing that depends on the interpreter's Unicode data."""

import re

from tokweb.unicode.regex import charset
from tokweb.unicode.regex.charset import CharSet
from tokweb.unicode.regex.facts import may_be_empty, never_fails, possible_starts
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


def emit(node: Node, domain: CharSet, *, final: bool = True) -> str:
    """Source for `re.DOTALL`, right for text within `domain`, to which the sets are clipped.

    `final` says that whatever follows the node cannot fail.
    """
    match node:
        case Chars(members):
            return bracket(members, domain)
        case Choice(parts):
            return f"(?:{'|'.join(emit(part, domain, final=final) for part in parts)})"
        case Series(parts):
            return _series(parts, domain, final)
        case Atomic(Repeat(Chars(), greedy=True) as body):
            return emit(body, domain)
        case Atomic(body):
            return f"(?>{emit(body, domain)})"
        case Repeat(body, low, high, greedy):
            counts = f"{{{low},{'' if high is None else high}}}"
            if isinstance(body, Chars):
                # A repeat that is never asked to give anything back runs faster as possessive.
                return emit(body, domain) + counts + ("?" if not greedy else "+" if final else "")
            return f"(?:{emit(body, domain, final=False)}){counts}{'' if greedy else '?'}"
        case Look(body, behind, negated):
            return f"(?{'<' if behind else ''}{'!' if negated else '='}{emit(body, domain)})"
        case Capture(_, 0):
            return "()"
        case Capture(body, number):
            return f"(?P<g{number}>{emit(body, domain, final=final)})"
        case Reference(number):
            return f"(?P=g{number})"
    raise AssertionError(f"not lowered: {node}")


def _series(parts: tuple[Node, ...], domain: CharSet, final: bool) -> str:
    sources = []
    following: Node | None = None
    for part in reversed(parts):
        sources.append(emit(part, domain, final=final or _excludes(part, following)))
        final = final and never_fails(part)
        following = part
    return "".join(reversed(sources))


def _excludes(part: Node, following: Node | None) -> bool:
    """Whether `part` repeats a set that `following` cannot start in, so giving back is futile."""
    return (
        isinstance(part, Repeat)
        and isinstance(part.body, Chars)
        and following is not None
        and not may_be_empty(following)
        and not charset.intersect(part.body.members, possible_starts(following))
    )


def bracket(members: CharSet, domain: CharSet) -> str:
    others = charset.subtract(domain, members)
    if not members:
        return "(?:(?!).)"
    if not others:
        return "."
    if charset.size(members) == 1:
        return re.escape(chr(members[0]))
    # Compiling takes a step for each listed character below U+10000, so list the smaller side.
    if _listed(others) < _listed(members):
        return f"[^{_ranges(others)}]"
    return f"[{_ranges(members)}]"


def _listed(chars: CharSet) -> int:
    return charset.size(charset.intersect(chars, charset.BMP))


def _ranges(chars: CharSet) -> str:
    return "".join(
        _member(start) if stop - start == 1 else f"{_member(start)}-{_member(stop - 1)}"
        for start, stop in charset.ranges(chars)
    )


def _member(code: int) -> str:
    return chr(code) if code >= 0x80 else re.escape(chr(code))
