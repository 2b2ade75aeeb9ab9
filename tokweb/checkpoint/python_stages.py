"""The stages of the classes that transformers runs in Python, and not through `tokenizers`."""

import re
import sys
from dataclasses import replace

from tokweb import spec
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.stages import PYTHON_SPACE
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError
from tokweb.formats import sentencepiece

TARGET_VOCAB = "target_vocab.json"

LANGUAGE_CODE = re.compile(">>.*?<<", re.DOTALL)


def marian(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    """source.spm's pipeline, with the ids of vocab.json."""
    ids, unk_token = vocabulary.ids, config.content("unk_token")
    if unk_token not in ids:
        raise LoadError(f"{vocabulary.name} lacks the unknown token, {unk_token!r}")
    source = sentencepiece.read(vocabulary.files["source.spm"], "source.spm")
    model: spec.Model
    if isinstance(source.model, spec.Unigram):
        model = _renumbered(source.model, vocabulary, ids[unk_token])
    elif isinstance(source.model, spec.ScoredBpe):
        without_id = dict.fromkeys(source.model.scores.keys() - ids.keys(), ids[unk_token])
        model = replace(source.model, vocab={**without_id, **ids}, unk_token=unk_token)
    else:
        raise LoadError("source.spm is neither BPE nor Unigram, as Marian's must be")
    codes = [spec.Added(token) for token in ids if LANGUAGE_CODE.fullmatch(token)]
    symbols = [token for token in source.added_tokens if token.matches_text]
    return replace(source, model=model, added_tokens=(*symbols, *codes))


def _renumbered(model: spec.Unigram, vocabulary: StoredVocabulary, unk_id: int) -> spec.Unigram:
    pieces = sorted(vocabulary.ids, key=vocabulary.ids.__getitem__)
    if [vocabulary.ids[piece] for piece in pieces] != list(range(len(pieces))):
        raise LoadError(f"{vocabulary.name} must use each id from 0 to {len(pieces) - 1} once")
    scores = {
        piece: score
        for id, (piece, score) in enumerate(zip(model.pieces, model.scores, strict=True))
        if id not in model.unmatched_ids
    }
    without_id = [piece for piece in scores if piece not in vocabulary.ids]
    return replace(
        model,
        pieces=[*pieces, *without_id],
        scores=[scores.get(piece, 0.0) for piece in (*pieces, *without_id)],
        unk_id=unk_id,
        unmatched_ids=frozenset(id for id, piece in enumerate(pieces) if piece not in scores),
        pieces_without_id=len(without_id),
        names_unknowns=True,
    )


def esm(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    longest_first = sorted(filter(None, vocabulary.ids), key=len, reverse=True)
    return spec.Spec(
        spec.WordLevel(vocabulary.ids, config.content("unk_token")),
        pre_tokenizers=(
            spec.Split(spec.Pattern(f"{PYTHON_SPACE}+"), "Removed"),
            spec.Split(spec.Pattern("|".join(map(re.escape, longest_first)))),
        ),
    )


def wav2vec2(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    ids = vocabulary.ids
    delimiter = str(config.named_tokens().get("word_delimiter_token") or "|")
    changes = {" ": delimiter}
    if config.flag("do_lower_case"):
        # Despite its name, this setting makes text upper case. Only what alters an id is listed.
        upper = {c: c.upper() for c in map(chr, range(sys.maxunicode + 1)) if c != c.upper()}
        changes |= {c: up for c, up in upper.items() if c in ids or up in ids or len(up) > 1}
    decoder = spec.CtcDecoder(config.content("pad_token"), delimiter)
    return spec.Spec(
        spec.WordLevel(ids, config.content("unk_token")),
        normalizers=tuple(spec.Replace(spec.Pattern(c, "literal"), changes[c]) for c in changes),
        pre_tokenizers=(spec.FixedLength(1),),
        decoders=(decoder,),
    )
