"""Stands in for merging a long word of multi-byte characters whole.

`byte_cuts.py` cuts such a word into parts that merge alone, and the parts are cached.
"""

from codecs import charmap_decode
from collections.abc import Callable
from functools import cached_property

from tokweb.fast.byte_cuts import byte_cutter
from tokweb.fast.memo import Memo, joined_ids
from tokweb.fast.models.bpe import FastBpe
from tokweb.pipeline.byte_alphabet import ALPHABET

# Cutting pays once a word has this many more bytes than characters.
WIDE_WORD = 8


def spell_each(texts: list[str]) -> list[str]:
    # UTF-8 never uses the byte 0xFF, so it can keep the texts apart through one call.
    data = b"\xff".join(map(str.encode, texts))
    return charmap_decode(data, "strict", ALPHABET)[0].split(ALPHABET[-1]) if texts else []


class WideWords:
    def __init__(self, model: FastBpe) -> None:
        self._model = model
        self._missing_letters = frozenset(c for c in ALPHABET if c not in model.vocab)
        self._by_part = Memo(lambda parts: model.merged_ids_of_each(spell_each(parts)))

    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        """`words` are distinct, and not yet spelled as bytes."""
        spellings = spell_each(words)
        whole = self._model.vocab if self._model.spec.ignore_merges else {}
        # A byte that the vocabulary lacks is dropped or replaced, which the cuts do not allow for.
        wide = [
            word
            for word, spelled in zip(words, spellings, strict=True)
            if len(spelled) - len(word) >= WIDE_WORD
            and spelled not in whole
            and (not self._missing_letters or self._missing_letters.isdisjoint(spelled))
        ]
        if not (wide and self._cut):
            return self._model.ids_of_each(spellings)
        in_parts = dict(zip(wide, joined_ids(self._by_part, self._cut(wide)), strict=True))
        narrow = [s for word, s in zip(words, spellings, strict=True) if word not in in_parts]
        others = iter(self._model.ids_of_each(narrow))
        return [in_parts[word] if word in in_parts else next(others) for word in words]

    @cached_property
    def _cut(self) -> Callable[[list[str]], list[list[str]]] | None:
        return byte_cutter(self._model.vocab) if self._model.spellings_are_text else None
