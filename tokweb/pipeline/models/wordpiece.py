"""WordPiece: take the longest token that the word starts with, and go on from there.

With `un`, `##afford` and `##able` in the vocabulary, "unaffordable" becomes those three. If at
any point no token fits, the whole word is unknown.
"""

from collections.abc import Iterator
from functools import cached_property

from tokweb import spec
from tokweb.pipeline.models.base import Model, ModelToken


class WordPiece(Model):
    def __init__(self, description: spec.WordPiece) -> None:
        self.spec = description
        self.vocab = description.vocab

    def tokenize(self, word: str) -> list[ModelToken]:
        tokens = [] if self.is_too_long(word) else list(self.matches(word))
        if tokens and tokens[-1].end == len(word):
            return tokens
        unk_token = self.spec.unk_token
        return [ModelToken(self.unknown_id(unk_token, word), unk_token, 0, len(word))]

    def matches(self, word: str) -> Iterator[ModelToken]:
        """The longest match again and again, until the word ends or nothing matches."""
        start = 0
        while start < len(word):
            prefix = self.spec.continuing_subword_prefix if start else ""
            for end in range(min(len(word), start + self.longest_token), start, -1):
                if (text := prefix + word[start:end]) in self.vocab:
                    break
            else:
                return
            yield ModelToken(self.vocab[text], text, start, end)
            start = end

    def is_too_long(self, word: str) -> bool:
        limit = self.spec.max_input_chars_per_word
        return limit is not None and len(word) > limit

    @cached_property
    def longest_token(self) -> int:
        return max(map(len, self.vocab), default=0)
