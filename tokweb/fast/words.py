"""Stands in for calling `Model.tokenize` on every word: each distinct word is done once.

The caches refer to the model but never back to `Words`, since a cycle would delay freeing them.
"""

from collections.abc import Iterator
from functools import cached_property, partial
from itertools import chain, islice
from operator import itemgetter

from tokweb.fast import offsets
from tokweb.fast.memo import Ids, Memo, joined_ids
from tokweb.fast.models.base import FastModel
from tokweb.fast.models.bpe import FastBpe
from tokweb.fast.models.cuts import Cuts
from tokweb.fast.wide_words import WideWords, spell_each
from tokweb.pipeline.alignment import Origins, Span

SLICE_SIZE = 2**20


class Words:
    """With `as_bytes`, words arrive as plain text and only a cache miss is spelled as bytes."""

    def __init__(self, model: FastModel, as_bytes: bool) -> None:
        self._model = model
        self._as_bytes = as_bytes
        self._ids = ids = _byte_ids(model) if as_bytes else _plain_ids(model)
        describe = partial(offsets.byte_details if as_bytes else offsets.details, model)
        self._details = Memo(lambda parts: map(describe, parts, ids.values(parts)))

    def ids(self, groups: list[list[str]]) -> list[tuple[int, ...]]:
        """For each group of words, their ids end to end."""
        if self._cuts and any(len(word) > SLICE_SIZE for words in groups for word in words):
            return [tuple(chain.from_iterable(map(self._ids_in_slices, words))) for words in groups]
        return joined_ids(self._ids, self._cut(groups))

    def _ids_in_slices(self, word: str) -> Iterator[int]:
        """A whole text may be one word, whose parts would take many times its memory."""
        assert self._cuts
        start, size = 0, SLICE_SIZE
        while start < len(word):
            [parts] = self._cuts.at_spaces([word[start : start + size]])
            if start + size < len(word):
                del parts[-2:]  # Where these two end depends on what follows the slice.
            start, size = start + sum(map(len, parts)), SLICE_SIZE if parts else 2 * size
            yield from joined_ids(self._ids, [parts])[0]

    def token_counts(self, words: list[str]) -> Iterator[int]:
        if self._cuts:
            return map(len, self.ids([[word] for word in words]))
        return map(len, self._ids.values(words))

    def tokens(self, words: list[str]) -> Iterator[str]:
        [parts] = self._cut([words])
        return chain.from_iterable(map(itemgetter(0), self._details.values(parts)))

    def offsets(self, words: list[str], origins: Origins) -> list[Span]:
        """Each token's span, given the origins of all the words' characters."""
        [parts] = self._cut([words])
        return offsets.place(parts, self._details.values(parts), origins)

    @cached_property
    def _cuts(self) -> Cuts | None:
        # The model's cuts apply to the text that it sees, and these words are not yet bytes.
        return None if self._as_bytes else self._model.cuts

    def _cut(self, groups: list[list[str]]) -> list[list[str]]:
        """The groups again, with each word replaced by its parts."""
        if not self._cuts:
            return groups
        parts = iter(self._cuts.at_spaces([word for words in groups for word in words]))
        return [
            next(parts) if len(words) == 1 else [*chain.from_iterable(islice(parts, len(words)))]
            for words in groups
        ]


def _plain_ids(model: FastModel) -> Ids:
    by_run = Memo(model.ids_of_each)

    def ids_of_each(words: list[str]) -> list[tuple[int, ...]]:
        if not model.cuts:
            return model.ids_of_each(words)
        # "▁word," and "▁word." are new words, but their parts are likely to be known.
        cut = model.cuts.at_signs
        return joined_ids(by_run, [[word] if word[1:].isalpha() else cut(word) for word in words])

    return Memo(ids_of_each)


def _byte_ids(model: FastModel) -> Ids:
    if isinstance(model, FastBpe) and model.starts_from_characters:
        return Memo(WideWords(model).ids_of_each)
    return Memo(lambda words: model.ids_of_each(spell_each(words)))
