"""`model`. Big tables are checked in bulk, and walked item by item only to locate a fault."""

import math
from array import array
from collections.abc import Callable, Mapping
from functools import reduce
from operator import iadd
from typing import Any

from tokweb import spec
from tokweb.formats import merges
from tokweb.formats.node import Node
from tokweb.formats.tokenizer_json import scores


def read(node: Node) -> spec.Model:
    """A model of any type. Old files name none, and it is told by their keys."""
    return node.field("type", _type_by_shape(node)).choice(_READERS, "model")(node)


def read_vocab(node: Node) -> dict[str, int]:
    """An object from token to id."""
    ids = list(node.members().values())
    if not _are_ids(ids):
        for token in node.members():
            node.entry(token).id()
    return node.members()


def _are_ids(values: list[Any]) -> bool:
    try:
        # This takes whole numbers from 0 and below 2**32, and with them booleans.
        array("I", values)
    except (TypeError, OverflowError):
        return False
    return bool not in set(map(type, values))


def _type_by_shape(node: Node) -> str:
    members = node.members()
    if "merges" in members:
        return "BPE"
    if isinstance(members.get("vocab"), list):
        return "Unigram"
    if {"continuing_subword_prefix", "max_input_chars_per_word"} <= members.keys():
        return "WordPiece"
    return "WordLevel"


def _columns(rows: list[Any]) -> tuple[list[Any], list[Any]] | None:
    """The two columns of a list of pairs; None if it is something else."""
    if set(map(type, rows)) <= {list} and set(map(len, rows)) <= {2}:
        cells: list[Any] = reduce(iadd, rows, [])
        return cells[::2], cells[1::2]
    return None


def _joined(values: list[Any]) -> str | None:
    """None unless all are strings. Joining them is the quickest way to learn that."""
    try:
        return "".join(values)
    except TypeError:
        return None


def _merge_sides(node: Node) -> tuple[list[str], list[str]]:
    rows = node.elements()
    if rows and isinstance(rows[0], str):
        if (joined := _joined(rows)) is None:
            raise next(i for i in node.items() if type(i.value) is not str).expected("a string")
        if "#version" in joined:
            rows = [row for row in rows if not row.startswith("#version")]
        return merges.split_lines(rows, where=node.where)
    columns = _columns(rows)
    if columns and None not in map(_joined, columns):
        return columns
    pairs = (item.pair("a pair of tokens") for item in node.items())
    lefts, rights = zip(*((left.text(), right.text()) for left, right in pairs), strict=True)
    return list(lefts), list(rights)


def read_merges(node: Node, vocab: Mapping[str, int], prefix: str) -> spec.Merges:
    """A list of merges, each a pair of tokens or one string with a space between them."""
    return merges.link(vocab, *_merge_sides(node), prefix=prefix, where=node.where)


def _number(node: Node) -> float:
    if type(node.value) not in (int, bytes):
        raise node.expected("a number")
    value = scores.parse(node.value)
    if math.isinf(value):
        raise node.expected("a number that fits a 64-bit float")
    return value


def _dropout(node: Node | None) -> float | None:
    if node is None:
        return None
    dropout = _number(node)
    if not 0 <= dropout <= 1:
        raise node.expected("a probability from 0 to 1")
    if dropout and node.version == 2:
        raise node.error("format 2.0 has no dropout")
    return dropout


def read_bpe(node: Node) -> spec.Bpe:
    """A model of the type BPE."""
    vocab = read_vocab(node.field("vocab"))
    prefix = node.nullable("continuing_subword_prefix", "").text()
    unk_token = node.optional("unk_token")
    return spec.Bpe(
        vocab,
        read_merges(node.field("merges"), vocab, prefix),
        unk_token=unk_token.text() if unk_token else None,
        continuing_subword_prefix=prefix,
        end_of_word_suffix=node.nullable("end_of_word_suffix", "").text(),
        fuse_unk=node.nullable("fuse_unk", False).flag(),
        byte_fallback=node.nullable("byte_fallback", False).flag(),
        ignore_merges=node.nullable("ignore_merges", False).flag(),
        dropout=_dropout(node.optional("dropout")),
    )


def _wordpiece(node: Node) -> spec.WordPiece:
    limit = node.field("max_input_chars_per_word")
    return spec.WordPiece(
        read_vocab(node.field("vocab")),
        node.field("unk_token").text(),
        node.field("continuing_subword_prefix").text(),
        None if limit.is_null and node.version == 2 else limit.size(),
    )


def read_scored_pieces(
    node: Node, *, nearest: bool = False
) -> tuple[list[str], list[float], bytes]:
    """The two columns of a Unigram vocabulary, and the scores as they are spelled.

    `nearest` asks for the nearest floats, and not the reference's. The spelling is kept only to
    get those later, so it is then left empty.
    """
    columns = _columns(node.elements())
    if columns and _joined(columns[0]) is not None:
        pieces, numbers = columns
        kinds = set(map(type, numbers))
        if kinds <= {bytes, int}:
            if int in kinds:
                numbers = [b"%d.0" % n if type(n) is int and abs(n) < 1e9 else n for n in numbers]
            if int not in kinds or int not in map(type, numbers):
                values = list(map(float, numbers)) if nearest else scores.parse_all(numbers)
                if all(map(math.isfinite, values)):
                    return pieces, values, b"" if nearest else b" ".join(numbers)
    pairs = [item.pair("a piece and its score") for item in node.items()]
    pieces, values = [piece.text() for piece, _ in pairs], [_number(score) for _, score in pairs]
    written = [n.value if isinstance(n.value, bytes) else b"%d" % n.value for _, n in pairs]
    if nearest:
        return pieces, list(map(float, written)), b""
    return pieces, values, b" ".join(written)


def _unigram(node: Node) -> spec.Unigram:
    return unigram_of(node, *read_scored_pieces(node.field("vocab")))


def unigram_of(node: Node, pieces: list[str], values: list[float], written: bytes) -> spec.Unigram:
    """A model of the type Unigram, whose vocabulary has been read."""
    unk_id = node.optional("unk_id")
    if unk_id and unk_id.size() >= len(pieces):
        raise unk_id.error(f"{unk_id.size()} is past the vocabulary's {len(pieces)} pieces")
    return spec.Unigram(
        pieces,
        values,
        unk_id.size() if unk_id else None,
        node.field("byte_fallback", False).flag(),
        written_scores=written,
    )


def _wordlevel(node: Node) -> spec.WordLevel:
    return spec.WordLevel(read_vocab(node.field("vocab")), node.field("unk_token").text())


_READERS: dict[str, Callable[[Node], spec.Model]] = {
    "BPE": read_bpe,
    "Unigram": _unigram,
    "WordLevel": _wordlevel,
    "WordPiece": _wordpiece,
}
