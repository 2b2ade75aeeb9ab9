"""A model behind caches, for lists of words.

The caches close over the model and never over their owner, so no cycle delays freeing them.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate, chain, islice, pairwise
from operator import itemgetter

from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Origins, Span, per_byte, span_between
from tokweb.pipeline.byte_words import ByteWords
from tokweb.pipeline.memo import Ids, Memo, joined_ids
from tokweb.pipeline.models.base import Model
from tokweb.pipeline.models.bpe import Bpe
from tokweb.pipeline.models.wordpiece import WordPiece

Layout = tuple[Sequence[str], Sequence[Span], Sequence[int]]
"""A word's token strings, their spans in the word, and their sizes.

There are no sizes unless the tokens cover the word end to end. A named tuple is slower to make.
"""


class Words:
    """With `as_bytes`, words arrive as plain text and only a cache miss is spelled as bytes."""

    def __init__(self, model: Model, as_bytes: bool) -> None:
        # Spelled as bytes, a word is not what the model's cuts were proved for.
        self._model = None if as_bytes else model
        self._ids = ids = _byte_ids(model) if as_bytes else _plain_ids(model)
        lay_out = partial(_byte_layout if as_bytes else _layout, model)
        self._layouts = Memo(lambda parts: map(lay_out, parts, ids.values(parts)))

    def ids(self, groups: list[list[str]]) -> list[tuple[int, ...]]:
        """For each group of words, their ids end to end."""
        return joined_ids(self._ids, self._cut(groups))

    def sizes(self, words: list[str]) -> Iterator[int]:
        """How many tokens each word has."""
        if self._model and self._model.cuts:
            return map(len, self.ids([[word] for word in words]))
        return map(len, self._ids.values(words))

    def tokens(self, words: list[str]) -> Iterator[str]:
        [parts] = self._cut([words])
        return chain.from_iterable(map(itemgetter(0), self._layouts.values(parts)))

    def offsets(self, words: list[str], origins: Origins) -> list[Span]:
        """Each token's span, given the origins of all the words' characters."""
        [parts] = self._cut([words])
        layouts = self._layouts.values(parts)
        sizes: list[int] = []
        for _, _, more in layouts:
            sizes += more
        # A word with no sizes leaves the sum short.
        if sum(sizes) == len(origins) and not _has_negative(origins):
            return _end_to_end(sizes, origins)
        return _word_by_word(map(itemgetter(1), layouts), map(len, parts), origins)

    def _cut(self, groups: list[list[str]]) -> list[list[str]]:
        cuts = self._model and self._model.cuts
        if not cuts:
            return groups
        parts = iter(cuts.at_spaces([word for words in groups for word in words]))
        return [
            next(parts) if len(words) == 1 else [*chain.from_iterable(islice(parts, len(words)))]
            for words in groups
        ]


def _has_negative(origins: Origins) -> bool:
    # Origins never decrease, so any that are negative come first.
    return bool(origins) and origins[0] < 0


def _end_to_end(sizes: list[int], origins: Origins) -> list[Span]:
    """The usual case: every character is in exactly one token, so words need no bookkeeping."""
    if isinstance(origins, range):
        return list(pairwise(accumulate(sizes, initial=origins.start)))
    at = 0
    return [(origins[at], origins[(at := at + size) - 1] + 1) for size in sizes]


def _word_by_word(
    spans: Iterable[Sequence[Span]], lengths: Iterable[int], origins: Origins
) -> list[Span]:
    if isinstance(origins, range):
        placed = zip(spans, accumulate(lengths, initial=origins.start), strict=False)
        return [(base + start, base + end) for word, base in placed for start, end in word]
    placed = zip(spans, accumulate(lengths, initial=0), strict=False)
    if _has_negative(origins):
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


def _plain_ids(model: Model) -> Ids:
    by_run = Memo(model.ids_of_each)

    def ids_of_each(words: list[str]) -> list[tuple[int, ...]]:
        if not model.cuts:
            return model.ids_of_each(words)
        cut = model.cuts.at_signs
        return joined_ids(by_run, [[word] if word[1:].isalpha() else cut(word) for word in words])

    return Memo(ids_of_each)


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
    if is_literal and "<0x" not in word:
        if texts == (word,):
            return texts, ((0, len(word)),), (len(word),)
        covered = model.without_prefixes(texts) if isinstance(model, WordPiece) else texts
        if "".join(covered) == word:
            sizes = tuple(map(len, covered))
            return texts, tuple(pairwise(accumulate(sizes, initial=0))), sizes
    tokens = model.tokenize(word)
    return _from_spans(word, tuple([t.text for t in tokens]), [(t.start, t.end) for t in tokens])


def _byte_layout(model: Model, word: str, ids: Sequence[int]) -> Layout:
    layout = _layout(model, byte_alphabet.spell(word), ids)
    if word.isascii():
        return layout
    texts, spans, _ = layout
    char_at = per_byte(range(len(word)), word)
    return _from_spans(
        word, texts, [(char_at[start], char_at[end - 1] + 1) for start, end in spans]
    )


def _from_spans(word: str, texts: Sequence[str], spans: list[Span]) -> Layout:
    """With no sizes if tokens share a character, as byte tokens do, or if one was dropped."""
    done = 0
    for start, end in spans:
        if start != done:
            return texts, tuple(spans), ()
        done = end
    sizes = [end - start for start, end in spans] if done == len(word) else ()
    return texts, tuple(spans), tuple(sizes)
