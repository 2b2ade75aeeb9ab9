"""Rewrite a parser's tree into the forms that `re` runs exactly, or refuse it."""

from itertools import groupby

from tokweb.unicode.regex import folding
from tokweb.unicode.regex.facts import may_be_empty
from tokweb.unicode.regex.limits import Budget, check_height, unsupported
from tokweb.unicode.regex.lookbehind import with_fixed_widths
from tokweb.unicode.regex.tree import (
    MATCH_START,
    Capture,
    Caseless,
    Choice,
    Look,
    Node,
    Reference,
    Repeat,
    Series,
    map_children,
    series,
    walk,
)


def lower(root: Node, *, empty_round_ends_loop: bool) -> Node:
    """`empty_round_ends_loop`: the source's engine leaves `(?:a|)*` as `re` does."""
    check_height(root)
    referenced = {node.number for node in walk(root) if isinstance(node, Reference)}
    groups: dict[int, Node] = {}
    budget = Budget()

    def rewrite(node: Node) -> Node:
        if isinstance(node, Caseless):
            return series(folding.expand(node.text))
        if isinstance(node, Series):
            _check_split_folds(node)
        if isinstance(node, Look) and node.behind:
            _check_folds_behind(node)
        node = map_children(node, rewrite)
        if isinstance(node, Capture) and node.number:
            groups[node.number] = node.body
            return node if node.number in referenced else node.body
        if isinstance(node, Reference):
            return Reference(node.number, may_be_empty(groups[node.number]))
        if isinstance(node, Repeat):
            return _repeat(node, empty_round_ends_loop and not referenced)
        if isinstance(node, Look) and node.behind:
            return with_fixed_widths(node, budget)
        return node

    root = rewrite(root)
    budget.spend_on_compiling(root)
    _check_match_starts(root)
    return root


def _check_match_starts(root: Node) -> None:
    top_level = [
        part
        for option in (root.parts if isinstance(root, Choice) else (root,))
        for part in (option.parts if isinstance(option, Series) else (option,))
    ]
    if top_level.count(MATCH_START) != list(walk(root)).count(MATCH_START):
        raise unsupported(r"\K inside a group")


def _check_split_folds(node: Series) -> None:
    """Whether `s(?:s)` can match `ß` depends on how Oniguruma happened to store the two."""
    for _, run in groupby(node.parts, type):
        texts = [part.text for part in run if isinstance(part, Caseless)]
        if len(texts) > 1:
            apart = [part for text in texts for part in folding.expand(text)]
            if apart != folding.expand("".join(texts)):
                raise unsupported("a multi-character case fold (ss for ß) across two groups")


def _check_folds_behind(look: Look) -> None:
    for node in walk(look):
        if isinstance(node, Caseless) and Choice in map(type, folding.expand(node.text)):
            raise unsupported("a multi-character case fold (ss for ß) in a lookbehind")


def _repeat(node: Repeat, allow_empty_rounds: bool) -> Node:
    inner = node.body
    if isinstance(inner, Repeat) and _is_greedy_sign(node) and _is_greedy_sign(inner):
        # (?:a*)+ is a*, which does not backtrack exponentially.
        node = Repeat(inner.body, node.low * inner.low, node.high and inner.high)
    is_plain_loop = node.low <= 1 and node.high is None
    if node.high != 1 and may_be_empty(node.body) and not (allow_empty_rounds and is_plain_loop):
        # Engines disagree on what follows a round that took no characters.
        raise unsupported("this repeat of something that can match nothing")
    return node


def _is_greedy_sign(node: Repeat) -> bool:
    return node.greedy and (node.low, node.high) in ((0, 1), (0, None), (1, None))
