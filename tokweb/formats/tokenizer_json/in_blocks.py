"""The plain reader, fed a model's long tables a block at a time by `fast.row_blocks`."""

from dataclasses import replace
from functools import partial
from typing import BinaryIO

from tokweb import spec, speedups
from tokweb.formats import json_text
from tokweb.formats.node import Node
from tokweb.formats.sources import files
from tokweb.formats.tokenizer_json import models
from tokweb.formats.tokenizer_json.reader import read_document


def read(stream: BinaryIO, name: str, *, nearest_scores: bool = False) -> spec.Spec | None:
    """None if the file must be read whole. A LoadError here may name the wrong place."""
    if speedups.parse_around is None:
        return None
    parse = partial(json_text.parse, name=name)
    lifted = speedups.parse_around(stream, files.SIZE_LIMIT, parse, json_text.parse_rows)
    if lifted is None:
        return None
    document, rows = lifted
    if document["model"]["type"] == "BPE":
        return read_document(document, name, partial(_bpe, rows=rows))
    return read_document(document, name, partial(_unigram, rows=rows, nearest=nearest_scores))


def _bpe(node: Node, rows: speedups.TableRows) -> spec.Bpe:
    model = models.read_bpe(node)
    prefix = model.continuing_subword_prefix
    if rows.are_pairs and not prefix:
        return replace(model, merges=rows.link_pairs(model.vocab))
    lefts: list[int] = []
    rights: list[int] = []
    results: list[int] = []
    for block in rows.blocks():
        linked = models.read_merges(replace(node, value=block), model.vocab, prefix)
        lefts += linked.lefts
        rights += linked.rights
        results += linked.results
    return replace(model, merges=spec.Merges(lefts, rights, results))


def _unigram(node: Node, rows: speedups.TableRows, nearest: bool) -> spec.Unigram:
    pieces: list[str] = []
    scores: list[float] = []
    written: list[bytes] = []
    for block in rows.blocks():
        more_pieces, more_scores, spelled = models.read_scored_pieces(
            replace(node, value=block), nearest=nearest
        )
        pieces += more_pieces
        scores += more_scores
        written.append(spelled)
    return models.unigram_of(node, pieces, scores, b" ".join(written))
