"""A model as format 1.0's object."""

import math
from collections.abc import Iterable, Mapping
from itertools import product

from tokweb import spec
from tokweb.errors import SaveError
from tokweb.formats.node import quote
from tokweb.formats.tokenizer_json import scores, vocabulary
from tokweb.formats.tokenizer_json.layout import Pairs, string
from tokweb.formats.tokenizer_json.stage_writers import Object

_NO_WORD_LIMIT = 2**32 - 1


def write(model: spec.Model, losses: list[str]) -> Object:
    if isinstance(model, spec.Bpe):
        return _bpe(model, losses)
    if isinstance(model, spec.Unigram):
        return _unigram(model, losses)
    if isinstance(model, spec.WordPiece):
        limit = model.max_input_chars_per_word
        return {
            "type": "WordPiece",
            "unk_token": model.unk_token,
            "continuing_subword_prefix": model.continuing_subword_prefix,
            "max_input_chars_per_word": _NO_WORD_LIMIT if limit is None else limit,
            "vocab": _vocab(model.vocab),
        }
    assert isinstance(model, spec.WordLevel), "lowering leaves no ScoredBpe"
    return {"type": "WordLevel", "vocab": _vocab(model.vocab), "unk_token": model.unk_token}


def _vocab(vocab: Mapping[str, int]) -> Pairs:
    tokens = sorted(vocab, key=vocab.__getitem__)
    return Pairs(map(string, tokens), map(str, map(vocab.__getitem__, tokens)), as_object=True)


def _bpe(model: spec.Bpe, losses: list[str]) -> Object:
    if model.start_from_graphemes:
        losses.append("BPE starts from graphemes, and format 1.0 starts from code points")
    lefts, rights = merge_sides(model)
    return {
        "type": "BPE",
        "dropout": model.dropout,
        "unk_token": model.unk_token,
        "continuing_subword_prefix": model.continuing_subword_prefix or None,
        "end_of_word_suffix": model.end_of_word_suffix or None,
        "fuse_unk": model.fuse_unk,
        "byte_fallback": model.byte_fallback,
        "ignore_merges": model.ignore_merges,
        "vocab": _vocab(model.vocab),
        "merges": Pairs(map(string, lefts), map(string, rights)),
    }


def merge_sides(model: spec.Bpe) -> tuple[Iterable[str], Iterable[str]]:
    """The left token of each merge, and the right one."""
    merges, token_of = model.merges, vocabulary.tokens_by_id(model)
    if len(token_of) == len(model.vocab):
        return map(token_of.__getitem__, merges.lefts), map(token_of.__getitem__, merges.rights)
    # Tokens share an id, so each merge needs the spellings that make its result.
    spellings: dict[int, list[str]] = {}
    for token, token_id in model.vocab.items():
        spellings.setdefault(token_id, []).append(token)
    skip = len(model.continuing_subword_prefix.encode())
    pairs = [
        next(
            (left, right)
            for left, right in product(spellings[left_id], spellings[right_id])
            if model.vocab.get(left + right.encode()[skip:].decode(errors="replace")) == result
        )
        for left_id, right_id, result in zip(
            merges.lefts, merges.rights, merges.results, strict=True
        )
    ]
    return [left for left, _ in pairs], [right for _, right in pairs]


def _unigram(model: spec.Unigram, losses: list[str]) -> Object:
    if not all(map(math.isfinite, model.scores)):
        raise SaveError("tokenizer.json cannot hold a score that is infinite or not a number")
    numbers = scores.spell_all(model.scores)
    if None in numbers:
        losses.append(
            f"{numbers.count(None)} scores, such as that of "
            f"{quote(model.pieces[numbers.index(None)])}, would be read back one bit off, "
            "which can settle a tie differently"
        )
    written = (number or repr(score) for number, score in zip(numbers, model.scores, strict=True))
    return {
        "type": "Unigram",
        "unk_id": model.unk_id,
        "vocab": Pairs(map(string, model.pieces), written),
        "byte_fallback": model.byte_fallback,
    }
