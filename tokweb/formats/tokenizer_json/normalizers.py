"""`normalizer`."""

import binascii

from tokweb import spec
from tokweb.errors import LoadError
from tokweb.formats.node import Node
from tokweb.formats.tokenizer_json import patterns
from tokweb.formats.tokenizer_json.components import Family


def _bert(node: Node) -> spec.BertNormalizer:
    strip_accents = node.optional("strip_accents")
    return spec.BertNormalizer(
        clean_text=node.field("clean_text").flag(),
        handle_chinese_chars=node.field("handle_chinese_chars").flag(),
        strip_accents=strip_accents.flag() if strip_accents else None,
        lowercase=node.field("lowercase").flag(),
    )


def _precompiled(node: Node) -> spec.Precompiled:
    from tokweb.unicode.charsmap import Charsmap

    field = node.field("precompiled_charsmap")
    text = field.text().rstrip("=")
    try:
        blob = binascii.a2b_base64(text + "=" * (-len(text) % 4), strict_mode=True)
    except ValueError:
        raise field.expected("base64") from None
    try:
        Charsmap(blob)
    except LoadError as error:
        raise error.prefixed(field.where) from None
    return spec.Precompiled(blob)


NORMALIZERS = Family[spec.Normalizer](
    "normalizer",
    "normalizers",
    readers={
        "BertNormalizer": _bert,
        "Bert": _bert,
        "ByteLevel": lambda _: spec.ByteLevelNormalizer(),
        "Lowercase": lambda _: spec.Lowercase(),
        "NFC": lambda _: spec.UnicodeForm("NFC"),
        "NFD": lambda _: spec.UnicodeForm("NFD"),
        "NFKC": lambda _: spec.UnicodeForm("NFKC"),
        "NFKD": lambda _: spec.UnicodeForm("NFKD"),
        "Nmt": lambda _: spec.Nmt(),
        "Precompiled": _precompiled,
        "Prepend": lambda node: spec.Prepend(node.field("prepend").text()),
        "Replace": patterns.read_replace,
        "Strip": lambda node: spec.Strip(
            node.field("strip_left").flag(), node.field("strip_right").flag()
        ),
        "StripAccents": lambda _: spec.StripAccents(),
    },
    shapes={
        "BertNormalizer": {"clean_text", "handle_chinese_chars", "lowercase"},
        "Strip": {"strip_left", "strip_right"},
        "Sequence": {"normalizers"},
        "Precompiled": {"precompiled_charsmap"},
        "Replace": {"pattern", "content"},
        "Prepend": {"prepend"},
    },
)
