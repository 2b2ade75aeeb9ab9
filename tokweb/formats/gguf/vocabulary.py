"""A spec's tokens by id, each with its GGUF type."""

from dataclasses import dataclass

from tokweb import spec
from tokweb.formats.piece_types import PieceType
from tokweb.pipeline.added_tokens import AddedVocabulary
from tokweb.pipeline.models import build_model
from tokweb.pipeline.sentencepiece import BYTE_PIECES
from tokweb.spec.components import unknown_token


def filler(id: int) -> str:
    """What llama.cpp's converter calls an id that has no token."""
    return f"[PAD{id}]"


@dataclass(frozen=True, slots=True)
class GgufVocabulary:
    ids: dict[str, int]
    tokens: dict[int, str]
    types: dict[int, PieceType]
    added: dict[int, spec.Added]

    @classmethod
    def of(cls, source: spec.Spec) -> "GgufVocabulary":
        model = build_model(source.model)
        added = AddedVocabulary(source.added_tokens, model, str)
        ids = {**model.vocab, **added.ids}
        tokens = {id: token for token, id in ids.items()}
        # A Unigram piece that is listed twice is only ever given its last id.
        types = dict.fromkeys(model.tokens_by_id, PieceType.UNUSED)
        types.update(dict.fromkeys(tokens, PieceType.NORMAL))
        types.update(dict.fromkeys(_unused_ids(source.model, tokens), PieceType.UNUSED))
        if getattr(source.model, "byte_fallback", False):
            types.update({ids[token]: PieceType.BYTE for token in BYTE_PIECES if token in ids})
        for stage in source.normalizers:
            if isinstance(stage, spec.SentencePieceNormalizer):
                protected = [ids[token] for token in stage.protected if token in ids]
                types.update(dict.fromkeys(protected, PieceType.USER_DEFINED))
        for id, token in added.tokens.items():
            types[id] = PieceType.CONTROL if token.special else PieceType.USER_DEFINED
        if (unknown := unknown_token(source.model)) in ids:
            types[ids[unknown]] = PieceType.UNKNOWN
        return cls(ids, tokens, types, dict(added.tokens))


def _unused_ids(model: spec.Model, tokens: dict[int, str]) -> list[int]:
    unused = [id for id, token in tokens.items() if token[:4] == "[PAD" and token == filler(id)]
    if isinstance(model, spec.ScoredBpe):
        unused += [id for token, id in model.vocab.items() if token not in model.scores]
    elif isinstance(model, spec.Unigram | spec.WordLevel):
        unused += model.unmatched_ids
    return unused


def token_types(source: spec.Spec) -> dict[int, str]:
    """For each id: normal, unknown, control, user-defined, unused or byte."""
    names = {kind: kind.name.lower().replace("_", "-") for kind in PieceType}
    return {id: names[kind] for id, kind in GgufVocabulary.of(source).types.items()}
