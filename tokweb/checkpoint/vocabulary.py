"""The little that a named class takes from a tokenizer's file: tokens, merges and scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

from tokweb import added_token, spec
from tokweb.added_token import AddedToken
from tokweb.errors import LoadError
from tokweb.formats import merge_order, merges

SENTENCEPIECE = "SentencePiece"


@dataclass(frozen=True)
class StoredVocabulary:
    """A view of a spec, which is the tokenizer as its file says."""

    stored: spec.Spec
    files: Mapping[str, bytes] = field(default_factory=dict)
    """The files themselves, for the classes that have no tokenizer.json to be saved in."""

    @property
    def is_tokenizer_json(self) -> bool:
        return self.stored.provenance.format.startswith("tokenizer.json")

    @property
    def is_sentencepiece(self) -> bool:
        return self.stored.provenance.format == SENTENCEPIECE

    @property
    def is_ranks(self) -> bool:
        return self.stored.provenance.format.startswith("tiktoken")

    @property
    def is_byte_level(self) -> bool:
        stored = self.stored
        stages = (*stored.pre_tokenizers, *(stored.post_processors or ()), *(stored.decoders or ()))
        kinds = spec.ByteLevel | spec.ByteLevelProcessing | spec.ByteLevelDecoder
        return any(isinstance(stage, kinds) for stage in stages)

    @cached_property
    def ids(self) -> Mapping[str, int]:
        model = self.stored.model
        return dict(zip(model.pieces, count())) if isinstance(model, spec.Unigram) else model.vocab

    def id_of(self, token: str) -> int | None:
        """For a few look-ups, which are not worth building `ids` for a Unigram model."""
        model = self.stored.model
        if not isinstance(model, spec.Unigram):
            return model.vocab.get(token)
        return model.pieces.index(token) if token in model.pieces else None

    def added_tokens(self) -> dict[int, AddedToken] | None:
        """Those of a tokenizer.json, by the ids written there; None for any other file."""
        if not self.is_tokenizer_json:
            return None
        written = self.stored.provenance.written_ids
        # Tokens that were added after loading have no written id, and come last.
        unwritten = count(spec.ID_LIMIT)
        return {
            written.get(token.content, next(unwritten)): added_token.from_spec(token)
            for token in self.stored.added_tokens
        }

    def bpe(self, **options: Any) -> spec.Bpe:
        """A BPE model with these tokens and merges, and none of the file's options."""
        return spec.Bpe(self.ids, self._merges(), **options)

    def _merges(self) -> spec.Merges:
        model = self.stored.model
        if self.is_sentencepiece:
            # The scores go unused: a token's id is its rank, for every way to make it.
            return self.linked(self.splits(self.ids))
        if not isinstance(model, spec.Bpe):
            return spec.Merges()
        if not model.continuing_subword_prefix:
            return model.merges
        token = {id: token for token, id in model.vocab.items()}.__getitem__
        sides = map(token, model.merges.lefts), map(token, model.merges.rights)
        return self.linked(list(zip(*sides, strict=True)))

    @staticmethod
    def splits(tokens: Mapping[str, object]) -> list[tuple[str, str]]:
        """Every pair of `tokens` that spells another, in the order of what it spells."""
        return [
            (left, right)
            for pairs in merge_order.splits(tokens, tokens).values()
            for left, right in pairs
            if left in tokens and right in tokens
        ]

    def linked(
        self, pairs: list[tuple[str, str]], ids: Mapping[str, int] | None = None
    ) -> spec.Merges:
        """The pairs as merges of this vocabulary's ids, or of `ids`."""
        lefts, rights = [left for left, _ in pairs], [right for _, right in pairs]
        return merges.link(ids or self.ids, lefts, rights, where=f"{self.name}: merges")

    def scored_pieces(self) -> tuple[list[str], list[float]]:
        """The pieces by id and their scores, as Python reads them from the file."""
        model = self.stored.model
        if isinstance(model, spec.ScoredBpe) and self.is_sentencepiece:
            return list(model.vocab), [model.scores.get(piece, 0.0) for piece in model.vocab]
        if not isinstance(model, spec.Unigram):
            raise LoadError(
                f"the configs name a class for Unigram models, but {self.name} holds a "
                f"{type(model).__name__} model: correct `tokenizer_class`, or use tokweb.load"
            )
        scores = list(map(float, model.written_scores.split())) or list(model.scores)
        for piece in self.user_defined:
            # Reading gave them SentencePiece's bonus in place of the score that training wrote.
            scores[self.ids[piece]] = 0.0
        return list(model.pieces), scores

    def unigram(self, unk_id: int) -> spec.Unigram:
        pieces, scores = self.scored_pieces()
        if unk_id >= len(pieces):
            raise LoadError(f"{self.name} has too few pieces for the unknown token's id, {unk_id}")
        return spec.Unigram(pieces, scores, unk_id)

    def charsmap(self) -> tuple[spec.Normalizer, ...]:
        """SentencePiece's table of replacements as a normalizer, if the file has one."""
        for stage in self.stored.normalizers:
            if (
                isinstance(stage, spec.Precompiled | spec.SentencePieceNormalizer)
                and stage.charsmap
            ):
                return (spec.Precompiled(stage.charsmap),)
        return ()

    @property
    def sentencepiece_normalizer(self) -> spec.SentencePieceNormalizer:
        stages = self.stored.normalizers
        found = (stage for stage in stages if isinstance(stage, spec.SentencePieceNormalizer))
        return next(found, spec.SentencePieceNormalizer())

    @property
    def user_defined(self) -> tuple[str, ...]:
        """The symbols that a SentencePiece model was trained to keep whole."""
        return self.sentencepiece_normalizer.protected

    def sentencepiece_tokens(self, *, with_user_defined: bool) -> list[AddedToken]:
        """The pieces of a SentencePiece model that become added tokens, in the order of ids."""
        controls = [token.content for token in self.stored.added_tokens if not token.matches_text]
        tokens = [AddedToken(content, special=True) for content in controls]
        if with_user_defined:
            tokens += [AddedToken(content, normalized=False) for content in self.user_defined]
            tokens.sort(key=lambda token: self.ids[token.content])
        return tokens

    def sentencepiece_roles(self) -> dict[str, str]:
        """The bos, eos and unk tokens of a SentencePiece model."""
        roles = self.stored.roles
        return {role: roles[role] for role in ("bos", "eos", "unk") if role in roles}

    @property
    def name(self) -> str:
        return next(iter(self.stored.provenance.files), "the vocabulary")
