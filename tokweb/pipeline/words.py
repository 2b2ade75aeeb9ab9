"""A model behind caches, for lists of words.

The caches close over the model and never over their owner, so no cycle delays freeing them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from operator import itemgetter

from tokweb.models.base import Model
from tokweb.models.bpe import Bpe
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Origins, Span, per_byte, span_between
from tokweb.pipeline.byte_words import ByteWords
from tokweb.pipeline.memo import Ids, Memo, joined_ids

Layout = tuple[Sequence[str], Sequence[Span]]
"""A word's token strings, and their spans in the word."""


class Words:
    """With `as_bytes`, words arrive as plain text and only a cache miss is spelled as bytes."""

    def __init__(self, model: Model, as_bytes: bool) -> None:
        self._parts: Callable[[str], list[str]] | None = None
        self.ids = by_part = _byte_ids(model) if as_bytes else Memo(model.ids_of_each)
        if not as_bytes and type(model).parts is not Model.parts:
            self._parts = model.parts
            by_part = _cut_first(model.runs, by_part)
            self.ids = _cut_first(model.parts, by_part)
        lay_out = partial(_byte_layout if as_bytes else _layout, model)
        self._layouts = Memo(lambda parts: map(lay_out, parts, by_part.values(parts)))

    def tokens(self, words: list[str]) -> Iterator[str]:
        return chain.from_iterable(map(itemgetter(0), self._layouts.values(self._cut(words))))

    def offsets(self, words: list[str], origins: Origins) -> list[Span]:
        """Each token's span, given the origins of all the words' characters."""
        parts = self._cut(words)
        spans = map(itemgetter(1), self._layouts.values(parts))
        sizes = map(len, parts)
        if isinstance(origins, range):
            placed = zip(spans, accumulate(sizes, initial=origins.start), strict=False)
            return [(base + start, base + end) for word, base in placed for start, end in word]
        placed = zip(spans, accumulate(sizes, initial=0), strict=False)
        # Origins never decrease, so any that are negative come first.
        if origins and origins[0] < 0:
            return [
                span_between(origins[base + start], origins[base + end - 1])
                for word, base in placed
                for start, end in word
            ]
        return [
            (origins[base + start], origins[base + end - 1] + 1)
            for word, base in placed
            for start, end in word
        ]

    def _cut(self, words: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self._parts, words))) if self._parts else words


def _cut_first(cut: Callable[[str], list[str]], by_part: Ids) -> Ids:
    return Memo(lambda words: joined_ids(by_part, [cut(word) for word in words]))


def _byte_ids(model: Model) -> Ids:
    if isinstance(model, Bpe) and model.starts_from_characters:
        return Memo(ByteWords(model).ids_of_each)
    return Memo(lambda words: model.ids_of_each(byte_alphabet.spell_each(words)))


def _layout(model: Model, word: str, ids: Sequence[int]) -> Layout:
    names = model.tokens_by_id
    texts = tuple(map(names.__getitem__, ids))
    # Tokens that spell the word lie end to end, and the model need not run again. An affix, a byte
    # token or a shared id could spell it by chance.
    is_literal = model.merges_spell_text if isinstance(model, Bpe) else len(names) >= model.size
    if is_literal and "".join(texts) == word and "<0x" not in word:
        return texts, tuple(pairwise(accumulate(map(len, texts), initial=0)))
    tokens = model.tokenize(word)
    return tuple([t.text for t in tokens]), tuple([(t.start, t.end) for t in tokens])


def _byte_layout(model: Model, word: str, ids: Sequence[int]) -> Layout:
    texts, spans = _layout(model, byte_alphabet.spell(word), ids)
    if word.isascii():
        return texts, spans
    char_at = per_byte(range(len(word)), word)
    return texts, tuple([(char_at[start], char_at[end - 1] + 1) for start, end in spans])
