"""The right answers for one tokenizer, given only where its reference would give the same."""

import re
from collections import Counter
from copy import copy
from typing import Any

from tokweb import spec
from tokweb.analysis.twins import twin
from tokweb.conformance.cases import LLAMA_CPP_MARK, Case, FramedCase
from tokweb.errors import DecodeError, EncodeError, SettingError
from tokweb.formats.gguf import corners
from tokweb.pipeline.byte_alphabet import ALPHABET
from tokweb.results.words import quoted
from tokweb.spec.components import is_byte_level
from tokweb.tokenizer import AnyTokenizer, Tokenizer, backend
from tokweb.unicode import classes
from tokweb.unicode.codepoints import decode, spell
from tokweb.unicode.regex import charset, properties
from tokweb.unicode.tables import NORMALIZATION


class Oracle:
    """docs/compatibility.md lists where tokweb and a reference part. Such a text has no case."""

    def __init__(self, tok: AnyTokenizer) -> None:
        self.stored = copy(backend(tok))
        """With the truncation and padding that the file stores."""
        # An AutoTokenizer's class may work on the text in Python, so its own calls give the ids.
        self._auto: Any = None if isinstance(tok, Tokenizer) else copy(tok)
        self.tok = twin(self.stored, truncation=None, padding=None)
        if self._auto is not None:
            self._auto.backend_tokenizer.applies_dropout = False
            self.stored = self.tok
        self._clashing = _clashing_added_tokens(self.tok)
        self._shared_ids = _shared_ids(self.tok)
        # Code Llama takes a text with its fill token for a pair, and then changes its own pipeline.
        unusable = [LLAMA_CPP_MARK, getattr(self._auto, "fill_token", None)]
        patterns = [re.escape(str(text)) for text in unusable if text]
        patterns += corners.text_patterns(self.tok.spec)
        self._unsettled = re.compile("|".join([*patterns, *_unsettled_in_format_2(self.tok.spec)]))

    def ids(self, text: str) -> list[int] | None:
        """The text's own ids, or None if the reference has no dependable answer."""
        if self._unsettled.search(text):
            return None
        try:
            if self._clashing:
                normalized = self.tok.pipeline.normalizer.normalize(text)
                if any(clash in text or clash in normalized for clash in self._clashing):
                    return None
            # A port may apply the stored truncation, which fails on some texts.
            if self.stored.spec.truncation:
                self.stored.encode(text, add_special_tokens=False)
            if self._auto is not None:
                return list(self._auto.encode(text, add_special_tokens=False, verbose=False))
            return self.tok.encode(text, add_special_tokens=False).ids
        except EncodeError:
            return None

    def decoded(self, ids: list[int], *, skip_special: bool = False) -> str | None:
        """The text of `ids`, or None if the reference has no dependable answer."""
        may_panic = not ids and any(
            isinstance(decoder, spec.BpeDecoder) for decoder in self.tok.spec.decoders or ()
        )
        if may_panic or not self._shared_ids.isdisjoint(ids):
            return None
        decoder = self.tok if self._auto is None else self._auto
        try:
            return str(decoder.decode(ids, skip_special_tokens=skip_special))
        except DecodeError:
            return None

    def case(self, text: str, probes: str) -> Case | None:
        if (ids := self.ids(text)) is None or (decoded := self.decoded(ids)) is None:
            return None
        return Case(text, ids, decoded, probes)

    def framed_case(self, text: str, pair: str | None, probes: str) -> FramedCase | None:
        if self.ids(text) is None or (pair is not None and self.ids(pair) is None):
            return None
        try:
            if self._auto is not None:
                row = self._auto(text, pair, return_token_type_ids=True, verbose=False)
                return FramedCase(text, pair, row["input_ids"], row["token_type_ids"], probes)
            self.stored.encode(text, pair)
            encoding = self.tok.encode(text, pair)
        except EncodeError:
            return None
        return FramedCase(text, pair, encoding.ids, encoding.type_ids, probes)


def _clashing_added_tokens(tok: Tokenizer) -> list[str]:
    """The texts that several added tokens normalize to. `tokenizers` picks one at random."""
    added = tok.pipeline.added
    texts: Counter[str] = Counter()
    for id, token in added.tokens.items():
        if token.normalized and token.matches_text:
            if not added.text(id):
                raise SettingError(
                    f"the added token {quoted(token.content)} is normalized to nothing, so "
                    "`tokenizers` has no dependable ids for any text: remove that token"
                )
            texts[added.text(id)] += 1
    return [text for text, count in texts.items() if count > 1]


def _shared_ids(tok: Tokenizer) -> frozenset[int]:
    """The ids that several tokens have. `tokenizers` decodes one to any of them."""
    model = tok.pipeline.model
    if len(model.tokens_by_id) >= len(model.vocab):
        return frozenset()
    shared = {id for id, count in Counter(model.vocab.values()).items() if count > 1}
    # Marian gives the unknown id to all the pieces that its vocabulary lacks, and decodes it alike.
    is_scored = isinstance(tok.spec.model, spec.ScoredBpe)
    return frozenset(() if is_scored else shared)


def _unsettled_in_format_2(description: spec.Spec) -> list[str]:
    """Patterns for the texts on which `tokenizers` 1.0.0 and tokweb may part."""
    if description.provenance.format != "tokenizer.json 2.0":
        return []
    stages = (*description.normalizers, *description.pre_tokenizers)
    patterns = []
    by_version = spec.UnicodeForm | spec.Lowercase | spec.BertNormalizer | spec.Digits
    if description.lowercase or any(isinstance(stage, by_version) for stage in stages):
        patterns.append(f"[{spell(decode(NORMALIZATION['unassigned']))}]")
    if any(isinstance(stage, spec.Punctuation | spec.BertPreTokenizer) for stage in stages):
        old = charset.union(*((first, last + 1) for first, last in classes.ranges("punctuation")))
        new = charset.union(
            properties.named("CATEGORY", "p"), charset.intersect(old, charset.ASCII)
        )
        moved = charset.union(charset.subtract(old, new), charset.subtract(new, old))
        patterns.append(f"[{spell((start, stop - 1) for start, stop in charset.ranges(moved))}]")
    if is_byte_level(description) and isinstance(description.model, spec.Bpe):
        added = {token.content for token in description.added_tokens}
        outside = (token for token in description.model.vocab if token.strip(ALPHABET))
        patterns += [re.escape(token) for token in outside if token not in added]
    return patterns
