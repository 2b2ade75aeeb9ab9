"""A model behind caches, for lists of words.

The caches close over the model and never over their owner, so no cycle delays freeing them.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial, reduce
from itertools import accumulate, chain, pairwise
from operator import iadd, itemgetter

from tokweb.models.base import Model
from tokweb.models.bpe import Bpe
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Origins, Span, per_byte, span_between
from tokweb.pipeline.byte_cuts import byte_cutter
from tokweb.pipeline.memo import Memo

Ids = Memo[Sequence[int]]
Layout = tuple[Sequence[str], Sequence[Span]]
"""A word's token strings, and their spans in the word."""

# Cutting pays once a word has this many more bytes than characters.
WIDE_WORD = 8


class Words:
    """With `as_bytes`, words arrive as plain text and only a cache miss is spelled as bytes."""

    def __init__(self, model: Model, as_bytes: bool) -> None:
        self._parts: Callable[[str], list[str]] | None = None
        if as_bytes:
            self.ids = _byte_ids(model)
            self._layouts = Memo(partial(_byte_layout, model, self.ids))
            return
        by_part: Ids = Memo(lambda part: tuple(model.ids(part)))
        self.ids = by_part
        self._layouts = Memo(lambda part: _layout(model, part, by_part[part]))
        if type(model).parts is not Model.parts:
            self._parts = model.parts
            self.ids = Memo(lambda word: flat_ids(by_part, model.parts(word)))

    def tokens(self, words: list[str]) -> Iterator[str]:
        layouts = map(self._layouts.__getitem__, self._cut(words))
        return chain.from_iterable(map(itemgetter(0), layouts))

    def offsets(self, words: list[str], origins: Origins) -> list[Span]:
        """Each token's span, given the origins of all the words' characters."""
        parts = self._cut(words)
        spans = map(itemgetter(1), map(self._layouts.__getitem__, parts))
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


def flat_ids(memo: Ids, words: list[str]) -> Sequence[int]:
    if len(words) < 2:
        return memo[words[0]] if words else ()
    # Twice as fast as `chain` and `map`, which call a method for each word and each id.
    ids: list[int] = reduce(iadd, itemgetter(*words)(memo), [])
    return tuple(ids)


def _byte_ids(model: Model) -> Ids:
    spell = byte_alphabet.spell
    if not isinstance(model, Bpe):
        return Memo(lambda word: tuple(model.ids(spell(word))))
    vocab = model.vocab
    whole_words = vocab if model.spec.ignore_merges else {}
    missing_bytes = frozenset(char for char in byte_alphabet.ALPHABET if char not in vocab)
    by_part: Ids = Memo(lambda part: tuple(model.merged(spell(part))))
    cutter = cache(lambda: byte_cutter(vocab) if model.merges_spell_text else None)

    def ids(word: str) -> Sequence[int]:
        spelled = spell(word)
        if spelled in whole_words:
            return (vocab[spelled],)
        is_wide = len(spelled) - len(word) >= WIDE_WORD
        if is_wide and missing_bytes.isdisjoint(spelled) and (cut := cutter()):
            return flat_ids(by_part, cut(word))
        return tuple(model.merged(spelled))

    return Memo(ids)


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


def _byte_layout(model: Model, ids: Ids, word: str) -> Layout:
    texts, spans = _layout(model, byte_alphabet.spell(word), ids[word])
    if word.isascii():
        return texts, spans
    char_at = per_byte(range(len(word)), word)
    return texts, tuple([(char_at[start], char_at[end - 1] + 1) for start, end in spans])
