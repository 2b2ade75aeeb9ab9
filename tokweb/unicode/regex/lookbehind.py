"""`re` looks behind by a fixed width only, so any other lookbehind becomes one for each width."""

from itertools import product
from math import prod

from tokweb.unicode.regex.limits import Budget, unsupported
from tokweb.unicode.regex.tree import (
    EMPTY,
    Capture,
    Chars,
    Choice,
    Look,
    Node,
    Repeat,
    Series,
    choice,
    series,
    walk,
)

MAX_FORMS = 64
MAX_WIDTH = 1_000

Form = tuple[int, Node]
"""A width, and a node whose every match has it."""


def with_fixed_widths(look: Look, budget: Budget) -> Node:
    body = look.body
    if any(isinstance(node, Capture) for node in walk(body)):
        raise unsupported(r"\K, or a group that a backreference uses, in a lookbehind")
    if not any(isinstance(node, Look) for node in walk(body)):
        body = _nearest(body)
    elif any(len(_forms(p, budget)) > 1 for p in (body.parts if type(body) is Choice else [body])):
        # Oniguruma then hides the text ahead from some anchors and not from others.
        raise unsupported("an anchor or lookaround in a lookbehind of varying length")
    looks = [Look(form, True, look.negated) for _, form in _forms(body, budget)]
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


def _forms(node: Node, budget: Budget) -> list[Form]:
    """One form for each width that the node can match."""
    match node:
        case Chars():
            return [(1, node)]
        case Look():
            return [(0, node)]
        case Choice(parts):
            forms = [form for part in parts for form in _forms(part, budget)]
        case Series(parts):
            forms = _in_a_row([_forms(part, budget) for part in parts])
        case Repeat(body, low, int(high)):
            forms = _repeated(_forms(body, budget), low, high)
        case Repeat():
            raise unsupported("a lookbehind of unbounded length")
        case _:
            raise unsupported("an atomic group or a backreference in a lookbehind")
    by_width: dict[int, list[Node]] = {}
    for width, form in forms:
        # Forms share their parts, so they can be far larger than the time it took to build them.
        budget.spend_on_compiling(form)
        by_width.setdefault(width, []).append(form)
    _check_count(len(by_width))
    if max(by_width) > MAX_WIDTH:
        raise unsupported(f"a lookbehind of more than {MAX_WIDTH:,} characters")
    return [(width, choice(options)) for width, options in by_width.items()]


def _repeated(body: list[Form], low: int, high: int) -> list[Form]:
    counts = range(low, high + 1)
    _check_count(len(counts))
    if len(body) > 1:
        return [form for count in counts for form in _in_a_row([body] * count)]
    ((width, form),) = body
    return [(width * count, Repeat(form, count, count) if count else EMPTY) for count in counts]


def _in_a_row(parts: list[list[Form]]) -> list[Form]:
    _check_count(prod(map(len, parts)))
    return [(sum(w for w, _ in row), series(form for _, form in row)) for row in product(*parts)]


def _check_count(forms: int) -> None:
    if forms > MAX_FORMS:
        raise unsupported(f"a lookbehind that can match in more than {MAX_FORMS} ways")
