"""`added_tokens`, `padding` and `truncation`."""

from collections.abc import Mapping, Sequence

from tokweb import spec
from tokweb.formats.node import Node

_FLAGS = ("single_word", "lstrip", "rstrip", "normalized", "special")
_SIDES: dict[str, spec.Side] = {"Left": "left", "Right": "right"}
_STRATEGIES: dict[str, spec.Strategy] = {
    "LongestFirst": "longest_first",
    "OnlyFirst": "only_first",
    "OnlySecond": "only_second",
}


def read_added_tokens(node: Node) -> tuple[tuple[spec.Added, ...], dict[str, int]]:
    """The tokens in file order, and the id written beside each."""
    tokens, written_ids = [], {}
    for item in node.items():
        members = item.members()
        content = item.field("content").text()
        flags = list(map(members.get, _FLAGS))
        if set(map(type, flags)) != {bool}:
            flags = [item.field(name).flag() for name in _FLAGS]
        written_ids[content] = item.field("id").id()
        tokens.append(spec.Added(content, *map(bool, flags)))
    return tuple(tokens), written_ids


def read_padding(node: Node | None) -> spec.Padding | None:
    if node is None:
        return None
    multiple = node.optional("pad_to_multiple_of")
    return spec.Padding(
        length=_padded_length(node.field("strategy")),
        direction=node.field("direction").choice(_SIDES, "direction"),
        pad_to_multiple_of=multiple.size() if multiple else None,
        pad_id=node.field("pad_id").id(),
        pad_type_id=node.field("pad_type_id").id(),
        pad_token=node.field("pad_token").text(),
    )


def _padded_length(node: Node) -> int | None:
    if node.value in ("BatchLongest", {"BatchLongest": None}):
        return None
    if isinstance(node.value, dict) and list(node.value) == ["Fixed"]:
        return node.field("Fixed").size()
    raise node.expected('"BatchLongest" or {"Fixed": length}')


def read_truncation(node: Node | None) -> spec.Truncation | None:
    if node is None:
        return None
    return spec.Truncation(
        max_length=node.field("max_length").size(),
        stride=node.field("stride").size(),
        strategy=node.field("strategy").choice(_STRATEGIES, "strategy"),
        direction=node.field("direction", "Right").choice(_SIDES, "direction"),
    )


def write_added_tokens(tokens: Sequence[spec.Added], ids: Mapping[str, int]) -> list[object]:
    """Repeats stay: the last one sets the flags, yet any special one makes `decode` skip it."""
    return [
        {"id": ids[token.content], "content": token.content}
        | {flag: getattr(token, flag) for flag in _FLAGS}
        for token in tokens
        if token.content
    ]


def write_padding(padding: spec.Padding | None) -> object:
    return padding and {
        "strategy": "BatchLongest" if padding.length is None else {"Fixed": padding.length},
        "direction": padding.direction.capitalize(),
        "pad_to_multiple_of": padding.pad_to_multiple_of,
        "pad_id": padding.pad_id,
        "pad_type_id": padding.pad_type_id,
        "pad_token": padding.pad_token,
    }


def write_truncation(truncation: spec.Truncation | None) -> object:
    return truncation and {
        "direction": truncation.direction.capitalize(),
        "max_length": truncation.max_length,
        "strategy": truncation.strategy.title().replace("_", ""),
        "stride": truncation.stride,
    }
