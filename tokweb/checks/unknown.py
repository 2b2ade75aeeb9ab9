"""Finding the text that a vocabulary cannot spell.

Most models give an unknown token for it. A BPE that has none drops it without a trace, so a copy
of that tokenizer is given an unknown token, and that copy's are counted.
"""

import warnings
from dataclasses import replace
from functools import cached_property

from tokweb import spec
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.models.base import BYTE_TOKENS
from tokweb.results.words import quoted
from tokweb.spec.components import spells_bytes, unknown_id
from tokweb.tokenizer import Tokenizer

# No text spells this: a lone surrogate is refused before it reaches a model.
_MADE_UP_TOKEN = "\ud800"
_BYTES_OF_UTF8 = bytes([*range(0xC0), *range(0xC2, 0xF5)])
_LONGEST_SEARCHED = 100_000


class Unknowns:
    """Counts what one tokenizer cannot spell."""

    def __init__(self, tok: Tokenizer) -> None:
        self._tok = tok
        model = tok.spec.model
        self.id = unknown_id(model)
        """The unknown token's id, if there is one."""
        self._spelled_bytes: bytes | None = None
        self._drops = isinstance(model, spec.Bpe | spec.ScoredBpe) and model.unk_token is None
        if self._drops:
            self._spelled_bytes = _spelled_bytes(tok.spec)
            self._drops = self._spelled_bytes != _BYTES_OF_UTF8

    def count(self, text: str, ids: list[int]) -> int:
        """How many unknown tokens `text` has, or would have. `ids` are its ids."""
        if self.id is not None:
            found = ids.count(self.id)
            # One that is typed out was spelled, and is a finding of another kind.
            return found and max(found - self._typed(text), 0)
        if not self._drops or self._has_only_spelled_bytes(text):
            return 0
        tok, id = self._showing
        return tok.encode(text, add_special_tokens=False).ids.count(id)

    def first(self, text: str) -> str:
        """The first piece of `text` that cannot be spelled, in quotes."""
        tok, id = self._showing
        text = text[:_LONGEST_SEARCHED]
        encoded = tok.encode(text, add_special_tokens=False)
        pieces = (text[slice(*encoded.offsets[at])] for at, x in enumerate(encoded.ids) if x == id)
        found = next((piece for piece in pieces if piece != tok.id_to_token(id)), None)
        return "text far into the row" if found is None else quoted(found, 30)

    def _typed(self, text: str) -> int:
        token = self._tok.pipeline.added.tokens.get(-1 if self.id is None else self.id)
        is_matched = token and token.matches_text and not self._tok.encode_special_tokens
        return text.count(token.content) if token and is_matched else 0

    def _has_only_spelled_bytes(self, text: str) -> bool:
        if self._spelled_bytes is None:
            return False
        normalized = self._tok.pipeline.normalizer.normalize(text)
        return not normalized.encode().translate(None, self._spelled_bytes)

    @cached_property
    def _showing(self) -> tuple[Tokenizer, int]:
        """A tokenizer that has an unknown token and trims no offsets, and that token's id."""
        model = self._tok.spec.model
        if self.id is not None:
            return self._tok.with_spec(post_processors=None), self.id
        assert isinstance(model, spec.Bpe | spec.ScoredBpe)
        id = max(model.vocab.values(), default=-1) + 1
        model = replace(model, vocab={**model.vocab, _MADE_UP_TOKEN: id}, unk_token=_MADE_UP_TOKEN)
        # The added tokens are numbered afresh, so that none of them takes the new id.
        added = enumerate(self._tok.spec.added_tokens, id + 1)
        added_tokens = tuple(replace(token, id=at) for at, token in added)
        # A warning here would be about a pipeline that the user never asked for.
        with warnings.catch_warnings(action="ignore"):
            changes = {"model": model, "added_tokens": added_tokens, "post_processors": None}
            return self._tok.with_spec(**changes), id


def _spelled_bytes(description: spec.Spec) -> bytes | None:
    """The bytes of UTF-8 that have a token; None if that does not settle what can be spelled."""
    model = description.model
    assert isinstance(model, spec.Bpe | spec.ScoredBpe)
    if model.byte_fallback and all(BYTE_TOKENS[byte] in model.vocab for byte in _BYTES_OF_UTF8):
        return _BYTES_OF_UTF8
    if isinstance(model, spec.Bpe) and (
        model.continuing_subword_prefix or model.end_of_word_suffix
    ):
        return None
    if not any(map(spells_bytes, description.pre_tokenizers)):
        return None
    return bytes(byte for byte in _BYTES_OF_UTF8 if byte_alphabet.ALPHABET[byte] in model.vocab)
