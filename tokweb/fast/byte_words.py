"""Stands in for spelling a word in the byte alphabet and then looking each character up.

Each byte has one spelling and so one id, and a table goes straight from the one to the other.
"""

from codecs import charmap_decode
from collections.abc import Callable, Iterator
from functools import cached_property, partial

from tokweb.fast.byte_cuts import byte_cutter
from tokweb.fast.memo import Memo, joined_ids
from tokweb.fast.models.bpe import FastBpe
from tokweb.pipeline.byte_alphabet import ALPHABET, spell

# Cutting pays once a word has this many more bytes than characters.
WIDE_WORD = 8


def spell_each(texts: list[str]) -> list[str]:
    # UTF-8 never uses the last byte, so it can keep the texts apart through one call.
    data = b"\xff".join(map(str.encode, texts))
    return charmap_decode(data, "strict", ALPHABET)[0].split(ALPHABET[-1]) if texts else []


class ByteWords:
    def __init__(self, model: FastBpe) -> None:
        self._model = model
        vocab = model.vocab
        byte_ids = {b: vocab[c] for b, c in enumerate(ALPHABET) if c in vocab}
        self._missing_bytes = frozenset(range(256)).difference(byte_ids)
        self._merged = partial(_merged, model, byte_ids)
        self._by_part = Memo(self._merged)

    def ids_of_each(self, words: list[str]) -> list[tuple[int, ...]]:
        """`words` are distinct."""
        found: dict[str, tuple[int, ...]] = dict.fromkeys(words, ())
        if self._model.spec.ignore_merges:
            vocab = self._model.vocab
            for word, spelled in zip(words, spell_each(words), strict=True):
                if spelled in vocab:
                    found[word] = (vocab[spelled],)
            words = [word for word in words if not found[word]]
        wide = [word for word in words if len(word.encode()) - len(word) >= WIDE_WORD]
        if self._missing_bytes:
            # What stands in for a missing byte, or drops it, is not in the proof of the cuts.
            wide = [word for word in wide if self._missing_bytes.isdisjoint(word.encode())]
        if wide and self._cut:
            found.update(zip(wide, joined_ids(self._by_part, self._cut(wide)), strict=True))
            words = [word for word in words if not found[word]]
        found.update(zip(words, self._merged(words), strict=True))
        return list(found.values())

    @cached_property
    def _cut(self) -> Callable[[list[str]], list[list[str]]] | None:
        return byte_cutter(self._model.vocab) if self._model.spellings_are_text else None


def _merged(model: FastBpe, byte_ids: dict[int, int], words: list[str]) -> list[tuple[int, ...]]:
    def symbols() -> Iterator[list[int]]:
        for word in words:
            try:
                yield [byte_ids[byte] for byte in word.encode()]
            except KeyError:
                yield model.symbols(spell(word))[0]

    return model.merge_each(symbols())
