"""`pre_tokenizer`."""

from typing import Literal, get_args

from tokweb import spec
from tokweb.formats.node import Node
from tokweb.formats.tokenizer_json import patterns
from tokweb.formats.tokenizer_json.components import Family

Scheme = Literal["always", "first", "never"]

_BEHAVIORS: dict[str, spec.Behavior] = {name: name for name in get_args(spec.Behavior)}
SCHEMES: dict[str, Scheme] = {name: name for name in get_args(Scheme)}


def read_byte_level(node: Node) -> tuple[bool, bool, bool]:
    """`add_prefix_space`, `trim_offsets` and `use_regex`, which every ByteLevel stage has."""
    return (
        node.field_optional_in_2("add_prefix_space", False).flag(),
        node.field_optional_in_2("trim_offsets", False).flag(),
        node.field("use_regex", True).flag(),
    )


def read_metaspace(node: Node) -> tuple[str, Scheme, bool]:
    """`replacement`, `prepend_scheme` and `split`, which the decoder has too."""
    scheme = node.field("prepend_scheme", "always").choice(SCHEMES, "prepend scheme")
    add_prefix_space = node.nullable("add_prefix_space", True)
    if not add_prefix_space.flag() and scheme != "never":
        raise add_prefix_space.error('false needs "prepend_scheme": "never" beside it')
    node.nullable("str_rep", "").text()
    return node.field("replacement").character(), scheme, node.nullable("split", True).flag()


def _byte_level(node: Node) -> spec.ByteLevel:
    add_prefix_space, trim_offsets, use_regex = read_byte_level(node)
    return spec.ByteLevel(add_prefix_space, use_regex, trim_offsets)


def _split(node: Node) -> spec.Split:
    return spec.Split(
        patterns.read(node.field("pattern")),
        node.field_optional_in_2("behavior", "Isolated").choice(_BEHAVIORS, "behavior"),
        node.field_optional_in_2("invert", False).flag(),
    )


def _fixed_length(node: Node) -> spec.FixedLength:
    length = node.field("length", 5)
    if length.size() == 0:
        raise length.expected("a length of at least 1")
    return spec.FixedLength(length.size())


PRE_TOKENIZERS = Family[spec.PreTokenizer](
    "pre-tokenizer",
    "pretokenizers",
    readers={
        "BertPreTokenizer": lambda _: spec.BertPreTokenizer(),
        "ByteLevel": _byte_level,
        "CharDelimiterSplit": lambda node: spec.CharDelimiterSplit(
            node.field("delimiter").character()
        ),
        "Digits": lambda node: spec.Digits(
            node.field_optional_in_2("individual_digits", False).flag()
        ),
        "FixedLength": _fixed_length,
        "Metaspace": lambda node: spec.Metaspace(*read_metaspace(node)),
        "Punctuation": lambda node: spec.Punctuation(
            node.field("behavior", "Isolated").choice(_BEHAVIORS, "behavior")
        ),
        "Split": _split,
        "UnicodeScripts": lambda _: spec.UnicodeScripts(),
        "Whitespace": lambda _: spec.Whitespace(),
        "WhitespaceSplit": lambda _: spec.WhitespaceSplit(),
    },
)
