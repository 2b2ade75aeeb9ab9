"""Rewrite a parser's tree into the forms that `re` runs exactly, or refuse it."""

from itertools import groupby, product
from math import prod

from tokweb.errors import PatternError
from tokweb.unicode.regex import charset, folding
from tokweb.unicode.regex.facts import may_be_empty
from tokweb.unicode.regex.parser import unsupported
from tokweb.unicode.regex.tree import (
    EMPTY,
    MATCH_START,
    Capture,
    Caseless,
    Chars,
    Choice,
    Look,
    Node,
    Reference,
    Repeat,
    Series,
    choice,
    map_children,
    series,
    walk,
)

MAX_LOOKBEHIND_FORMS = 64
MAX_LOOKBEHIND_WIDTH = 1_000
MAX_COMPILE_WORK = 1_000_000


def lower(root: Node) -> Node:
    referenced = {node.number for node in walk(root) if isinstance(node, Reference)}
    work = 0

    def rewrite(node: Node) -> Node:
        nonlocal work
        if isinstance(node, Caseless):
            return series(folding.expand(node.text))
        if isinstance(node, Series):
            _check_split_folds(node)
        if isinstance(node, Look) and node.behind:
            _check_folds_behind(node)
        node = map_children(node, rewrite)
        if isinstance(node, Capture) and node.number and node.number not in referenced:
            return node.body
        if isinstance(node, Repeat):
            return _repeat(node)
        if isinstance(node, Look) and node.behind:
            node = _lookbehind(node)
            work = _add_compile_work(work, node)
        return node

    root = rewrite(root)
    _add_compile_work(0, root)
    top_level = [
        part
        for option in (root.parts if isinstance(root, Choice) else (root,))
        for part in (option.parts if isinstance(option, Series) else (option,))
    ]
    if top_level.count(MATCH_START) != sum(node == MATCH_START for node in walk(root)):
        raise unsupported(r"\K inside a group")
    return root


def _add_compile_work(work: int, root: Node) -> int:
    """`re` compiles in Python, with a step for each range and each member below U+10000."""
    for node in walk(root):
        work += 1
        if isinstance(node, Chars):
            members = charset.size(charset.intersect(node.members, charset.BMP))
            work += len(node.members) + min(members, 0x10000 - members) // 16
        if work > MAX_COMPILE_WORK:
            raise PatternError("the pattern is too large to compile")
    return work


def _check_split_folds(node: Series) -> None:
    """Whether `s(?:s)` can match `ß` depends on how Oniguruma happened to store the two."""
    for _, run in groupby(node.parts, type):
        texts = [part.text for part in run if isinstance(part, Caseless)]
        apart = [part for text in texts for part in folding.expand(text)]
        if len(texts) > 1 and apart != folding.expand("".join(texts)):
            raise unsupported("a multi-character case fold (as of ss to ß) across two groups")


def _check_folds_behind(look: Look) -> None:
    for node in walk(look):
        if isinstance(node, Caseless) and Choice in map(type, folding.expand(node.text)):
            raise unsupported("a multi-character case fold (as of ss to ß) in a lookbehind")


def _repeat(node: Repeat) -> Node:
    body = node.body
    if isinstance(body, Repeat) and all(
        repeat.greedy and (repeat.low, repeat.high) in ((0, 1), (0, None), (1, None))
        for repeat in (node, body)
    ):
        # (?:a*)+ is a*, which does not backtrack exponentially.
        return Repeat(body.body, node.low * body.low, node.high and body.high)
    if node.high != 1 and may_be_empty(body):
        # Engines disagree on what follows a round that took no characters.
        raise unsupported("a repeat of something that can match nothing")
    return node


def _lookbehind(look: Look) -> Node:
    """`re` looks behind by a fixed width only, so ask once for each width."""
    looks = [Look(form, True, look.negated) for form in _fixed_forms(_nearest(look.body)).values()]
    return series(looks) if look.negated else choice(looks)


def _nearest(node: Node) -> Node:
    """Text that ends in `a+b` ends in `ab`, so a leading repeat needs only its least count."""
    match node:
        case Repeat(body, low):
            return Repeat(body, low, low) if low else EMPTY
        case Choice(parts):
            return choice(map(_nearest, parts))
        case Series(parts):
            for index, part in enumerate(parts):
                if (first := _nearest(part)) != EMPTY:
                    return series([first, *parts[index + 1 :]])
            return EMPTY
    return node


def _fixed_forms(node: Node) -> dict[int, Node]:
    """For each width that the node can match, a node that matches just those strings."""
    forms: list[tuple[int, Node]]
    match node:
        case Chars():
            return {1: node}
        case Look():
            return {0: node}
        case Choice(parts):
            forms = [form for part in parts for form in _fixed_forms(part).items()]
        case Series(parts):
            forms = _in_a_row([_fixed_forms(part) for part in parts])
        case Repeat(body, low, int(high)) if high <= MAX_LOOKBEHIND_WIDTH:
            forms = _repeated(_fixed_forms(body), low, high)
        case Repeat():
            raise unsupported("a lookbehind of unbounded length")
        case _:
            raise unsupported(r"an atomic group, backreference or \K in a lookbehind")
    by_width: dict[int, list[Node]] = {}
    for width, form in forms:
        by_width.setdefault(width, []).append(form)
    _check_form_count(len(by_width))
    if max(by_width) > MAX_LOOKBEHIND_WIDTH:
        raise unsupported(f"a lookbehind of more than {MAX_LOOKBEHIND_WIDTH:,} characters")
    merged = {width: choice(options) for width, options in by_width.items()}
    # Forms share their parts, so the tree can be far larger than the time it took to build.
    _add_compile_work(0, Series(tuple(merged.values())))
    return merged


def _repeated(body: dict[int, Node], low: int, high: int) -> list[tuple[int, Node]]:
    _check_form_count(high - low)
    counts = range(low, high + 1)
    if len(body) > 1:
        return [form for count in counts for form in _in_a_row([body] * count)]
    ((width, form),) = body.items()
    return [(width * count, Repeat(form, count, count) if count else EMPTY) for count in counts]


def _in_a_row(parts: list[dict[int, Node]]) -> list[tuple[int, Node]]:
    _check_form_count(prod(map(len, parts)))
    rows = product(*(part.items() for part in parts))
    return [(sum(width for width, _ in row), series(form for _, form in row)) for row in rows]


def _check_form_count(count: int) -> None:
    if count > MAX_LOOKBEHIND_FORMS:
        raise unsupported(f"a lookbehind with more than {MAX_LOOKBEHIND_FORMS} different lengths")
