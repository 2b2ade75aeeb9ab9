"""Write patterns in Oniguruma's syntax, the only one that format 1.0 has."""

from tokweb.errors import PatternError
from tokweb.spec import Dialect
from tokweb.unicode.regex import anchors, charset
from tokweb.unicode.regex.dialects import read
from tokweb.unicode.regex.lowering import lower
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

_SPECIAL = frozenset("\\^$.|?*+()[]{}-&#")
_CONTROLS = {"\t": r"\t", "\n": r"\n", "\r": r"\r"}
_SIGNS = {(0, 1): "?", (0, None): "*", (1, None): "+"}
_ANCHORS: dict[Node, str] = {
    anchors.TEXT_START: r"\A",
    anchors.TEXT_END: r"\z",
    anchors.LINE_END: "$",
}


def escape(text: str) -> str:
    """An Oniguruma pattern that matches `text`. One character is also safe inside a class."""
    return "".join(map(_escape_char, text))


def _escape_char(char: str) -> str:
    if char in _SPECIAL:
        return "\\" + char
    if char < " " or "\x7f" <= char <= "\xa0":
        return _CONTROLS.get(char) or f"\\x{{{ord(char):x}}}"
    return char


def to_oniguruma(source: str, dialect: Dialect) -> str:
    """An Oniguruma pattern with the same matches: `source` itself where that will do."""
    tree, _ = read(source, dialect)
    if dialect == "literal":
        return escape(source)
    return source if dialect == "oniguruma" else _spelled(tree, source)


def from_format_2(source: str) -> str:
    """An Oniguruma pattern with the matches that `tokenizers` 1.0 finds for one marked so.

    That release only imitates Oniguruma: to it `a{2}?` is lazy and `[[:alpha:]]` is ASCII.
    """
    from tokweb.unicode.regex.imitation import ImitationParser

    return _spelled(lower(ImitationParser(source).parse(), empty_round_ends_loop=False), source)


def _spelled(tree: Node, source: str) -> str:
    if _means(source, tree):
        return source
    spelled = _spell(tree)
    if not _means(spelled, tree):
        raise PatternError("the pattern has no exact spelling in Oniguruma's syntax")
    return spelled


def _means(source: str, tree: Node) -> bool:
    try:
        return read(source, "oniguruma")[0] == tree
    except PatternError:
        return False


def _spell(node: Node) -> str:
    match node:
        case Chars():
            return _spell_chars(node)
        case Choice(parts):
            return "|".join(map(_spell, parts))
        case Series(parts):
            return "".join(f"(?:{_spell(p)})" if type(p) is Choice else _spell(p) for p in parts)
        case Repeat(body, low, high, greedy):
            counts = _SIGNS.get((low, high), f"{{{low},{'' if high is None else high}}}")
            inner = _spell(body) if isinstance(body, Chars) else f"(?:{_spell(body)})"
            return inner + counts + ("" if greedy else "?")
        case Atomic(Repeat(_, low, high, True) as body) if (low, high) in _SIGNS:
            return _spell(body) + "+"
        case Atomic(body):
            return f"(?>{_spell(body)})"
        case Look(body, behind, negated):
            opening = f"(?{'<' if behind else ''}{'!' if negated else '='}"
            return _ANCHORS.get(node) or f"{opening}{_spell(body)})"
        case Capture(body, number):
            return f"({_spell(body)})" if number else r"\K"
        case Reference(number):
            return f"\\k<{number}>"
    raise AssertionError(f"not lowered: {node}")


def _spell_chars(node: Chars) -> str:
    if charset.size(node.members) == 1:
        return _escape_char(chr(node.members[0]))
    if node.spelling and _means(node.spelling, node):
        return node.spelling
    if not node.members:
        return r"[^\s\S]"
    # Surrogates cannot be written, so list the side that has none.
    negated = charset.contains(node.members, 0xD800)
    members = charset.invert(node.members) if negated else node.members
    listed = "".join(
        _escape_char(chr(start)) + (f"-{_escape_char(chr(stop - 1))}" if stop - start > 1 else "")
        for start, stop in charset.ranges(members)
    )
    return f"[{'^' if negated else ''}{listed}]" if listed else r"[\s\S]"
