"""A model behind caches, for lists of words."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate, chain

from tokweb.models.base import Model, Token
from tokweb.pipeline import byte_alphabet
from tokweb.pipeline.alignment import Origins, Span, per_byte, span_between
from tokweb.pipeline.memo import Memo


class Words:
    """With `as_bytes`, words arrive as plain text and only a cache miss is spelled as bytes."""

    def __init__(self, model: Model, as_bytes: bool) -> None:
        # The caches close over the model and not over self, so no cycle delays freeing them.
        self._parts: Callable[[str], list[str]] | None = None if as_bytes else model.parts
        self.ids = _byte_ids(model) if as_bytes else _ids_by_part(model)
        self._tokens = Memo((lambda w: _byte_tokens(model, w)) if as_bytes else model.tokenize)

    def tokens(self, words: list[str]) -> Iterator[str]:
        for tokens in map(self._tokens.__getitem__, self._cut(words)):
            for token in tokens:
                yield token.text

    def offsets(self, words: list[str], origins: Origins) -> list[Span]:
        """Each token's span, given the origins of all the words' characters."""
        parts = self._cut(words)
        bases = accumulate(map(len, parts), initial=0)
        placed = zip(map(self._tokens.__getitem__, parts), bases, strict=False)
        # Origins never decrease, so any that are negative come first.
        if origins and origins[0] < 0:
            return [
                span_between(origins[base + start], origins[base + end - 1])
                for tokens, base in placed
                for _, _, start, end in tokens
            ]
        return [
            (origins[base + start], origins[base + end - 1] + 1)
            for tokens, base in placed
            for _, _, start, end in tokens
        ]

    def _cut(self, words: list[str]) -> list[str]:
        return list(chain.from_iterable(map(self._parts, words))) if self._parts else words


def flat_ids(memo: Memo[Sequence[int]], words: Iterable[str]) -> Iterator[int]:
    return chain.from_iterable(map(memo.__getitem__, words))


def _byte_ids(model: Model) -> Memo[Sequence[int]]:
    ids, spell = model.ids, byte_alphabet.spell
    return Memo(lambda word: tuple(ids(spell(word))))


def _ids_by_part(model: Model) -> Memo[Sequence[int]]:
    by_part: Memo[Sequence[int]] = Memo(lambda part: tuple(model.ids(part)))
    if type(model).parts is Model.parts:
        return by_part
    return Memo(lambda word: tuple(flat_ids(by_part, model.parts(word))))


def _byte_tokens(model: Model, word: str) -> list[Token]:
    tokens = model.tokenize(byte_alphabet.spell(word))
    if word.isascii():
        return tokens
    char_at = per_byte(range(len(word)), word)
    return [
        Token(id, text, char_at[start], char_at[end - 1] + 1) for id, text, start, end in tokens
    ]
