"""`decoder`."""

from tokweb import spec
from tokweb.formats.node import Node
from tokweb.formats.tokenizer_json import patterns
from tokweb.formats.tokenizer_json.components import Family
from tokweb.formats.tokenizer_json.pre_tokenizers import read_byte_level, read_metaspace


def _byte_level(node: Node) -> spec.ByteLevelDecoder:
    return spec.ByteLevelDecoder(False, *read_byte_level(node))


def _metaspace(node: Node) -> spec.MetaspaceDecoder:
    return spec.MetaspaceDecoder(*read_metaspace(node))


DECODERS = Family[spec.Decoder](
    "decoder",
    "decoders",
    readers={
        "BPEDecoder": lambda node: spec.BpeDecoder(node.field("suffix").text()),
        "ByteFallback": lambda _: spec.ByteFallback(),
        "ByteLevel": _byte_level,
        "CTC": lambda node: spec.CtcDecoder(
            node.field("pad_token").text(),
            node.field("word_delimiter_token").text(),
            node.field("cleanup").flag(),
        ),
        "Fuse": lambda _: spec.Fuse(),
        "Metaspace": _metaspace,
        "Replace": patterns.read_replace,
        "Strip": lambda node: spec.StripDecoder(
            node.field("content").character(), node.field("start").size(), node.field("stop").size()
        ),
        "WordPiece": lambda node: spec.WordPieceDecoder(
            node.field("prefix").text(), node.field("cleanup").flag()
        ),
    },
    shapes={
        "BPEDecoder": {"suffix"},
        "WordPiece": {"prefix", "cleanup"},
        "CTC": {"pad_token", "word_delimiter_token", "cleanup"},
        "Replace": {"pattern", "content"},
        "Strip": {"content", "start", "stop"},
    },
)
