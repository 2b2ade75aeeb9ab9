"""The stages of the classes that transformers runs in Python, and not through `tokenizers`."""

import re
import string
import sys
from dataclasses import replace
from itertools import count

from tokweb import spec
from tokweb.checkpoint import language_codes
from tokweb.checkpoint.config import Config
from tokweb.checkpoint.stages import PYTHON_SPACE
from tokweb.checkpoint.vocabulary import StoredVocabulary
from tokweb.errors import LoadError
from tokweb.formats import sentencepiece
from tokweb.pipeline.byte_alphabet import ALPHABET

TARGET_VOCAB = "target_vocab.json"
M2M100_MODEL = "sentencepiece.bpe.model"
BYT5_ROLES = ("pad", "eos", "unk")
PERCEIVER_ROLES = ("pad", "bos", "eos", "mask", "cls", "sep")
"""The roles whose tokens come before the bytes, in the order of their ids."""

LANGUAGE_CODE = re.compile(">>.*?<<", re.DOTALL)


def marian(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    codes = [spec.Added(token) for token in vocabulary.ids if LANGUAGE_CODE.fullmatch(token)]
    return _numbered_by_vocab(vocabulary, config, "source.spm", codes)


def m2m100(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    codes = [
        spec.Added(f"__{language}__", id=id, matches_text=False)
        for language, id in m2m100_language_ids(vocabulary, config).items()
    ]
    return _numbered_by_vocab(vocabulary, config, M2M100_MODEL, codes)


def m2m100_language_ids(vocabulary: StoredVocabulary, config: Config) -> dict[str, int]:
    languages = config.settings["language_codes"].choice(language_codes.M2M100, "set of languages")
    return dict(zip(languages, count(len(vocabulary.ids))))


def _numbered_by_vocab(
    vocabulary: StoredVocabulary, config: Config, model_name: str, codes: list[spec.Added]
) -> spec.Spec:
    """A SentencePiece model's pipeline, with the ids of vocab.json."""
    ids, unk_token = vocabulary.ids, config.content("unk_token")
    if unk_token not in ids:
        raise LoadError(f"{vocabulary.name} lacks the unknown token, {unk_token!r}")
    source = sentencepiece.read(vocabulary.files[model_name], model_name)
    model: spec.Model
    if isinstance(source.model, spec.Unigram):
        model = _renumbered(source.model, vocabulary, ids[unk_token])
    elif isinstance(source.model, spec.ScoredBpe):
        without_id = dict.fromkeys(source.model.scores.keys() - ids.keys(), ids[unk_token])
        model = replace(source.model, vocab={**without_id, **ids}, unk_token=unk_token)
    else:
        raise LoadError(f"{model_name} is neither BPE nor Unigram, as this class needs")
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


def sentencepiece_as_it_is(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    """`legacy=False` takes away the marker that opens a text."""
    stored = vocabulary.stored
    if "legacy" not in config or config.flag("legacy"):
        return stored
    unmarked = replace(vocabulary.sentencepiece_normalizer, add_dummy_prefix=False)
    return replace(stored, normalizers=(unmarked,))


def siglip(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    """Punctuation and capitals go before SentencePiece sees the text."""
    stored = vocabulary.stored
    canonical: tuple[spec.Normalizer, ...] = (
        *[spec.Lowercase()] * config.flag("do_lower_case"),
        spec.Replace(spec.Pattern(f"[{re.escape(string.punctuation)}]"), ""),
        spec.Replace(spec.Pattern(f"(?:{PYTHON_SPACE}|▁)+"), " "),
    )
    return replace(stored, normalizers=(*canonical, *stored.normalizers))


def speech_t5(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    if config.flag("normalize"):
        raise config.settings["normalize"].error(
            "tokweb does not spell out numbers: do that first, and pass normalize=False"
        )
    return sentencepiece_as_it_is(vocabulary, config)


def byt5(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    return _bytes_after(BYT5_ROLES, config)


def perceiver(vocabulary: StoredVocabulary, config: Config) -> spec.Spec:
    return _bytes_after(PERCEIVER_ROLES, config)


def _bytes_after(roles: tuple[str, ...], config: Config) -> spec.Spec:
    ids = {config.content(f"{role}_token"): id for id, role in enumerate(roles)}
    return spec.Spec(
        spec.Bpe(ids | dict(zip(ALPHABET, count(len(roles)))), spec.Merges()),
        pre_tokenizers=(spec.ByteLevel(add_prefix_space=False, use_regex=False),),
        decoders=(spec.ByteLevelDecoder(added_tokens_as_written=True),),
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
